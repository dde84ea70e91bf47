/* What a backtest holds and has ordered, in words and JSON. docs/schedules.md gives the forms. */
#pragma once

#include "execute/backtest.h"

/* Sets `*ledger` to the account as it stood before the forced close, with the position as its open
 * trades. Free with ledger_clear(). */
void book_settle(const Backtest *backtest, gsize bar_count, Ledger *ledger);

/* Returns {"position", "pending_orders", "pending_order_count"}. `bars` are those tested. */
json_t *book_describe(const Backtest *backtest, const Bars *bars);

/* Returns the signals, oldest first, of the bars after `start`: all from the bar `first` on, and
 * enough before it to make `fewest`. `*count` takes in those that are left out. */
json_t *book_signals(const Backtest *backtest, const Bars *bars, gsize start, gsize first,
                     gsize fewest, gsize *count);
