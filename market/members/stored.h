/* A universe that is kept under a name. Its snapshot holds each instrument as it was read. */
#pragma once

#include "market/listing.h"

/* Notes in the listing's settings what its bars will lose in the weave. */
void stored_note(Listing *listing);

/* Returns one member as it was before that. Free with listing_free(). */
Listing *stored_take_out(const Bars *bars, gsize member, const char *name);

/* A name keeps its rows of zeros, since it may be for --with. As prices they are missing ones, and
 * this removes them. Returns `bars`, which may be NULL. */
Bars *stored_drop_zeros(Bars *bars);
