/* How one of many backtests differs from their job. */
#pragma once

#include "execute/harness/false_future.h"
#include "execute/harness/types.h"

typedef struct {
    const Bars *bars; /* in place of the job's; may be NULL */
    json_t *params;   /* over the job's; may be NULL */
    gsize last_bar;   /* with DETAIL_ORDERS, where to stop; 0 for the end */
    gsize real_bars;  /* if not 0, only this many of the bars are kept */
    Future future;    /* what then takes the place of the others */

    /* If not NULL, next() is traced on `last_bar`, with these values written into its series:
     * [[row, bar, value]...], where null is NaN. It may be empty. */
    json_t *planted;
} Variation;

/* Gets `backtest` or, if that one failed, `error`; it may keep neither. Calls come in any order. */
typedef void (*OnVariation)(gsize index, const Backtest *backtest, const GError *error, void *user);

/* The bars before any cut. `variation` may be NULL, here and below. */
static inline const Bars *variation_source(const BacktestJob *job, const Variation *variation)
{
    return variation && variation->bars ? variation->bars : job->bars;
}

/* A view of those, as long as the bars that the strategy gets. It has no false future. */
static inline Bars variation_view(const BacktestJob *job, const Variation *variation)
{
    Bars view = *variation_source(job, variation);
    if (variation && variation->real_bars > 0 && variation->future == FUTURE_NONE)
        view.count = variation->real_bars;
    return view;
}

/* Returns `view` with its false future, or NULL if it has none. Free with bars_free(). */
Bars *variation_falsify(const Bars *view, const Variation *variation);

/* Adds what the harness must know of it to the job's `description`. */
void variation_describe(const Variation *variation, json_t *description);
