#include "tests/support/unit.h"

#include "base/file.h"
#include "market/flow_columns.h"
#include "results/ledger_csv.h"
#include "results/luck/steps.h"
#include "results/sweep/splice.h"
#include "results/sweep/sweep.h"
#include "results/verdict/cautions.h"
#include "tests/results/portfolios.h"

/* One row of weights for each of the `rebalances`. */
static Ledger trade_rows(const Bars *bars, const ptrdiff_t *rebalances, const double *weights,
                         gsize count, double commission)
{
    Allocation *allocation = allocation_new(count, universe_count(bars->universe), bars->count);
    memcpy(allocation->bars, rebalances, count * sizeof *rebalances);
    memcpy(allocation->weights, weights, count * allocation->instruments * sizeof(double));
    return trade_weights(bars, allocation, commission, true);
}

static Ledger hold(const Bars *bars, const double *weights, double commission)
{
    return trade_rows(bars, (ptrdiff_t[]){0}, weights, 1, commission);
}

static Bars *two_members(void)
{
    return universe_of((double[]){10, 10, 20, 20, 40, 50, 50, 50, 25, 25}, 2, 5);
}

static void name_benchmark(Bars *bars, const double *values)
{
    bars_add_column(bars, FLOW_BENCHMARK);
    memcpy(bars->columns[bars->column_count - 1], values, bars->count * sizeof(double));
}

static json_t *luck_of(const Bars *bars, const Ledger *ledger)
{
    return STRUCT_TAKE(Luck, luck_assess(bars, ledger));
}

TEST(a_named_benchmark_takes_the_place_of_the_universe)
{
    g_autoptr(Bars) bars = two_members();
    g_auto(Ledger) ledger = trade_rows(bars, (ptrdiff_t[]){1, 3}, (double[]){1, 0, 0, 0}, 2, 0);
    g_autoptr(json_t) plain = result_of(bars, &ledger);
    assert_near(number_at(plain, "buy_hold.return_pct"), (1.5 * 0.75 * 1.5 - 1) * 100, 1e-9);
    assert_near(number_at(plain, "metrics.exposure_pct"), 40, 1e-9);

    name_benchmark(bars, (double[]){1, 2, 3, 4, 5});
    g_autoptr(json_t) named = result_of(bars, &ledger);
    assert_near(number_at(named, "buy_hold.return_pct"), 150, 1e-9);
    assert_near(number_at(named, "luck.periods.rows.2.buy_hold_return_pct"), 50, 1e-9);
    g_autoptr(Splice) splice = splice_new(CASH);
    splice_follow(splice, bars, &ledger, 3, 5);
    g_autoptr(json_t) later = result_of(splice->bars, &splice->ledger);
    assert_near(number_at(later, "buy_hold.return_pct"), (5.0 / 3 - 1) * 100, 1e-9);
}

TEST(a_portfolio_at_its_break_even_commission_ends_where_it_began)
{
    g_autoptr(Bars) bars =
        simulate_universe((World){.reversion = 0.1, .is_ragged = true}, 20, 600, 1);
    const Rule daily = {daily_reversal, 1, 1};
    g_auto(Ledger) cheap = trade_rule(bars, daily, 0.0005);
    g_autoptr(json_t) costs = STRUCT_TAKE(LuckCosts, luck_costs(bars, &cheap));
    g_auto(Ledger) dear = trade_rule(bars, daily, number_at(costs, "break_even_commission"));
    assert_near(number_at(costs, "commission"), 0.0005, 1e-12);
    assert_true(cheap.equity[599] > 3 * CASH);
    assert_near(dear.equity[599], CASH, 0.02 * CASH);
}

/* It buys for 1 and sells for 1.02, so it breaks even at 0.02 / 2.02. */
TEST(the_last_sale_and_that_of_a_delisted_holding_count_towards_the_break_even)
{
    g_autoptr(Bars) bars = universe_of((double[]){100, 101, 102, NAN, 50, 50, 50, 51}, 2, 4);
    for (int held = 0; held < 2; held++) {
        g_auto(Ledger) ledger = hold(bars, (double[]){held == 0, held == 1}, 0);
        g_autoptr(json_t) costs = STRUCT_TAKE(LuckCosts, luck_costs(bars, &ledger));
        assert_near(number_at(costs, "break_even_commission"), 0.02 / 2.02, 1e-4);
    }
}

