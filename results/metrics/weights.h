/* A portfolio's weights, at its members' prices. Its ledger keeps no fills, so the units here leave
 * out what the equity did between a close and the next open. */
#pragma once

#include "broker/ledger.h"

/* The money that changed hands, on entry and exit together. */
static inline double trade_turnover(const Trade *trade)
{
    return fabs(trade_point_value(trade)) * (fabs(trade->entry_price) + fabs(trade->exit_price));
}

/* All the commission that its closed trades paid, over their turnover. */
double commission_paid(const Ledger *ledger);

/* One member. The flows may be NULL. */
typedef struct {
    const Ledger *ledger;
    gsize index, bar_count;
    const double *open, *close, *dividend, *funding;
    bool has_only_closes, trades_on_close;
} Listing;

Listing listing_of(const Bars *bars, const Ledger *ledger, gsize member);

typedef struct {
    gsize bar; /* the count of bars, if it has none left */
    bool is_close;
    double price;
} Quote;

/* Where it trades to weights that were made on `bar`. */
Quote listing_fill(const Listing *listing, ptrdiff_t bar);

/* Its last close up to `bar`, or NaN. */
double listing_close(const Listing *listing, gsize bar);

/* What a rebalance left it with: the money that it makes when its price rises by 1. */
double listing_point_value(const Listing *listing, gsize rebalance);

/* The same at the close of a bar on which it was held. */
double listing_held(const Listing *listing, gsize bar);

/* How many rebalances were made on the bars before `bar`. */
gsize rebalances_before(const Allocation *allocation, gsize bar);
