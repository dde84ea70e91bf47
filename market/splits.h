/* Overnight jumps by the ratio of a split, which the data neither lists nor adjusts for. */
#pragma once

#include "base/warnings.h"
#include "market/options.h"

/* So many shares for so many. Both are 0 where there is no such jump. */
typedef struct {
    double after, before;
    bool is_glaring; /* a whole ratio, with no sign that the move was real */
} Split;

/* The split that the prices suggest between `row` and the bar before it, which must exist. */
Split split_at(const Bars *bars, gsize row);

/* The first price of `row` that lies beyond it. */
double split_price_after(const Bars *bars, gsize row);

/* Adjusts for those that the options call splits. If they say nothing, fails for a backtest on a
 * glaring one, and otherwise warns. `warnings` has those of adjusting the prices. */
bool splits_treat(Bars *bars, const MarketOptions *options, const char *name, Warnings *warnings,
                  GError **error);
