#include "pipeline/backtest/fills.h"

#include "base/message.h"
#include "results/audit.h"

/* With this share of its orders lost, a strategy is another one. */
#define MOST_LOST 0.05

static char *find_fault(const BacktestJob *job, const Backtest *backtest)
{
    char *fault = backtest->own_bars ? audit_own_bars(job->bars, backtest->own_bars) : NULL;
    if (fault || !backtest->ledger.is_librarys)
        return fault ?: g_strdup(backtest->fault);
    return audit_ledger(backtest->own_bars ?: job->bars, &backtest->ledger, backtest->settings);
}

const char *fills_audit(const BacktestJob *job, const Backtest *backtest, Warnings *warnings)
{
    g_autofree char *fault = find_fault(job, backtest);
    if (fault)
        warnings_add(warnings, "audit", "the audit failed: %s", fault);
    return fault ? "fail" : "pass";
}

/* To buy "with what is left" when nothing is left is a way to stay in, and loses nothing. */
static bool is_as_written(const OrderCounts *orders)
{
    return orders->lost == 0 ||
           (double)orders->lost < MOST_LOST * (double)(orders->filled + orders->lost);
}

static json_t *describe_orders(const OrderCounts *orders)
{
    return json_pack("{s:I, s:I, s:I, s:I, s:b, s:o}", "placed", (json_int_t)orders->placed,
                     "filled", (json_int_t)orders->filled, "cancelled",
                     (json_int_t)orders->cancelled, "trimmed", (json_int_t)orders->trimmed,
                     "as_written", is_as_written(orders), "leverage_needed",
                     json_number_or_null(orders->leverage > 0 ? orders->leverage : NAN));
}

static json_t *describe_costs(const CostTotals *costs)
{
    return json_pack("{s:f, s:f, s:f, s:f, s:f, s:f, s:f}", "commission", costs->commission,
                     "spread", costs->spread, "slippage", costs->slippage, "borrow", costs->borrow,
                     "funding", costs->funding, "interest", costs->interest, "dividends",
                     costs->dividends);
}

static json_t *list_corrections(const Tally *tally, const Bars *bars)
{
    json_t *list = json_array();
    for (Correction i = 0; i < CORRECTIONS; i++) {
        const Departures *departures = &tally->corrections[i];
        if (departures->count > 0)
            json_array_append_new(
                list, json_pack("{s:s, s:I, s:o, s:s}", "kind", CORRECTION_TEXTS[i].kind, "count",
                                (json_int_t)departures->count, "first",
                                bar_time_to_json(bars->time[departures->first_bar]), "message",
                                CORRECTION_TEXTS[i].message));
    }
    return list;
}

void fills_describe(json_t *result, const Bars *bars, const Backtest *backtest)
{
    const Ledger *ledger = &backtest->ledger;
    const CostTotals *costs = &backtest->tally.costs;
    double cash = json_get_number(backtest->settings, "cash");
    double gain = ledger->equity[bars->count - 1] - cash;
    json_t *instrument = json_pack("{s:O?, s:O?, s:o}", "symbol", json_object_get(result, "data"),
                                   "data_sha256", json_object_get(result, "data_sha256"), "profit",
                                   json_number_or_null(gain - costs->interest));
    json_object_update_new(
        result,
        json_pack(
            "{s:s, s:o, s:o, s:o, s:o, s:[o]}", "rules", ledger->is_librarys ? "library" : "rbi",
            "orders", describe_orders(&backtest->tally.orders), "costs", describe_costs(costs),
            "return_before_costs_pct",
            json_number_or_null((backtest->tally.equity_before_costs / cash - 1) * 100),
            "corrections", list_corrections(&backtest->tally, bars), "instruments", instrument));
}

char *fills_explain_cancelled(const OrderCounts *orders)
{
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%zu of its %zu orders were cancelled for lack of cash; ",
                    orders->cancelled, orders->placed);
    double step = pow(10, floor(log10(1 / fmax(orders->leverage, 1))) - 1); /* for two digits */
    if (orders->leverage > 1)
        g_string_append_printf(text,
                               "they needed leverage of up to %.*f, so " PASS_AS(
                                   "margin", "%.2g") ", or make them smaller",
                               orders->leverage < 10 ? 2 : 0, orders->leverage,
                               floor(1 / orders->leverage / step) * step);
    else
        g_string_append(text, "size each order so that the cash covers it, or " RAISE(
                                  "cash") " or " LOWER("margin"));
    return g_string_free(text, FALSE);
}

void fills_warn_of_cancelled(Warnings *warnings, const Backtest *backtest)
{
    const OrderCounts *orders = &backtest->tally.orders;
    g_autofree char *reason = fills_explain_cancelled(orders);
    if (orders->lost > 0 || orders->cancelled * 2 > orders->placed)
        warnings_add(warnings, "orders_cancelled", "%s", reason);
}
