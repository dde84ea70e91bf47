/* The commission at which the profit is gone. */
#include <math.h>

#include "results/luck/tests.h"

#define HALVINGS 40

static double turnover_of(const Trade *trade)
{
    return fabs(trade_point_value(trade)) * (fabs(trade->entry_price) + fabs(trade->exit_price));
}

/* Each trade keeps its share of the account, so that costs compound as profits do. */
static bool profits_at(const Ledger *ledger, double commission)
{
    double balance = ledger->equity[0], growth = 1;
    for (gsize i = 0; i < ledger->trade_count; i++) {
        const Trade *trade = &ledger->trades[i];
        double profit = trade_profit(trade);
        growth *= 1 + (profit + trade->commission - commission * turnover_of(trade)) / balance;
        if (balance <= 0 || growth <= 0)
            return false;
        balance += profit;
    }
    return growth > 1;
}

static double find_break_even(const Ledger *ledger)
{
    if (!profits_at(ledger, 0))
        return NAN;
    double low = 0, high = 1;
    for (int step = 0; step < HALVINGS; step++) {
        double middle = (low + high) / 2;
        *(profits_at(ledger, middle) ? &low : &high) = middle;
    }
    return low;
}

LuckCosts luck_costs(const Ledger *ledger)
{
    double paid = 0, turnover = 0;
    for (gsize i = 0; i < ledger->trade_count; i++) {
        paid += ledger->trades[i].commission;
        turnover += turnover_of(&ledger->trades[i]);
    }
    return (LuckCosts){paid / turnover, .break_even_commission = find_break_even(ledger)};
}
