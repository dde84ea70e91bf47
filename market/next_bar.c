#include "market/next_bar.h"

#include "market/bar_timing.h"
#include "market/exchange.h"

#define DAY NANOSECONDS_PER_DAY
#define DAYS_COMPARED 10

/* Without a calendar, a market trades on the weekdays on which it has lately. */
static gint64 next_session(const Bars *bars, gint64 day)
{
    const Exchange *exchange = exchange_of(bars);
    bool is_open[7] = {true, true, true, true, true};
    for (gsize row = bars->count; row-- > 0 && bars_day(bars, row) > day - DAYS_COMPARED;)
        is_open[weekday_of(bars_day(bars, row))] = true;
    do
        day++;
    while (exchange ? !exchange_is_open(exchange, day) : !is_open[weekday_of(day)]);
    return day;
}

/* Whether some recent day had a bar at a later time of day than the last bar's. */
static bool day_goes_on(const Bars *bars)
{
    gsize last = bars->count - 1;
    gint64 day = bars_day(bars, last), clock = bars_local(bars, last) - day * DAY;
    for (gsize row = last; row-- > 0 && bars_day(bars, row) > day - DAYS_COMPARED;)
        if (bars_local(bars, row) - bars_day(bars, row) * DAY > clock)
            return true;
    return bars_day(bars, 0) == day;
}

/* A month is dated by its first session, or by its last. */
static gint64 after_month(gint64 time, gint64 step)
{
    g_autoptr(GDateTime) date = g_date_time_new_from_unix_utc(day_number(time) * 86400);
    int day = g_date_time_get_day_of_month(date);
    int length = g_date_get_days_in_month(g_date_time_get_month(date), g_date_time_get_year(date));
    return day <= 5 && step < 32 * DAY ? time + (length - day + 1) * DAY : time + step - 10 * DAY;
}

gint64 next_bar_time(const Bars *bars)
{
    if (bars->universe && bars->count < bars->universe->rows)
        return bars->time[bars->count];
    gint64 last = bars->time[bars->count - 1], step = bar_timing_recent_step(bars);
    if (step >= 27 * DAY)
        return after_month(last, step);
    if (step > 3 * DAY || day_goes_on(bars))
        return last + step;
    gint64 midnight = next_session(bars, bars_day(bars, bars->count - 1)) * DAY;
    return clock_zone_name(&bars->clock) ? zone_instant(bars->clock.zone, midnight, false)
                                         : midnight;
}
