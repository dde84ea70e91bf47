/* One point's backtest, to be measured between any two bars. */
#pragma once

#include "broker/ledger.h"
#include "results/metrics/sharpe.h"

/* Returns are above the cash rate, and from bar to bar, so that a cut can fall inside a day. A
 * Sharpe ratio leaves out the warm-up. */
typedef struct {
    const Bars *bars;
    const Ledger *ledger;
    double *returns; /* entry i leads from bar i to the next */
    double per_year;
} SweepTrack;

/* Borrows both. `per_year` is from sweep_bars_per_year(). Free with sweep_track_clear(). */
SweepTrack sweep_track_of(const Bars *bars, const Ledger *ledger, double per_year);
double sweep_bars_per_year(const Bars *bars, const Ledger *ledger);

void sweep_track_clear(SweepTrack *track);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SweepTrack, sweep_track_clear)

/* These cover the bars from `first` up to, but without, `end`, and read no later one. The figures
 * are the FIGURES of results/sweep/sweep.h, with that annual `sharpe`, for the caller to free. */
Sharpe sweep_track_sharpe(const SweepTrack *track, gsize first, gsize end);
json_t *sweep_track_figures(const SweepTrack *track, gsize first, gsize end, double sharpe);

/* The annual ratio on the bars before each of SHARPE_PREFIXES `ends`, and its count of returns. */
void sweep_track_sharpes(const SweepTrack *track, const gsize *ends, double *annual, gsize *counts);
