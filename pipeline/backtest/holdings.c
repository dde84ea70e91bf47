#include "pipeline/backtest/holdings.h"

#include "base/message.h"
#include "market/bar_timing.h"
#include "market/cell.h"
#include "results/metrics/calendar.h"

static json_t *describe_member(const Member *member, const Contribution *own, double bars,
                               double years)
{
    return json_pack(
        "{s:s, s:s?, s:o, s:o, s:o, s:o, s:b}", "symbol", member->symbol, "data_sha256",
        member->data_sha256, "profit", json_number_or_null(own->profit), "mean_weight_pct",
        json_number_or_null(100 * own->weight / bars), "exposure_pct",
        json_number_or_null(fmin(100 * (double)own->bars_held / bars, 100)), "turnover_annual_pct",
        json_number_or_null(100 * own->turnover / years), "delisted", own->was_delisted);
}

void holdings_describe(Result *result, const Bars *bars, const Ledger *ledger,
                       const char *benchmark)
{
    const Allocation *allocation = ledger->allocation;
    /* The warm-up's last bar has holdings only if they were bought at its close. */
    gsize first = ledger->warmup_bars + (allocation->gross[ledger->warmup_bars] == 0);
    double count = (double)(bars->count - first);
    double years = ((double)bars->time[bars->count - 1] - (double)bars->time[ledger->warmup_bars]) /
                   NANOSECONDS_PER_DAY / DAYS_PER_YEAR;
    ResultPortfolio sums = {(gint64)allocation->instruments,
                            (gint64)(allocation->count - allocation_first_holding(allocation)),
                            .benchmark = g_strdup(benchmark)};
    for (gsize bar = first; bar < bars->count; bar++) {
        sums.gross_exposure_pct += 100 * allocation->gross[bar] / count;
        sums.net_exposure_pct += 100 * allocation->net[bar] / count;
        sums.max_gross_exposure_pct =
            fmax(sums.max_gross_exposure_pct, 100 * allocation->gross[bar]);
    }
    set_json(&result->instruments, json_array());
    for (gsize i = 0; i < allocation->instruments; i++) {
        const Contribution *own = &allocation->contributions[i];
        sums.delisted += own->was_delisted;
        sums.mean_holdings += (double)own->bars_held / count;
        sums.turnover_annual_pct += 100 * own->turnover / years;
        json_array_append_new(
            result->instruments,
            describe_member(universe_member(bars->universe, i), own, count, years));
    }
    result->portfolio = g_memdup2(&sums, sizeof sums);
}

static void warn_of_delistings(Warnings *warnings, const Bars *bars, const Allocation *allocation)
{
    g_autoptr(GPtrArray) symbols = g_ptr_array_new();
    for (gsize i = 0; i < allocation->instruments; i++)
        if (allocation->contributions[i].was_delisted)
            g_ptr_array_add(symbols, universe_member(bars->universe, i)->symbol);
    g_autofree char *list = symbols->len > 0 ? cell_list(symbols) : NULL;
    if (list)
        warnings_add(warnings, "delisted",
                     "%u holding%s delisted, and closed at the last price: %s. A real delisting "
                     "often pays less",
                     symbols->len, symbols->len == 1 ? " was" : "s were", list);
}

static void warn_of_late_fills(Warnings *warnings, const Bars *bars, const Allocation *allocation)
{
    gint64 days = bar_timing_recent_step(bars) / NANOSECONDS_PER_DAY;
    if (days > 3 && !allocation->trades_on_close &&
        universe_member(bars->universe, 0)->has_only_closes)
        warnings_add(
            warnings, "late_fills",
            "the data has only closes, so each rebalance trades about %d days after its signal\n"
            "to trade at the close of the signal, as most papers do, " PASS("trade-on-close"),
            (int)days);
}

void holdings_warn(Warnings *warnings, const Bars *bars, const Backtest *backtest)
{
    const Allocation *allocation = backtest->ledger.allocation;
    if (allocation->unpriced > 0)
        warnings_add(warnings, "unpriced_weights",
                     "It gave %zu weight%s to an instrument that was not listed yet, or no longer. "
                     "That money stayed in cash.",
                     allocation->unpriced, allocation->unpriced == 1 ? "" : "s");
    warn_of_delistings(warnings, bars, allocation);
    warn_of_late_fills(warnings, bars, allocation);
}

static void append_numbers(GString *bytes, const double *values, gsize count)
{
    g_string_append_len(bytes, (const char *)values, (gssize)(count * sizeof(double)));
}

GBytes *holdings_make_weights(const Bars *bars G_GNUC_UNUSED, const Backtest *backtest)
{
    const Allocation *allocation = backtest->ledger.allocation;
    if (!allocation)
        return NULL;
    GString *bytes =
        g_string_sized_new(allocation->count * (allocation->instruments + 1) * sizeof(double));
    for (gsize i = 0; i < allocation->count; i++) {
        append_numbers(bytes, &(double){(double)allocation->bars[i]}, 1);
        append_numbers(bytes, allocation_row(allocation, i), allocation->instruments);
    }
    return g_string_free_to_bytes(bytes);
}

GBytes *holdings_make_exposure(const Bars *bars, const Backtest *backtest)
{
    const Allocation *allocation = backtest->ledger.allocation;
    if (!allocation)
        return NULL;
    GString *bytes = g_string_new(NULL);
    append_numbers(bytes, allocation->gross, bars->count);
    append_numbers(bytes, allocation->net, bars->count);
    append_numbers(bytes, allocation->turnover, bars->count);
    return g_string_free_to_bytes(bytes);
}
