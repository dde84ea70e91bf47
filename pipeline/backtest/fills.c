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
           (double)orders->lost <
               MOST_LOST * (double)(orders->filled + MIN(orders->lost, orders->cancelled));
}

static GPtrArray *list_corrections(const Tally *tally, const Bars *bars)
{
    GPtrArray *list = g_ptr_array_new_with_free_func(result_correction_free);
    for (Correction i = 0; i < CORRECTIONS; i++) {
        const Departures *departures = &tally->corrections[i];
        if (departures->count == 0)
            continue;
        ResultCorrection correction = {g_strdup(CORRECTION_TEXTS[i].kind),
                                       (gint64)departures->count,
                                       bar_time_format(bars->time[departures->first_bar]),
                                       .message = g_strdup(CORRECTION_TEXTS[i].message)};
        g_ptr_array_add(list, g_memdup2(&correction, sizeof correction));
    }
    return list;
}

void fills_describe(Result *result, const Bars *bars, const Backtest *backtest)
{
    const CostTotals *paid = &backtest->tally.costs;
    const OrderCounts *counts = &backtest->tally.orders;
    ResultCosts costs = {paid->commission,
                         paid->spread,
                         paid->slippage,
                         paid->borrow,
                         paid->funding,
                         paid->interest,
                         .dividends = paid->dividends};
    ResultOrders orders = {(double)counts->placed,
                           (double)counts->filled,
                           (double)counts->cancelled,
                           (double)counts->trimmed,
                           is_as_written(counts),
                           .leverage_needed = counts->leverage > 0 ? counts->leverage : NAN};
    double cash = json_get_number(backtest->settings, "cash");
    double gain = backtest->ledger.equity[bars->count - 1] - cash;
    result->rules = g_strdup(backtest->ledger.is_librarys ? "library" : "rbi");
    result->orders = g_memdup2(&orders, sizeof orders);
    result->costs = g_memdup2(&costs, sizeof costs);
    result->return_before_costs_pct = (backtest->tally.equity_before_costs / cash - 1) * 100;
    result->corrections = list_corrections(&backtest->tally, bars);
    result->instruments =
        json_pack("[{s:s?, s:s?, s:o}]", "symbol", result->data, "data_sha256", result->data_sha256,
                  "profit", json_number_or_null(gain - paid->interest));
}

char *fills_explain_cancelled(const OrderCounts *orders)
{
    GString *text = g_string_new(NULL);
    if (orders->cancelled > 0)
        g_string_printf(text, "%zu of its %zu orders were cancelled for lack of cash; ",
                        orders->cancelled, orders->placed);
    else /* only a portfolio loses orders in this way */
        g_string_printf(text, "%zu of its weights were scaled down for lack of cash; ",
                        orders->lost);
    double step = pow(10, floor(log10(1 / fmax(orders->leverage, 1))) - 1); /* for two digits */
    if (orders->leverage > 1)
        g_string_append_printf(text,
                               "they needed leverage of up to %.*f, so " PASS_AS(
                                   "margin", "%.2g") ", or make them smaller",
                               orders->leverage < 10 ? 2 : 0, orders->leverage,
                               floor(1 / orders->leverage / step + 1e-7) * step);
    else
        g_string_append(text, "size each order so that the cash covers it, or " RAISE(
                                  "cash") " or " LOWER("margin"));
    return g_string_free(text, FALSE);
}

void fills_warn_of_cancelled(Warnings *warnings, const Backtest *backtest)
{
    const OrderCounts *orders = &backtest->tally.orders;
    g_autofree char *reason = fills_explain_cancelled(orders);
    bool may_reverse = orders->filled > 0 && !(orders->leverage > 1) &&
                       !backtest->ledger.allocation &&
                       !json_get_flag(backtest->settings, "exclusive_orders");
    if (orders->lost > 0 || orders->cancelled * 2 > orders->placed)
        warnings_add(warnings, "orders_cancelled", "%s%s", reason,
                     may_reverse
                         ? "; if a new order should close the open trade, " PASS("exclusive-orders")
                         : "");
}
