#include "market/files/time_cells.h"

#include <math.h>
#include <string.h>

#include "base/message.h"
#include "market/number.h"

#define SERIAL_OF_1970 25569
#define YEAR (365 * NANOSECONDS_PER_DAY)

struct Times {
    const TimeFormat *format;
    const MarketOptions *options;
    gint64 unit; /* of an epoch, in nanoseconds */
    gint64 previous;
    bool has_previous, is_falling;
    bool had_short_year, had_moment, is_in_period;
    const Zone *named_zone; /* the last that a cell named */
    GArray *offsets;        /* of ZoneSample: those that cells gave */
};

/* The largest unit in which `epoch` is before the year 5000. */
static gint64 unit_by_size(gint64 epoch)
{
    gint64 unit = NANOSECONDS_PER_SECOND;
    for (gint64 size = ABS(epoch); unit > 1 && size >= 100 * NANOSECONDS_PER_SECOND; size /= 1000)
        unit /= 1000;
    return unit;
}

Times *times_new(const TimeFormat *format, const MarketOptions *options)
{
    Times *times = g_new0(Times, 1);
    times->format = format;
    times->options = options;
    times->offsets = g_array_new(FALSE, FALSE, sizeof(ZoneSample));
    times->unit = unit_by_size(format->epoch_example);
    if (__builtin_mul_overflow(format->epoch_example, times->unit, &times->previous))
        times->previous = 0;
    return times;
}

void times_free(Times *times)
{
    g_array_unref(times->offsets);
    g_free(times);
}

static bool scale(gint64 epoch, gint64 unit, gint64 *time)
{
    return !__builtin_mul_overflow(epoch, unit, time) && *time >= FIRST_TIME && *time < END_OF_TIME;
}

/* Joined downloads change unit midway, as Binance's did in 2025. Near 1970 a number's size says
 * nothing about its unit, so a change must continue a recent series. */
static void follow_unit(Times *times, gint64 epoch)
{
    gint64 unit = unit_by_size(epoch), time = 0;
    if (unit != times->unit && times->previous > 20 * YEAR && scale(epoch, unit, &time) &&
        time > 20 * YEAR && ABS(time - times->previous) < 10 * YEAR)
        times->unit = unit;
}

/* Nanoseconds do not fit in a double, so a plain integer is read as one. */
static bool split_epoch(const char *cell, char decimal, gint64 *whole, double *fraction)
{
    char *end = NULL;
    *whole = g_ascii_strtoll(cell, &end, 10);
    if (end != cell && *end == '\0')
        return *whole > G_MININT64;
    double value;
    if (!number_parse(cell, decimal, &value) || fabs(value) > -(double)FIRST_TIME)
        return false;
    *whole = (gint64)value;
    *fraction = value - trunc(value);
    return true;
}

static bool read_epoch(Times *times, const char *cell, gint64 *time)
{
    gint64 whole = 0;
    double fraction = 0;
    if (!split_epoch(cell, times->format->decimal, &whole, &fraction))
        return false;
    follow_unit(times, whole);
    if (!scale(whole, times->unit, time))
        return false;
    /* A double holds a recent time to the microsecond. */
    *time += llround(fraction * (double)times->unit / 1000) * 1000;
    return true;
}

static bool read_clock(const Times *times, const char *cell, Stamp *stamp)
{
    char padded[] = "000000";
    gsize digits = times->format->clock_digits, length = strlen(cell);
    if (length == 0 || length >= digits)
        return stamp_parse_clock(cell, stamp);
    memcpy(padded + digits - length, cell, length + 1);
    return stamp_parse_clock(padded, stamp);
}

static bool read_serial(const Times *times, const char *cell, const Stamp *stamp, gint64 *local)
{
    double days;
    if (!number_parse(cell, times->format->decimal, &days) || days < 1 || days > 100000)
        return false;
    *local = llround((days - SERIAL_OF_1970) * 86400) * NANOSECONDS_PER_SECOND + stamp->clock;
    return true;
}

