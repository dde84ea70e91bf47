/* The metrics of base/metric_rows.h, as a struct and as a table. */
#pragma once

#include "base/json_struct.h"
#include "base/metric_rows.h"

typedef enum {
    FIGURE_CHANGE,  /* +1,234.50% */
    FIGURE_PERCENT, /* 12.30% */
    FIGURE_DECIMAL, /* 1,234.50 */
    FIGURE_COUNT,   /* 1,234 */
    FIGURE_DAYS,
} FigureKind;

/* Where a metric is given, besides a result's "metrics". */
enum {
    IN_TERMINAL = 1,
    IN_ACCOUNT = 2,  /* the report's table of the account */
    IN_TRADES = 4,   /* and that of the trades */
    IN_BUY_HOLD = 8, /* "buy_hold" too; for totals, annual figures and drawdowns */
    IN_CSV = 16,
    HEADLINE = IN_TERMINAL | IN_ACCOUNT | IN_BUY_HOLD | IN_CSV,
};

// clang-format off
#define DECLARE_METRIC(name, ...) double name;
#define VISIT_METRIC(name, kind, ...) (FIGURE_##kind == FIGURE_COUNT ? visit_WHOLE : visit_NUMBER)(visit, #name, &self->name);
// clang-format on

/* A figure that has no value is NaN. */
JSON_STRUCT_BY(Metrics, metrics, METRIC_ROWS(DECLARE_METRIC), METRIC_ROWS(VISIT_METRIC))

typedef struct {
    const char *name;
    gsize offset;
    const char *kind_name; /* such as "PERCENT" */
    FigureKind kind;
    int places;
    const char *label, *help;
    const char *brief; /* for the head of a column, if the label is too long */
} Metric;

/* Ends with a NULL name. */
extern const Metric METRICS[];

/* NULL if there is none of that name. */
const Metric *metric_named(const char *name);

static inline double *metric_in(const Metric *metric, const Metrics *metrics)
{
    return (double *)((char *)metrics + metric->offset);
}
