#include "market/bars.h"

#include <math.h>
#include <string.h>

const char *const STANDARD_NAMES[STANDARD_COLUMNS] = {"Open", "High", "Low", "Close", "Volume"};

Bars *bars_new(void)
{
    Bars *bars = g_new0(Bars, 1);
    for (guint i = 0; i < STANDARD_COLUMNS; i++)
        bars_add_column(bars, STANDARD_NAMES[i]);
    return bars;
}

void bars_free(Bars *bars)
{
    if (!bars)
        return;
    for (guint i = 0; i < bars->column_count; i++)
        g_free(bars->columns[i]);
    g_free(bars->columns);
    g_strfreev(bars->names);
    g_free(bars->time);
    g_free(bars->lines);
    universe_free(bars->universe);
    g_free(bars);
}

static void put_digits(char *at, int width, gint64 value)
{
    for (; width-- > 0; value /= 10)
        at[width] = (char)('0' + value % 10);
}

/* A result has one for each bar, and g_date_time_format() would take most of its time to write. */
char *bar_time_format(gint64 time)
{
    GDate date;
    g_date_clear(&date, 1);
    g_date_set_julian(&date, (guint32)(day_number(time) + JULIAN_DAY_OF_1970));
    gint64 of_day = (time % NANOSECONDS_PER_DAY + NANOSECONDS_PER_DAY) % NANOSECONDS_PER_DAY,
           seconds = of_day / NANOSECONDS_PER_SECOND;
    char text[] = "YYYY-MM-DDTHH:MM:SS.000000000Z", *end = text + sizeof text - 2;
    put_digits(text, 4, g_date_get_year(&date));
    put_digits(text + 5, 2, g_date_get_month(&date));
    put_digits(text + 8, 2, g_date_get_day(&date));
    put_digits(text + 11, 2, seconds / 3600);
    put_digits(text + 14, 2, seconds / 60 % 60);
    put_digits(text + 17, 2, seconds % 60);
    put_digits(text + 20, 9, of_day % NANOSECONDS_PER_SECOND);
    while (memcmp(end - 3, "000", 3) == 0)
        end -= 3;
    end -= end[-1] == '.';
    *end = 'Z';
    return g_strndup(text, end + 1 - text);
}

json_t *bar_time_to_json(gint64 time)
{
    return json_string(SHORT(bar_time_format(time)));
}

char *clock_format(const Clock *clock, gint64 time)
{
    gint64 local = clock_local(clock, time);
    g_autofree char *text = bar_time_format(local);
    if (local == time)
        return g_steal_pointer(&text);
    int minutes = (int)((local - time) / NANOSECONDS_PER_MINUTE);
    return g_strdup_printf("%.*s%c%02d:%02d", (int)strlen(text) - 1, text, minutes < 0 ? '-' : '+',
                           ABS(minutes) / 60, ABS(minutes) % 60);
}

char *clock_describe(const Clock *clock, gint64 time)
{
    clock = clock ?: &(const Clock){0};
    bool is_date = time % NANOSECONDS_PER_DAY == 0 && clock_local(clock, time) == time;
    char *text = clock_format(clock, time);
    if (is_date)
        text[strlen("YYYY-MM-DD")] = '\0';
    return text;
}

bool bars_name_is_taken(const Bars *bars, const char *name)
{
    for (guint i = 0; i < bars->column_count; i++)
        if (i < STANDARD_COLUMNS ? g_ascii_strcasecmp(bars->names[i], name) == 0
                                 : g_str_equal(bars->names[i], name))
            return true;
    return false;
}

void bars_add_column(Bars *bars, const char *name)
{
    guint column = bars->column_count++;
    bars->names = g_renew(char *, bars->names, column + 2);
    bars->names[column] = g_strdup(name);
    bars->names[column + 1] = NULL;
    bars->columns = g_renew(double *, bars->columns, column + 1);
    bars->columns[column] = g_new(double, MAX(bars->capacity, bars->count));
}

