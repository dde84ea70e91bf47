/* What the trades earned beyond holding the instrument. Both sides get the dividends. Interest and
 * funding that come in need no skill, and are left out. For a portfolio, it is what the account
 * earned above cash, beyond holding its universe and its benchmark. */
#include <math.h>

#include "results/luck/tests.h"
#include "results/metrics/buy_hold.h"
#include "results/metrics/spacing.h"

/* Returns that holding explains but for this share of their variance are those of holding. */
#define SMALLEST_OWN_SHARE 0.01

/* Two ways to hold that differ by this share of their variance differ by rounding. */
#define ROUNDING 1e-12

#define STRETCHES 5

/* Returns the dividends that one unit has had by each bar. Free with g_free(). */
static double *sum_dividends(const Bars *bars, const Ledger *ledger)
{
    const double *dividends = holding_dividends(bars, ledger);
    double *paid = g_new0(double, bars->count);
    for (gsize i = 1; dividends && i < bars->count; i++)
        paid[i] = paid[i - 1] + dividends[i];
    return paid;
}

/* Returns what the trades made in each bar, after their costs. Free with g_free(). */
static double *profits_by_bar(const Bars *bars, const Ledger *ledger, const double *paid)
{
    const double *close = bars->columns[COLUMN_CLOSE];
    double *profits = g_new0(double, bars->count);
    g_autofree double *bought = g_new0(double, bars->count);
    for (gsize i = 0; i < ledger->trade_count + ledger->open_count; i++) {
        const Trade *trade = &ledger->trades[i];
        gsize entry = trade->entry_bar, exit = trade->exit_bar;
        double value = trade_point_value(trade);
        bought[entry] += value;
        profits[entry] += value * (close[entry] - trade->entry_price) - trade->commission / 2;
        if (i >= ledger->trade_count)
            continue;
        double other_carry = trade->carry - value * (paid[exit] - paid[entry]);
        bought[exit] -= value;
        profits[exit] += value * (trade->exit_price - close[exit]) - trade->commission / 2 +
                         fmin(other_carry, 0);
    }
    double held = 0;
    for (gsize i = 1; i < bars->count; i++) {
        held += bought[i - 1];
        profits[i] += held * (close[i] - close[i - 1] + paid[i] - paid[i - 1]);
    }
    return profits;
}

/* The bars before it are left out, or sitting out a fall there would pass for skill. */
static gsize first_entry(const Bars *bars, const Ledger *ledger)
{
    gsize first = bars->count - 1;
    for (gsize i = 0; i < ledger->trade_count + ledger->open_count; i++)
        first = MIN(first, ledger->trades[i].entry_bar);
    return first;
}

/* Takes from `series` the multiple of `part` that fits it best, and returns that multiple. */
static double take_out(Series *series, const Series *part)
{
    double multiple = series_covariance(series, part) / series_variance(part);
    for (gsize i = 0; i < series->len; i++)
        g_array_index(series, double, i) -= multiple * series_at(part, i);
    return multiple;
}

/* `market` and `other` are two ways to hold. Leaves in `own` what neither explains, and returns its
 * beta on the first. */
static double take_out_holding(Series *own, const Series *market, Series *other)
{
    double own_variance = series_variance(own), other_variance = series_variance(other);
    double beta = take_out(own, market);
    take_out(other, market);
    if (series_variance(other) > ROUNDING * other_variance)
        take_out(own, other);
    if (!(series_variance(own) > SMALLEST_OWN_SHARE * own_variance))
        g_array_set_size(own, 0);
    return beta;
}

typedef struct {
    Sharpe sharpe;
    double beta, without_best;
} Fit;

/* The start of the `length` values in a row that add up to most. */
static guint find_best_stretch(const Series *series, guint length)
{
    guint best = 0;
    double sum = 0, most = 0; /* beyond that of the first stretch */
    for (guint i = length; i < series->len; i++) {
        sum += series_at(series, i) - series_at(series, i - length);
        best = sum > most ? i + 1 - length : best;
        most = fmax(most, sum);
    }
    return best;
}

static Series *copy_without(Series *series, guint first, guint length)
{
    return g_array_remove_range(g_array_copy(series), first, length);
}

/* A rule that differed from holding in one crash alone is just holding without that stretch. */
static Fit fit_holding(Series *own, Series *market, Series *other, double per_year)
{
    g_autoptr(Series) rest = g_array_copy(own);
    g_autoptr(Series) scratch = g_array_copy(other);
    double beta = take_out_holding(rest, market, scratch);
    Fit fit = {sharpe_of(rest, per_year), beta, NAN};
    if (isnan(fit.sharpe.annual))
        return fit;
    guint length = own->len / STRETCHES, first = find_best_stretch(rest, length);
    g_autoptr(Series) own_left = copy_without(own, first, length);
    g_autoptr(Series) market_left = copy_without(market, first, length);
    g_autoptr(Series) other_left = copy_without(other, first, length);
    take_out_holding(own_left, market_left, other_left);
    double ratio = sharpe_of(own_left, per_year).annual;
    fit.without_best = isnan(ratio) ? 0 : ratio;
    return fit;
}

