/* What a portfolio asked for, and what came of it. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Weights for before the first bar have this in place of a bar. */
#define BEFORE_BARS (-1)

/* Of one instrument, over the whole backtest. */
typedef struct {
    double profit;   /* after its costs and carry */
    double turnover; /* each fill's value over the equity, added up */
    double weight;   /* its signed share of the equity at each close, added up */
    size_t bars_held;
    bool was_delisted; /* while it was held */
    double waiting;    /* the weight that it had still to trade to after the last bar, or NaN */
} Contribution;

typedef struct {
    size_t count, instruments;
    ptrdiff_t *bars; /* rising: for each rebalance, the last bar that it may use */
    double
        *weights; /* for each rebalance, one for each instrument; cut to the account's leverage */

    /* The broker fills these in. The first three have a value for each bar. */
    double *gross, *net; /* what is held at its close, over the equity */
    double *turnover;    /* the value of its fills, over the equity */
    Contribution *contributions;
    bool trades_on_close;
    bool is_of_futures; /* most of its instruments are */
    size_t
        unpriced; /* weights other than 0 for an instrument that was not listed yet, or no longer */
} Allocation;

/* The first rebalance with a weight that is not 0, or their count. */
size_t allocation_first_holding(const Allocation *allocation);

/* A number of 1 or more, which changes with any weight of that rebalance. */
double allocation_digest(const Allocation *allocation, size_t rebalance);

static inline double *allocation_row(const Allocation *allocation, size_t rebalance)
{
    return allocation->weights + rebalance * allocation->instruments;
}
