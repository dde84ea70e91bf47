/* A backtest's figures, from its trades and equity. A ledger of the reference engine gets
 * backtesting.py 0.6.6's own. */
#pragma once

#include "broker/ledger.h"
#include "results/metrics/table.h"

Metrics metrics_compute(const Bars *bars, const Ledger *ledger);

/* The figures IN_BUY_HOLD that holding the instrument would have given over the same bars. Free
 * with struct_clear(). */
Metrics metrics_of_holding(const Bars *bars, const Ledger *ledger);
