/* The columns behind a portfolio's charts. Their size does not grow with the universe. */
#pragma once

#include "pipeline/run/run.h"
#include "results/result.h"

/* Returns {"named": [the places in "instruments" of the largest holdings], "weights": [a column for
 * each], "others": {"long", "short"}, "exposure": {"gross", "net", "turnover"}}. Each column is
 * from packed_column(), in percent of the equity, with a value for each bar. */
json_t *report_holdings(const Run *run, const Result *result, const Bars *bars, GError **error);

/* Returns the place in "instruments" of each trade in `csv`, as such a column. */
json_t *report_trade_instruments(const char *csv, guint column, const Bars *bars);
