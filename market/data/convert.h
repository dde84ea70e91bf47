/* Puts the prices of a universe into one currency, by --currency and --fx. */
#pragma once

#include "market/as_public.h"
#include "market/data/values.h"

/* `listings` are those that the Bars were woven from, and `latest` closes last. Sets `account`
 * to the currency that all prices are now in, or to "" if none is known. */
bool convert_universe(Bars *bars, Venue latest, const GPtrArray *listings, const json_t *sources,
                      const Beside *beside, char account[CURRENCY_SIZE], Warnings *warnings,
                      GError **error);

/* Returns what one unit of `currency` is worth in `account` at each close, or NaN. Fails if --fx
 * has no such pair. Free with g_free(). */
double *convert_rates(Timed traded, const char *currency, const char *account,
                      const json_t *sources, const Beside *beside, Warnings *warnings,
                      GError **error);