static bool read_local(Times *times, const char *cell, const char *clock, Stamp *stamp,
                       gint64 *local)
{
    bool is_serial = times->format->count == COUNT_SERIAL;
    if (!is_serial && !stamp_parse(cell, times->format->order, stamp))
        return false;
    if (clock && !read_clock(times, clock, stamp))
        return false;
    times->had_short_year |= stamp->has_short_year;
    return is_serial ? read_serial(times, cell, stamp, local) : stamp_local_time(stamp, local);
}

/* When clocks go back, an hour comes twice. Each row takes the reading that continues the file. */
static gint64 resolve(const Times *times, const Zone *zone, gint64 local)
{
    gint64 early = zone_instant(zone, local, false), late = zone_instant(zone, local, true);
    if (times->is_falling)
        return late < times->previous ? late : early;
    return !times->has_previous || early > times->previous ? early : late;
}

static bool apply_zone(Times *times, const Stamp *stamp, gint64 local, gint64 *time)
{
    if (stamp->zone[0] && !(times->named_zone && g_str_equal(stamp->zone, times->named_zone->name)))
        times->named_zone = stamp_find_zone(stamp->zone);
    const Zone *zone = stamp->zone[0] ? times->named_zone : times->options->zone;
    if (stamp->has_offset)
        *time = local - stamp->offset * NANOSECONDS_PER_SECOND;
    else if (zone)
        *time = resolve(times, zone, local);
    if (stamp->has_offset || stamp->zone[0])
        zone_add_sample(times->offsets, *time, local - *time);
    return zone || !stamp->zone[0];
}

static bool read_date(Times *times, const char *cell, const char *clock, gint64 *time,
                      gint64 *local)
{
    Stamp stamp = {0};
    if (!read_local(times, cell, clock, &stamp, local))
        return false;
    *time = *local;
    /* A date alone names a trading day, which is the same in every zone. */
    bool is_moment = stamp.has_clock || times->format->is_intraday;
    times->had_moment |= is_moment;
    return !is_moment || times->options->ignores_zones || apply_zone(times, &stamp, *local, time);
}

static bool holds(const MarketOptions *options, gint64 time, gint64 local)
{
    return (options->from_is_utc ? time : local) >= options->from &&
           (options->until_is_utc ? time : local) < options->until;
}

bool times_read(Times *times, const char *cell, const char *clock, gint64 *time)
{
    const MarketOptions *options = times->options;
    bool is_epoch = times->format->count == COUNT_EPOCH;
    gint64 local = 0;
    if (is_epoch ? !read_epoch(times, cell, time) : !read_date(times, cell, clock, time, &local))
        return false;
    gint64 written = is_epoch || options->as_first_release ? *time : local;
    bool is_absolute = is_epoch || times->offsets->len > 0;
    local = is_absolute && options->zone && !options->as_first_release
                ? *time + zone_offset(options->zone, *time)
                : written;
    /* A daily bar may yet be dated by its nearest midnight: see market/dating.h. */
    bool may_be_daily = !times->has_previous || day_number(*time) != day_number(times->previous);
    gint64 date = nearest_day(written) * NANOSECONDS_PER_DAY;
    times->is_in_period =
        holds(options, *time, local) || (is_absolute && may_be_daily && holds(options, date, date));
    times->is_falling = times->has_previous && *time < times->previous;
    times->has_previous = true;
    times->previous = *time;
    return true;
}

bool times_is_in_period(const Times *times)
{
    return times->is_in_period;
}

bool times_had_short_years(const Times *times)
{
    return times->had_short_year;
}

Clock times_clock(const Times *times, const char *path, Warnings *warnings)
{
    if (times->format->count == COUNT_EPOCH)
        return (Clock){.zone = ZONE_UTC};
    if (times->offsets->len == 0)
        return (Clock){.zone = times->had_moment ? times->options->zone : NULL};
    const Zone *zone = zone_of_samples(times->offsets, times->named_zone);
    if (!zone && !times->options->zone)
        warnings_add(warnings, "mixed_offsets",
                     "%s has the offsets of several zones, so its times are shown in UTC\n"
                     "for the market's own clock, " PASS("timezone"),
                     path);
    return (Clock){.zone = zone ?: ZONE_UTC, .is_written = true};
}
