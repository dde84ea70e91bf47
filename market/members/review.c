#include "market/members/review.h"

#include "base/message.h"
#include "market/bar_size.h"
#include "market/cell.h"
#include "market/members/weave.h"

#define FEWEST_STOCKS 10
#define FEWEST_YEARS 2

static Venue find_latest(const GPtrArray *listings)
{
    Venue latest = {0};
    FOR_EACH_POINTER (const Listing, listing, listings)
        if (!latest.closing.zone || closing_lead(latest.closing, listing->venue.closing) > 0)
            latest = listing->venue;
    return latest;
}

/* The one that the unknown are compared with: an early one, any known one, or the fullest. */
static gsize find_model(const Bars *bars, const GPtrArray *listings)
{
    gsize model = 0, best = 0;
    FOR_EACH_POINTER (const Listing, listing, listings) {
        const double *close = universe_closes(bars->universe, listing_index);
        gsize score = bars->count *
                      (!!listing->venue.closing.zone + venue_is_named_and_early(listing->venue));
        for (gsize row = 0; row < bars->count; row++)
            score += !isnan(close[row]);
        model = score > best ? listing_index : model;
        best = MAX(best, score);
    }
    return model;
}

/* Returns the symbol of a member of an unknown market that seems to be another's, or NULL. */
static const char *find_stranger(const Bars *bars, const GPtrArray *listings)
{
    gsize index = find_model(bars, listings);
    g_autoptr(Bars) model = weave_take_out(bars, index);
    Timed known = {model, ((const Listing *)listings->pdata[index])->venue};
    FOR_EACH_POINTER (const Listing, listing, listings) {
        if (listing->venue.closing.zone || listing_index == index)
            continue;
        g_autoptr(Bars) own = weave_take_out(bars, listing_index);
        if (venues_seem_apart((Timed){own, listing->venue}, known))
            return listing->symbol;
    }
    return NULL;
}

Venue review_closings(Bars *bars, const GPtrArray *listings, bool trades_on_close,
                      Warnings *warnings)
{
    bool is_yahoos = false;
    FOR_EACH_POINTER (const Listing, listing, listings)
        is_yahoos |= listing->venue.is_yahoos;
    FOR_EACH_POINTER (Listing, listing, listings)
        if (is_yahoos)
            venue_take_as_yahoo(&listing->venue, listing->symbol);
    Venue latest = find_latest(listings);
    if (bar_size_of(bars) < SIZE_OF_DAY)
        return latest;
    const char *stranger = trades_on_close ? find_stranger(bars, listings) : NULL;
    Closing late = stranger ? closing_or_late((Closing){0}) : latest.closing;
    g_autoptr(GPtrArray) early = g_ptr_array_new();
    FOR_EACH_POINTER (const Listing, listing, listings) {
        Member *member = bars->universe->members->pdata[listing_index];
        Closing own = stranger ? closing_or_early(listing->venue.closing) : listing->venue.closing;
        member->closes_early = closing_is_early(own, latest.closing) || closing_is_early(own, late);
        if (member->closes_early)
            g_ptr_array_add(early, member->symbol);
    }
    g_autofree char *list = cell_list(early);
    if (stranger)
        warnings_add(
            warnings, "early_closes",
            "%s seems to be of another market, whose closing time is not known, so "
            "despite " SETTING(
                "trade-on-close") " these trade on their next bar: %s\n"
                                  "give it a suffix such as .T, or if all close together, " PASS(
                                      "calendar"),
            stranger, list);
    else if (trades_on_close && early->len > 0)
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
