#include "market/zone.h"

#include <string.h>

#define SECONDS_PER_DAY 86400
#define ZONE_LIST "/usr/share/zoneinfo/zone.tab"

/* Many zones have the same offsets. These name them best for a trader. */
static const char *const MARKET_ZONES[] = {
    "America/New_York", "America/Chicago",   "America/Denver",   "America/Los_Angeles",
    "Europe/London",    "Europe/Berlin",     "Europe/Athens",    "Europe/Moscow",
    "Australia/Sydney", "America/Sao_Paulo", "Pacific/Auckland", NULL};

const Zone *zone_named(const char *name)
{
    static GMutex lock;
    static GHashTable *known;
    /* GLib alone would open any path, and read UTC+2 as POSIX does: two hours behind. */
    static const char FORM[] =
        "^([A-Z][A-Za-z/_-]{1,38}|Etc/GMT[+-]\\d\\d?|[ECMP]ST\\d[ECMP]DT|[+-]\\d\\d:\\d\\d)\\z";
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    known = known ?: g_hash_table_new(g_str_hash, g_str_equal);
    Zone *zone = g_hash_table_lookup(known, name);
    GTimeZone *rules =
        zone || !g_regex_match_simple(FORM, name, 0, 0) ? NULL : g_time_zone_new_identifier(name);
    if (rules) {
        zone = g_new(Zone, 1);
        g_strlcpy(zone->name, name, sizeof zone->name);
        zone->rules = rules;
        g_hash_table_insert(known, zone->name, zone);
    }
    return zone;
}

const Zone *zone_fixed(int seconds)
{
    char name[ZONE_NAME_SIZE];
    g_snprintf(name, sizeof name, "%c%02d:%02d", seconds < 0 ? '-' : '+', ABS(seconds) / 3600,
               ABS(seconds) / 60 % 60);
    return zone_named(seconds ? name : "UTC");
}

static gint64 offset_at(const Zone *zone, gint64 seconds)
{
    int interval = g_time_zone_find_interval(zone->rules, G_TIME_TYPE_UNIVERSAL, seconds);
    return g_time_zone_get_offset(zone->rules, interval) * NANOSECONDS_PER_SECOND;
}

/* GLib walks through all of a zone's history each time, so a day's offset is kept. */
gint64 zone_offset(const Zone *zone, gint64 time)
{
    static _Thread_local struct {
        const Zone *zone;
        gint64 day, offset;
        bool is_steady;
    } last;
    gint64 day = day_number(time), start = day * SECONDS_PER_DAY;
    if (last.zone != zone || last.day != day) {
        last.zone = zone;
        last.day = day;
        last.offset = offset_at(zone, start);
        last.is_steady = last.offset == offset_at(zone, start + SECONDS_PER_DAY);
    }
    return last.is_steady ? last.offset : offset_at(zone, time / NANOSECONDS_PER_SECOND);
}

static gint64 instant_by(const Zone *zone, GTimeType type, gint64 local)
{
    gint64 seconds = local / NANOSECONDS_PER_SECOND;
    int interval = g_time_zone_adjust_time(zone->rules, type, &seconds);
    return local - g_time_zone_get_offset(zone->rules, interval) * NANOSECONDS_PER_SECOND;
}

gint64 zone_instant(const Zone *zone, gint64 local, bool takes_later)
{
    gint64 summer = instant_by(zone, G_TIME_TYPE_DAYLIGHT, local);
    gint64 winter = instant_by(zone, G_TIME_TYPE_STANDARD, local);
    return takes_later ? MAX(summer, winter) : MIN(summer, winter);
}

void zone_add_sample(GArray *samples, gint64 time, gint64 offset)
{
    const ZoneSample *last =
        samples->len ? &g_array_index(samples, ZoneSample, samples->len - 1) : NULL;
    if (!last || last->offset != offset || day_number(last->time) != day_number(time))
        g_array_append_vals(samples, &(ZoneSample){time, offset}, 1);
}

static bool agrees(const Zone *zone, const GArray *samples)
{
    const ZoneSample *sample = (const ZoneSample *)samples->data;
    for (guint i = 0; zone && i < samples->len; i++)
        if (zone_offset(zone, sample[i].time) != sample[i].offset)
            return false;
    return zone != NULL;
}

static const Zone *first_that_agrees(const char *const *names, const GArray *samples)
{
    while (*names && !agrees(zone_named(*names), samples))
        names++;
    return *names ? zone_named(*names) : NULL;
}

const Zone *zone_of_samples(const GArray *samples, const Zone *likely)
{
    if (agrees(likely, samples))
        return likely;
    const Zone *zone =
        zone_fixed((int)(g_array_index(samples, ZoneSample, 0).offset / NANOSECONDS_PER_SECOND));
    if (agrees(zone, samples) || (zone = first_that_agrees(MARKET_ZONES, samples)))
        return zone;
    g_autofree char *list = NULL;
    g_file_get_contents(ZONE_LIST, &list, NULL, NULL);
    g_auto(GStrv) words = g_strsplit_set(list ?: "", "\t\n", -1);
    return first_that_agrees((const char *const *)words, samples);
}
