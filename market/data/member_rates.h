/* Lays each member's funding and carry on a universe, as its field FLOW_FUNDING. */
#pragma once

#include "market/data/values.h"

/* `terms` has each member's settings. A spec is a column, or rates for all, or has a series for
 * each symbol. */
bool member_rates_add(Bars *bars, const json_t *terms, const Beside *beside, Warnings *warnings,
                      GError **error);