/* The fit has seen all the bars, which flatters a position that follows past prices by up to one
 * standard error over the root of its bets. And a few lucky days are skewed, but no surer. */
static Sharpe without_flattery(Sharpe sharpe, double bets)
{
    sharpe.annual -= sqrt(sharpe_chance_variance(&sharpe) / bets);
    sharpe.skewness = sharpe.skewness > 0 ? 0 : sharpe.skewness;
    return sharpe;
}

/* One can hold a fixed share of the account, which earns `market`, or a fixed number of units,
 * which earns `unit`. */
static Fit beyond_instrument(const Bars *bars, const Ledger *ledger)
{
    const double *close = bars->columns[COLUMN_CLOSE];
    g_autofree double *paid = sum_dividends(bars, ledger);
    g_autofree double *profits = profits_by_bar(bars, ledger, paid);
    g_auto(Spacing) spacing = spacing_of(bars, first_entry(bars, ledger));
    g_autoptr(Series) own = series_new();
    g_autoptr(Series) market = series_new();
    g_autoptr(Series) unit = series_new();
    for (const gsize *end = spacing.ends; end < spacing.ends + spacing.count; end++) {
        double equity = ledger->equity[*end], profit = 0;
        for (gsize i = end[0] + 1; i <= end[1]; i++)
            profit += profits[i];
        /* Ruin, or a price at or below zero, leaves no return. */
        series_add(own, equity > 0 && close[*end] > 0 ? profit / equity : NAN);
        double gain = close[end[1]] - close[end[0]] + paid[end[1]] - paid[end[0]];
        series_add(market, gain / close[*end]);
        series_add(unit, gain / equity);
    }
    return fit_holding(own, market, unit, spacing.per_year);
}

/* What is bought beyond the equity must earn the cash rate too, though the loan may be free. */
static Series *portfolio_returns(const Spacing *spacing, const Ledger *ledger)
{
    Series *returns = series_new();
    for (const gsize *end = spacing->ends; end < spacing->ends + spacing->count; end++) {
        double rate = ledger->deposit ? return_between(ledger->deposit, NULL, end[0], end[1]) : 0;
        series_add(returns, return_between(ledger->equity, NULL, end[0], end[1]) -
                                rate * (ledger->allocation->is_of_futures
                                            ? 1
                                            : fmax(ledger->allocation->net[*end], 1)));
    }
    return returns;
}

/* Beside a benchmark that did badly anything looks good, so naming one can only lower the ratio. */
static Fit beyond_universe(const Bars *bars, const Ledger *ledger)
{
    g_auto(Spacing) spacing = spacing_of(bars, MAX(first_entry(bars, ledger), 1) - 1);
    g_autofree double *index = holding_own_values(bars, ledger);
    /* A future ties up no cash, so its whole return is above the cash rate. */
    const double *deposits[] = {ledger->allocation->is_of_futures ? NULL : ledger->deposit,
                                ledger->deposit};
    g_autoptr(Series) universe = spacing_returns(&spacing, index, deposits[0]);
    const double *yardsticks[] = {index, holding_benchmark(bars)};
    g_autoptr(Series) own = portfolio_returns(&spacing, ledger);
    Fit lowest = {sharpe_of_values(NULL, 0, spacing.per_year), NAN, NAN};
    for (gsize i = 0; i < G_N_ELEMENTS(yardsticks) && yardsticks[i]; i++) {
        g_autoptr(Series) other = spacing_returns(&spacing, yardsticks[i], deposits[i]);
        if (universe->len < own->len || other->len < own->len) /* one was wiped out */
            break;
        Fit fit = fit_holding(own, universe, other, spacing.per_year);
        if (i == 0 || isnan(fit.sharpe.annual) || fit.sharpe.annual < lowest.sharpe.annual)
            lowest = fit;
    }
    return lowest;
}

Sharpe luck_beyond_market(const Bars *bars, const Ledger *ledger, double bets, double *without_best)
{
    Fit fit = (ledger->allocation ? beyond_universe : beyond_instrument)(bars, ledger);
    *without_best = fit.without_best;
    Sharpe sharpe = without_flattery(fit.sharpe, bets);
    sharpe.probability = sharpe_probability(&sharpe, 0);
    sharpe.as_read = sharpe_to_json(&sharpe);
    json_object_set_new(sharpe.as_read, "beta", json_number_or_null(fit.beta));
    return sharpe;
}
