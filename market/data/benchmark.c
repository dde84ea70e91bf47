#include "market/data/benchmark.h"

#include <string.h>

#include "base/message.h"
#include "market/bar_size.h"
#include "market/data/convert.h"
#include "market/data/load.h"
#include "market/flow_columns.h"
#include "market/members/carried.h"
#include "market/members/weave.h"

#define SLACK_DAYS 7 /* at either end, for holidays */

/* Makes each close the worth of one unit, whose dividends buy more. */
static bool reinvest(Bars *own, const char *name, GError **error)
{
    double *close = own->columns[COLUMN_CLOSE], units = 1;
    const double *dividend = flow_find(own, FLOW_DIVIDEND);
    for (gsize row = 0; row < own->count; row++) {
        if (!(close[row] > 0))
            return error_set(
                error, ERROR_INPUT,
                "the benchmark %s is at %g on %s\nchoose one whose prices stay above 0", name,
                close[row], BAR_AT(own, row));
        units *= dividend ? 1 + dividend[row] / close[row] : 1;
        close[row] *= units;
    }
    return true;
}

/* Values are matched by this, which rises with the row. */
static gint64 place_of(const Bars *bars, gsize row, gint64 size, gint64 period)
{
    return period ? bar_size_period(period, bars_day(bars, row)) : bars->time[row] + size;
}

static bool lay(const Bars *bars, const Bars *own, const char *name, double *flow, GError **error)
{
    gint64 size = bar_size_of(bars), own_size = bar_size_of(own);
    if (own_size > size)
        return error_set(error, ERROR_INPUT,
                         "the benchmark %s has %s bars, but the universe has %s bars\n"
                         "give it bars that are no longer than those",
                         name, SHORT(bar_size_describe(own_size)), SHORT(bar_size_describe(size)));
    if (size < SIZE_OF_DAY && !bars->clock.zone != !own->clock.zone)
        return error_set(error, ERROR_INPUT,
                         "of the benchmark and the universe, only one has times with a zone\n" PASS(
                             "timezone") " with the zone that they are in");
    /* A month's bar that is dated the 1st closes at the month's end. */
    bool is_by_period =
        size >= SIZE_OF_WEEK && (own_size == size || !bar_size_dates_ends(bars, size));
    gint64 period = is_by_period ? size : size >= SIZE_OF_DAY ? SIZE_OF_DAY : 0;
    gint64 slack = MAX(SLACK_DAYS, is_by_period ? size / SIZE_OF_DAY + 1 : 0);
    if (bars_day(own, 0) > bars_day(bars, 0) + slack ||
        bars_day(own, own->count - 1) < bars_day(bars, bars->count - 1) - slack)
        return error_set(
            error, ERROR_INPUT,
            "the benchmark %s runs from %s to %s, but the bars from %s to %s\nchoose "
            "another, or test on its period with " SETTING("from") " and " SETTING("to"),
            name, BAR_AT(own, 0), BAR_AT(own, own->count - 1), BAR_AT(bars, 0),
            BAR_AT(bars, bars->count - 1));
    for (gsize row = 0, next = 1; row < bars->count; row++) {
        while (next < own->count &&
               place_of(own, next, own_size, period) <= place_of(bars, row, size, period))
            next++;
        flow[row] = own->columns[COLUMN_CLOSE][next - 1];
    }
    return true;
}

static bool convert(const Bars *bars, const double *rates, double *flow, GError **error)
{
    for (gsize row = 0; row < bars->count; row++)
        if (isnan(flow[row] *= rates[row]))
            return error_set(
                error, ERROR_INPUT,
                "there is no exchange rate for the benchmark at %s\nadd it to " SETTING("fx"),
                BAR_AT(bars, row));
    return true;
}

bool benchmark_add(Bars *bars, Venue latest, const char *account, const json_t *sources,
                   const Beside *beside, Warnings *warnings, GError **error)
{
    const char *spec = json_get_string(sources, "benchmark");
    if (!spec)
        return true;
    g_autoptr(Bars) own = NULL;
    FOR_EACH_POINTER (const Member, member, bars->universe->members)
        if (!own && g_ascii_strcasecmp(member->symbol, spec) == 0)
            own = weave_take_out(bars, member_index);
    bool is_member = own;
    if (!is_member && !(own = values_load_prices(spec, beside, warnings, error))) {
        if (!strpbrk(spec, "/:") && market_kind(spec) != SPEC_NAME)
            g_prefix_error(error, SETTING("benchmark") " is no symbol of the universe, and ");
        return false;
    }
    double *flow = flow_add(bars, FLOW_BENCHMARK, "the universe", error);
    if (!flow || !reinvest(own, spec, error) || !lay(bars, own, spec, flow, error))
        return false;
    g_autoptr(Listing) placed = carried_remove_from_copy(SHORT(market_symbol(spec)), own, NULL);
    Venue venue = placed->venue;
    if (is_member || !*account || !*venue.currency || g_str_equal(account, venue.currency))
        return true;
    g_autofree double *rates = convert_rates((Timed){bars, latest}, venue.currency, account,
                                             sources, beside, warnings, error);
    if (!rates)
        g_prefix_error(error, "the benchmark is in %s: ", venue.currency);
    return rates && convert(bars, rates, flow, error);
}
