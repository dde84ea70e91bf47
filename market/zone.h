/* Time zones, from the system's tzdata. All times are nanoseconds since 1970. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#define NANOSECONDS_PER_SECOND G_GINT64_CONSTANT(1000000000)
#define NANOSECONDS_PER_MINUTE (60 * NANOSECONDS_PER_SECOND)
#define NANOSECONDS_PER_HOUR (60 * NANOSECONDS_PER_MINUTE)
#define NANOSECONDS_PER_DAY (24 * NANOSECONDS_PER_HOUR)

#define ZONE_NAME_SIZE 40

/* There is one for each name, and it is never freed. */
typedef struct {
    char name[ZONE_NAME_SIZE]; /* as pandas takes it: America/New_York, UTC or +09:00 */
    GTimeZone *rules;
} Zone;

/* The zone with that name, or NULL. */
const Zone *zone_named(const char *name);

/* The zone that is always so many seconds ahead of UTC. */
const Zone *zone_fixed(int seconds);
#define ZONE_UTC zone_fixed(0)

/* How far the zone's clocks are ahead of UTC at `time`. Fast for times in order. */
gint64 zone_offset(const Zone *zone, gint64 time);

/* When the zone's clocks show `local`. As they go back, an hour comes twice. */
gint64 zone_instant(const Zone *zone, gint64 local, bool takes_later);

typedef struct {
    gint64 time, offset;
} ZoneSample;

/* Adds a sample to `samples`, unless the last one is of the same day and offset. */
void zone_add_sample(GArray *samples, gint64 time, gint64 offset);

/* A zone that agrees with all `samples`, or NULL. `likely`, which may be NULL, is tried first. */
const Zone *zone_of_samples(const GArray *samples, const Zone *likely);

/* The days from 1970 to `time`, on whichever clock that is. */
static inline gint64 day_number(gint64 time)
{
    return time / NANOSECONDS_PER_DAY - (time % NANOSECONDS_PER_DAY < 0);
}

static inline gint64 nearest_day(gint64 time)
{
    return day_number(time + NANOSECONDS_PER_DAY / 2);
}

/* As GDate counts days. */
#define JULIAN_DAY_OF_1970 719163

/* Monday is 0. 1970 began on a Thursday. */
static inline int weekday_of(gint64 day)
{
    return (int)((day % 7 + 10) % 7);
}
