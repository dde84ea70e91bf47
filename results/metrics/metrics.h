/* A backtest's figures, from its trades and equity, as docs/metrics.md defines them. A ledger
 * of the reference engine gets backtesting.py 0.6.6's own. The caller frees them. */
#pragma once

#include "base/json.h"
#include "broker/ledger.h"

/* Returns an object of numbers, with null for a figure that has no value. */
json_t *metrics_compute(const Bars *bars, const Ledger *ledger);

/* Returns the figures that holding the instrument would have given over the same bars. */
json_t *metrics_of_holding(const Bars *bars, const Ledger *ledger);

/* A stored result's "sharpe_standard". One that is older than that metric has it in its "luck". */
double metrics_standard_sharpe(const json_t *result);
