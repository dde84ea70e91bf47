#include "market/data/growing.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"

#define TAIL_SIZE (128 * KIB) /* two rows at their limit */
#define SEPARATORS ",;\t| "

/* After this long, a writer is not in the middle of a line. */
#define SETTLED_SECONDS 60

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

/* A window that lies within one summer or winter shows only an offset. */
static Clock join_clocks(const Bars *held, const Bars *fresh)
{
    Clock clock = fresh->clock;
    if (!clock_zone_name(&clock) || !clock_zone_name(&held->clock) ||
        clock.zone == held->clock.zone)
        return clock;
    g_autoptr(GArray) samples = g_array_new(FALSE, FALSE, sizeof(ZoneSample));
    for (const Bars *const *part = (const Bars *[]){held, fresh, NULL}; *part; part++)
        for (gsize row = 0; row < (*part)->count; row++)
            zone_add_sample(samples, (*part)->time[row],
                            bars_local(*part, row) - (*part)->time[row]);
    clock.zone = zone_of_samples(samples, held->clock.zone) ?: clock.zone;
    return clock;
}

Bars *growing_join(const Bars *held, Bars *fresh, GError **error)
{
    gsize dropped = bars_find(held, fresh->time[0]);
    if (dropped == 0)
        return fresh;
    g_autoptr(Bars) window = fresh;
    g_autoptr(Bars) bars = bars_new();
    bars->clock = join_clocks(held, window);
    for (guint i = STANDARD_COLUMNS; i < window->column_count; i++)
        bars_add_column(bars, window->names[i]);
    if (bars_append_rows(bars, held, 0, dropped) &&
        bars_append_rows(bars, window, 0, window->count))
        return g_steal_pointer(&bars);
    return error_null(error, ERROR_INPUT,
                      "the bars pass the limit of 4 GiB\nuse a longer interval");
}
