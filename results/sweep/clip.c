#include "results/sweep/clip.h"

#include "results/metrics/weights.h"

/* The ledger does not say on which bars a trade's carry was paid. */
static double share_of_bars(const Trade *piece, const Trade *whole)
{
    if (whole->exit_bar <= whole->entry_bar)
        return 1;
    return (double)(piece->exit_bar - piece->entry_bar) /
           (double)(whole->exit_bar - whole->entry_bar);
}

/* A holding's mean prices are those of all its life, so a piece of it is traded again. */
static void retrade(const Listing *listing, Trade *piece, gsize before)
{
    const Allocation *allocation = listing->ledger->allocation;
    double side = copysign(1, piece->size), held = 0, bought = 0, paid = 0, received = 0;
    if (piece->entry_bar == before) {
        bought = held = side * listing_held(listing, before);
        paid = held * listing_close(listing, before);
    }
    gsize end = rebalances_before(allocation, piece->exit_bar);
    for (gsize i = MAX(rebalances_before(allocation, piece->entry_bar), 1) - 1; i < end; i++) {
        Quote fill = listing_fill(listing, allocation->bars[i]);
        double change = side * listing_point_value(listing, i) - held;
        if (fill.bar <= before || fill.bar < piece->entry_bar || fill.bar > piece->exit_bar ||
            held + change <= 0)
            continue;
        bought += fmax(change, 0);
        *(change > 0 ? &paid : &received) += fabs(change) * fill.price;
        held += change;
    }
    received += held * (piece->exit_moment == AT_OPEN ? listing->open[piece->exit_bar]
                                                      : listing_close(listing, piece->exit_bar));
    if (!(bought > 0))
        return;
    piece->size = side * bought / piece->multiplier;
    piece->entry_price = paid / bought;
    piece->exit_price = received / bought;
}

Trade clip_trade(const Bars *bars, const Ledger *ledger, const Trade *whole, gsize before,
                 gsize last)
{
    const double *close = bars->columns[COLUMN_CLOSE];
    Trade trade = *whole;
    if (trade.entry_bar > before && trade.exit_bar <= last)
        return trade;
    if (trade.entry_bar <= before) {
        trade.entry_bar = before;
        trade.entry_moment = AT_CLOSE;
        trade.entry_price = ledger->allocation ? trade.entry_price : close[before];
    }
    if (trade.exit_bar > last) {
        trade.exit_bar = last;
        trade.exit_moment = AT_CLOSE;
        trade.exit_price = ledger->allocation ? trade.exit_price : close[last];
    }
    if (ledger->allocation) {
        Listing listing = listing_of(bars, ledger, trade.instrument);
        retrade(&listing, &trade, before);
    }
    double share = trade_turnover(&trade) / trade_turnover(whole);
    trade.commission *= isfinite(share) ? share : 0;
    trade.carry *= share_of_bars(&trade, whole);
    return trade;
}
