/* The look-ahead check and the audit of one result. They fail only if the sandbox does, or a
 * setting is wrong. */
#pragma once

#include "execute/backtest.h"
#include "results/result.h"

/* `backtest` is the result of `job`, with DETAIL_ALL. Sets the result's checks, and adds to its
 * warnings. */
bool checks_run(Result *result, const BacktestJob *job, const Backtest *backtest, GError **error);

/* Sets how long checks_deepen() may go on. */
bool checks_read_limit(double *seconds, GError **error);

/* For a result that would be worth watching. Updates its "checks" and "warnings" and, if it passes,
 * adds its "lookahead_coverage". `memo` is as for lookahead_check_all(). */
bool checks_deepen(Result *result, const BacktestJob *job, const Backtest *backtest,
                   GByteArray *memo, GError **error);
