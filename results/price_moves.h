/* Tells whether two sets of bars are the same instrument's history, whatever their names, ranges,
 * sizes of bar or scale: their closes rise and fall on the same dates. */
#pragma once

#include "market/bars.h"

/* Returns this, for the caller to free:
 *
 *   {"step": 46, "days": "13880 ud..uud", "weeks": "1983 udu", "months": "24097 u"}
 *
 * "step" is the same for bars of about one size. Each text is the number of its first span, and
 * then whether each closed up or down. It is absent if the bars are longer than its spans. */
json_t *moves_of(const Bars *bars);
