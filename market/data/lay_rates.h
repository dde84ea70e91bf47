/* Lays the rates of --funding and --cash-rate on the bars, as the columns of market/flow_columns.h.
 */
#pragma once

#include "base/warnings.h"
#include "market/bars.h"

/* Adds a column for each of the two that `settings` gives as a spec. Fails if the unit of its rates
 * is in doubt, or if they leave much of the bars uncovered. `name` and `options` are the bars'. */
bool carry_add(Bars *bars, const char *name, const json_t *settings, const json_t *options,
               Warnings *warnings, GError **error);
