/* The look-ahead check and the audit of one result. They fail only if the sandbox does, or a
 * setting is wrong. */
#pragma once

#include "base/warnings.h"
#include "execute/backtest.h"

/* `backtest` is the result of `job`, with DETAIL_ALL. Returns a result's "checks", for the caller
 * to free. */
json_t *checks_run(const BacktestJob *job, const Backtest *backtest, Warnings *warnings,
                   GError **error);

/* Sets how long checks_deepen() may go on. */
bool checks_read_limit(double *seconds, GError **error);

/* For a result that would be worth watching. Updates its "checks" and "warnings" and, if it passes,
 * adds its "lookahead_coverage". `memo` is as for lookahead_check_all(). */
bool checks_deepen(json_t *result, const BacktestJob *job, const Backtest *backtest,
                   GByteArray *memo, GError **error);
