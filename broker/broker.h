/* Orders go in; fills, cash flows and equity come out. docs/reference/orders.md has the rules.
 *
 * It does no I/O and needs only the C library, since the sandbox links a copy. The same orders
 * always give the same account, to the last bit. Where its rules are backtesting.py's, its sums are
 * made in the library's order, so that both round alike.
 *
 *     broker_start(), then for each bar: broker_step(), broker_submit()...; then broker_finish() */
#pragma once

#include "broker/state.h"

/* Borrows what `market` points to, and `equity`. Returns NULL without memory. Free with
 * broker_free(). */
Broker *broker_new(const Market *market, const Terms *terms, double *equity);
void broker_free(Broker *broker);

/* Ends the warm-up: `first_bar`, which is at least 1, is the first to be stepped to. */
void broker_start(Broker *broker, size_t first_bar);

/* Goes through the next bar, to its close. Returns false once the account is wiped out. */
bool broker_step(Broker *broker);

/* Right after a step, passes the bars before `end` on which only the price can change. It is faster
 * than a step for each. The next call must be a step, if it passed any. */
void broker_coast(Broker *broker, size_t end);

typedef enum {
    SUBMITTED,
    SUBMIT_INVALID, /* it names nothing that exists, or its numbers make no order */
    SUBMIT_NO_MEMORY,
} Submitted;

/* Takes an order at the close of the present bar, or before the start. Sets `*ticket` to what it
 * made, if anything. Pointers to tickets and lots last only until the next call. */
Submitted broker_submit(Broker *broker, const Order *order, Id *ticket);

/* Closes what is still open, at each instrument's last close, if the terms say so. */
void broker_finish(Broker *broker);

const Position *broker_position(Broker *broker, size_t instrument);
double broker_open_profit(Broker *broker, size_t instrument);
double broker_equity(Broker *broker);

/* The equity that no position ties up. */
double broker_free_margin(Broker *broker);

/* An open lot's trade as it stands: its exit is its entry, and it has its entry's fee. */
Trade broker_open_trade(const Broker *broker, Id lot);

/* A ticket's terms as an order. */
Order broker_describe(const Broker *broker, Id ticket);
