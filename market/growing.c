#include "market/growing.h"

#include <fcntl.h>
#include <math.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"

#define TAIL_SIZE (128 * KIB) /* two rows at their limit */
#define SEPARATORS ",;\t| "

/* After this long, a writer is not in the middle of a line. */
#define SETTLED_SECONDS 60

#define RECENT_STEPS 101
#define LONG_WEEKEND (4 * NANOSECONDS_PER_DAY)
#define YEAR (366 * NANOSECONDS_PER_DAY)
#define SATURDAY 2 /* 1970 began on a Thursday */

static bool is_break(char c)
{
    return c == '\n' || c == '\r';
}

static gsize line_start(const char *text, gsize end)
{
    while (end > 0 && !is_break(text[end - 1]))
        end--;
    return end;
}

static gsize count_of(char c, const char *text, gsize start, gsize end)
{
    gsize count = 0;
    for (gsize i = start; i < end; i++)
        count += text[i] == c;
    return count;
}

/* Whether the line from `start` to `size` has all the cells of the one before it. */
static bool has_every_cell(const char *text, gsize start, gsize size)
{
    gsize end = start;
    while (end > 0 && (is_break(text[end - 1]) || !text[end - 1]))
        end--;
    gsize before = line_start(text, end);
    for (const char *c = SEPARATORS; *c; c++)
        if (count_of(*c, text, start, size) < count_of(*c, text, before, end) ||
            (end > 0 && text[size - 1] == *c && text[end - 1] != *c))
            return false;
    return true;
}

gint64 growing_whole_size(const char *path, bool *ends_lines)
{
    struct stat status;
    g_auto(Fd) fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0 || fstat(fd, &status) != 0 || !S_ISREG(status.st_mode))
        return 0;
    gsize size = MIN((gsize)status.st_size, TAIL_SIZE);
    off_t offset = status.st_size - (off_t)size;
    g_autofree char *tail = g_malloc(size + 1);
    if (pread(fd, tail, size, offset) != (gssize)size)
        return 0;

    gsize start = line_start(tail, size);
    if (start == 0)
        return status.st_size;
    start += start < size && !tail[start] && (offset + start) % 2 == 1; /* in UTF-16LE */
    *ends_lines |= start == size;
    bool is_settled = g_get_real_time() / G_USEC_PER_SEC - status.st_mtime > SETTLED_SECONDS;
    bool is_whole = is_settled || (!*ends_lines && has_every_cell(tail, start, size));
    return is_whole ? status.st_size : offset + (off_t)start;
}

/* In the columns of `bars`. One that `source` lacks gets NaN. */
static bool append_by_name(Bars *bars, const Bars *source, gsize count)
{
    const double *columns[BARS_MAX_COLUMNS] = {NULL};
    for (guint i = 0; i < bars->column_count; i++)
        for (guint own = 0; own < source->column_count; own++)
            if (g_str_equal(source->names[own], bars->names[i]))
                columns[i] = source->columns[own];
    for (gsize row = 0; row < count; row++) {
        double values[BARS_MAX_COLUMNS];
        for (guint i = 0; i < bars->column_count; i++)
            values[i] = columns[i] ? columns[i][row] : NAN;
        if (!bars_append(bars, source->time[row], values))
            return false;
    }
    return true;
}

Bars *growing_join(const Bars *held, Bars *fresh, GError **error)
{
    gsize dropped = bars_find(held, fresh->time[0]);
    if (dropped == 0)
        return fresh;
    g_autoptr(Bars) window = fresh;
    g_autoptr(Bars) bars = bars_new();
    for (guint i = STANDARD_COLUMNS; i < window->column_count; i++)
        bars_add_column(bars, window->names[i]);
    if (append_by_name(bars, held, dropped) && append_by_name(bars, window, window->count))
        return g_steal_pointer(&bars);
    return error_null(error, ERROR_INPUT,
                      "the bars pass the limit of 4 GiB\nuse a longer interval");
}

/* Times may lie further apart than a gint64 holds. */
static gint64 step_before(const Bars *bars, gsize bar)
{
    return (gint64)MIN((guint64)bars->time[bar] - (guint64)bars->time[bar - 1], 10 * YEAR);
}

static int compare_steps(const void *a, const void *b)
{
    return (*(const gint64 *)a > *(const gint64 *)b) - (*(const gint64 *)a < *(const gint64 *)b);
}

gint64 growing_step(const Bars *bars)
{
    gint64 steps[RECENT_STEPS];
    gsize count = MIN(bars->count - 1, RECENT_STEPS);
    for (gsize i = 0; i < count; i++)
        steps[i] = step_before(bars, bars->count - 1 - i);
    qsort(steps, count, sizeof *steps, compare_steps);
    return steps[(count - 1) / 2];
}

/* One long hole in the past must not excuse every later one, so a gap counts up to a weekend's. */
gint64 growing_longest_wait(const Bars *bars)
{
    gint64 step = growing_step(bars), gap = step, span = 0;
    bool has_saturday = false;
    for (gsize bar = bars->count - 1; bar > 0 && span < YEAR; bar--) {
        span += step_before(bars, bar);
        gap = MAX(gap, MIN(step_before(bars, bar), LONG_WEEKEND));
        has_saturday |= bars->time[bar] / NANOSECONDS_PER_DAY % 7 == SATURDAY;
    }
    return (has_saturday ? gap : MAX(gap, LONG_WEEKEND)) + MAX(step, 5 * NANOSECONDS_PER_MINUTE);
}
