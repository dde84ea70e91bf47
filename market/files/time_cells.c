#include "market/files/time_cells.h"

#include <math.h>
#include <string.h>

#include "market/number.h"

#define SERIAL_OF_1970 25569
#define FIRST_TIME (-98615 * NANOSECONDS_PER_DAY) /* the start of FIRST_YEAR */
#define END_OF_TIME (84371 * NANOSECONDS_PER_DAY) /* the end of LAST_YEAR */
#define YEAR (365 * NANOSECONDS_PER_DAY)

struct Times {
    const TimeFormat *format;
    const MarketOptions *options;
    gint64 unit; /* of an epoch, in nanoseconds */
    gint64 previous;
    bool has_previous, is_falling;
    bool had_short_year, had_eastern_midnight, had_other_time;
    char zone_name[ZONE_NAME_SIZE];
    GTimeZone *named_zone;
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
    times->unit = unit_by_size(format->epoch_example);
    if (__builtin_mul_overflow(format->epoch_example, times->unit, &times->previous))
        times->previous = 0;
    return times;
}

void times_free(Times *times)
{
    g_clear_pointer(&times->named_zone, g_time_zone_unref);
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

static gint64 to_utc(GTimeZone *zone, GTimeType type, gint64 local)
{
    gint64 seconds = local / NANOSECONDS_PER_SECOND;
    int interval = g_time_zone_adjust_time(zone, type, &seconds);
    return local - g_time_zone_get_offset(zone, interval) * NANOSECONDS_PER_SECOND;
}

/* When clocks go back, an hour comes twice. Each row takes the reading that continues the file. */
static gint64 resolve(const Times *times, GTimeZone *zone, gint64 local)
{
    gint64 summer = to_utc(zone, G_TIME_TYPE_DAYLIGHT, local);
    gint64 winter = to_utc(zone, G_TIME_TYPE_STANDARD, local);
    gint64 early = MIN(summer, winter), late = MAX(summer, winter);
    if (times->is_falling)
        return late < times->previous ? late : early;
    return !times->has_previous || early > times->previous ? early : late;
}

static GTimeZone *find_named_zone(Times *times, const char *name)
{
    if (!g_str_equal(name, times->zone_name)) {
        g_clear_pointer(&times->named_zone, g_time_zone_unref);
        g_strlcpy(times->zone_name, name, sizeof times->zone_name);
        times->named_zone = stamp_find_zone(name);
    }
    return times->named_zone;
}

static bool apply_zone(Times *times, const Stamp *stamp, gint64 *time)
{
    GTimeZone *zone = stamp->zone[0] ? find_named_zone(times, stamp->zone) : times->options->zone;
    if (stamp->has_offset)
        *time -= stamp->offset * NANOSECONDS_PER_SECOND;
    else if (zone)
        *time = resolve(times, zone, *time);
    return zone || !stamp->zone[0];
}

static bool read_date(Times *times, const char *cell, const char *clock, gint64 *time)
{
    Stamp stamp = {0};
    gint64 local = 0;
    if (!read_local(times, cell, clock, &stamp, &local))
        return false;
    *time = local;
    /* A date alone names a trading day, which is the same in every zone. */
    bool is_moment = stamp.has_clock || times->format->is_intraday;
    if (is_moment && !times->options->ignores_zones && !apply_zone(times, &stamp, time))
        return false;
    bool is_midnight = local % NANOSECONDS_PER_DAY == 0;
    times->had_eastern_midnight |= is_midnight && *time < local;
    times->had_other_time |= !is_midnight;
    return true;
}

bool times_read(Times *times, const char *cell, const char *clock, gint64 *time)
{
    if (times->format->count == COUNT_EPOCH ? !read_epoch(times, cell, time)
                                            : !read_date(times, cell, clock, time))
        return false;
    times->is_falling = times->has_previous && *time < times->previous;
    times->has_previous = true;
    times->previous = *time;
    return true;
}

bool times_had_short_years(const Times *times)
{
    return times->had_short_year;
}

bool times_changed_dates(const Times *times)
{
    return times->had_eastern_midnight && !times->had_other_time;
}
