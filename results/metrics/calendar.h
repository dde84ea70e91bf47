/* Days, weeks, months and years, and how backtesting.py reads them from the bars' times. It knows
 * few sizes of bar, so rbi's own figures go by results/metrics/spacing.h. */
#pragma once

#include "market/bars.h"
#include "results/metrics/statistics.h"

#define DAYS_PER_YEAR 365.25

typedef enum {
    SPAN_DAY,
    SPAN_WEEK,
    SPAN_MONTH,
    SPAN_YEAR,
} Span;

typedef struct {
    Span span; /* returns are measured from the end of one span to the end of the next */
    double spans_per_year;
    gint64 period;     /* the median step between recent bars */
    gint64 resolution; /* durations are rounded up to this many nanoseconds */
} Calendar;

Calendar calendar_of(const Bars *bars);

/* The median step between the most recent bars. */
gint64 calendar_period(const Bars *bars);

/* Returns a number that is the same for all times in one span, on the market's clock. */
gint64 span_number(Span span, gint64 time);

/* Returns the change in `values`, one for each bar, from the end of each span to the end of the
 * next. After ruin the equity stays 0, and has no returns. Free with g_array_unref(). */
Series *span_returns(const Bars *bars, Span span, const double *values);
