/* A strategy's indicators and other series, as execute/runtime/series.py sends them. */
#pragma once

#include "base/json.h"
#include "execute/harness/cursor.h"

#define MOST_SERIES 64
#define MOST_SERIES_VALUES ((gsize)1 << 24)
#define SERIES_MOST_BYTES (MOST_SERIES_VALUES * sizeof(double))

typedef struct {
    json_t *list;   /* [{"name", "plot", "overlay", "scatter"}...] */
    double *values; /* a row for each, as long as the bars */
    gsize warmup;   /* the first bar on which every indicator has a value */
    gint64 trace;   /* a hash of what next() did on the last bar, if the variation asked for one */
} StrategySeries;

/* Returns false if they are missing or out of range. Either way, free with series_clear(). */
bool series_take(Cursor *cursor, const json_t *header, gsize bar_count, StrategySeries *series);

/* NULL if there is no such row. */
static inline const char *series_name(const StrategySeries *series, gsize row)
{
    return json_get_string(json_array_get(series->list, row), "name");
}

void series_clear(StrategySeries *series);
