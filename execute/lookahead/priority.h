/* In which order the look-ahead check takes a backtest's bars, and how much of it they cover. */
#pragma once

#include "execute/backtest.h"

typedef struct {
    gsize bar;
    int side; /* 1 if its orders buy, -1 if they sell, and 0 if it has none */
} RankedBar;

typedef struct {
    gsize order_bars, order_bars_checked;
    gsize other_bars, other_bars_checked; /* those on which a filter could have skipped an order */

    /* The first is the share of the winning trades' gains that checked trades made. The second is
     * the share of the net profit that is left without the others. */
    double profit, net_profit;
} Coverage;

/* Returns an RankedBar for each bar between the warm-up and the last that is not yet checked;
 * `is_checked` has a value for each bar. The orders of the most profitable trades come first. Mixed
 * in are the bars without an order, those before the largest moves first. Free with
 * g_array_unref(). */
GArray *priority_rank(const Backtest *full, const Bars *tested, const bool *is_checked);

/* From the gains of all trades, of the winning ones, and of those of them that were not checked. */
void coverage_set_profit(Coverage *coverage, double net, double won, double unchecked);

Coverage priority_coverage(const Backtest *full, const Bars *tested, const bool *is_checked);
