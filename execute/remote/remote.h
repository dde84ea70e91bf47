/* Backtests on other machines. Those only gate the code and run the sandbox: what comes back is
 * read as any sandbox's output is, and every check and metric stays with the caller. */
#pragma once

#include "execute/remote/settings.h"
#include "execute/variation.h"

/* As backtest_run() and backtest_run_many(), which call these if remote_is_set(). */
Backtest *remote_run(const BacktestJob *job, char **output, GError **error);
bool remote_run_many(const BacktestJob *job, const Variation *variations, gsize count,
                     OnVariation on_variation, void *user, GError **error);
