/* Long columns of numbers, small enough for a page. web/assets/report-series.js unpacks them. */
#pragma once

#include "base/json.h"

/* Returns {"count", "decimals", "steps": BASE64}. Each value is rounded to a whole number of
 * 10^-decimals, so that one of typical size keeps `digits` digits, and is stored as its step from
 * the value before: zigzagged, plus one, seven bits to a byte with the low ones first. A zero
 * stands for NaN or infinity. Prices take about two bytes each. */
json_t *packed_column(const double *values, gsize count, int digits);
