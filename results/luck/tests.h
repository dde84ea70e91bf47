/* The tests of luck, each in a file of its own. Probabilities and commissions are fractions. Free
 * what they return with struct_clear(). */
#pragma once

#include "broker/ledger.h"
#include "results/metrics/sharpe.h"
#include "results/metrics/statistics.h"

// clang-format off
#define PERIOD(_) _(TEXT, label) _(TEXT, start) _(TEXT, end) _(NUMBER, return_pct) _(NUMBER, buy_hold_return_pct) _(COUNT, trades)
JSON_STRUCT(LuckPeriod, luck_period, PERIOD)

/* The unit is "year", "quarter", "month", "week" or "day". */
#define PERIODS(_) _(TEXT, unit) _(COUNT, profitable) _(NUMBER, return_without_best_pct) \
    _(NUMBER, beyond_market_without_best_fifth) _(LIST, rows, LuckPeriod)
JSON_STRUCT(LuckPeriods, luck_periods, PERIODS)

#define INTERVAL(_) _(NUMBER, low) _(NUMBER, high)
JSON_STRUCT(LuckInterval, luck_interval, INTERVAL)

#define BOOTSTRAP(_) _(NUMBER, confidence) _(COUNT, resamples) _(COUNT, block) \
    _(PART, return_annual_pct, LuckInterval) _(PART, sharpe, LuckInterval)
JSON_STRUCT(LuckBootstrap, luck_bootstrap, BOOTSTRAP)

#define TIMING(_) _(COUNT, draws) _(NUMBER, beaten_pct) _(NUMBER, p_value)
JSON_STRUCT(LuckTiming, luck_timing, TIMING)

/* There is no break-even if there is no profit even without commission. */
#define BREAK_EVEN(_) _(NUMBER, commission) _(NUMBER, break_even_commission)
JSON_STRUCT(LuckCosts, luck_costs, BREAK_EVEN)
// clang-format on

/* A fill's place in halves of a bar, of which the second is its close. */
static inline gsize luck_half_bar(gsize bar, Moment moment)
{
    return 2 * bar + (moment == AT_CLOSE);
}

/* Of a strategy that did better than `beaten` of the `draws`. */
LuckTiming luck_rank(gsize draws, gsize beaten);

LuckPeriods luck_by_period(const Bars *bars, const Ledger *ledger);
LuckBootstrap luck_bootstrap(const Series *returns, double per_year);
LuckTiming luck_random_timing(const Bars *bars, const Ledger *ledger);
LuckCosts luck_costs(const Bars *bars, const Ledger *ledger);

/* The ratio of what holding the instrument does not explain, or a portfolio's universe and its
 * benchmark, with a skewness of at most 0. Its JSON has the "beta" too. Sets `*without_best` to
 * the ratio without the best fifth of the bars, which is 0 if the rest is just holding. */
Sharpe luck_beyond_market(const Bars *bars, const Ledger *ledger, double bets,
                          double *without_best);
