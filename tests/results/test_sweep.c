#include "base/grades.h"
#include "results/sweep/grid.h"
#include "results/sweep/splice.h"
#include "results/sweep/sweep.h"
#include "tests/results/simulation.h"
#include "tests/support/unit.h"

#define AXES(...) ((const char *[]){__VA_ARGS__, NULL})

static void assert_grid(const char *const *texts, const char *expected)
{
    g_autoptr(json_t) axes = sweep_axes_parse(texts, NULL);
    g_autoptr(json_t) grid = sweep_grid_of(axes);
    g_autofree char *quoted = g_strdelimit(g_strdup(expected), "'", '"');
    g_autoptr(json_t) wanted = json_loads(quoted, 0, NULL);
    if (!json_equal(grid, wanted))
        fail_msg("%s", json_dumps(grid, 0));
}

TEST(a_grid_is_every_combination)
{
    assert_grid(AXES("a=1:4:2", "b=x, y"),
                "[{'a':1,'b':'x'}, {'a':1,'b':'y'}, {'a':3,'b':'x'}, {'a':3,'b':'y'}]");
    assert_grid(AXES("a=-0.1:0.3:0.1"), "[{'a':-0.1}, {'a':0}, {'a':0.1}, {'a':0.2}, {'a':0.3}]");
    assert_grid(AXES("a=True,false,None,2.0,09:30"),
                "[{'a':true}, {'a':false}, {'a':null}, {'a':2}, {'a':'09:30'}]");
}

