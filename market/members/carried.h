/* Prices that a file only repeats, as pandas' ffill() leaves them. Nothing may trade at those. */
#pragma once

#include "market/listing.h"

/* Removes such bars from a listing that is not packed, and warns. `exchange` may be NULL. A series
 * that seldom moves, or a short one, keeps its unchanged closes. */
void carried_remove(Listing *listing, const Exchange *exchange);
