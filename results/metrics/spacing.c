#include "results/metrics/spacing.h"

#include <math.h>

#include "market/exchange.h"
#include "results/metrics/calendar.h"

/* A count this close to a customary one is taken as that, so that a figure can be checked against
 * a paper's. */
#define CUSTOM_TOLERANCE 0.01
static const double CUSTOMARY[] = {365, 252, 52, 26, 12, 4, 2, 1};

static void find_ends(Spacing *spacing, const Bars *bars, gsize first)
{
    gsize last = bars->count - 1, days = bars_day(bars, last) - bars_day(bars, first) + 1;
    spacing->ends = g_new(gsize, MIN(days, last - first) + 1);
    spacing->ends[0] = first;
    gint64 day = bars_day(bars, MIN(first + 1, last));
    for (gsize i = first + 1; i <= last; i++) {
        gint64 next = i < last ? bars_day(bars, i + 1) : day + 1;
        if (next != day)
            spacing->ends[++spacing->count] = i;
        day = next;
    }
}

/* A few weeks may hold more holidays than their share, so the exchange's sessions are counted over
 * whole years. Returns 0 where its calendar does not tell. */
static double count_sessions_per_year(const Spacing *spacing, const Bars *bars)
{
    const Exchange *exchange = exchange_of(bars);
    gint64 start = bars_day(bars, spacing->ends[0]), end = bars_day(bars, bars->count - 1);
    double years = MAX(ceil((double)(end - start) / DAYS_PER_YEAR), 1);
    gint64 earlier = end - llround(years * DAYS_PER_YEAR);
    if (!exchange_has_holidays(exchange) || !exchange_covers(exchange, earlier) ||
        !exchange_covers(exchange, end))
        return 0;
    gint64 sessions = exchange_count_sessions(exchange, start, end), days = 0;
    for (gsize i = 1; i <= spacing->count; i++)
        days += bars_day(bars, spacing->ends[i]) > start;
    double share = sessions > 0 ? (double)days / (double)sessions : 1;
    return share * (double)exchange_count_sessions(exchange, earlier, end) / years;
}

/* Otherwise, daily and shorter bars are counted over whole weeks, or the weekday on which they end
 * would matter. Less than a week shows nothing but whether the market is open at the weekend. */
static double count_per_year(const Spacing *spacing, const Bars *bars)
{
    gint64 start = bars_day(bars, spacing->ends[0]), days = bars_day(bars, bars->count - 1) - start;
    bool is_daily = calendar_period(bars) <= NANOSECONDS_PER_DAY;
    double by_calendar = is_daily ? count_sessions_per_year(spacing, bars) : 0;
    if (by_calendar > 0)
        return by_calendar;
    days -= is_daily ? days % 7 : 0;
    if (days == 0)
        return calendar_of(bars).spans_per_year;
    double count = 0;
    for (gsize i = 1; i <= spacing->count; i++) {
        gint64 day = bars_day(bars, spacing->ends[i]);
        count += day > start && day <= start + days;
    }
    return count > 0 ? count / (double)days * DAYS_PER_YEAR : calendar_of(bars).spans_per_year;
}

static double as_customary(double per_year)
{
    for (gsize i = 0; i < G_N_ELEMENTS(CUSTOMARY); i++)
        if (fabs(per_year / CUSTOMARY[i] - 1) < CUSTOM_TOLERANCE)
            return CUSTOMARY[i];
    return per_year;
}

/* Of the whole days, or else of the longer of the two that may be partial. */
static double bars_per_return(const Spacing *spacing)
{
    const gsize *ends = spacing->ends, count = spacing->count;
    if (count > 2)
        return (double)(ends[count - 1] - ends[1]) / (double)(count - 2);
    return count ? (double)MAX(ends[1] - ends[0], ends[count] - ends[count - 1]) : 1;
}

Spacing spacing_of(const Bars *bars, gsize first)
{
    Spacing spacing = {0};
    find_ends(&spacing, bars, first);
    spacing.per_year = as_customary(count_per_year(&spacing, bars));
    spacing.bars_per_year = spacing.per_year * bars_per_return(&spacing);
    return spacing;
}

void spacing_clear(Spacing *spacing)
{
    g_clear_pointer(&spacing->ends, g_free);
}

Series *spacing_returns(const Spacing *spacing, const double *equity, const double *deposit)
{
    Series *returns = series_new();
    const gsize *ends = spacing->ends;
    for (gsize i = 0; i < spacing->count && equity[ends[i]] > 0; i++)
        series_add(returns, return_between(equity, deposit, ends[i], ends[i + 1]));
    return returns;
}
