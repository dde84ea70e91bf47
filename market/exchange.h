/* The days on which exchanges trade, from the exchange_calendars package. Days count from 1970. */
#pragma once

#include "market/bars.h"

#define EXCHANGE_DAYS 25933 /* to the end of 2040 */
#define EXCHANGE_WORDS ((EXCHANGE_DAYS + 63) / 64)

/* As packaging/list-sessions writes it. */
typedef struct __attribute__((packed)) {
    char name[CALENDAR_NAME_SIZE];
    char aliases[64];
    char zone[ZONE_NAME_SIZE];
    guint16 first, end;              /* the days that it covers */
    guint16 closes_at;               /* the minute of the day, on its own clock */
    guint64 is_open[EXCHANGE_WORDS]; /* a bit for each day, covered or not */
} Exchange;

/* `name` is a code such as XNYS or an alias such as NYSE, in any case. Fails with a list of them.
 */
const Exchange *exchange_named(const char *name, GError **error);

static inline bool exchange_covers(const Exchange *exchange, gint64 day)
{
    return day >= exchange->first && day < exchange->end;
}

/* Not so of 24/5 and 24/7. `exchange` may be NULL. */
static inline bool exchange_has_holidays(const Exchange *exchange)
{
    return exchange && !g_str_has_prefix(exchange->name, "24/");
}

/* Where it does not cover the day, that is whether it trades on such a weekday. */
bool exchange_is_open(const Exchange *exchange, gint64 day);

/* The sessions after the day `after`, up to and with `last`. */
gint64 exchange_count_sessions(const Exchange *exchange, gint64 after, gint64 last);

/* The calendar that the user named, or else the one whose holidays the bars keep. NULL if none
 * does. */
const Exchange *exchange_of(const Bars *bars);

/* The same, but also NULL if another one fits as well, and has other sessions in the year ahead. */
const Exchange *exchange_surely_of(const Bars *bars);

/* The first whose clocks agree with those of `zone`, or NULL. */
const Exchange *exchange_in_zone(const Zone *zone);

/* Returns what execute/runtime/exchange.py reads, or NULL. Free with json_decref(). */
json_t *exchange_describe(const Bars *bars);
