/* The flags of the tables in base/settings.h. */
#pragma once

#include "base/settings.h"

/* Returns a group for command_parse(), which lasts as long as the process. */
const GOptionEntry *flags_of(const Setting *table);

/* The groups that say how to read price data. */
#define DATA_FLAGS flags_of(BARS_SETTINGS), flags_of(CSV_SETTINGS)

/* The groups that say how to test a strategy. */
#define BACKTEST_FLAGS flags_of(REQUEST_SETTINGS), flags_of(SETTINGS), DATA_FLAGS

/* The row that `entry` came from, or NULL. */
const Setting *flag_setting(const GOptionEntry *entry);

/* What was typed for that row, unchecked, or NULL. Borrowed. */
const char *flag_text(const Setting *table, const char *name);

/* Each of these returns an object of only the flags that were given. Free with json_decref(). */
json_t *flags_read(const Setting *table, GError **error);

/* The DATA_FLAGS, as market_load() takes and checks them. */
json_t *flags_data_options(void);

/* The BACKTEST_FLAGS, as a request (pipeline/pipeline.h). */
json_t *flags_request(GError **error);
