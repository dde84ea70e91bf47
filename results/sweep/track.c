#include "results/sweep/track.h"

#include "results/metrics/spacing.h"

SweepTrack sweep_track_of(const Bars *bars, const Ledger *ledger)
{
    const double *equity = ledger->equity;
    double *returns = g_new(double, bars->count);
    for (gsize i = 0; i + 1 < bars->count; i++)
        returns[i] = equity[i] > 0 ? return_between(equity, ledger->deposit, i, i + 1) : 0;
    g_auto(Spacing) spacing = spacing_of(bars, ledger->warmup_bars);
    return (SweepTrack){bars, ledger, returns, spacing.bars_per_year};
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

json_t *sweep_track_figures(const SweepTrack *track, gsize first, gsize end)
{
    const Ledger *ledger = track->ledger;
    gsize before = MAX(first, 1) - 1, last = MAX(end, before + 1) - 1;
    double drawdown = deepest_fall_pct(ledger->equity + before, last - before + 1);
    json_int_t trades = 0;
    for (gsize i = 0; i < ledger->trade_count; i++)
        trades += ledger->trades[i].entry_bar >= first && ledger->trades[i].entry_bar < end;
    return json_pack("{s:o, s:o, s:f, s:I}", "sharpe",
                     json_number_or_null(sweep_track_sharpe(track, first, end).annual),
                     "return_pct",
                     json_number_or_null((ledger->equity[last] / ledger->equity[before] - 1) * 100),
                     "max_drawdown_pct", drawdown, "trades", trades);
}
