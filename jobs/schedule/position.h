/* What a backtest holds and has ordered, in words and JSON. web/api/schemas.txt gives the forms.
 * The caller frees the JSON that it gets. */
#pragma once

#include "execute/backtest.h"

#define BOOK_MOST_SHOWN 100 /* of any list of orders or trades */

/* Sets `*ledger` to the account as it stood before the forced close, with the position as its open
 * trades. Free with ledger_clear(). */
void position_settle(const Backtest *backtest, gsize bar_count, Ledger *ledger);

/* Returns {"position", "pending_orders", "pending_order_count"}. `bars` are those tested. */
json_t *position_describe(const Backtest *backtest, const Bars *bars);

json_t *position_describe_order(const Backtest *backtest, const Order *order);

/* Returns the close of a trade by a standing order, in the form of an order. */
json_t *position_describe_exit(const Trade *trade);
