/* Keeps a file's bars under a name. */
#pragma once

#include "base/warnings.h"
#include "market/bars.h"

/* Stores the bars of the file `path`, its rates, or if it has several symbols their universe, as a
 * snapshot, and points `name` to that and to `settings`, which may be NULL. Returns the bars as a
 * backtest on `name` gets them. Free with bars_free(). */
Bars *market_add(const char *name, const char *path, const json_t *options, json_t *settings,
                 Warnings *warnings, GError **error);

/* The same for a universe alone. `path` may be a folder. */
Bars *market_add_universe(const char *name, const char *path, const json_t *options,
                          json_t *settings, Warnings *warnings, GError **error);
