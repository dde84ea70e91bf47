/* What is true of a universe as a whole. `listings` are those that its Bars were woven from. */
#pragma once

#include "market/listing.h"

/* Settles the listings' venues, and marks the members that close early. Returns the venue that
 * closes last. */
Venue review_closings(Bars *bars, const GPtrArray *listings, bool trades_on_close,
                      Warnings *warnings);

/* Warns if they look like stocks, and none was ever delisted. */
void review_survivors(const Bars *bars, const GPtrArray *listings, Warnings *warnings);
