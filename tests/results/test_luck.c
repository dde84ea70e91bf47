#include "base/grades.h"
#include "results/luck/tests.h"
#include "results/metrics/sharpe.h"
#include "results/result.h"
#include "tests/results/simulation.h"
#include "tests/support/unit.h"

#define BOTH_SIDES ((Sides){1, -1})

TEST(the_deflated_sharpe_ratio_matches_its_authors_example)
{
    const Sharpe sharpe = {2.5, .observations = 1250, .per_year = 250, .skewness = -3,
                           .kurtosis = 10};
    assert_near(sharpe_probability(&sharpe, sharpe_best_by_chance(100, 0.5)), 0.9004, 0.00005);
}

TEST(moments_and_probability_match_scipy)
{
    const double returns[] = {0.01, -0.02, 0.03, 0.005, -0.01, 0.04, 0, -0.005};
    Sharpe sharpe = sharpe_of_values(returns, G_N_ELEMENTS(returns), 252);
    assert_near(sharpe.annual, 4.927894172, 1e-8);
    assert_near(sharpe.skewness, 0.521037419, 1e-8);
    assert_near(sharpe.kurtosis, 2.164004735, 1e-8);
    assert_near(sharpe_probability(&sharpe, 0), 0.811225778, 1e-8);
}

TEST(the_bootstrap_of_independent_returns_has_the_textbook_width)
{
    Random random = {7};
    g_autoptr(Series) returns = series_new();
    for (int i = 0; i < 2520; i++)
        series_add(returns, 0.0005 + 0.01 * normal(&random));
    g_autoptr(json_t) bootstrap = STRUCT_TAKE(LuckBootstrap, luck_bootstrap(returns, 252));
    double low = number_at(bootstrap, "sharpe.low"), high = number_at(bootstrap, "sharpe.high");
    assert_near(high - low, 2 * 1.645 / sqrt(10), 0.12); /* the standard error is 1 / sqrt(years) */
    assert_near((high + low) / 2, sharpe_of(returns, 252).annual, 0.06);
}

TEST(returns_that_come_in_runs_widen_the_bootstrap)
{
    Random random = {7};
    g_autoptr(Series) returns = series_new();
    for (int i = 0; i < 2520; i++)
        series_add(returns, i % 4 ? series_at(returns, i - 1) : 0.01 * normal(&random));
    g_autoptr(json_t) bootstrap = STRUCT_TAKE(LuckBootstrap, luck_bootstrap(returns, 252));
    /* A quarter as many independent returns, so twice the width. */
    assert_near(number_at(bootstrap, "sharpe.high") - number_at(bootstrap, "sharpe.low"),
                4 * 1.645 / sqrt(10), 0.3);
}

TEST(one_trade_breaks_even_at_its_gain_over_its_turnover)
{
    Trade trade = {0, 1, 10, 100, 110, 4.2, .multiplier = 1};
    g_autoptr(json_t) costs = STRUCT_TAKE(
        LuckCosts,
        luck_costs(NULL,
                   &(Ledger){.trade_count = 1, .trades = &trade, .equity = (double[]){1000}}));
    assert_near(number_at(costs, "commission"), 4.2 / 2100, 1e-12);
    assert_near(number_at(costs, "break_even_commission"), 100.0 / 2100, 1e-9);
}

TEST(a_backtest_at_the_break_even_commission_ends_where_it_began)
{
    g_autoptr(Bars) bars = simulate_market((Walk){.trend = 0.2}, 2000, 3);
    g_auto(Ledger) cheap = cross_averages(bars, 2, 10, BOTH_SIDES, 0.0001);
    g_autoptr(json_t) costs = STRUCT_TAKE(LuckCosts, luck_costs(bars, &cheap));
    g_auto(Ledger) dear =
        cross_averages(bars, 2, 10, BOTH_SIDES, number_at(costs, "break_even_commission"));
    assert_true(cheap.equity[1999] > 1.5 * CASH);
    assert_near(dear.equity[1999], CASH, 0.01);
}

TEST(periods_follow_the_calendar_and_compound_to_the_whole)
{
    g_autoptr(Bars) bars = simulate_market((Walk){0}, 400, 1); /* to 13 July 2001 */
    g_auto(Ledger) ledger = cross_averages(bars, 4, 20, BOTH_SIDES, 0.001);
    g_autoptr(json_t) periods = STRUCT_TAKE(LuckPeriods, luck_by_period(bars, &ledger));
    const json_t *rows = json_object_get(periods, "rows"), *second = json_array_get(rows, 1);
    assert_int_equal(json_array_size(rows), 7);
    assert_string_equal(json_get_string(second, "label"), "2000-Q2");
    assert_string_equal(json_get_string(second, "start"), "2000-04-03T00:00:00Z");
    assert_string_equal(json_get_string(second, "end"), "2000-06-30T00:00:00Z");

    double growth = 1, best = 0, trades = 0;
    for (gsize i = 0; i < 7; i++) {
        double factor = 1 + number_at(json_array_get(rows, i), "return_pct") / 100;
        growth *= factor;
        best = fmax(best, factor);
        trades += number_at(json_array_get(rows, i), "trades");
    }
    assert_near(growth, ledger.equity[399] / CASH, 1e-12);
    assert_near(trades, (double)ledger.trade_count, 0);
    assert_near(number_at(periods, "return_without_best_pct"), (growth / best - 1) * 100, 1e-9);
}