void bars_remove_column(Bars *bars, guint column)
{
    g_free(bars->names[column]);
    g_free(bars->columns[column]);
    guint later = --bars->column_count - column;
    memmove(bars->names + column, bars->names + column + 1, (later + 1) * sizeof(char *));
    memmove(bars->columns + column, bars->columns + column + 1, later * sizeof(double *));
}

void bars_reserve(Bars *bars, gsize capacity)
{
    bars->capacity = capacity;
    bars->time = g_renew(gint64, bars->time, capacity);
    for (guint i = 0; i < bars->column_count; i++)
        bars->columns[i] = g_renew(double, bars->columns[i], capacity);
}

/* Doubling costs no memory: a page is not resident until it is written, and a large realloc()
 * moves pages without copying them. */
static bool grow(Bars *bars)
{
    gsize most = BARS_MAX_BYTES / sizeof(double) / (bars->column_count + 1);
    if (bars->count >= most)
        return false;
    bars_reserve(bars, MIN(2 * bars->count + 16, most));
    return true;
}

bool bars_append(Bars *bars, gint64 time, const double *values)
{
    if (bars->count >= bars->capacity && !grow(bars))
        return false;
    gsize row = bars->count++;
    bars->time[row] = time;
    for (guint i = 0; i < bars->column_count; i++)
        bars->columns[i][row] = values[i];
    return true;
}

bool bars_append_rows(Bars *bars, const Bars *source, gsize first, gsize end)
{
    const double *columns[BARS_MAX_COLUMNS] = {NULL};
    double missing[BARS_MAX_COLUMNS] = {0};
    for (guint i = 0; i < bars->column_count; i++) {
        missing[i] = flow_is_named(bars->names[i]) ? 0 : NAN;
        for (guint own = 0; own < source->column_count; own++)
            if (g_str_equal(source->names[own], bars->names[i]))
                columns[i] = source->columns[own];
    }
    for (gsize row = first; row < end; row++) {
        double values[BARS_MAX_COLUMNS];
        for (guint i = 0; i < bars->column_count; i++)
            values[i] = columns[i] ? columns[i][row] : missing[i];
        if (!bars_append(bars, source->time[row], values))
            return false;
    }
    return true;
}

void bars_copy_row(Bars *bars, gsize from, gsize to)
{
    bars->time[to] = bars->time[from];
    if (bars->lines)
        bars->lines[to] = bars->lines[from];
    for (guint i = 0; i < bars->column_count; i++)
        bars->columns[i][to] = bars->columns[i][from];
}

void bars_keep(Bars *bars, gsize first, gsize end)
{
    bars->count = end > first ? end - first : 0;
    if (first == 0 || bars->count == 0)
        return;
    memmove(bars->time, bars->time + first, bars->count * sizeof(gint64));
    if (bars->lines)
        memmove(bars->lines, bars->lines + first, bars->count * sizeof(guint32));
    for (guint i = 0; i < bars->column_count; i++)
        memmove(bars->columns[i], bars->columns[i] + first, bars->count * sizeof(double));
}

gsize bars_find(const Bars *bars, gint64 time)
{
    gsize low = 0, high = bars->count;
    while (low < high) {
        gsize middle = low + (high - low) / 2;
        if (bars->time[middle] < time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

gsize bars_find_local(const Bars *bars, gint64 local)
{
    bool is_moved = clock_zone_name(&bars->clock) && local > G_MININT64 && local < G_MAXINT64;
    return bars_find(bars, is_moved ? zone_instant(bars->clock.zone, local, false) : local);
}

json_t *clock_to_json(const Clock *clock)
{
    return json_pack("{s:s?, s:b, s:b}", "zone", clock->zone ? clock->zone->name : NULL, "dated",
                     clock->is_dated, "written", clock->is_written);
}
