/* Reads a price file, whatever its shape. See docs/reference/data.md for the shapes. */
#pragma once

#include "base/warnings.h"
#include "market/options.h"

/* Returns the bars of `path` that lie in the options' period. Of rates, one row will do, and they
 * follow the standard columns, under a name that keeps the file's unit. Free with bars_free(). */
Bars *csv_read(const char *path, const MarketOptions *options, Warnings *warnings, GError **error);

/* The same, but first sets `options->is_of_rates`, if the header names a rate and no price. */
Bars *csv_read_either(const char *path, MarketOptions *options, Warnings *warnings, GError **error);