TEST(shorter_data_gets_shorter_periods)
{
    const struct {
        gsize bars;
        const char *label;
    } cases[] = {{10, "2000-01-03"}, {30, "2000-W01"}, {100, "2000-01"}, {1100, "2000"}};
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Bars) bars = simulate_market((Walk){0}, cases[i].bars, 1);
        g_auto(Ledger) ledger = cross_averages(bars, 1, 2, BOTH_SIDES, 0);
        g_autoptr(json_t) periods = STRUCT_TAKE(LuckPeriods, luck_by_period(bars, &ledger));
        const json_t *first = json_array_get(json_object_get(periods, "rows"), 0);
        assert_string_equal(json_get_string(first, "label"), cases[i].label);
    }
}

TEST(foresight_beats_every_draw_and_holding_beats_none)
{
    g_autoptr(Bars) bars = simulate_market((Walk){.drift = 0.2}, 300, 1);
    const double *close = bars->columns[COLUMN_CLOSE];
    int foresight[300] = {0}, always[300] = {0};
    for (gsize i = 0; i < 299; i++) {
        foresight[i] = close[i + 1] > close[i];
        always[i] = 1;
    }
    g_auto(Ledger) seer = trade_on(bars, foresight, 0);
    g_autoptr(json_t) best = STRUCT_TAKE(LuckTiming, luck_random_timing(bars, &seer));
    assert_near(number_at(best, "p_value"), 1.0 / 1000, 0);
    g_auto(Ledger) holder = trade_on(bars, always, 0);
    holder.trades[0].entry_bar = 0; /* whose open is the same as the next bar's */
    g_autoptr(json_t) worst = STRUCT_TAKE(LuckTiming, luck_random_timing(bars, &holder));
    assert_near(number_at(worst, "p_value"), 1, 0);
}

TEST(random_timing_is_fair_to_trades_with_no_skill)
{
    double sum = 0, low = 0;
    for (guint64 seed = 1; seed <= 200; seed++) {
        g_autoptr(Bars) bars = simulate_market((Walk){.drift = 0.1}, 400, seed);
        int wanted[400];
        for (gsize i = 0; i < 400; i++)
            wanted[i] = (i + seed) % 37 < 25;
        g_auto(Ledger) ledger = trade_on(bars, wanted, 0);
        g_autoptr(json_t) timing = STRUCT_TAKE(LuckTiming, luck_random_timing(bars, &ledger));
        sum += number_at(timing, "p_value");
        low += number_at(timing, "p_value") <= 0.1;
        double distance = fabs(number_at(timing, "p_value") - 0.05);
        if (distance < 0.02) /* a close call */
            assert_near(number_at(timing, "draws"), 9999, 0);
    }
    /* Uniform p-values, within three standard errors. */
    assert_near(sum / 200, 0.5, 3 * sqrt(1.0 / 12 / 200));
    assert_near(low / 200, 0.1, 3 * sqrt(0.09 / 200));
}

TEST(a_trade_cut_into_pieces_is_still_one_bet)
{
    g_autoptr(Bars) bars = simulate_market((Walk){0}, 400, 5);
    const double *open = bars->columns[COLUMN_OPEN];
    g_autofree double *equity = g_new(double, 400);
    for (gsize i = 0; i < 400; i++)
        equity[i] = CASH;
    Trade whole = {100, 120, 50, open[100], open[120], 0, .multiplier = 1}, pieces[50];
    for (gsize i = 0; i < 50; i++)
        pieces[i] = (Trade){100, 120, 1, open[100], open[120], 0, .multiplier = 1};
    g_autoptr(json_t) one = STRUCT_TAKE(
        LuckTiming,
        luck_random_timing(bars, &(Ledger){.trade_count = 1, .trades = &whole, .equity = equity}));
    g_autoptr(json_t) many = STRUCT_TAKE(
        LuckTiming,
        luck_random_timing(bars, &(Ledger){.trade_count = 50, .trades = pieces, .equity = equity}));
    assert_true(json_equal(one, many));
}

