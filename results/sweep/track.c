#include "results/sweep/track.h"

#include "results/metrics/spacing.h"

double sweep_bars_per_year(const Bars *bars, const Ledger *ledger)
{
    g_auto(Spacing) spacing = spacing_of(bars, ledger->warmup_bars);
    return spacing.bars_per_year;
}

SweepTrack sweep_track_of(const Bars *bars, const Ledger *ledger, double per_year)
{
    const double *equity = ledger->equity;
    double *returns = g_new(double, bars->count);
    for (gsize i = 0; i + 1 < bars->count; i++)
        returns[i] = equity[i] > 0 ? return_between(equity, ledger->deposit, i, i + 1) : 0;
    return (SweepTrack){bars, ledger, returns, per_year};
}

void sweep_track_clear(SweepTrack *track)
{
    g_clear_pointer(&track->returns, g_free);
}

Sharpe sweep_track_sharpe(const SweepTrack *track, gsize first, gsize end)
{
    gsize before = MAX(first, track->ledger->warmup_bars + 1) - 1, last = MAX(end, before + 1) - 1;
    return sharpe_of_values(track->returns + before, last - before, track->per_year);
}

void sweep_track_sharpes(const SweepTrack *track, const gsize *ends, double *annual, gsize *counts)
{
    gsize before = track->ledger->warmup_bars;
    for (gsize i = 0; i < SHARPE_PREFIXES; i++)
        counts[i] = MAX(ends[i], before + 1) - 1 - before;
    sharpe_of_prefixes(track->returns + before, counts, track->per_year, annual);
}

json_t *sweep_track_figures(const SweepTrack *track, gsize first, gsize end, double sharpe)
{
    const Ledger *ledger = track->ledger;
    gsize before = MAX(first, 1) - 1, last = MAX(end, before + 1) - 1;
    double drawdown = deepest_fall_pct(ledger->equity + before, last - before + 1);
    json_int_t trades = 0;
    for (gsize i = 0; i < ledger->trade_count; i++)
        trades += ledger->trades[i].entry_bar >= first && ledger->trades[i].entry_bar < end;
    return json_pack("{s:o, s:o, s:f, s:I}", "sharpe", json_number_or_null(sharpe), "return_pct",
                     json_number_or_null((ledger->equity[last] / ledger->equity[before] - 1) * 100),
                     "max_drawdown_pct", drawdown, "trades", trades);
}
