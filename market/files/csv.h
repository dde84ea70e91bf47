/* Reads a price file, whatever its shape. See docs/data.md for the shapes. */
#pragma once

#include "base/warnings.h"
#include "market/options.h"

/* Returns the bars of `path` that lie in the options' period. Of rates, one row will do, and they
 * follow the standard columns, under a name that keeps the file's unit. Free with bars_free(). */
Bars *csv_read(const char *path, const MarketOptions *options, Warnings *warnings, GError **error);

/* Whether the file's header names a rate, and no price. */
bool csv_is_of_rates(const char *path, const MarketOptions *options);