TEST(half_the_market_plus_a_premium_has_a_beta_of_a_half)
{
    g_autoptr(Bars) bars = simulate_market((Walk){.drift = 0.1}, 1001, 1);
    const double *close = bars->columns[COLUMN_CLOSE];
    double equity[1001] = {CASH};
    g_autofree Trade *trades = g_new(Trade, 1000);
    for (gsize i = 0; i < 1000; i++) { /* the premium is 0.1% +- 1%: a daily ratio of 0.1 */
        double exit_price = close[i + 1] + 2 * close[i] * (i % 2 ? 0.011 : -0.009);
        trades[i] =
            (Trade){i, i + 1, equity[i] / close[i] / 2, close[i], exit_price, .multiplier = 1};
        equity[i + 1] = equity[i] + trade_profit(&trades[i]);
    }
    g_autoptr(json_t) beyond = STRUCT_TAKE(
        Sharpe,
        luck_beyond_market(bars, &(Ledger){.trade_count = 1000, .trades = trades, .equity = equity},
                           1000, &(double){0}));
    assert_near(number_at(beyond, "beta"), 0.5, 0.07);
    assert_near(number_at(beyond, "annual"), 0.1 * sqrt(252), 0.12);
}

TEST(a_contract_is_as_lucky_as_the_units_that_it_stands_for)
{
    g_autoptr(Bars) bars = simulate_market((Walk){.trend = 0.2}, 500, 2);
    g_auto(Ledger) ledger = cross_averages(bars, 4, 20, BOTH_SIDES, 0.001);
    g_autoptr(json_t) units = STRUCT_TAKE(Luck, luck_assess(bars, &ledger));
    for (gsize i = 0; i < ledger.trade_count; i++) {
        ledger.trades[i].size /= 64;
        ledger.trades[i].multiplier = 64;
    }
    g_autoptr(json_t) contracts = STRUCT_TAKE(Luck, luck_assess(bars, &ledger));
    assert_true(json_equal(units, contracts));
}

/* The sandbox's reply is checked for range, not for sense. */
TEST(senseless_ledgers_get_every_key_and_the_same_answer_twice)
{
    const double amounts[] = {0, 1, 100, 101, -5, 1e100, 1e-300};
    Random random = {1};
    for (int round = 0; round < 300; round++) {
        gsize count = 2 + random_below(&random, 20);
        double closes[22] = {0}, equity[22] = {0};
        Trade trades[4];
        for (gsize i = 0; i < count; i++) {
            closes[i] = amounts[round % 2 ? random_below(&random, 7) : 2 + i % 2];
            equity[i] = fabs(amounts[random_below(&random, 7)]);
        }
        for (gsize i = 0; i < 4; i++) {
            trades[i] =
                (Trade){.size = amounts[1 + random_below(&random, 6)], .exit_price = closes[1]};
            trades[i].entry_bar = random_below(&random, count);
            trades[i].exit_bar = random_below(&random, count);
            trades[i].entry_price = closes[0];
        }
        g_autoptr(Bars) bars = bars_of(closes, count);
        const Ledger ledger = {.warmup_bars = random_below(&random, count),
                               .trade_count = round % 5,
                               .trades = trades,
                               .equity = equity};
        g_autoptr(json_t) result = result_of(bars, &ledger);
        g_autoptr(json_t) again = STRUCT_TAKE(Luck, luck_assess(bars, &ledger));
        assert_int_equal(json_object_size(again), 7);
        assert_true(json_equal(json_object_get(result, "luck"), again));
        g_autoptr(json_t) verdict = verdict_on(result);
        assert_true(has_grade(verdict, GRADE_NO_EVIDENCE));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_deflated_sharpe_ratio_matches_its_authors_example),
        cmocka_unit_test(moments_and_probability_match_scipy),
        cmocka_unit_test(the_bootstrap_of_independent_returns_has_the_textbook_width),
        cmocka_unit_test(returns_that_come_in_runs_widen_the_bootstrap),
        cmocka_unit_test(one_trade_breaks_even_at_its_gain_over_its_turnover),
        cmocka_unit_test(a_backtest_at_the_break_even_commission_ends_where_it_began),
        cmocka_unit_test(periods_follow_the_calendar_and_compound_to_the_whole),
        cmocka_unit_test(shorter_data_gets_shorter_periods),
        cmocka_unit_test(foresight_beats_every_draw_and_holding_beats_none),
        cmocka_unit_test(random_timing_is_fair_to_trades_with_no_skill),
        cmocka_unit_test(a_trade_cut_into_pieces_is_still_one_bet),
        cmocka_unit_test(half_the_market_plus_a_premium_has_a_beta_of_a_half),
        cmocka_unit_test(a_contract_is_as_lucky_as_the_units_that_it_stands_for),
        cmocka_unit_test(senseless_ledgers_get_every_key_and_the_same_answer_twice),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
