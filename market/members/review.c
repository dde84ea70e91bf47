#include "market/members/review.h"

#include "base/message.h"
#include "market/bar_size.h"
#include "market/cell.h"

#define FEWEST_STOCKS 10
#define FEWEST_YEARS 2

Closing review_closings(Bars *bars, const GPtrArray *listings, bool trades_on_close,
                        Warnings *warnings)
{
    bool is_yahoos = false;
    FOR_EACH_POINTER (const Listing, listing, listings)
        is_yahoos |= listing->venue.has_suffix;
    Closing latest = {0};
    FOR_EACH_POINTER (Listing, listing, listings) {
        if (is_yahoos)
            venue_take_as_yahoo(&listing->venue, listing->symbol);
        if (!latest.zone || closing_lead(latest, listing->venue.closing) > 0)
            latest = listing->venue.closing;
    }
    g_autoptr(GPtrArray) early = g_ptr_array_new();
    FOR_EACH_POINTER (const Listing, listing, listings) {
        Member *member = bars->universe->members->pdata[listing_index];
        member->closes_early =
            listing->bar_size >= SIZE_OF_DAY && closing_is_early(listing->venue.closing, latest);
        if (member->closes_early)
            g_ptr_array_add(early, member->symbol);
    }
    g_autofree char *list = cell_list(early);
    if (trades_on_close && early->len > 0)
        warnings_add(warnings, "early_closes",
                     "these close hours before others, whose later closes the weights may use, so "
                     "despite " SETTING("trade-on-close") " they trade on their next bar: %s",
                     list);
    return latest;
}

void review_survivors(const Bars *bars, const GPtrArray *listings, Warnings *warnings)
{
    gsize stocks = 0;
    FOR_EACH_POINTER (const Listing, listing, listings) {
        if (!listing->venue.may_be_stock || listing->is_of_returns)
            continue;
        if (universe_member(bars->universe, listing_index)->has_ended)
            return;
        stocks++;
    }
    gint64 years = (bars_day(bars, bars->count - 1) - bars_day(bars, 0)) / 365;
    if (stocks >= FEWEST_STOCKS && years >= FEWEST_YEARS)
        warnings_add(
            warnings, "survivors",
            "None of the %zu instruments was delisted in %d years. If they are stocks that "
            "were picked because they still trade, the ones that failed are missing, and "
            "the result is too good.",
            stocks, (int)years);
}
