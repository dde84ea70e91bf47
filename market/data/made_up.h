/* A universe of random prices, so that a portfolio runs with no key and no download. */
#pragma once

#include "market/listing.h"

#define MADE_UP_SPEC "sample:SECTORS"
#define MADE_UP_WORDS "made-up prices"

/* Returns its Listings, which are the same on any machine. Free with g_ptr_array_unref(). */
GPtrArray *made_up_listings(void);
