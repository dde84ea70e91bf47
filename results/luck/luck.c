#include "results/luck/luck.h"

#include "results/luck/steps.h"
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

/* A portfolio makes a bet each time that it has bought and sold as much as it holds. */
static double count_portfolio_bets(const Bars *bars, const Allocation *allocation)
{
    double turnover = 0, gross = 0, held = 0;
    for (gsize i = 0; i < bars->count; i++) {
        turnover += allocation->turnover[i];
        gross += allocation->gross[i];
        held += allocation->gross[i] > 0;
    }
    return held > 0 ? fmax(round(turnover / 2 / (gross / held)), 1) : 0;
}

static void draw_at_random(Luck *luck, const Bars *bars, const Ledger *ledger)
{
    if (!ledger->allocation) {
        luck->random_timing = luck_random_timing(bars, ledger);
        return;
    }
    g_auto(Steps) steps = steps_of(bars, ledger);
    LuckTiming picks = luck_random_picks(&steps);
    luck->random_picks = g_memdup2(&picks, sizeof picks);
    luck->random_timing = luck_random_order(&steps);
}

Luck luck_assess(const Bars *bars, const Ledger *ledger)
{
    g_auto(Spacing) spacing = spacing_of(bars, ledger->warmup_bars);
    g_autoptr(Series) returns = spacing_returns(&spacing, ledger->equity, ledger->deposit);
    Sharpe sharpe = sharpe_of(returns, spacing.per_year);
    sharpe.probability = sharpe_probability(&sharpe, 0);
    double bets = ledger->allocation
                      ? count_portfolio_bets(bars, ledger->allocation)
                      : (double)(count_bets(bars, ledger, 1) + count_bets(bars, ledger, -1));
    Luck luck = {
        .trades = {(gint64)ledger->trade_count, bets, .needed = 1, .too_few = bets < 1},
        .periods = luck_by_period(bars, ledger),
        .sharpe = sharpe,
        .bootstrap = luck_bootstrap(returns, spacing.per_year),
        .costs = luck_costs(bars, ledger),
    };
    luck.beyond_market = luck_beyond_market(bars, ledger, fmax(bets, 1),
                                            &luck.periods.beyond_market_without_best_fifth);
    draw_at_random(&luck, bars, ledger);
    return luck;
}
