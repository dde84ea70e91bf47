#include "market/files/sort_rows.h"

#include <math.h>
#include <string.h>

#include "base/message.h"
#include "market/cases.h"

/* The first row that moves against `direction`, 1 or -1, or `count` if none does. */
static gsize find_turn(const Bars *bars, int direction)
{
    gsize row = 1;
    while (row < bars->count && (direction > 0 ? bars->time[row] >= bars->time[row - 1]
                                               : bars->time[row] <= bars->time[row - 1]))
        row++;
    return row;
}

static int by_time(gconstpointer a, gconstpointer b, gpointer times)
{
    gint64 first = ((gint64 *)times)[*(const guint32 *)a];
    gint64 second = ((gint64 *)times)[*(const guint32 *)b];
    return (first > second) - (first < second);
}

/* A column at a time, so that the bars are never held twice. */
static void permute(void *items, gsize size, const guint32 *order, gsize count)
{
    g_autofree char *old = g_memdup2(items, count * size);
    for (gsize i = 0; i < count; i++)
        memcpy((char *)items + i * size, old + order[i] * size, size);
}

static void sort(Bars *bars, guint32 *lines, bool is_reversed)
{
    g_autofree guint32 *order = g_new(guint32, bars->count);
    for (gsize i = 0; i < bars->count; i++)
        order[i] = bars->count - 1 - i;
    if (!is_reversed)
        g_qsort_with_data(order, (int)bars->count, sizeof *order, by_time, bars->time);
    permute(lines, sizeof *lines, order, bars->count);
    permute(bars->time, sizeof *bars->time, order, bars->count);
    for (guint i = 0; i < bars->column_count; i++)
        permute(bars->columns[i], sizeof(double), order, bars->count);
}

static void put_oldest_first(Bars *bars, guint32 *lines, const char *path, Warnings *warnings)
{
    gsize rising = find_turn(bars, 1), falling = find_turn(bars, -1);
    if (rising >= bars->count)
        return;
    if (falling < bars->count)
        warnings_add(warnings, "unordered_rows",
                     "%s:%u: this row is out of time order, so the rows were sorted", path,
                     lines[MAX(rising, falling)]);
    sort(bars, lines, falling >= bars->count);
}

static bool agree(const Bars *bars, gsize a, gsize b)
{
    for (guint i = 0; i < STANDARD_COLUMNS; i++) {
        double first = bars->columns[i][a], second = bars->columns[i][b];
        if (first != second && !(isnan(first) && isnan(second)))
            return false;
    }
    return true;
}

static bool refuse_conflict(const char *path, gint64 time, guint32 a, guint32 b, GError **error)
{
    return error_set(error, ERROR_INPUT,
                     "%s:%u: a duplicate bar for %s differs from the one on line %u\n"
                     "remove one, or " PASS_AS("duplicates", "first") " or " SETTING_AS(
                         "duplicates", "last") "; if clocks went "
                                               "back then, " PASS("timezone"),
                     path, MAX(a, b), BAR_TIME(time), MIN(a, b));
}

bool order_bars(Bars *bars, guint32 *lines, const char *path, Duplicates duplicates,
                Warnings *warnings, GError **error)
{
    put_oldest_first(bars, lines, path, warnings);
    Cases dropped = {0};
    gsize kept = 0;
    for (gsize row = 1; row < bars->count; row++) {
        if (bars->time[row] != bars->time[kept]) {
            kept++;
        } else if (duplicates == DUPLICATES_REFUSE && !agree(bars, kept, row)) {
            return refuse_conflict(path, bars->time[row], lines[kept], lines[row], error);
        } else {
            bool wins = (lines[row] > lines[kept]) == (duplicates == DUPLICATES_LAST);
            cases_add(&dropped, lines[wins ? kept : row]);
            if (!wins)
                continue;
        }
        if (kept != row) {
            bars_copy_row(bars, row, kept);
            lines[kept] = lines[row];
        }
    }
    bars->count -= dropped.count;
    if (dropped.count)
        warnings_add(warnings, "duplicate_rows", "%s:%zu: dropped %zu duplicate row%s", path,
                     dropped.first, dropped.count, cases_plural(dropped));
    return true;
}
