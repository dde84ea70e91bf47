#include "market/data/growing.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"

#define TAIL_SIZE (4 * MIB) /* two rows at their limit */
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

static gint64 first_time(const Bars *bars, gsize member)
{
    gsize first, end;
    universe_life(bars->universe, member, &first, &end);
    return bars->time[MIN(first, bars->count - 1)];
}

/* Who was listed when, and the index, depend on all of the past. So a universe must keep it. */
static bool check_keeps_past(const Bars *held, const Bars *fresh, GError **error)
{
    g_autoptr(GHashTable) places = g_hash_table_new(g_str_hash, g_str_equal);
    FOR_EACH_POINTER (const Member, member, fresh->universe->members)
        g_hash_table_insert(places, member->symbol, GUINT_TO_POINTER(member_index + 1));
    FOR_EACH_POINTER (const Member, member, held->universe->members) {
        guint place = GPOINTER_TO_UINT(g_hash_table_lookup(places, member->symbol));
        gint64 first = first_time(held, member_index);
        if (!place || first_time(fresh, place - 1) > first)
            return error_set(
                error, ERROR_INPUT,
                "the universe no longer has the bars of %s from %s\n"
                "keep every old row and instrument in its files, and only add new ones",
                member->symbol, SHORT(clock_describe(&held->clock, first)));
    }
    return true;
}

Bars *growing_join(const Bars *held, Bars *fresh, GError **error)
{
    if (held->universe && fresh->universe && !check_keeps_past(held, fresh, error))
        g_clear_pointer(&fresh, bars_free);
    if (!fresh || fresh->universe)
        return fresh;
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
