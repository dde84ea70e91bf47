/* Lays the series of --with on the bars, as extra columns before any flows. */
#pragma once

#include "market/data/values.h"

/* `sources` has "with" and "lag", or neither. `closing` is that of the bars' market. */
bool lay_series(Bars *bars, Closing closing, const json_t *sources, const Beside *beside,
                Warnings *warnings, GError **error);

/* Splits one item of `flag` at its first =, and fails if either side is empty. Free with
 * g_strfreev(). */
GStrv split_named(const json_t *item, const char *flag, GError **error);
