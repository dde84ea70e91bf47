#include "market/dating.h"

#include "base/message.h"

#define DAY NANOSECONDS_PER_DAY
#define EARLIEST_START (13 * NANOSECONDS_PER_HOUR) /* in UTC, of Sydney's day */
#define FRIDAY 4
#define SUNDAY 6

static bool are_midnights(const Bars *bars, const Zone *zone)
{
    const Clock clock = {.zone = zone};
    for (gsize row = 0; row < bars->count; row++)
        if (clock_local(&clock, bars->time[row]) % DAY != 0)
            return false;
    return true;
}

/* A day that starts at 17:00 in New York starts at midnight in Athens, but an hour off that in the
 * weeks when only one of the two has changed its clocks. */
static bool are_mostly_midnights(const Bars *bars)
{
    gsize exact = 0;
    for (gsize row = 0; row < bars->count; row++) {
        gint64 local = bars_local(bars, row), day = nearest_day(local);
        if (ABS(local - day * DAY) > NANOSECONDS_PER_HOUR ||
            (row > 0 && day == nearest_day(bars_local(bars, row - 1))))
            return false;
        exact += local == day * DAY;
    }
    return bars->clock.zone && bars->clock.zone != ZONE_UTC && 4 * exact > 3 * bars->count;
}

/* Daily bars whose day starts on the evening before in UTC, as in Tokyo or in currencies, have
 * Sundays and no Fridays there. */
static bool start_the_evening_before(const Bars *bars)
{
    gsize evenings[7] = {0};
    for (gsize row = 0; row < bars->count; row++) {
        gint64 time = bars->time[row], day = day_number(time);
        if (row > 0 && nearest_day(time) == nearest_day(bars->time[row - 1]))
            return false;
        gint64 clock = time - day * DAY;
        evenings[weekday_of(day)] +=
            clock >= EARLIEST_START && clock % (30 * NANOSECONDS_PER_MINUTE) == 0;
    }
    /* Some exchanges have a rare Saturday session. */
    return evenings[SUNDAY] > 4 * (evenings[FRIDAY] + evenings[FRIDAY + 1]);
}

static void take_dates(Bars *bars, const Zone *zone)
{
    for (gsize row = 0; row < bars->count; row++)
        bars->time[row] = nearest_day(clock_local(&(Clock){.zone = zone}, bars->time[row])) * DAY;
    bars->clock.is_dated = true;
}

void dating_move_evenings(Bars *bars, const char *name, Warnings *warnings)
{
    if (bars->clock.zone != ZONE_UTC || !start_the_evening_before(bars))
        return;
    take_dates(bars, NULL);
    warnings_add(warnings, "shifted_dates",
                 "%s: its days start on the evening before in UTC, so each bar is dated by the "
                 "day after, the first %s\nto keep their times, read the file with " SETTING_AS(
                     "timezone", "UTC"),
                 name, BAR_AT(bars, 0));
}

static bool localize(Bars *bars, const Zone *zone, const char *name, GError **error)
{
    for (gsize row = 0; row < bars->count; row++) {
        gint64 local = bars->time[row];
        bars->time[row] = zone_instant(zone, local, false);
        if (row > 0 && bars->time[row] <= bars->time[row - 1])
            return error_set(error, ERROR_INPUT,
                             "%s has bars around %s, in the hour that the clocks of %s skipped\n"
                             "check " SETTING("timezone"),
                             name, BAR_TIME(local), zone->name);
    }
    bars->clock.zone = zone;
    return true;
}

bool dating_settle(Bars *bars, const MarketOptions *options, const char *name, GError **error)
{
    Clock *clock = &bars->clock;
    if (options->as_first_release) {
        *clock = (Clock){0};
        return true;
    }
    if (!clock->is_dated && (are_midnights(bars, clock->zone) || are_mostly_midnights(bars)))
        take_dates(bars, clock->zone);
    else if (!clock->is_dated && !clock->zone)
        return !options->zone || localize(bars, options->zone, name, error);
    else if (!clock->is_dated && options->zone && are_midnights(bars, options->zone))
        take_dates(bars, clock->zone = options->zone);

    if (options->zone && !(clock->is_dated && clock->is_written && clock->zone != ZONE_UTC))
        clock->zone = options->zone;
    /* The same bars have the same hash, whether they came as dates, epochs or times in UTC. */
    clock->is_written &= clock->zone != ZONE_UTC;
    if (clock->is_dated && (!clock->zone || clock->zone == ZONE_UTC)) {
        clock->zone = NULL;
        clock->is_dated = false;
    }
    return true;
}

bool dating_lacks_zone(const Bars *bars)
{
    return !bars->clock.zone && !are_midnights(bars, NULL);
}

char *dating_show(const char *time, const char *zone)
{
    Clock clock = {.zone = zone ? zone_named(zone) : NULL};
    Stamp stamp;
    gint64 utc;
    if (!time || !clock.zone || !stamp_parse(time, ORDER_YMD, &stamp) ||
        !stamp_local_time(&stamp, &utc))
        return g_strdup(time ?: "-");
    return clock_format(&clock, utc);
}
