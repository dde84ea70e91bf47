/* How often slow rules and portfolios are called worth watching, with and without an edge. With the
 * arguments FIRST_SEED COUNT [PART_OF_NAME], it prints the figures of docs/develop/testing.md
 * instead. */

#include <stdio.h>

#include "base/grades.h"
#include "tests/results/portfolios.h"
#include "tests/support/unit.h"

#define MEMBERS 20

static void buy_losers(const Universe *universe, gsize bar, double *weights)
{
    add_to_top(universe, bar, YEAR, -1, 5, 0.2, weights);
    add_to_top(universe, bar, YEAR, 1, 5, -0.2, weights);
}

static void own_trends(const Universe *universe, gsize bar, double *weights)
{
    for (gsize i = 0; i < MEMBERS; i++) {
        double change = change_over(universe, i, bar, YEAR);
        weights[i] = (double)((change > 0) - (change < 0)) / MEMBERS;
    }
}

/* All alike while they have risen on average over half a year, and else none: it only times. */
static void market_filter(const Universe *universe, gsize bar, double *weights)
{
    double sum = 0, count = 0;
    for (gsize i = 0; i < MEMBERS; i++) {
        double change = change_over(universe, i, bar, YEAR / 2);
        sum += isnan(change) ? 0 : change;
        count += !isnan(price_on(universe, i, bar));
    }
    for (gsize i = 0; sum > 0 && i < MEMBERS; i++)
        weights[i] = isnan(price_on(universe, i, bar)) ? 0 : 1 / count;
}

/* Over the last quarter; NaN if it was not listed for all of that. */
static double swing_of(const Universe *universe, gsize member, gsize bar)
{
    double squares = 0;
    for (gsize i = 0; i < 63; i++)
        squares += pow(change_over(universe, member, bar - i, 1), 2);
    return sqrt(squares);
}

static void inverse_volatility(const Universe *universe, gsize bar, double *weights)
{
    double sum = 0;
    for (gsize i = 0; i < MEMBERS; i++)
        sum += weights[i] = fmax(1 / swing_of(universe, i, bar), 0);
    for (gsize i = 0; i < MEMBERS; i++)
        weights[i] /= sum;
}

static void wildest(const Universe *universe, gsize bar, double *weights)
{
    gsize picked = 0;
    double most = 0;
    for (gsize i = 0; i < MEMBERS; i++) {
        double swing = swing_of(universe, i, bar);
        picked = swing > most ? i : picked;
        most = fmax(most, swing);
    }
    weights[picked] = 1;
}

/* Against a gap of more than one deviation from the ratio's mean of 60 bars. */
static void pair(const Universe *universe, gsize bar, double *weights)
{
    g_autoptr(Series) ratios = series_new();
    for (gsize i = 0; i < 60; i++)
        series_add(ratios, price_on(universe, 0, bar - i) / price_on(universe, 1, bar - i));
    double gap = (series_at(ratios, 0) - series_mean(ratios)) / sqrt(series_variance(ratios));
    weights[1] = 0.5 * ((gap > 1) - (gap < -1));
    weights[0] = -weights[1];
}

static void first_one(const Universe *universe G_GNUC_UNUSED, gsize bar G_GNUC_UNUSED,
                      double *weights)
{
    weights[0] = 1;
}

static void first_three(const Universe *universe G_GNUC_UNUSED, gsize bar G_GNUC_UNUSED,
                        double *weights)
{
    weights[0] = weights[1] = weights[2] = 1.0 / 3;
}

/* At each month's end, by whether the close is above the mean of ten such closes. */
static Ledger ten_months(const Bars *bars, Sides sides, double commission)
{
    const double *close = bars->columns[COLUMN_CLOSE];
    g_autofree int *wanted = g_new0(int, bars->count);
    gsize first = 9 * (gsize)MONTH;
    for (gsize i = first; i < bars->count; i++) {
        double sum = 0;
        for (gsize month = 0; i % MONTH == 0 && month < 10; month++)
            sum += close[i - month * MONTH];
        wanted[i] = i % MONTH ? wanted[i - 1] : close[i] > sum / 10 ? sides.above : sides.below;
    }
    Ledger ledger = trade_on(bars, wanted, commission);
    ledger.warmup_bars = first;
    return ledger;
}

