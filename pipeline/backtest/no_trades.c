#include "pipeline/backtest/no_trades.h"

#include <math.h>

#include "base/message.h"
#include "pipeline/backtest/fills.h"

typedef struct {
    const Bars *bars;
    const Backtest *backtest;
    gsize placed; /* orders to open a trade */
} Facts;

/* Each returns its explanation if it applies. */
static char *explain_weights(const Facts *facts)
{
    const Allocation *allocation = facts->backtest->ledger.allocation;
    if (!allocation)
        return NULL;
    return g_strdup(
        allocation_first_holding(allocation) < allocation->count
            ? "its weights are only for instruments that have no later bar"
            : "all its weights are 0 or NaN; its look-back may be longer than the data");
}

static char *explain_open_trades(const Facts *facts)
{
    if (facts->backtest->ledger.open_count == 0)
        return NULL;
    return g_strdup("its trades were still open at the end, and only closed ones count");
}

static char *explain_warmup(const Facts *facts)
{
    gsize warmup = facts->backtest->ledger.warmup_bars, count = facts->bars->count;
    if (facts->placed > 0 || (double)(warmup + 2) < 0.9 * (double)count)
        return NULL;
    return g_strdup_printf("the indicators' warm-up took %zu of the %zu bars; give it more data",
                           warmup, count);
}

static char *explain_empty_indicator(const Facts *facts)
{
    const Backtest *backtest = facts->backtest;
    gsize count = facts->bars->count;
    for (gsize row = 0; facts->placed == 0 && row < json_array_size(backtest->series.list); row++) {
        const char *name = json_get_string(json_array_get(backtest->series.list, row), "name");
        gsize bar = 0;
        while (bar < count && isnan(backtest->series.values[row * count + bar]))
            bar++;
        if (bar == count && !g_str_has_prefix(name, "the column"))
            return g_strdup_printf(
                "the indicator %s is all NaN; its warm-up may be longer than the "
                "%zu bars, or its input may be missing",
                name, count);
    }
    return NULL;
}

static char *explain_price(const Facts *facts)
{
    const Backtest *backtest = facts->backtest;
    double margin = json_get_number(backtest->settings, "margin"), lowest = INFINITY;
    double cash = json_get_number(backtest->settings, "cash");
    for (gsize i = backtest->ledger.warmup_bars; i < facts->bars->count; i++)
        lowest = fmin(lowest, facts->bars->columns[COLUMN_OPEN][i]);
    double multiplier = json_get_number(backtest->settings, "multiplier");
    lowest *= multiplier > 0 ? multiplier : 1;
    if (json_get_flag(backtest->settings, "fractional") ||
        !(lowest * (margin > 0 ? margin : 1) > cash))
        return NULL;
    return g_strdup_printf(
        "the price, %.8g at its lowest, exceeds the cash of %.8g; %s, or " RAISE("cash"), lowest,
        cash, multiplier > 1 ? LOWER("margin") : PASS("fractional"));
}

static char *explain_cancelled(const Facts *facts)
{
    const OrderCounts *orders = &facts->backtest->tally.orders;
    return orders->cancelled > 0 ? fills_explain_cancelled(orders) : NULL;
}

static char *explain_unfilled(const Facts *facts)
{
    if (facts->placed == 0)
        return NULL;
    return g_strdup_printf("none of its %zu orders was filled: the price never reached them, or "
                           "they were withdrawn first",
                           facts->placed);
}

static char *explain_no_orders(const Facts *facts G_GNUC_UNUSED)
{
    return g_strdup("no order was placed: its entry conditions were never all true on these bars");
}

static const struct {
    const char *cause;
    char *(*explain)(const Facts *facts);
} CAUSES[] = {
    {"no_weights", explain_weights},
    {"still_open", explain_open_trades},
    {"warmup", explain_warmup},
    {"nan_indicator", explain_empty_indicator},
    {"price_exceeds_cash", explain_price},
    {"cancelled", explain_cancelled},
    {"unfilled", explain_unfilled},
    {"no_orders", explain_no_orders},
};

void warn_of_no_trades(Warnings *warnings, const Bars *bars, const Backtest *backtest)
{
    Facts facts = {bars, backtest, backtest->tally.orders.placed};
    for (gsize i = 0; i < G_N_ELEMENTS(CAUSES); i++) {
        g_autofree char *reason = CAUSES[i].explain(&facts);
        if (!reason)
            continue;
        warnings_add(warnings, "no_trades", "the strategy made no trades: %s", reason);
        json_object_set_new(json_array_get(warnings, json_array_size(warnings) - 1), "cause",
                            json_string(CAUSES[i].cause));
        return;
    }
}
