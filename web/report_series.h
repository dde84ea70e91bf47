/* The columns behind one result's charts. */
#pragma once

#include "pipeline/run/run.h"
#include "results/result.h"

/* Returns {"bars": {"time", "open", ..., "equity"}, "trades": {"entry_bar", ...}, "indicators":
 * [...]}, each column from packed_column() and times in milliseconds; or {"problem": MESSAGE} if
 * a file is lost or has changed. A portfolio has only the close of its prices, at most
 * its newest 50,000 trades, each with its place in "instruments" as "symbol", and "holdings" from
 * report_holdings(). */
json_t *report_series(const Run *run, const Result *result);

/* Returns what holding one unit is worth at each close, with the dividends that `result` counted.
 * Free with g_free(). */
double *report_holding(const Bars *bars, const Result *result);
