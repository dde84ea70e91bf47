/* How much of a backtest could be luck. docs/verdicts.md gives the methods. */
#pragma once

#include "base/json.h"
#include "broker/ledger.h"

#define LUCK_FEWEST_TRADES 30

/* Returns this, for the caller to free. Every key is always there, and a number that has no value
 * is null. Probabilities and commissions are fractions. The same input gives the same output.
 *
 *   {"trades": {"count": 94, "bets": 94, "needed": 30, "too_few": false},
 *    "periods": {"unit": "year|quarter|month|week|day", "profitable": 7,
 *                "return_without_best_pct": 210.5,
 *                "rows": [{"label": "2004", "start": TIME, "end": TIME, "return_pct": 1.5,
 *                          "buy_hold_return_pct": 64.1, "trades": 3}]},
 *    "sharpe": {"annual": 0.8, "observations": 2147, "per_year": 252, "skewness": 0.4,
 *               "kurtosis": 12.1, "probability": 0.99},
 *    "beyond_market": {the keys of "sharpe", "beta": 0.02},
 *    "bootstrap": {"confidence": 0.9, "resamples": 1000, "block": 13,
 *                  "return_annual_pct": {"low": 3.1, "high": 48.2},
 *                  "sharpe": {"low": 0.2, "high": 1.4}},
 *    "random_timing": {"draws": 999, "beaten_pct": 98.1, "p_value": 0.02},
 *    "costs": {"commission": 0.002, "break_even_commission": 0.0113}}
 *
 * "sharpe" and "bootstrap" are of the returns above the cash rate, after the warm-up.
 * "sharpe"."probability" is the probabilistic Sharpe ratio. "beyond_market" is the same for what
 * holding the instrument does not explain, with a skewness of at most 0. "break_even_commission" is
 * null if there is no profit even without commission. */
json_t *luck_assess(const Bars *bars, const Ledger *ledger);
