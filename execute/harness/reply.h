/* Reads what the harness wrote. The strategy shares its process, so every byte is hostile.
 *
 * The reply is one line of JSON. If its "status" is "done", 8-byte numbers follow:
 *   own bars    if "own_bars" is not 0, that many times, and then each OHLCV column
 *   the account if the job wants the ledger
 *     native      the final equity, then "fees" answers of the script's own commission
 *     reference   six for each of "trades" and "open_trades" (entry bar, exit bar, size, entry
 *                 price, exit price, commission), then each bar's equity. With DETAIL_ALL the book
 *                 follows: the equity, a trade with its sl and tp for each of "held", and an Order
 *                 for each of "pending"
 *   orders      an Order for each of "orders"; from the reference engine only if the job wants them
 *   series      a row for each of "series", if the job wants the orders
 * A portfolio's has only this: for each of "rebalances" the last bar that it may use, or -1, and
 * then for each a weight for every member. */
#pragma once

#include "execute/harness/types.h"

/* The most bytes that a reply about these bars can hold. */
gsize reply_size_limit(const Bars *bars);

/* A reply that reports a failure becomes that error. Free with backtest_free(). */
Backtest *reply_parse(GBytes *reply, const BacktestJob *job, GError **error);
