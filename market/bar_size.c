#include "market/bar_size.h"

#include <stdlib.h>

#define MOST_STEPS 200

static const struct {
    gint64 size;
    int fewest_days;
    const char *word;
} SIZES[] = {
    {SIZE_OF_YEAR, 150, "yearly"},
    {SIZE_OF_QUARTER, 75, "quarterly"},
    {SIZE_OF_MONTH, 20, "monthly"},
    {SIZE_OF_WEEK, 5, "weekly"},
};

static int by_size(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

gint64 bar_size_of(const Bars *bars)
{
    if (bars->count < 2)
        return SIZE_OF_DAY;
    double steps[MOST_STEPS];
    gsize count = MIN(bars->count - 1, MOST_STEPS);
    /* In runs, since single picks at an even stride could all fall on weekends. */
    gsize run = 20, stride = (bars->count - 1 - count) / (count / run + 1);
    for (gsize i = 0; i < count; i++) {
        const gint64 *time = bars->time + i + i / run * stride;
        steps[i] = (double)((guint64)time[1] - (guint64)time[0]);
    }
    qsort(steps, count, sizeof *steps, by_size);
    double step = steps[count / 5], days = step / SIZE_OF_DAY;
    for (gsize i = 0; i < G_N_ELEMENTS(SIZES); i++)
        if (days >= SIZES[i].fewest_days)
            return SIZES[i].size;
    return days > 0.8 ? MIN(llround(days), 4) * SIZE_OF_DAY : (gint64)step;
}

char *bar_size_describe(gint64 size)
{
    for (gsize i = 0; i < G_N_ELEMENTS(SIZES); i++)
        if (size == SIZES[i].size)
            return g_strdup(SIZES[i].word);
    if (size >= SIZE_OF_DAY)
        return size == SIZE_OF_DAY ? g_strdup("daily")
                                   : g_strdup_printf("%d-day", (int)(size / SIZE_OF_DAY));
    if (size % NANOSECONDS_PER_HOUR == 0)
        return size == NANOSECONDS_PER_HOUR
                   ? g_strdup("hourly")
                   : g_strdup_printf("%d-hour", (int)(size / NANOSECONDS_PER_HOUR));
    return size < NANOSECONDS_PER_MINUTE
               ? g_strdup_printf("%g-second", (double)size / NANOSECONDS_PER_SECOND)
               : g_strdup_printf("%g-minute", (double)size / NANOSECONDS_PER_MINUTE);
}

/* Longest first. A lone M is a month, and M15 is MetaTrader's 15 minutes. */
static const struct {
    const char *unit, *spellings;
    gint64 size;
} UNITS[] = {
    {NULL, "y|years?|yearly|annual(ly)?", SIZE_OF_YEAR},
    {NULL, "q|quarters?|quarterly", SIZE_OF_QUARTER},
    {"mo", "mo|mn|months?|monthly|(?<![0-9]{2}|5)(?-i:M)$", SIZE_OF_MONTH},
    {"w", "w|wk|weeks?|weekly", SIZE_OF_WEEK},
    {"d", "d|days?|daily", SIZE_OF_DAY},
    {"h", "h|hr|hours?|hourly", NANOSECONDS_PER_HOUR},
    {"m", "m|mins?|minutes?", NANOSECONDS_PER_MINUTE},
    {"s", "s|secs?|seconds?", NANOSECONDS_PER_SECOND},
};

gint64 bar_size_parse(const char *text)
{
    for (gsize i = 0; i < G_N_ELEMENTS(UNITS); i++) {
        g_autofree char *pattern = g_strdup_printf(
            "^ *(?|(\\d{0,4})[ -]?(?:%1$s)|(?:%1$s)(\\d{1,4}))(?: bars| candles)? *$",
            UNITS[i].spellings);
        g_auto(GStrv) parts =
            g_regex_split_simple(pattern, text, G_REGEX_CASELESS | G_REGEX_RAW, 0);
        if (g_strv_length(parts) < 2)
            continue;
        gint64 count = *parts[1] ? g_ascii_strtoll(parts[1], NULL, 10) : 1;
        gint64 size = count <= SIZE_OF_YEAR / UNITS[i].size ? count * UNITS[i].size : 0;
        bool is_whole = size < SIZE_OF_WEEK && (size <= SIZE_OF_DAY || size % SIZE_OF_DAY == 0);
        for (gsize k = 0; k < G_N_ELEMENTS(SIZES); k++)
            is_whole |= size == SIZES[k].size;
        return is_whole && size != 5 * SIZE_OF_DAY && size != 6 * SIZE_OF_DAY ? size : 0;
    }
    return 0;
}

char *bar_size_format(gint64 size)
{
    gsize i = 0;
    while (i + 1 < G_N_ELEMENTS(UNITS) && (!UNITS[i].unit || size % UNITS[i].size != 0))
        i++;
    return g_strdup_printf("%d%s", (int)(size / UNITS[i].size), UNITS[i].unit);
}

static GDate date_of(gint64 day)
{
    GDate date;
    g_date_clear(&date, 1);
    g_date_set_julian(&date, (guint32)(day + JULIAN_DAY_OF_1970));
    return date;
}

gint64 bar_size_period(gint64 size, gint64 day)
{
    if (size < SIZE_OF_MONTH)
        return size == SIZE_OF_WEEK ? day - weekday_of(day) : day;
    GDate date = date_of(day);
    return (12 * (gint64)g_date_get_year(&date) + g_date_get_month(&date) - 1) /
           (size / SIZE_OF_MONTH);
}

bool bar_size_dates_ends(const Bars *bars, gint64 size)
{
    gsize ends = 0;
    for (gsize row = 0; row < bars->count; row++) {
        gint64 day = bars_day(bars, row), later = day + (size == SIZE_OF_WEEK ? 4 : 7);
        ends += bar_size_period(size, day) != bar_size_period(size, later);
    }
    return 2 * ends > bars->count;
}

bool bar_size_dates_starts(const Bars *bars, gint64 size)
{
    gsize starts = 0;
    for (gsize row = 0; row < bars->count && size >= SIZE_OF_WEEK; row++) {
        gint64 day = bars_day(bars, row), earlier = day - (size == SIZE_OF_WEEK ? 1 : 5);
        starts += bar_size_period(size, day) != bar_size_period(size, earlier);
    }
    return 3 * starts >= 2 * bars->count;
}

gint64 bar_size_last_day(gint64 size, gint64 day)
{
    gint64 period = bar_size_period(size, day);
    while (bar_size_period(size, day + 1) == period)
        day++;
    return day;
}

gint64 day_add_months(gint64 day, guint months)
{
    GDate date = date_of(day);
    g_date_add_months(&date, months);
    return (gint64)g_date_get_julian(&date) - JULIAN_DAY_OF_1970;
}