static Ledger three_years(const Bars *bars, Sides sides, double commission)
{
    return cross_averages(bars, YEAR / 2, 3 * (gsize)YEAR, sides, commission);
}

/* Buys 10% below the highest close, and waits for a new high: it hardly ever closes at a loss. */
static Ledger await_new_high(const Bars *bars, Sides sides, double commission)
{
    const double *close = bars->columns[COLUMN_CLOSE];
    g_autofree int *wanted = g_new0(int, bars->count);
    double high = close[0];
    for (gsize i = 1; i < bars->count; i++) {
        high = fmax(high, close[i]);
        wanted[i] = close[i] == high        ? sides.above
                    : close[i] < 0.9 * high ? sides.below
                                            : wanted[i - 1];
    }
    return trade_on(bars, wanted, commission);
}

/* Out for one month in every four years: all its edge would be one lucky crash. */
static Ledger sit_out(const Bars *bars, Sides sides, double commission)
{
    g_autofree int *wanted = g_new(int, bars->count);
    for (gsize i = 0; i < bars->count; i++)
        wanted[i] = i / MONTH % 48 == 24 ? sides.below : sides.above;
    return trade_on(bars, wanted, commission);
}

/* With a `single` rule, the factor is the one instrument. Those without an edge pay no commission.
 */
typedef struct {
    const char *name;
    gsize years;
    World world;
    Rule rule;
    Ledger (*single)(const Bars *bars, Sides sides, double commission);
    Sides sides;
    double commission;
} Setting;

// clang-format off
#define RISING {.drift = 0.04}
#define WILD {.drift = 0.04, .is_wild = true, .crashes = true}
#define ROUGH(...) {WILD, .is_ragged = true, __VA_ARGS__}
#define MONTHLY(weigh) .rule = {weigh, YEAR, MONTH}
#define ONCE(weigh) .rule = {weigh, 0, G_MAXINT}
#define SINGLE(rule, ...) .single = rule, .sides = {__VA_ARGS__}
#define PAYS .commission = 0.0005
#define NO_EDGE(name, years, ...) \
    {name ", calm", years, {.factor = RISING}, __VA_ARGS__}, {name ", rough", years, ROUGH(), __VA_ARGS__}

static const Setting SETTINGS[] = {
    NO_EDGE("ten months", 20, SINGLE(ten_months, 1, 0)),
    NO_EDGE("ten months, both sides", 20, SINGLE(ten_months, 1, -1)),
    NO_EDGE("ten months, dips", 20, SINGLE(ten_months, 0, 1)),
    NO_EDGE("three years", 20, SINGLE(three_years, 1, 0)),
    NO_EDGE("three years, dips", 20, SINGLE(three_years, 0, 1)),
    NO_EDGE("await a new high", 20, SINGLE(await_new_high, 0, 1)),
    NO_EDGE("await a new high, brief", 3, SINGLE(await_new_high, 0, 1)),
    NO_EDGE("sit out", 20, SINGLE(sit_out, 1, 0)),
    {"ten months, strong edge", 20, {.factor = {0.01, .is_wild = true, .cycle = 0.12}}, SINGLE(ten_months, 1, 0), PAYS},
    {"ten months, weak edge", 20, {.factor = {0.02, .is_wild = true, .cycle = 0.08}}, SINGLE(ten_months, 1, 0), PAYS},

    NO_EDGE("rotation", 20, MONTHLY(rotation)),
    NO_EDGE("losers less winners", 20, MONTHLY(buy_losers)),
    NO_EDGE("losers less winners, brief", 3, MONTHLY(buy_losers)),
    NO_EDGE("daily long-short", 4, .rule = {daily_reversal, 1, 1}),
    NO_EDGE("own trends", 20, MONTHLY(own_trends)),
    NO_EDGE("market filter", 20, MONTHLY(market_filter)),
    NO_EDGE("inverse volatility", 20, MONTHLY(inverse_volatility)),
    {"inverse volatility, drifts alike", 20, ROUGH(.drifts_alike = true), MONTHLY(inverse_volatility)},
    NO_EDGE("pair", 6, .rule = {pair, 60, 1}),
    NO_EDGE("hold one", 20, ONCE(first_one)),
    NO_EDGE("hold three", 20, ONCE(first_three)),
    {"hold three, drifts alike", 20, ROUGH(.drifts_alike = true), ONCE(first_three)},
    NO_EDGE("wildest", 20, MONTHLY(wildest)),
    {"rotation, strong edge", 20, ROUGH(.trend = 0.06), MONTHLY(rotation), PAYS},
    {"rotation, weak edge", 20, ROUGH(.trend = 0.04), MONTHLY(rotation), PAYS},
    {"daily long-short, edge", 4, ROUGH(.reversion = 0.08), .rule = {daily_reversal, 1, 1}, PAYS},
    {"own trends, edge", 20, ROUGH(.trend = 0.06), MONTHLY(own_trends), PAYS},
    {"market filter, edge", 20, {{0.01, .is_wild = true, .cycle = 0.12}, .is_ragged = true}, MONTHLY(market_filter), PAYS},
    {"pair, edge", 6, ROUGH(.pull = 0.05), .rule = {pair, 60, 1}, PAYS},
    {"hold three, edge", 20, ROUGH(.first_alpha = 0.06), ONCE(first_three), PAYS},
};
// clang-format on

