/* How much of a backtest could be luck. Each test's file gives its method. */
#pragma once

#include "broker/ledger.h"
#include "results/luck/tests.h"

// clang-format off
/* There is no floor but one bet, which is what is `needed`. A stored result may have asked for 30. */
#define BETS(_) _(COUNT, count) _(WHOLE, bets) _(COUNT, needed) _(FLAG, too_few)
JSON_STRUCT(LuckTrades, luck_trades, BETS)

/* `sharpe` and `bootstrap` are of the returns above the cash rate, after the warm-up. Only a
 * portfolio has `random_picks`. */
#define LUCK(_) _(PART, trades, LuckTrades) _(PART, periods, LuckPeriods) _(PART, sharpe, Sharpe) \
    _(PART, beyond_market, Sharpe) _(PART, bootstrap, LuckBootstrap) \
    _(PART, random_timing, LuckTiming) _(MAYBE, random_picks, LuckTiming) _(PART, costs, LuckCosts)
JSON_STRUCT(Luck, luck, LUCK)
// clang-format on

/* The same input gives the same output. Free with struct_clear(). */
Luck luck_assess(const Bars *bars, const Ledger *ledger);