TEST(a_trade_ends_with_its_symbol_as_harmless_text)
{
    g_autoptr(Bars) bars = two_members();
    set_text(&((Member *)bars->universe->members->pdata[1])->symbol, "=A,\"B\"\n7");
    g_auto(Ledger) ledger = hold(bars, (double[]){0.5, 0.5}, 0);
    g_autoptr(GBytes) csv = trades_to_csv(bars, &ledger);
    assert_contains(bytes_text(csv), "return_pct,symbol\n");
    assert_contains(bytes_text(csv), ",300,S0\n");
    assert_contains(bytes_text(csv), ",-50,\"'=A,\"\"B\"\" 7\"\n");
    g_autoptr(GArray) profits = ledger_csv_column(bytes_text(csv), 8);
    assert_int_equal(profits->len, 2);
    assert_near(series_at(profits, 1), -2500, 1e-9);
}

TEST(the_index_raises_no_caution_but_survivors_are_quoted)
{
    g_autoptr(Bars) bars = universe_of((double[]){1, 1, 1, 1, 1, 1}, 2, 3);
    g_auto(Ledger) ledger = hold(bars, (double[]){0.5, 0.5}, 0);
    g_autoptr(Warnings) warnings = warnings_new();
    warnings_add(warnings, "survivors", "None ends.");
    cautions_find(warnings, bars, bars, &ledger);
    g_autoptr(Judgement) verdict = judgement_from_json(NULL);
    verdict->reasons = json_array();
    cautions_state(verdict, warnings);
    assert_int_equal(json_array_size(verdict->reasons), 1);
    assert_string_equal(json_string_value(json_array_get(verdict->reasons, 0)), "None ends.");
}

TEST(a_likely_split_is_a_caution_only_in_an_instrument_that_was_held)
{
    double closes[80];
    for (gsize i = 0; i < 80; i++)
        closes[i] = (i < 60 ? 100 : 50) * (1 + 0.001 * (double)(i % 3));
    g_autoptr(Bars) bars = universe_of(closes, 2, 40);
    bars->universe->values[1][60] = closes[60]; /* its open */
    for (int held = 0; held < 2; held++) {
        g_auto(Ledger) ledger = hold(bars, (double[]){held == 0, held == 1}, 0);
        g_autoptr(Warnings) warnings = warnings_new();
        warnings_add(warnings, "likely_split", "It jumps.");
        cautions_find(warnings, bars, bars, &ledger);
        const char *caution = json_get_string(warnings_find(warnings, "split_in_trade"), "message");
        if (held == 0)
            assert_null(caution);
        else
            assert_contains(caution,
                            "A trade in S1 was open on 2000-01-31, when the price jumped by -50%");
    }
}

/* Prices stand still. It takes over half in one member, then changes to a quarter there and half in
 * the other.
 */
TEST(a_new_leader_costs_commission_on_the_change_of_weights)
{
    g_autoptr(Bars) bars = universe_of((double[]){1, 1, 1, 1, 1, 1, 2, 2, 2, 2, 2, 2}, 2, 6);
    g_auto(Ledger) first = hold(bars, (double[]){0.5, 0}, 0.01);
    g_auto(Ledger) second = hold(bars, (double[]){0.25, 0.5}, 0.01);
    g_autoptr(Splice) splice = splice_new(CASH);
    splice_follow(splice, bars, &first, 2, 4);
    splice_follow(splice, bars, &second, 4, 6);
    const double *equity = splice->ledger.equity;
    assert_near(equity[2] / CASH, 1 - 0.01 * 0.5, 1e-4);
    assert_near(equity[3] / equity[2], 1 - 0.01 * 0.75, 1e-4);
    assert_near(equity[4] / equity[3], 1 - 0.01 * 0.75, 1e-4);
}

TEST(the_holdings_of_a_stretch_add_up_to_its_equity)
{
    g_autoptr(Bars) bars = simulate_universe((World){.is_ragged = true}, 12, 900, 2);
    g_auto(Ledger) ledger = trade_rule(bars, (Rule){rotation, YEAR, MONTH}, 0);
    g_autoptr(Splice) splice = splice_new(CASH);
    splice_follow(splice, bars, &ledger, 400, 650);
    splice_follow(splice, bars, &ledger, 650, 900);
    double profit = 0, due = CASH * (ledger.equity[899] / ledger.equity[399] - 1);
    for (gsize i = 0; i < splice->ledger.trade_count; i++)
        profit += trade_profit(&splice->ledger.trades[i]);
    assert_near(splice->ledger.equity[500] - CASH, due, 1e-6);
    assert_near(profit, due, 1e-6);
}

