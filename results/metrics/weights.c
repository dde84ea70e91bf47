#include "results/metrics/weights.h"

#include "market/flow_columns.h"

double commission_paid(const Ledger *ledger)
{
    double paid = 0, turnover = 0;
    for (gsize i = 0; i < ledger->trade_count; i++) {
        paid += ledger->trades[i].commission;
        turnover += trade_turnover(&ledger->trades[i]);
    }
    return paid / turnover;
}

Listing listing_of(const Bars *bars, const Ledger *ledger, gsize member)
{
    const Universe *universe = bars->universe;
    const Member *about = universe_member(universe, member);
    return (Listing){ledger,
                     member,
                     bars->count,
                     universe_series(universe, "Open", member),
                     universe_closes(universe, member),
                     universe_series(universe, FLOW_DIVIDEND, member),
                     universe_series(universe, FLOW_FUNDING, member),
                     about->has_only_closes,
                     ledger->allocation->trades_on_close && !about->closes_early};
}

Quote listing_fill(const Listing *listing, ptrdiff_t bar)
{
    if (listing->trades_on_close && bar != BEFORE_BARS && !isnan(listing->close[bar]))
        return (Quote){(gsize)bar, true, listing->close[bar]};
    gsize next = (gsize)(bar + 1);
    while (next < listing->bar_count && isnan(listing->close[next]))
        next++;
    const double *prices = listing->has_only_closes ? listing->close : listing->open;
    return (Quote){next, listing->has_only_closes, next < listing->bar_count ? prices[next] : NAN};
}

double listing_close(const Listing *listing, gsize bar)
{
    while (bar > 0 && isnan(listing->close[bar]))
        bar--;
    return listing->close[bar];
}

double listing_point_value(const Listing *listing, gsize rebalance)
{
    const Ledger *ledger = listing->ledger;
    Quote fill = listing_fill(listing, ledger->allocation->bars[rebalance]);
    if (!(fill.price > 0))
        return 0;
    return allocation_row(ledger->allocation, rebalance)[listing->index] *
           ledger->equity[MAX(fill.bar + fill.is_close, 1) - 1] / fill.price;
}

double listing_held(const Listing *listing, gsize bar)
{
    const Allocation *allocation = listing->ledger->allocation;
    gsize count = rebalances_before(allocation, bar + 1);
    while (count > 0 && listing_fill(listing, allocation->bars[count - 1]).bar > bar)
        count--;
    return count > 0 ? listing_point_value(listing, count - 1) : 0;
}

gsize rebalances_before(const Allocation *allocation, gsize bar)
{
    gsize low = 0, high = allocation->count;
    while (low < high) {
        gsize middle = low + (high - low) / 2;
        if (allocation->bars[middle] < (ptrdiff_t)bar)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}
