/* Backtests on other machines. Those only gate the code and run the sandbox: what comes back is
 * read as any sandbox's output is, and every check and metric stays with the caller. */
#pragma once

#include "execute/harness/variation.h"
#include "execute/remote/settings.h"

/* As backtest_run() and backtest_run_many(), which call these if remote_is_set(). */
Backtest *remote_run(const BacktestJob *job, char **output, GError **error);
bool remote_run_many(const BacktestJob *job, const Variation *variations, gsize count,
                     OnVariation on_variation, void *user, GError **error);

/* For a server that starts. Fails on bad settings, or if the other side refuses the credentials;
 * one that is only away is logged. */
bool remote_check_way(GError **error);
