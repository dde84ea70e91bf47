#include "results/luck/luck.h"

#include "results/luck/parts.h"
#include "results/metrics/sharpe.h"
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

static json_t *count_trades(const Bars *bars, const Ledger *ledger)
{
    gsize bets = count_bets(bars, ledger, 1) + count_bets(bars, ledger, -1);
    return json_pack("{s:I, s:I, s:i, s:b}", "count", (json_int_t)ledger->trade_count, "bets",
                     (json_int_t)bets, "needed", LUCK_FEWEST_TRADES, "too_few",
                     bets < LUCK_FEWEST_TRADES);
}

json_t *luck_assess(const Bars *bars, const Ledger *ledger)
{
    g_auto(Spacing) spacing = spacing_of(bars, ledger->warmup_bars);
    g_autoptr(Series) returns = spacing_returns(&spacing, ledger->equity, ledger->deposit);
    Sharpe sharpe = sharpe_of(returns, spacing.per_year);

    json_t *luck = json_object();
    json_object_set_new(luck, "trades", count_trades(bars, ledger));
    json_object_set_new(luck, "periods", luck_by_period(bars, ledger));
    json_object_set_new(luck, "sharpe", sharpe_to_json(&sharpe));
    json_object_set_new(luck, "beyond_market", luck_beyond_market(bars, ledger));
    json_object_set_new(luck, "bootstrap", luck_bootstrap(returns, spacing.per_year));
    json_object_set_new(luck, "random_timing", luck_random_timing(bars, ledger));
    json_object_set_new(luck, "costs", luck_costs(ledger));
    return luck;
}
