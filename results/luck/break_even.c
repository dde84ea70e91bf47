/* The commission at which the profit is gone. */
#include <math.h>

#include "results/luck/tests.h"
#include "results/metrics/weights.h"

#define HALVINGS 40

typedef struct {
    const Ledger *ledger;
    Series *turnovers; /* a portfolio's, each over the equity at its time */
    double costless;   /* what 1 in that portfolio would have grown to without commission */
} Account;

/* The sales of delisted holdings and of the last ones pay commission too. */
static Series *list_turnovers(const Bars *bars, const Ledger *ledger)
{
    const Allocation *allocation = ledger->allocation;
    Series *turnovers = series_new();
    for (gsize i = 0; i < bars->count; i++)
        if (allocation->turnover[i] > 0)
            series_add(turnovers, allocation->turnover[i]);
    series_add(turnovers, allocation->gross[bars->count - 1]);
    for (gsize i = 0; i < allocation->instruments; i++) {
        if (!allocation->contributions[i].was_delisted)
            continue;
        gsize first, end;
        universe_life(bars->universe, i, &first, &end);
        Listing listing = listing_of(bars, ledger, i);
        gsize last = MIN(end, bars->count) - 1;
        series_add(turnovers, fabs(listing_held(&listing, last)) * listing_close(&listing, last) /
                                  ledger->equity[last]);
    }
    return turnovers;
}

static double share_left(const Series *turnovers, double commission)
{
    double share = 1;
    for (gsize i = 0; i < turnovers->len; i++)
        share *= fmax(1 - commission * series_at(turnovers, i), 0);
    return share;
}

/* Each trade keeps its share of the account, so that costs compound as profits do. */
static bool profits_at(const Account *account, double commission)
{
    if (account->turnovers)
        return account->costless * share_left(account->turnovers, commission) > 1;
    const Ledger *ledger = account->ledger;
    double balance = ledger->equity[0], growth = 1;
    for (gsize i = 0; i < ledger->trade_count; i++) {
        const Trade *trade = &ledger->trades[i];
        double profit = trade_profit(trade);
        growth *= 1 + (profit + trade->commission - commission * trade_turnover(trade)) / balance;
        if (balance <= 0 || growth <= 0)
            return false;
        balance += profit;
    }
    return growth > 1;
}

static double find_break_even(const Account *account)
{
    if (!profits_at(account, 0))
        return NAN;
    double low = 0, high = 1;
    for (int step = 0; step < HALVINGS; step++) {
        double middle = (low + high) / 2;
        *(profits_at(account, middle) ? &low : &high) = middle;
    }
    return low;
}

LuckCosts luck_costs(const Bars *bars, const Ledger *ledger)
{
    double paid = commission_paid(ledger);
    g_autoptr(Series) turnovers =
        ledger->allocation && ledger->trade_count > 0 ? list_turnovers(bars, ledger) : NULL;
    Account account = {ledger, .turnovers = turnovers};
    if (turnovers)
        account.costless =
            ledger->equity[bars->count - 1] / ledger->equity[0] / share_left(turnovers, paid);
    return (LuckCosts){paid, .break_even_commission = find_break_even(&account)};
}
