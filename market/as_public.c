#include "market/as_public.h"

#include "base/message.h"
#include "market/bar_size.h"

#define DAY NANOSECONDS_PER_DAY
#define MOST_LAG_YEARS 10

/* A last value holds for the series' longest gap, and so many days more. */
#define GRACE_DAYS 7
#define LONE_VALUE_DAYS 93

#define FRIDAY 4

static const struct {
    const char *unit;
    Lag each;
} UNITS[] = {
    {"m", {0, NANOSECONDS_PER_MINUTE}},
    {"h", {0, NANOSECONDS_PER_HOUR}},
    {"d", {0, DAY}},
    {"w", {0, 7 * DAY}},
    {"mo", {1, 0}},
    {"y", {12, 0}},
};

/* Most monthly statistics are out a month after their period, quarterly accounts in two, and
 * yearly ones in six. */
static const struct {
    gint64 size;
    const char *from_start, *from_end;
} USUAL_LAGS[] = {
    {SIZE_OF_WEEK, "7d", "7d"},
    {SIZE_OF_MONTH, "2mo", "1mo"},
    {SIZE_OF_QUARTER, "5mo", "2mo"},
    {SIZE_OF_YEAR, "18mo", "6mo"},
};

bool lag_parse(const char *text, Lag *lag)
{
    char *unit = NULL;
    guint64 count = g_ascii_isdigit(*text) ? g_ascii_strtoull(text, &unit, 10) : G_MAXUINT64;
    *lag = (Lag){0};
    for (gsize i = 0; unit && i < G_N_ELEMENTS(UNITS); i++) {
        Lag each = UNITS[i].each;
        if (g_str_equal(unit, UNITS[i].unit) &&
            count <= (guint64)(each.months ? MOST_LAG_YEARS * 12 / each.months
                                           : MOST_LAG_YEARS * 366 * DAY / each.time)) {
            *lag = (Lag){count * each.months, (gint64)count * each.time};
            return true;
        }
    }
    return g_str_equal(text, "0");
}

const char *lag_by_default(const Bars *series)
{
    gint64 size = bar_size_of(series);
    for (gsize i = 0; i < G_N_ELEMENTS(USUAL_LAGS); i++)
        if (size == USUAL_LAGS[i].size)
            return bar_size_dates_ends(series, size) ? USUAL_LAGS[i].from_end
                                                     : USUAL_LAGS[i].from_start;
    return NULL;
}

typedef struct {
    Timed traded, series;
    gint64 traded_size, size;
    Lag lag;
    bool closes_later; /* the series' market does */
} Pairing;

static gint64 lagged_day(const Pairing *pairing, gsize value)
{
    gint64 day = bars_day(pairing->series.bars, value);
    return pairing->lag.months ? day_add_months(day, pairing->lag.months) : day;
}

/* A long bar may be dated by its start, so only its own date is safe. One that is dated by a
 * weekend or a holiday closed before it, and so did a price that was filled in there. */
static gint64 closing_day(const Pairing *pairing, gsize row)
{
    const Bars *bars = pairing->traded.bars;
    const double *close = bars->columns[COLUMN_CLOSE];
    const Exchange *exchange = pairing->traded.venue.exchange;
    bool is_longer = pairing->traded_size >= SIZE_OF_WEEK && pairing->size < SIZE_OF_WEEK;
    bool repeats = pairing->traded_size == DAY && row > 0 && close[row] == close[row - 1];
    gint64 day = bars_day(bars, row);
    while ((is_longer && weekday_of(day) > FRIDAY) ||
           ((is_longer || repeats) && exchange && !exchange_is_open(exchange, day)))
        day--;
    return day;
}

/* On the clock of the series' times. Where it is not known, the day's start is safe. */
static gint64 closing_time(const Pairing *pairing, gsize row)
{
    Closing closing = pairing->traded.venue.closing;
    const Zone *zone = pairing->series.bars->clock.zone;
    const Bars *bars = pairing->traded.bars;
    gint64 day = closing_day(pairing, row);
    if (pairing->traded_size < DAY) {
        /* A session's last bar may be a short one. */
        gint64 start = bars->time[row], end = start + pairing->traded_size;
        gint64 bell = closing.zone && bars->clock.zone ? closing_on(closing, day) : end;
        return bell > start ? MIN(bell, end) : end;
    }
    if (!zone)
        return day * DAY + closing.minute * NANOSECONDS_PER_MINUTE;
    return closing_on(closing.zone ? closing : (Closing){zone, 0}, day);
}

static bool is_public(const Pairing *pairing, gsize value, gsize row)
{
    const Bars *series = pairing->series.bars, *traded = pairing->traded.bars;
    gint64 day = lagged_day(pairing, value);
    if (pairing->size < DAY) {
        gint64 start =
            series->time[value] + (day - bars_day(series, value)) * DAY + pairing->lag.time;
        return pairing->size == pairing->traded_size
                   ? start <= traded->time[row]
                   : start + pairing->size <= closing_time(pairing, row);
    }
    day += (pairing->lag.time + DAY - 1) / DAY;
    if (pairing->traded_size >= DAY)
        return day + pairing->closes_later <= closing_day(pairing, row);
    return day < bars_day(traded, row) &&
           (!pairing->series.venue.closing.zone || !traded->clock.zone ||
            closing_on(pairing->series.venue.closing, day) <=
                traded->time[row] + pairing->traded_size);
}

static gint64 find_last_day(const Pairing *pairing)
{
    const Bars *series = pairing->series.bars;
    gint64 longest = series->count > 1 ? 0 : LONE_VALUE_DAYS;
    for (gsize i = 1; i < series->count; i++)
        longest = MAX(longest, day_number(series->time[i]) - day_number(series->time[i - 1]));
    return lagged_day(pairing, series->count - 1) + pairing->lag.time / DAY + longest + GRACE_DAYS;
}

bool as_public(Timed traded, Timed series, Lag lag, const char *name, double *laid, GError **error)
{
    Pairing pairing = {traded,
                       series,
                       bar_size_of(traded.bars),
                       bar_size_of(series.bars),
                       lag,
                       .closes_later =
                           !lag.months && !lag.time &&
                           closing_is_early(traded.venue.closing, series.venue.closing)};
    if (pairing.size < DAY && pairing.traded_size < DAY &&
        !traded.bars->clock.zone != !series.bars->clock.zone)
        return error_set(error, ERROR_INPUT,
                         "the times of %s have %s zone, but those of the bars have %s\n" PASS(
                             "timezone") " with the zone that they are in",
                         name, series.bars->clock.zone ? "a" : "no",
                         series.bars->clock.zone ? "none" : "one");
    gint64 last_day = find_last_day(&pairing);
    for (gsize row = 0, next = 0; row < traded.bars->count; row++) {
        while (next < series.bars->count && is_public(&pairing, next, row))
            next++;
        bool has_value = next > 0 && day_number(traded.bars->time[row]) <= last_day;
        laid[row] = has_value ? series.bars->columns[COLUMN_CLOSE][next - 1] : NAN;
    }
    return true;
}
