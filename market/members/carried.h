/* Prices that a file only repeats, as pandas' ffill() leaves them. Nothing may trade at those. */
#pragma once

#include "market/listing.h"

/* Removes such bars from a listing that is not packed, and warns. Then sets its venue, which
 * the holidays may now show. A series that seldom moves, or a short one, keeps its unchanged
 * closes. `market` is as for venue_of(). */
void carried_remove(Listing *listing, const char *market);

/* The same for bars that must stay as they are. Of intraday ones it keeps only the first. Free with
 * listing_free(). */
Listing *carried_remove_from_copy(const char *symbol, const Bars *bars, const char *market);
