#include "results/luck/luck.h"

#include "results/metrics/spacing.h"

/* Trades on one side that overlap are one bet, as the many small trades of a target are. */
static gsize count_bets(const Bars *bars, const Ledger *ledger, int side)
{
    /* By the half bar of the entry: 1 + the latest exit. */
    g_autofree gsize *ends = g_new0(gsize, 2 * bars->count);
    for (gsize i = 0; i < ledger->trade_count; i++) {
        const Trade *trade = &ledger->trades[i];
        gsize *end = &ends[luck_half_bar(trade->entry_bar, trade->entry_moment)];
        if (trade->size * side > 0)
            *end = MAX(*end, luck_half_bar(trade->exit_bar, trade->exit_moment) + 1);
    }
    gsize bets = 0;
    for (gsize half = 0, end = 0; half < 2 * bars->count; half++) {
        bets += ends[half] > 0 && half + 1 >= end;
        end = MAX(end, ends[half]);
    }
    return bets;
}

Luck luck_assess(const Bars *bars, const Ledger *ledger)
{
    g_auto(Spacing) spacing = spacing_of(bars, ledger->warmup_bars);
    g_autoptr(Series) returns = spacing_returns(&spacing, ledger->equity, ledger->deposit);
    Sharpe sharpe = sharpe_of(returns, spacing.per_year);
    sharpe.probability = sharpe_probability(&sharpe, 0);
    gsize bets = count_bets(bars, ledger, 1) + count_bets(bars, ledger, -1);
    return (Luck){
        .trades = {(gint64)ledger->trade_count, (double)bets, LUCK_FEWEST_TRADES,
                   .too_few = bets < LUCK_FEWEST_TRADES},
        .periods = luck_by_period(bars, ledger),
        .sharpe = sharpe,
        .beyond_market = luck_beyond_market(bars, ledger),
        .bootstrap = luck_bootstrap(returns, spacing.per_year),
        .random_timing = luck_random_timing(bars, ledger),
        .costs = luck_costs(ledger),
    };
}
