/* Trades an account to a portfolio's weights. docs/reference/orders.md has the rules. */
#pragma once

#include "broker/ledger.h"
#include "broker/state.h"

/* Takes a new broker through all the bars, with the weights of the ledger's allocation. Fills in
 * the rest of that, and the ledger's trades and warm-up. Sets `*held` to the positions after the
 * last bar, as open trades, and `*equity` to the account then. They are the ledger's last trades,
 * closed at the last prices. It stops early once it has more than MOST_TRADES. Free `*held` with
 * g_array_unref(). */
void portfolio_trade(Broker *broker, Ledger *ledger, GArray **held, double *equity);
