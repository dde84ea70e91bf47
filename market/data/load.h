/* Finds the bars that a data spec names: a file, "-", a name added before, sample:NAME or
 * PROVIDER:SYMBOL:INTERVAL. */
#pragma once

#include "base/warnings.h"
#include "market/bars.h"

#define DEFAULT_DATA "sample:GOOG"

/* `options` is a JSON object of strings, such as "from" and "to", or NULL.
 * Free with bars_free(). */
Bars *market_load(const char *spec, const json_t *options, Warnings *warnings, GError **error);

/* As market_load(), but prices that would stop a backtest only give warnings. */
Bars *market_inspect(const char *spec, const json_t *options, Warnings *warnings, GError **error);

/* As market_load(), for data that grows: a provider must answer, and a line that is still being
 * written waits. `*ends_lines` is as for growing_whole_size(); with NULL, no line waits.
 * MarketOptions explains `as_first_release`. Free with bars_free(). */
Bars *market_follow(const char *spec, const json_t *options, bool as_first_release,
                    bool *ends_lines, Warnings *warnings, GError **error);

/* Returns the settings that go with the data: its provider's market, or those that were added with
 * its name. Free with json_decref(). */
json_t *market_settings(const char *spec);

/* Returns a spec that names the same data from any working directory. Free with g_free(). */
char *market_absolute_spec(const char *spec);

/* Does the same to the specs of rates among `settings`. */
void market_make_absolute(json_t *settings);

/* As market_load(), for a provider alone, and never content with a stale cache. With `refresh`,
 * fetches all of it again. Free with bars_free(). */
Bars *market_fetch(const char *spec, const json_t *options, bool refresh, Warnings *warnings,
                   GError **error);

/* Stores the bars of the file `path`, or its rates, as a snapshot, and points `name` to that
 * and to `settings`, which may be NULL. Returns the bars as a backtest on `name` gets them. Free
 * with bars_free(). */
Bars *market_add(const char *name, const char *path, const json_t *options, json_t *settings,
                 Warnings *warnings, GError **error);
