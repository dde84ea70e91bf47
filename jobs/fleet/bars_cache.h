/* Encoded bars in memory, by their SHA-256. Those unused longest go first. Any thread may call. */
#pragma once

#include "base/error.h"

typedef struct BarsCache BarsCache;

/* The newest bars stay even if they alone are over `most_bytes`. Free with bars_cache_free(). */
BarsCache *bars_cache_new(gsize most_bytes);
void bars_cache_free(BarsCache *cache);

/* Returns a new reference, or NULL. */
GBytes *bars_cache_find(BarsCache *cache, const char *sha256);

/* Returns false, and keeps nothing, unless `bars` have that hash. */
bool bars_cache_add(BarsCache *cache, const char *sha256, GBytes *bars);
