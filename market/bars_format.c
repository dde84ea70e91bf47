#include "market/bars_format.h"

#include <math.h>
#include <string.h>

#define MAGIC "RBIBARS"
#define PLAIN_VERSION 1
#define VERSION 2 /* has a StoredClock after its header */
#define WORD sizeof(guint64)
#define QUIET_NAN G_GUINT64_CONSTANT(0x7ff8000000000000)

/* Times and values are copied as they lie in memory. */
G_STATIC_ASSERT(G_BYTE_ORDER == G_LITTLE_ENDIAN);

typedef struct {
    char magic[8];
    guint32 version;
    guint32 column_count;
    guint64 count;
    guint64 names_size; /* padded to whole words, so that the columns can be mapped */
} Header;
G_STATIC_ASSERT(sizeof(Header) == 32);

typedef struct {
    char zone[ZONE_NAME_SIZE], calendar[CALENDAR_NAME_SIZE];
    guint32 is_dated, is_written;
} StoredClock;
G_STATIC_ASSERT(sizeof(StoredClock) == 64);

static gsize clock_size(const Header *header)
{
    return header->version == PLAIN_VERSION ? 0 : sizeof(StoredClock);
}

static gsize encoded_size(const Header *header)
{
    return sizeof *header + clock_size(header) + header->names_size +
           header->count * (header->column_count + 1) * WORD;
}

/* Zero and NaN each have several bit patterns, which would give equal bars different hashes. */
static char *put_column(char *at, const double *values, gsize count)
{
    for (gsize row = 0; row < count; row++, at += WORD) {
        if (isnan(values[row]))
            memcpy(at, &(guint64){QUIET_NAN}, WORD);
        else
            memcpy(at, &(double){values[row] + 0.0}, WORD);
    }
    return at;
}

GBytes *bars_encode(const Bars *bars)
{
    g_autoptr(GString) names = g_string_new(NULL);
    for (guint i = 0; i < bars->column_count; i++)
        g_string_append_c(g_string_append(names, bars->names[i]), '\0');
    while (names->len % WORD != 0)
        g_string_append_c(names, '\0');

    const Clock *clock = &bars->clock;
    StoredClock stored = {.is_dated = clock->is_dated, .is_written = clock->is_written};
    g_strlcpy(stored.zone, clock->zone ? clock->zone->name : "", sizeof stored.zone);
    g_strlcpy(stored.calendar, clock->calendar, sizeof stored.calendar);

    Header header = {MAGIC, clock->zone || *clock->calendar ? VERSION : PLAIN_VERSION,
                     bars->column_count, bars->count, names->len};
    char *data = g_malloc(encoded_size(&header));
    char *at = mempcpy(mempcpy(data, &header, sizeof header), &stored, clock_size(&header));
    at = mempcpy(at, names->str, names->len);
    if (bars->count > 0)
        at = mempcpy(at, bars->time, bars->count * WORD);
    for (guint i = 0; i < bars->column_count; i++)
        at = put_column(at, bars->columns[i], bars->count);
    return g_bytes_new_take(data, encoded_size(&header));
}

static bool fits(const Header *header, gsize size)
{
    return header->version >= PLAIN_VERSION && header->column_count >= STANDARD_COLUMNS &&
           header->column_count <= BARS_MAX_COLUMNS && header->names_size < size &&
           header->count <= BARS_MAX_BYTES / WORD / (header->column_count + 1) &&
           encoded_size(header) == size;
}

static bool take_clock(Clock *clock, const Header *header, const char *at)
{
    StoredClock stored = {0};
    memcpy(&stored, at, clock_size(header));
    if (!clock_size(header))
        return true;
    if (stored.zone[sizeof stored.zone - 1] || stored.calendar[sizeof stored.calendar - 1])
        return false;
    *clock = (Clock){zone_named(stored.zone), stored.is_dated, stored.is_written, ""};
    g_strlcpy(clock->calendar, stored.calendar, sizeof clock->calendar);
    return (clock->zone || !*stored.zone) && g_str_is_ascii(stored.calendar);
}

static bool take_names(Bars *bars, const Header *header, const char *at)
{
    const char *end = at + header->names_size;
    for (guint i = 0; i < header->column_count; i++, at += strlen(at) + 1) {
        if (!memchr(at, '\0', end - at) || !g_utf8_validate(at, -1, NULL))
            return false;
        if (i >= STANDARD_COLUMNS)
            bars_add_column(bars, at);
        else if (!g_str_equal(at, bars->names[i]))
            return false;
    }
    return true;
}

static bool take_rows(Bars *bars, gsize count, const char *at)
{
    bars->count = bars->capacity = count;
    bars->time = g_memdup2(at, count * WORD);
    for (guint i = 0; i < bars->column_count; i++)
        bars->columns[i] = g_memdup2(at + (i + 1) * count * WORD, count * WORD);
    for (gsize row = 1; row < count; row++)
        if (bars->time[row] <= bars->time[row - 1])
            return false;
    return !bars->clock.zone || count == 0 ||
           (bar_time_is_valid(bars->time[0]) && bar_time_is_valid(bars->time[count - 1]));
}

Bars *bars_decode(GBytes *bytes, const char *name, GError **error)
{
    gsize size = 0;
    const char *data = g_bytes_get_data(bytes, &size);
    Header header = {0};
    if (size >= sizeof header)
        memcpy(&header, data, sizeof header);
    bool has_magic = memcmp(header.magic, MAGIC, sizeof MAGIC) == 0;
    if (has_magic && header.version > VERSION)
        return error_null(error, ERROR_INPUT,
                          "%s has format %u, and this rbi reads up to %d\nuse a newer rbi", name,
                          header.version, VERSION);

    g_autoptr(Bars) bars = bars_new();
    gsize names = sizeof header + clock_size(&header);
    if (!has_magic || !fits(&header, size) ||
        !take_clock(&bars->clock, &header, data + sizeof header) ||
        !take_names(bars, &header, data + names) ||
        !take_rows(bars, header.count, data + names + header.names_size))
        return error_null(error, ERROR_INPUT,
                          "%s is damaged\ndelete it, and load the data from its source again",
                          name);
    return g_steal_pointer(&bars);
}

GBytes *bars_map_file(const char *path, GError **error)
{
    g_autoptr(GError) cause = NULL;
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, &cause);
    if (file)
        return g_mapped_file_get_bytes(file);
    if (g_error_matches(cause, G_FILE_ERROR, G_FILE_ERROR_NOENT))
        return error_null(error, ERROR_INPUT,
                          "%s is missing\nrestore it, or load the data from its source again",
                          path);
    return error_null(error, ERROR_UNAVAILABLE, "%s\ncheck its permissions", cause->message);
}
