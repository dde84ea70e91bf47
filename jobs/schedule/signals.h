/* The bars on which someone who follows a strategy would have had something to do. The caller frees
 * the JSON that it gets. */
#pragma once

#include "base/warnings.h"
#include "execute/backtest.h"

typedef struct {
    const Backtest *backtest;
    const Bars *bars;     /* those tested */
    const Ledger *ledger; /* from position_settle() */
    gsize start;          /* only later bars have signals */
} SignalSource;

/* Returns the signals, oldest first: all from the bar `first` on, and enough before it to make
 * `fewest`. `*count` and the warning take in those that are left out. */
json_t *signals_find(const SignalSource *source, gsize first, gsize fewest, gsize *count,
                     Warnings *warnings);

/* Returns the signal of one bar. Takes `orders`. */
json_t *signal_describe(const Bars *bars, gsize bar, json_t *orders);
