#include "market/exchange.h"

#include <string.h>

#define DAYS_PER_YEAR 366

/* Fewer could be days that the source has lost. */
#define FEWEST_HOLIDAYS 3

extern const char market_sessions[];
#define FOR_EACH_EXCHANGE(each)                                                                    \
    for (const Exchange *(each) = (const Exchange *)market_sessions; *(const char *)(each);        \
         (each)++)

const Exchange *exchange_named(const char *name, GError **error)
{
    FOR_EACH_EXCHANGE (exchange)
        if (g_ascii_strcasecmp(name, exchange->name) == 0)
            return exchange;
    g_autoptr(GString) codes = g_string_new(NULL);
    g_autofree char *wanted = g_ascii_strup(name, -1);
    FOR_EACH_EXCHANGE (exchange) {
        g_auto(GStrv) aliases = g_strsplit(exchange->aliases, " ", -1);
        if (g_strv_contains((const char *const *)aliases, wanted))
            return exchange;
        g_string_append_printf(codes, " %s", exchange->name);
    }
    return error_null(error, ERROR_INPUT, "there is no exchange calendar \"%s\"\ngive one of:%s",
                      EXCERPT(name, 40), codes->str);
}

bool exchange_is_open(const Exchange *exchange, gint64 day)
{
    if (!exchange_covers(exchange, day))
        return weekday_of(day) < 5 || g_str_equal(exchange->name, "24/7");
    return exchange->is_open[day / 64] >> (day % 64) & 1;
}

gint64 exchange_count_sessions(const Exchange *exchange, gint64 after, gint64 last)
{
    gint64 count = 0;
    for (gint64 day = after + 1; day <= last; day++)
        count += exchange_is_open(exchange, day);
    return count;
}

/* Which of the days that calendars cover have a bar. */
typedef struct {
    gint64 first, last;
    guint64 has_bar[EXCHANGE_WORDS];
} Days;

typedef struct {
    gint64 sessions, missing; /* and those of them without a bar */
    gint64 kept, broken;      /* holidays without a bar, and closed days with one */
    bool is_in_zone;
} Fit;

static void find_days(const Bars *bars, Days *days)
{
    days->first = MAX(bars_day(bars, 0), 0);
    days->last = MIN(bars_day(bars, bars->count - 1), EXCHANGE_DAYS - 1);
    for (gsize row = 0; row < bars->count; row++) {
        gint64 day = bars_day(bars, row);
        if (day >= days->first && day <= days->last)
            days->has_bar[day / 64] |= (guint64)1 << (day % 64);
    }
}

static bool is_in_zone(const Exchange *exchange, const Bars *bars)
{
    const Zone *own = bars->clock.zone;
    const Zone *zone = own && own != ZONE_UTC ? zone_named(exchange->zone) : NULL;
    gint64 first = bars->time[0], last = bars->time[bars->count - 1];
    return zone && zone_offset(zone, first) == zone_offset(own, first) &&
           zone_offset(zone, last) == zone_offset(own, last);
}

/* Sessions without a bar, and closed days with one. Each instrument of a universe asks this of
 * every exchange, so it takes 64 days at a time, and stops past `most`. */
static gint64 count_faults(const Exchange *exchange, const Days *days, gint64 most)
{
    gint64 count = 0;
    for (gint64 word = days->first / 64;
         days->first <= days->last && word <= days->last / 64 && count <= most; word++) {
        guint64 faults = exchange->is_open[word] ^ days->has_bar[word];
        if (word == days->first / 64)
            faults &= G_MAXUINT64 << (days->first % 64);
        if (word == days->last / 64)
            faults &= G_MAXUINT64 >> (63 - days->last % 64);
        count += __builtin_popcountll(faults);
    }
    return count;
}

