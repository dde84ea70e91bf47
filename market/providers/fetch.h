/* Brings a feed's cache up to date, asking only for what it lacks. */
#pragma once

#include "base/warnings.h"
#include "market/options.h"
#include "market/providers/feed.h"

typedef enum {
    FETCH_OR_USE_CACHE, /* if the provider is unavailable, warn and use an earlier, whole fetch */
    FETCH_OR_FAIL,
    FETCH_AND_RECHECK, /* as FETCH_OR_FAIL, but asks again for far more of the cached bars */
    FETCH_AFRESH,      /* as if nothing were cached; replaces the cache only on success */
} FetchMode;

/* Returns the feed's closed bars, which take in the options' period but may reach beyond it, and
 * may be fewer than 2. Free with bars_free(). */
Bars *fetch_bars(const Feed *feed, const MarketOptions *options, FetchMode mode, Warnings *warnings,
                 GError **error);
