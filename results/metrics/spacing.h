/* How far apart the bars really are, and the returns that annual figures are made of: one for each
 * day that has a bar, and so one for each bar where they are daily or longer. */
#pragma once

#include "market/bars.h"
#include "results/metrics/statistics.h"

typedef struct {
    gsize *ends; /* return i runs from the close of bar ends[i] to that of ends[i + 1] */
    gsize count; /* of returns; the first and the last may cover part of a day */
    double per_year, bars_per_year;
} Spacing;

/* Of the bars from `first` on. Free with spacing_clear(). */
Spacing spacing_of(const Bars *bars, gsize first);

void spacing_clear(Spacing *spacing);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Spacing, spacing_clear)

/* The return of `equity` between two bars, less that of `deposit`, which may be NULL. */
static inline double return_between(const double *equity, const double *deposit, gsize from,
                                    gsize to)
{
    return equity[to] / equity[from] - (deposit ? deposit[to] / deposit[from] : 1);
}

/* Those returns for each day. They end with ruin. Free with g_array_unref(). */
Series *spacing_returns(const Spacing *spacing, const double *equity, const double *deposit);
