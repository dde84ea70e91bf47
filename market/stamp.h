/* Dates and times of day as people spell them. GLib's parsers take ISO 8601 alone, or follow the
 * locale, and allocate for each call. */
#pragma once

#include "market/zone.h"

/* How to read a date such as 03/04/05. */
typedef enum {
    ORDER_UNKNOWN,
    ORDER_DMY,
    ORDER_MDY,
    ORDER_YMD,
} DateOrder;

#define FIRST_YEAR 1700
#define LAST_YEAR 2200

typedef struct {
    int year, month, day; /* `day` is 0 for a whole month */
    gint64 clock;         /* nanoseconds since midnight */
    int offset;           /* seconds ahead of UTC */
    bool has_clock, has_offset;
    bool has_short_year;
    char zone[ZONE_NAME_SIZE]; /* a name such as US/Eastern, or "" */
} Stamp;

/* Parses a date, with any time of day and zone after it. Fails if the date does not exist, or if
 * it needs an order and `order` is unknown. */
bool stamp_parse(const char *cell, DateOrder order, Stamp *stamp);

/* Whether `cell` is a date in any order. */
bool stamp_is_valid(const char *cell, Stamp *stamp);

/* Adds a time of day, such as 09:30, 9:30 PM or 093000, with any zone, to `stamp`. */
bool stamp_parse_clock(const char *cell, Stamp *stamp);

/* Gives the time on the stamp's own clock, as if that showed UTC. Fails outside 1700 to 2200. */
bool stamp_local_time(const Stamp *stamp, gint64 *time);

/* The zone for a name such as Europe/Berlin or an offset such as UTC+2, or NULL. */
const Zone *stamp_find_zone(const char *name);
