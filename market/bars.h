/* One instrument's bars, as columns. */
#pragma once

#include "base/json.h"
#include "base/text.h"

/* Every Bars has these columns first; any others follow. */
typedef enum {
    COLUMN_OPEN,
    COLUMN_HIGH,
    COLUMN_LOW,
    COLUMN_CLOSE,
    COLUMN_VOLUME, /* NaN where there is none */
    STANDARD_COLUMNS,
} Column;

extern const char *const STANDARD_NAMES[STANDARD_COLUMNS];

#define NANOSECONDS_PER_SECOND G_GINT64_CONSTANT(1000000000)
#define NANOSECONDS_PER_MINUTE (60 * NANOSECONDS_PER_SECOND)
#define NANOSECONDS_PER_HOUR (60 * NANOSECONDS_PER_MINUTE)
#define NANOSECONDS_PER_DAY (24 * NANOSECONDS_PER_HOUR)

/* It starts the name of a column that only the broker reads: see market/flow_columns.h. */
#define FLOW_PREFIX "rbi:"

static inline bool flow_is_named(const char *column)
{
    return g_str_has_prefix(column, FLOW_PREFIX);
}

#define BARS_MAX_COLUMNS 256
#define BARS_MAX_BYTES ((gsize)4 << 30) /* at 8 bytes for each time and value */

typedef struct {
    gsize count;  /* at least 2 */
    gint64 *time; /* nanoseconds since 1970 in UTC, strictly rising */
    guint column_count;
    char **names; /* "Open", "High", "Low", "Close", "Volume", then the others; ends in NULL */
    double **columns;
    gsize capacity; /* the rows allocated, while the bars are being built */
} Bars;

/* Returns no bars yet, in the standard columns. Free with bars_free(). */
Bars *bars_new(void);

void bars_free(Bars *bars);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Bars, bars_free)

/* Returns `time` as 2024-01-02T00:00:00Z. Free with g_free(). */
char *bar_time_format(gint64 time);

/* The same as a JSON string. Free with json_decref(). */
json_t *bar_time_to_json(gint64 time);

/* As bar_time_format(), but a midnight is its date alone. BAR_TIME() is that as an argument. */
char *bar_time_describe(gint64 time);
#define BAR_TIME(time) SHORT(bar_time_describe(time))

/* The rest is for those who build bars. Until they finish, the rules above need not hold. */

/* Adds a last column, whose values are unset. */
void bars_add_column(Bars *bars, const char *name);
void bars_remove_column(Bars *bars, guint column);

/* Makes room for `capacity` rows in all. */
void bars_reserve(Bars *bars, gsize capacity);

/* Adds a row of `column_count` values. Returns false if that would pass BARS_MAX_BYTES. */
bool bars_append(Bars *bars, gint64 time, const double *values);

/* The same for the rows of `source` from `first` up to `end`. Columns go by their names, and one
 * that `source` lacks gets NaN, or 0 if it is a flow. */
bool bars_append_rows(Bars *bars, const Bars *source, gsize first, gsize end);

void bars_copy_row(Bars *bars, gsize from, gsize to);

/* Keeps the rows from `first` up to, but without, `end`. */
void bars_keep(Bars *bars, gsize first, gsize end);

/* The first row at or after `time`, or `count` if there is none. */
gsize bars_find(const Bars *bars, gint64 time);
