/* Lays the series of --with on the bars, as extra columns before any flows. */
#pragma once

#include "market/data/values.h"

/* `sources` has "with" and "lag", or neither. `market` has the bars' venue, and those of them
 * on which it traded. */
bool lay_series(Bars *bars, Timed market, bool trades_on_close, const json_t *sources,
                const Beside *beside, Warnings *warnings, GError **error);

/* Splits one item of `flag` at its first =, and fails if either side is empty. Free with
 * g_strfreev(). */
GStrv split_named(const json_t *item, const char *flag, GError **error);