TEST(a_sweep_walks_forward_on_the_members_own_prices)
{
    g_autoptr(Bars) bars = simulate_universe((World){.reversion = 0.2}, 12, 400, 1);
    g_autoptr(json_t) grid = json_pack("[{}, {}]");
    g_autoptr(Sweep) sweep = sweep_new(bars, grid);
    for (gsize i = 0; i < 2; i++) {
        g_auto(Ledger) ledger = trade_rule(bars, (Rule){daily_reversal, 1, i ? 1 : MONTH}, 0.0001);
        sweep_add_ledger(sweep, i, bars, &ledger);
    }
    g_autoptr(json_t) record = json_object();
    sweep_report(sweep, record, NULL);
    assert_near(number_at(record, "chosen.point"), 1, 0);
    assert_near(number_at(record, "walk_forward.luck.random_picks.beaten_pct"), 100, 0);

    g_autoptr(json_t) results = json_pack("[{s:{s:s}}]", "portfolio", "benchmark", "SPY");
    json_object_set_new(json_object_get(record, "holdout"), "metrics",
                        json_pack("{s:i}", "return_pct", -1));
    g_autoptr(json_t) verdict = sweep_judge(record, results);
    assert_contains(json_string_value(json_array_get(json_object_get(verdict, "reasons"), 0)),
                    "% for SPY.");
}

/* The first has a holiday and pays 1 after it. The second lists late, and ends early. */
TEST(a_step_runs_between_fills_on_an_instruments_own_bars)
{
    g_autoptr(Bars) bars =
        universe_of((double[]){10, 11, NAN, 12, 15, NAN, 50, 40, NAN, NAN}, 2, 5);
    double *dividends = universe_add_field(bars->universe, FLOW_DIVIDEND);
    for (gsize i = 0; i < 10; i++)
        dividends[i] = i == 3;
    g_auto(Ledger) ledger = hold(bars, (double[]){0.5, 0.5}, 0);
    g_auto(Steps) steps = steps_of(bars, &ledger);
    const double due[] = {0.1, 0, 2.0 / 11, -0.2, 0, NAN, 0.25, NAN};
    assert_int_equal(steps.count, 4);
    for (gsize i = 0; i < 8; i++)
        assert_true(isnan(due[i]) ? isnan(steps.returns[i])
                                  : fabs(steps.returns[i] - due[i]) < 1e-7);
}

static void foresee_best(const Universe *universe, gsize bar, double *weights)
{
    add_to_top(universe, MIN(bar + 1, universe->rows - 1), 1, 1, 1, 1, weights);
}

static void foresee_market(const Universe *universe, gsize bar, double *weights)
{
    double sum = 0;
    for (gsize i = 0; i < 6; i++)
        sum += change_over(universe, i, MIN(bar + 1, universe->rows - 1), 1);
    for (gsize i = 0; i < 6; i++)
        weights[i] = (sum > 0) / 6.0;
}

TEST(foresight_beats_every_draw_of_the_test_that_it_bears_on)
{
    g_autoptr(Bars) bars = simulate_universe((World){0}, 6, 300, 1);
    g_auto(Ledger) picker = trade_rule(bars, (Rule){foresee_best, 1, 1}, 0);
    g_auto(Ledger) timer = trade_rule(bars, (Rule){foresee_market, 1, 1}, 0);
    g_autoptr(json_t) picks = luck_of(bars, &picker);
    g_autoptr(json_t) times = luck_of(bars, &timer);
    assert_near(number_at(picks, "random_picks.p_value"), 0.001, 0);
    assert_near(number_at(times, "random_picks.p_value"), 1, 0);
    assert_near(number_at(times, "random_timing.p_value"), 0.001, 0);
}

TEST(holding_the_best_of_five_shows_neither_picks_nor_timing)
{
    g_autoptr(Bars) bars = simulate_universe((World){0}, 5, 500, 1);
    for (gsize row = 0; row < 500; row++)
        for (guint field = 0; field < 2; field++)
            bars->universe->values[field][row] *= pow(1.01, (double)row);
    g_auto(Ledger) ledger = hold(bars, (double[]){1, 0, 0, 0, 0}, 0);
    g_autoptr(json_t) luck = luck_of(bars, &ledger);
    assert_true(isnan(number_at(luck, "random_picks.p_value")));
    assert_near(number_at(luck, "random_timing.p_value"), 1, 0);
}

