/* How much of a backtest could be luck. docs/verdicts.md gives the methods. */
#pragma once

#include "broker/ledger.h"
#include "results/luck/tests.h"

#define LUCK_FEWEST_TRADES 30

// clang-format off
#define BETS(_) _(COUNT, count) _(WHOLE, bets) _(COUNT, needed) _(FLAG, too_few)
JSON_STRUCT(LuckTrades, luck_trades, BETS)

/* `sharpe` and `bootstrap` are of the returns above the cash rate, after the warm-up. */
#define LUCK(_) _(PART, trades, LuckTrades) _(PART, periods, LuckPeriods) _(PART, sharpe, Sharpe) \
    _(PART, beyond_market, Sharpe) _(PART, bootstrap, LuckBootstrap) \
    _(PART, random_timing, LuckTiming) _(PART, costs, LuckCosts)
JSON_STRUCT(Luck, luck, LUCK)
// clang-format on

/* The same input gives the same output. Free with struct_clear(). */
Luck luck_assess(const Bars *bars, const Ledger *ledger);
