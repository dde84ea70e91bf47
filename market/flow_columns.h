/* Columns that may follow all others in a Bars. Only the broker reads them: a strategy never sees
 * one. They hold no NaN. */
#pragma once

#include "market/bars.h"

/* Money for each unit that was held at the close before this bar. */
#define FLOW_DIVIDEND FLOW_PREFIX "dividend"

/* The sum of the rates stamped after this bar's start, up to and with the next bar's start. */
#define FLOW_FUNDING FLOW_PREFIX "funding"

/* The fraction a year that cash earns from this bar to the next. */
#define FLOW_CASH_RATE FLOW_PREFIX "cash_rate"

/* For a portfolio, what a holding of the benchmark that the user named is worth. */
#define FLOW_BENCHMARK FLOW_PREFIX "benchmark"

static inline const char *flow_bare_name(const char *column)
{
    return column + (flow_is_named(column) ? sizeof FLOW_PREFIX - 1 : 0);
}

/* The column `flow`, or NULL. */
double *flow_find(const Bars *bars, const char *flow);

/* Returns that column, added with zeros if there was none. `name` is the data's, for the error. */
double *flow_add(Bars *bars, const char *flow, const char *name, GError **error);
