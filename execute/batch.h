/* Many backtests of one strategy, on all cores or on other machines. Each runs in a fresh process,
 * which a warm parent forks inside the sandbox, and which is given only its own bars. */
#pragma once

#include "execute/variation.h"

/* Fails only if the sandbox, or the way to it, does. What the strategy prints is discarded. */
bool backtest_run_many(const BacktestJob *job, const Variation *variations, gsize count,
                       OnVariation on_variation, void *user, GError **error);