/* Means, over the seeds. */
typedef struct {
    double passed, sharpe, bets, beyond, picks, timing;
} Rates;

static Rates measure(const Setting *setting, guint64 first_seed, guint64 count)
{
    Rates rates = {0};
    double share = 1 / (double)count;
    gsize rows = setting->years * YEAR;
    for (guint64 seed = first_seed; seed < first_seed + count; seed++) {
        g_autoptr(Bars) bars = setting->single
                                   ? simulate_market(setting->world.factor, rows, seed)
                                   : simulate_universe(setting->world, MEMBERS, rows, seed);
        g_auto(Ledger) ledger = setting->single
                                    ? setting->single(bars, setting->sides, setting->commission)
                                    : trade_rule(bars, setting->rule, setting->commission);
        g_autoptr(json_t) result = result_of(bars, &ledger);
        g_autoptr(json_t) verdict = verdict_on(result);
        double sharpe = number_at(result, "luck.sharpe.annual");
        rates.passed += share * has_grade(verdict, GRADE_WORTH_WATCHING);
        rates.sharpe += isnan(sharpe) ? 0 : share * sharpe;
        rates.bets += share * number_at(result, "luck.trades.bets");
        rates.beyond += share * (number_at(result, "luck.beyond_market.probability") >= 0.95);
        rates.picks += share * (number_at(result, "luck.random_picks.p_value") <= 0.025);
        rates.timing += share * (number_at(result, "luck.random_timing.p_value") <=
                                 (setting->single ? 0.05 : 0.025));
    }
    return rates;
}

static Rates measure_named(const char *name, guint64 count)
{
    const Setting *setting = SETTINGS;
    while (!g_str_equal(setting->name, name))
        setting++;
    return measure(setting, 1, count);
}

TEST(a_slow_rule_passes_with_an_edge_and_seldom_without)
{
    Rates edge = measure_named("ten months, strong edge", 20);
    assert_true(edge.bets < 20 && edge.passed > 0.5);
    assert_true(measure_named("ten months, rough", 60).passed < 0.051);
}

TEST(a_rotation_passes_with_an_edge_and_seldom_without)
{
    assert_true(measure_named("rotation, strong edge", 6).passed > 0.5);
    assert_true(measure_named("rotation, rough", 20).passed < 0.051);
}

int main(int argc, char **argv)
{
    if (argc < 3) {
        const struct CMUnitTest tests[] = {
            cmocka_unit_test(a_slow_rule_passes_with_an_edge_and_seldom_without),
            cmocka_unit_test(a_rotation_passes_with_an_edge_and_seldom_without),
        };
        return cmocka_run_group_tests(tests, NULL, NULL);
    }
    for (const Setting *setting = SETTINGS; setting < SETTINGS + G_N_ELEMENTS(SETTINGS);
         setting++) {
        if (argc > 3 && !strstr(setting->name, argv[3]))
            continue;
        Rates rates = measure(setting, g_ascii_strtoull(argv[1], NULL, 10),
                              g_ascii_strtoull(argv[2], NULL, 10));
        printf("%-33s Sharpe %5.2f  bets %4.0f  beyond %5.1f%%  picks %5.1f%%  timing %5.1f%%  "
               "passed %5.1f%%\n",
               setting->name, rates.sharpe, rates.bets, 100 * rates.beyond, 100 * rates.picks,
               100 * rates.timing, 100 * rates.passed);
    }
    return 0;
}