TEST(a_bad_grid_is_refused_with_its_cause)
{
    const struct {
        const char *texts[3], *cause;
    } cases[] = {
        {{NULL}, "at least one"},
        {{"a"}, "lacks a name or values"},
        {{"=1,2"}, "lacks a name or values"},
        {{"a=\xff"}, "lacks a name or values"},
        {{"a=1:5"}, "three numbers"},
        {{"a=1:nan:1"}, "three numbers"},
        {{"a=1:5:0"}, "never reaches"},
        {{"a=5:1:1"}, "never reaches"},
        {{"a=0:1:1e-300"}, "at most 2000"},
        {{"a=1,,2"}, "empty"},
        {{"a=1,1.0"}, "repeats"},
        {{"a=1,2", "a=3"}, "again"},
        {{"a=1:50:1", "b=1:41:1"}, "2050 combinations"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        GError *error = NULL;
        assert_null(sweep_axes_parse(cases[i].texts, &error));
        assert_contains(error->message, "\n");
        assert_error(error, ERROR_INPUT, cases[i].cause);
    }
}

TEST(a_stretch_pays_to_enter_and_leave_an_open_trade)
{
    /* Ten units from 100 to 140, at 1% commission. */
    g_autoptr(Bars) bars = bars_of((double[]){100, 100, 110, 121, 140}, 5);
    Trade trade = {1, 4, 10, 100, 140, 24, .multiplier = 1};
    const Ledger ledger = {
        .trade_count = 1, .trades = &trade, .equity = (double[]){1010, 1000, 1100, 1210, 1386}};
    g_autoptr(Splice) splice = splice_new(2200);
    splice_follow(splice, bars, &ledger, 3, 4);
    splice_follow(splice, bars, NULL, 4, 5);

    /* Twice the account, so twenty units from 110 to 121, less 22 and 24.2. */
    assert_int_equal(splice->bars->count, 3);
    assert_near(splice->ledger.equity[2], 2200 + 220 - 46.2, 1e-9);
    assert_int_equal(splice->ledger.trade_count, 1);
    assert_near(trade_profit(splice->ledger.trades), 220 - 46.2, 1e-9);
}

TEST(the_trades_of_a_stretch_add_up_to_its_equity)
{
    g_autoptr(Bars) bars = simulate_market((Walk){0}, 500, 1);
    g_autoptr(Splice) splice = splice_new(CASH);
    for (gsize part = 1; part < 5; part++) {
        g_auto(Ledger) ledger = cross_averages(bars, part, 10 * part, (Sides){1, -1}, 0.002);
        splice_follow(splice, bars, &ledger, 100 * part, 100 * part + 100);
    }
    double balance = CASH;
    for (gsize i = 0; i < splice->ledger.trade_count; i++)
        balance += trade_profit(&splice->ledger.trades[i]);
    assert_near(splice->ledger.equity[400], balance, 1e-6);
}

/* Points 0 and 3 are long, 1 is short, 2 never trades and 4 fails. They come in `order`. */
static json_t *sweep_sides(const Bars *bars, const char *order, const json_t *history)
{
    g_autoptr(json_t) axes = sweep_axes_parse(AXES("point=0:4:1"), NULL);
    g_autoptr(json_t) grid = sweep_grid_of(axes);
    g_autoptr(Sweep) sweep = sweep_new(bars, grid);
    sweep_add_failure(sweep, 4, "it crashed");
    for (; *order; order++) {
        int point = *order - '0', side = (int[]){1, -1, 0, 1}[point];
        g_auto(Ledger) ledger = cross_averages(bars, 1, 1, (Sides){side, side}, 0);
        sweep_add_ledger(sweep, point, bars, &ledger);
    }
    json_t *record = json_pack("{s:s, s:s}", "code_sha256", "c", "data_sha256", "d");
    sweep_report(sweep, record, history);
    return record;
}

/* Rises to bar 69, and then falls much faster. */
static Bars *rise_then_fall(void)
{
    double closes[100] = {100};
    for (gsize i = 1; i < 100; i++)
        closes[i] = closes[i - 1] * ((i < 70 ? 1.002 : 0.98) + (i % 2 ? 0.001 : -0.001));
    return bars_of(closes, 100);
}

/* Adds each point that is wanted, as `sweep_sides` does, and returns their numbers. */
static char *add_wanted(Sweep *sweep, const Bars *bars, int failing)
{
    GString *added = g_string_new(NULL);
    for (int point = 0; point < 4; point++) {
        if (!sweep_wants(sweep, point))
            continue;
        int side = (int[]){1, -1, 0, 1}[point];
        g_auto(Ledger) ledger = cross_averages(bars, 1, 1, (Sides){side, side}, 0);
        if (point == failing)
            sweep_add_failure(sweep, point, "it crashed");
        else
            sweep_add_ledger(sweep, point, bars, &ledger);
        g_string_append_printf(added, "%d", point);
    }
    return g_string_free(added, FALSE);
}

TEST(of_recalled_points_only_a_leader_runs_again_and_the_next_best_if_that_fails)
{
    g_autoptr(Bars) bars = rise_then_fall();
    bars->count = 69; /* so the long points lead every fold, and 0 wins the tie */
    g_autoptr(json_t) axes = sweep_axes_parse(AXES("point=0:3:1"), NULL);
    g_autoptr(json_t) grid = sweep_grid_of(axes);
    g_autoptr(Sweep) first = sweep_new(bars, grid);
    g_autoptr(Sweep) second = sweep_new(bars, grid);
    assert_string_equal(SHORT(add_wanted(first, bars, -1)), "0123");
    for (gsize point = 0; point < 4; point++) {
        g_autoptr(json_t) note = sweep_note(first, point);
        sweep_recall(second, note);
    }
    assert_true(json_equal(sweep_points(first), sweep_points(second)));
    assert_string_equal(SHORT(add_wanted(second, bars, 0)), "03");
    g_autoptr(json_t) record = json_pack("{s:s, s:s}", "code_sha256", "c", "data_sha256", "d");
    sweep_report(second, record, NULL);
    assert_near(number_at(record, "chosen.point"), 3, 0);
}

TEST(a_pick_never_sees_the_bars_that_it_is_judged_on)
{
    g_autoptr(Bars) bars = rise_then_fall();
    const double *close = bars->columns[COLUMN_CLOSE];
    g_autoptr(json_t) sweep = sweep_sides(bars, "0123", NULL);
    assert_true(number_at(sweep, "points.1.whole.sharpe") >
                number_at(sweep, "points.0.whole.sharpe"));
    assert_near(number_at(sweep, "chosen.point"), 0, 0);
    assert_string_equal(json_get_string(sweep, "split"), "2000-04-10T00:00:00Z"); /* 14 weeks on */
    assert_near(number_at(sweep, "holdout.metrics.return_pct"), (close[98] / close[69] - 1) * 100,
                1e-9);
    assert_near(number_at(sweep, "walk_forward.folds.3.point"), 0, 0);
    assert_near(number_at(sweep, "walk_forward.folds.4.point"), 1, 0);
    assert_near(number_at(sweep, "walk_forward.metrics.trades"), 2, 0);

    g_autoptr(json_t) verdict = sweep_judge(sweep, NULL);
    assert_contains(json_get_string(verdict, "sentence"), "no profit out of sample");
}

TEST(the_order_in_which_points_finish_changes_nothing)
{
    g_autoptr(Bars) bars = rise_then_fall();
    g_autoptr(json_t) forward = sweep_sides(bars, "0123", NULL);
    g_autoptr(json_t) backward = sweep_sides(bars, "3210", NULL);
    assert_true(json_equal(forward, backward));
}

TEST(a_sweep_in_which_nothing_trades_chooses_nothing)
{
    g_autoptr(Bars) bars = rise_then_fall();
    g_autoptr(json_t) sweep = sweep_sides(bars, "2", NULL);
    const json_t *points = json_object_get(sweep, "points");
    assert_string_equal(json_get_string(json_array_get(points, 2), "status"), "no_trades");
    assert_string_equal(json_get_string(json_array_get(points, 4), "error"), "it crashed");
    assert_true(json_is_null(json_object_get(sweep, "chosen")));
    g_autoptr(json_t) verdict = sweep_judge(sweep, NULL);
    assert_contains(json_get_string(verdict, "sentence"), "no parameters to choose from");
}

TEST(a_point_on_its_own_bars_is_split_by_time_and_holds_cash_after_them)
{
    g_autoptr(Bars) bars = rise_then_fall();
    g_autoptr(Bars) own = rise_then_fall();
    bars_keep(own, 30, 80);
    g_autoptr(json_t) grid = json_pack("[{}]");
    g_autoptr(Sweep) sweep = sweep_new(bars, grid);
    g_auto(Ledger) ledger = cross_averages(own, 1, 1, (Sides){1, 1}, 0);
    sweep_add_ledger(sweep, 0, own, &ledger);
    g_autoptr(json_t) record = json_object();
    sweep_report(sweep, record, NULL);

    const double *close = bars->columns[COLUMN_CLOSE];
    assert_true(isnan(number_at(record, "walk_forward.folds.0.point")));
    assert_near(number_at(record, "holdout.metrics.return_pct"), (close[78] / close[69] - 1) * 100,
                1e-9);
    assert_near(number_at(record, "walk_forward.metrics.return_pct"),
                (close[78] / close[39] - 1) * 100, 1e-9);
}

TEST(a_point_that_has_barely_left_its_warm_up_is_picked_last)
{
    g_autoptr(Bars) bars = simulate_market((Walk){.drift = 0.5}, 400, 1);
    g_autoptr(json_t) grid = json_pack("[{}, {}]");
    g_autoptr(Sweep) sweep = sweep_new(bars, grid);
    g_auto(Ledger) steady = cross_averages(bars, 1, 1, (Sides){1, 1}, 0);
    g_auto(Ledger) late = cross_averages(bars, 1, 277, (Sides){1, 1}, 0);
    for (gsize i = 277; i < 400; i++) /* three fine bars before the split */
        late.equity[i] = late.equity[i - 1] + 100 + (double)(i % 2);
    sweep_add_ledger(sweep, 1, bars, &late);
    sweep_add_ledger(sweep, 0, bars, &steady);
    g_autoptr(json_t) record = json_object();
    sweep_report(sweep, record, NULL);
    assert_true(number_at(record, "points.1.earlier.sharpe") >
                number_at(record, "points.0.earlier.sharpe"));
    assert_near(number_at(record, "chosen.point"), 0, 0);
}

TEST(a_sweep_is_not_worth_watching_until_its_choice_is_checked)
{
    g_autoptr(Bars) bars = simulate_market((Walk){.trend = 0.4}, 2000, 1);
    g_autoptr(json_t) grid = json_pack("[{}]");
    g_autoptr(Sweep) sweep = sweep_new(bars, grid);
    g_auto(Ledger) ledger = cross_averages(bars, 2, 10, (Sides){1, -1}, 0.001);
    sweep_add_ledger(sweep, 0, bars, &ledger);
    g_autoptr(json_t) record = json_pack("{s:i}", "trials", 7);
    sweep_report(sweep, record, NULL);
    assert_near(number_at(record, "trials"), 7, 0);
    assert_near(number_at(record, "earlier_trials"), 6, 0);

    g_autoptr(json_t) results = json_pack("[o]", result_of(bars, &ledger));
    g_autoptr(json_t) before = sweep_judge(record, results);
    assert_true(has_grade(before, GRADE_NO_EVIDENCE));
    json_object_set_new(json_object_get(record, "chosen"), "result", json_integer(1));
    g_autoptr(json_t) after = sweep_judge(record, results);
    assert_true(has_grade(after, GRADE_WORTH_WATCHING));
}

static json_t *tried(const char *code, const char *data, double point)
{
    return json_pack("{s:s, s:s, s:{s:f}}", "code_sha256", code, "data_sha256", data, "params",
                     "point", point);
}

TEST(each_different_trial_on_the_data_counts_once)
{
    g_autoptr(Bars) bars = rise_then_fall();
    json_t *first = sweep_sides(bars, "0123", NULL);
    g_autoptr(json_t) history =
        json_pack("[oOoooo]", first, first, tried("c", "d", 2), tried("c", "d", 9),
                  tried("edited", "d", 2), tried("c", "other", 8));
    g_autoptr(json_t) second = sweep_sides(bars, "0123", history);
    assert_near(number_at(first, "trials"), 5, 0);
    assert_near(number_at(second, "trials"), 7, 0);
    assert_near(number_at(second, "sweeps"), 1, 0);
    assert_true(number_at(second, "deflated_sharpe.best_by_chance") >
                number_at(first, "deflated_sharpe.best_by_chance"));
}

TEST(a_failed_check_of_the_same_code_makes_a_sweep_invalid)
{
    g_autoptr(Bars) bars = rise_then_fall();
    g_autoptr(json_t) sweep = sweep_sides(bars, "0123", NULL);
    for (int is_same = 0; is_same < 2; is_same++) {
        g_autoptr(json_t) results = json_pack("[{s:s, s:{s:s}}]", "code_sha256",
                                              is_same ? "c" : "old", "checks", "lookahead", "fail");
        g_autoptr(json_t) verdict = sweep_judge(sweep, results);
        assert_int_equal(has_grade(verdict, GRADE_INVALID), is_same);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_grid_is_every_combination),
        cmocka_unit_test(a_bad_grid_is_refused_with_its_cause),
        cmocka_unit_test(a_stretch_pays_to_enter_and_leave_an_open_trade),
        cmocka_unit_test(the_trades_of_a_stretch_add_up_to_its_equity),
        cmocka_unit_test(
            of_recalled_points_only_a_leader_runs_again_and_the_next_best_if_that_fails),
        cmocka_unit_test(a_pick_never_sees_the_bars_that_it_is_judged_on),
        cmocka_unit_test(the_order_in_which_points_finish_changes_nothing),
        cmocka_unit_test(a_sweep_in_which_nothing_trades_chooses_nothing),
        cmocka_unit_test(a_point_on_its_own_bars_is_split_by_time_and_holds_cash_after_them),
        cmocka_unit_test(a_point_that_has_barely_left_its_warm_up_is_picked_last),
        cmocka_unit_test(a_sweep_is_not_worth_watching_until_its_choice_is_checked),
        cmocka_unit_test(each_different_trial_on_the_data_counts_once),
        cmocka_unit_test(a_failed_check_of_the_same_code_makes_a_sweep_invalid),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