/* Uniform p-values, within three standard errors. */
TEST(both_tests_are_fair_to_a_rotation_with_no_skill_on_a_ragged_universe)
{
    const World world = {{.is_wild = true}, .is_ragged = true};
    double picks = 0, timing = 0;
    for (guint64 seed = 1; seed <= 40; seed++) {
        g_autoptr(Bars) bars = simulate_universe(world, 12, 560, seed);
        g_auto(Ledger) ledger = trade_rule(bars, (Rule){rotation, YEAR, 2}, 0);
        g_autoptr(json_t) luck = luck_of(bars, &ledger);
        picks += number_at(luck, "random_picks.p_value");
        timing += number_at(luck, "random_timing.p_value");
    }
    assert_near(picks / 40, 0.5, 3 * sqrt(1.0 / 12 / 40));
    assert_near(timing / 40, 0.5, 3 * sqrt(1.0 / 12 / 40));
}

TEST(naming_a_benchmark_can_only_lower_what_is_beyond_the_market)
{
    double ratios[3];
    for (int kind = 0; kind < 3; kind++) {
        g_autoptr(Bars) bars = simulate_universe((World){.first_alpha = 0.2}, 8, 500, 1);
        g_auto(Ledger) ledger = hold(bars, (double[]){0.5, 0.5, 0, 0, 0, 0, 0, 0}, 0);
        double values[500];
        for (gsize i = 0; i < 500; i++) /* one of its holdings, with and without a steady loss */
            values[i] =
                universe_closes(bars->universe, 0)[i] * pow(kind == 1 ? 0.99 : 1, (double)i);
        if (kind > 0)
            name_benchmark(bars, values);
        g_autoptr(json_t) luck = luck_of(bars, &ledger);
        ratios[kind] = number_at(luck, "beyond_market.annual");
    }
    assert_near(ratios[1], ratios[0], 0);
    assert_true(ratios[2] < ratios[0]);
}

TEST(senseless_weights_and_prices_are_judged_without_a_fault)
{
    const double prices[] = {NAN, NAN, 1, 100, 101, 1e30, 1e-30}, sizes[] = {0, 0, 1, -1, 0.3, 4};
    Random random = {1};
    for (int round = 0; round < 300; round++) {
        gsize rows = 3 + random_below(&random, 8), members = 1 + random_below(&random, 3);
        double closes[30] = {0};
        for (gsize i = 0; i < rows * members; i++)
            closes[i] = prices[random_below(&random, round % 2 ? 7 : 5)];
        g_autoptr(Bars) bars = universe_of(closes, members, rows);
        Allocation *allocation = allocation_new(random_below(&random, rows), members, rows);
        for (gsize i = 0; i < allocation->count; i++)
            allocation->bars[i] = (ptrdiff_t)i - 1 + round % 3;
        for (gsize i = 0; i < allocation->count * members; i++)
            allocation->weights[i] = sizes[random_below(&random, 6)];
        g_auto(Ledger) ledger = trade_weights(bars, allocation, 0.001, round % 5 < 2);
        g_autoptr(Splice) splice = splice_new(CASH);
        splice_follow(splice, bars, round % 7 ? &ledger : NULL, 1, 2);
        splice_follow(splice, bars, round % 4 ? &ledger : NULL, 2, rows);
        g_autoptr(json_t) spliced = result_of(splice->bars, &splice->ledger);
        g_autoptr(json_t) result = result_of(bars, &ledger);
        g_autoptr(json_t) verdict = verdict_on(result);
        assert_true(has_grade(verdict, "no_evidence"));
        assert_int_equal(json_object_size(json_object_get(spliced, "luck")), 8);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_named_benchmark_takes_the_place_of_the_universe),
        cmocka_unit_test(a_portfolio_at_its_break_even_commission_ends_where_it_began),
        cmocka_unit_test(the_last_sale_and_that_of_a_delisted_holding_count_towards_the_break_even),
        cmocka_unit_test(a_trade_ends_with_its_symbol_as_harmless_text),
        cmocka_unit_test(the_index_raises_no_caution_but_survivors_are_quoted),
        cmocka_unit_test(a_likely_split_is_a_caution_only_in_an_instrument_that_was_held),
        cmocka_unit_test(a_new_leader_costs_commission_on_the_change_of_weights),
        cmocka_unit_test(the_holdings_of_a_stretch_add_up_to_its_equity),
        cmocka_unit_test(a_sweep_walks_forward_on_the_members_own_prices),
        cmocka_unit_test(a_step_runs_between_fills_on_an_instruments_own_bars),
        cmocka_unit_test(foresight_beats_every_draw_of_the_test_that_it_bears_on),
        cmocka_unit_test(holding_the_best_of_five_shows_neither_picks_nor_timing),
        cmocka_unit_test(both_tests_are_fair_to_a_rotation_with_no_skill_on_a_ragged_universe),
        cmocka_unit_test(naming_a_benchmark_can_only_lower_what_is_beyond_the_market),
        cmocka_unit_test(senseless_weights_and_prices_are_judged_without_a_fault),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
