/* Works a backtest's ledger out from its orders, outside the sandbox. */
#pragma once

#include "execute/harness/types.h"

/* What else the native engine reports. */
typedef struct {
    const double *fees; /* each answer of the script's own commission, in turn */
    gsize fee_count;
    double final_equity; /* of the account that the strategy saw */
} Statement;

/* `backtest` has its settings, own bars, warm-up and orders. Fills in its ledger, book and tally.
 * Fails on orders that the broker would have refused, and at the job's time limit. */
bool bookkeeping_run(const BacktestJob *job, const Statement *statement, Backtest *backtest,
                     GError **error);

/* The same for a portfolio, whose ledger has its allocation. Also gives it its settings: those
 * that all members share. */
bool bookkeeping_run_portfolio(const BacktestJob *job, Backtest *backtest, GError **error);
