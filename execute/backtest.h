/* Runs a strategy on bars, in the sandbox: here, or on other machines. */
#pragma once

#include "execute/harness/variation.h"

/* How many backtests the look-ahead check of a sample usually takes. */
#define LOOKAHEAD_CUTS 12

/* Once the strategy has run, even if it failed, sets `*output` to what it printed, cleaned; free
 * that with g_free(). DETAIL_ALL is what lookahead_check() takes, so it also starts the sandboxes
 * for that. Free the result with backtest_free(). */
Backtest *backtest_run(const BacktestJob *job, char **output, GError **error);

/* Runs one for each variation, on all cores. Each has a fresh or a rewound process, which is given
 * only its own bars. Fails only if the sandbox, or the way to it, does. What the strategy prints is
 * discarded.
 */
bool backtest_run_many(const BacktestJob *job, const Variation *variations, gsize count,
                       OnVariation on_variation, void *user, GError **error);
