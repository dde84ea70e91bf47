/* Many backtests of one strategy, on all cores. Each runs in a fresh process, which a warm parent
 * forks inside the sandbox, and which is given only its own bars. */
#pragma once

#include "execute/backtest.h"

typedef struct {
    const Bars *bars; /* in place of the job's; may be NULL */
    json_t *params;   /* over the job's; may be NULL */
    gsize last_bar;   /* with DETAIL_ORDERS, where to stop; 0 for the end */
} Variation;

/* Gets `backtest` or, if that one failed, `error`; it may keep neither. Calls come in any order. */
typedef void (*OnVariation)(gsize index, const Backtest *backtest, const GError *error, void *user);

/* Fails only if the sandbox does. What the strategy prints is discarded. */
bool backtest_run_many(const BacktestJob *job, const Variation *variations, gsize count,
                       OnVariation on_variation, void *user, GError **error);
