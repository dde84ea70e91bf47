/* Finds the instruments that the specs of a universe name. */
#pragma once

#include "market/listing.h"
#include "market/options.h"

/* Gets each instrument as it was read, on its market's clock, with the options that hold for it. It
 * may leave fewer than 2 bars, and the instrument is then left out. */
typedef bool Admit(Listing *listing, const MarketOptions *options, void *data, GError **error);

/* Returns packed Listings in the user's order, and sums up their warnings. `given` has the data
 * options, and `manner` those of MarketOptions that no flag sets. Free with g_ptr_array_unref(). */
GPtrArray *gather(const json_t *specs, const json_t *given, Manner manner, Admit *admit, void *data,
                  Warnings *warnings, GError **error);

/* Whether `spec`, with those options, can only be a universe. A file is not opened to see. */
bool gather_is_universe(const char *spec, const json_t *given);