static Fit find_fit(const Exchange *exchange, const Days *days)
{
    Fit fit = {0};
    for (gint64 day = days->first; day <= days->last; day++) {
        bool is_open = exchange_is_open(exchange, day),
             has_bar = days->has_bar[day / 64] >> (day % 64) & 1;
        fit.sessions += is_open;
        fit.missing += is_open && !has_bar;
        fit.kept += !is_open && !has_bar &&
                    (exchange_is_open(exchange, day - 7) || exchange_is_open(exchange, day + 7));
        fit.broken += !is_open && has_bar;
    }
    return fit;
}

/* Some sources repeat a price on a few holidays. */
static bool is_credible(const Exchange *exchange, Fit fit)
{
    if (!exchange_has_holidays(exchange))
        return fit.sessions >= 7 && fit.broken == 0 && fit.missing <= fit.sessions / 100;
    bool is_likely = fit.is_in_zone || (g_str_equal(exchange->name, "XNYS") && fit.kept > 0);
    return fit.sessions > 0 && fit.broken <= fit.kept / 4 && fit.missing <= fit.sessions / 4 &&
           (is_likely || fit.kept >= MAX(FEWEST_HOLIDAYS, fit.missing));
}

static bool differ_ahead(const Exchange *a, const Exchange *b, gint64 today)
{
    for (gint64 day = today + 1; day <= today + DAYS_PER_YEAR; day++)
        if (exchange_is_open(a, day) != exchange_is_open(b, day))
            return true;
    return false;
}

static const Exchange *find_exchange(const Bars *bars, bool must_be_sure)
{
    if (*bars->clock.calendar)
        return exchange_named(bars->clock.calendar, NULL);
    g_autofree Days *days = g_new0(Days, 1);
    find_days(bars, days);
    const Exchange *best = NULL;
    gint64 best_rank = G_MAXINT64;
    bool has_rival = false;
    FOR_EACH_EXCHANGE (exchange) {
        gint64 faults = count_faults(exchange, days, best_rank / 2);
        if (faults > best_rank / 2)
            continue;
        gint64 rank = 2 * faults + !is_in_zone(exchange, bars);
        if (best && rank == best_rank)
            has_rival |= differ_ahead(best, exchange, days->last);
        if (rank < best_rank) {
            best = exchange;
            best_rank = rank;
            has_rival = false;
        }
    }
    if (!best || (must_be_sure && has_rival))
        return NULL;
    Fit fit = find_fit(best, days);
    fit.is_in_zone = best_rank % 2 == 0;
    return is_credible(best, fit) ? best : NULL;
}

const Exchange *exchange_of(const Bars *bars)
{
    return find_exchange(bars, false);
}

const Exchange *exchange_surely_of(const Bars *bars)
{
    return find_exchange(bars, true);
}

const Exchange *exchange_in_zone(const Zone *zone)
{
    const gint64 winter = 19737 * NANOSECONDS_PER_DAY, summer = winter + 182 * NANOSECONDS_PER_DAY;
    for (int by_name = 1; by_name >= 0; by_name--)
        FOR_EACH_EXCHANGE (exchange) {
            const Zone *own = by_name ? NULL : zone_named(exchange->zone);
            if (own ? zone_offset(own, winter) == zone_offset(zone, winter) &&
                          zone_offset(own, summer) == zone_offset(zone, summer)
                    : g_str_equal(exchange->zone, zone->name))
                return exchange;
        }
    return NULL;
}

json_t *exchange_describe(const Bars *bars)
{
    const Exchange *exchange = exchange_of(bars);
    if (!exchange)
        return NULL;
    gint64 first = MAX(day_number(bars->time[0]) - DAYS_PER_YEAR, exchange->first);
    gint64 end = MIN(day_number(bars->time[bars->count - 1]) + 2 * DAYS_PER_YEAR, exchange->end);
    g_autoptr(GString) marks = g_string_new(NULL);
    for (gint64 day = first; day < end; day++)
        g_string_append_c(marks, exchange_is_open(exchange, day) ? '1' : '0');
    return json_pack("{s:s, s:I, s:s}", "name", exchange->name, "first", (json_int_t)first, "days",
                     marks->str);
}
