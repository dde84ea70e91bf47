/* Series that are read but not traded. They may be zero or negative, and may jump. */
#pragma once

#include "market/listing.h"
#include "market/options.h"

/* What their reading takes from the traded bars. */
typedef struct {
    const json_t *options; /* a file is read with them only if it cannot be read without */
    Manner manner;
    gint64 from; /* the first bar's time, before which little need be fetched */
} Beside;

/* Returns a Listing, not packed, for each series in `spec`. Free with g_ptr_array_unref(). */
GPtrArray *values_load_all(const char *spec, const Beside *beside, Warnings *warnings,
                           GError **error);

/* Returns the only one, or else the symbol or the column called `name`, as the closes of its bars.
 * Free with listing_free(). */
Listing *values_load(const char *spec, const char *name, const Beside *beside, Warnings *warnings,
                     GError **error);

/* Returns one instrument's prices, with every check. Free with bars_free(). */
Bars *values_load_prices(const char *spec, const Beside *beside, Warnings *warnings,
                         GError **error);
