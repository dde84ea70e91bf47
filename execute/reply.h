/* Reads what the harness wrote. The strategy shares its process, so every byte is hostile.
 *
 * The reply is one line of JSON. If its "status" is "done", 8-byte numbers follow:
 *   own bars    if "own_bars" is not 0, that many times, and then each OHLCV column
 *   the ledger  six for each of "trades" and "open_trades" (entry bar, exit bar, size, entry price,
 *               exit price, commission), then each bar's equity
 *   orders      an Order for each of "orders", then a row for each of "series"
 *   the book    the equity, five for each of "held" (as in Holding), and an Order for each of
 *               "pending"
 * The job's detail says whether the ledger and the orders are there. The book comes with both. */
#pragma once

#include "execute/backtest.h"

#define MOST_TRADES 2000000

/* The most bytes that a reply about these bars can hold. */
gsize reply_size_limit(const Bars *bars);

/* A reply that reports a failure becomes that error. Free with backtest_free(). */
Backtest *reply_parse(GBytes *reply, const BacktestJob *job, GError **error);
