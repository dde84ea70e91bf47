#include "results/metrics/calendar.h"

#include <stdlib.h>

#define RECENT_BARS 100

static int compare(const void *a, const void *b)
{
    gint64 first = *(const gint64 *)a, second = *(const gint64 *)b;
    return (first > second) - (first < second);
}

gint64 calendar_period(const Bars *bars)
{
    gint64 steps[RECENT_BARS] = {0};
    gsize count = MIN(bars->count, RECENT_BARS) - 1;
    const gint64 *time = bars->time + bars->count - count - 1;
    for (gsize i = 0; i < count; i++)
        if (__builtin_sub_overflow(time[i + 1], time[i], &steps[i]))
            steps[i] = G_MAXINT64;
    qsort(steps, count, sizeof steps[0], compare);
    gint64 lower = steps[(count - 1) / 2], upper = steps[count / 2];
    return lower + (upper - lower) / 2;
}

static gint64 find_resolution(gint64 period)
{
    const gint64 second = NANOSECONDS_PER_SECOND;
    const gint64 units[] = {NANOSECONDS_PER_DAY, 3600 * second, 60 * second, second, 1000000, 1000};
    for (gsize i = 0; i < G_N_ELEMENTS(units); i++)
        if (period % units[i] == 0)
            return units[i];
    return 1;
}

static bool trades_on_weekends(const Bars *bars)
{
    gsize on_weekends = 0;
    for (gsize i = 0; i < bars->count; i++)
        on_weekends += weekday_of(bars_day(bars, i)) >= 5;
    return (double)on_weekends / (double)bars->count > 2.0 / 7 * 0.6;
}

Calendar calendar_of(const Bars *bars)
{
    gint64 period = calendar_period(bars), resolution = find_resolution(period);
    switch (period / NANOSECONDS_PER_DAY) {
    case 7:
        return (Calendar){SPAN_WEEK, 52, period, resolution};
    case 31:
        return (Calendar){SPAN_MONTH, 12, period, resolution};
    case 365:
        return (Calendar){SPAN_YEAR, 1, period, resolution};
    default:
        return (Calendar){SPAN_DAY, trades_on_weekends(bars) ? 365 : 252, period, resolution};
    }
}

gint64 span_number(Span span, gint64 time)
{
    gint64 day = day_number(time);
    if (span == SPAN_DAY)
        return day;
    if (span == SPAN_WEEK)
        return (day - weekday_of(day) + 3) / 7;
    GDate date;
    g_date_clear(&date, 1);
    g_date_set_julian(&date, (guint32)(day + JULIAN_DAY_OF_1970));
    gint64 year = g_date_get_year(&date);
    return span == SPAN_YEAR ? year : year * 12 + g_date_get_month(&date);
}

Series *span_returns(const Bars *bars, Span span, const double *values)
{
    Series *returns = series_new();
    double previous = 0;
    for (gsize i = 0; i < bars->count; i++) {
        if (i + 1 < bars->count &&
            span_number(span, bars_local(bars, i)) == span_number(span, bars_local(bars, i + 1)))
            continue;
        if (previous > 0)
            series_add(returns, values[i] / previous - 1);
        previous = values[i];
    }
    return returns;
}
