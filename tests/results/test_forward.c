#include "tests/support/unit.h"

#include "results/forward/changes.h"
#include "results/forward/forward.h"
#include "results/forward/range.h"
#include "tests/results/simulation.h"

#define HISTORIES 200

typedef struct {
    double of_return, of_drawdown;
} Coverage;

static double deepest_pct(const double *equity, gsize count)
{
    double deepest = 0, peak = equity[0];
    for (gsize i = 0; i < count; i++) {
        peak = fmax(peak, equity[i]);
        deepest = fmin(deepest, equity[i] / peak - 1);
    }
    return deepest * 100;
}

static bool is_in(Range range, double value)
{
    return value >= range.low && value <= range.high;
}

/* How often what a crossing of averages really does next lies in the range from its own past. */
static Coverage measure_coverage(Walk market, Sides sides, gsize past, gsize ahead)
{
    Coverage coverage = {0};
    for (int seed = 1; seed <= HISTORIES; seed++) {
        g_autoptr(Bars) bars = simulate_market(market, past + ahead + 2, seed);
        g_auto(Ledger) ledger = cross_averages(bars, 5, 20, sides, 0.001);
        g_autofree double *next = g_memdup2(ledger.equity + past, (ahead + 1) * sizeof(double));
        g_autofree Expectation *expected = forward_expect(ledger.equity + ledger.warmup_bars,
                                                          past + 1 - ledger.warmup_bars, &ahead, 1);
        coverage.of_return += is_in(expected->returns[0], (next[ahead] / next[0] - 1) * 100);
        coverage.of_drawdown += is_in(expected->drawdown, deepest_pct(next, ahead + 1));
    }
    return (Coverage){coverage.of_return / HISTORIES, coverage.of_drawdown / HISTORIES};
}

/* Of 200 histories, a true 90% gives 90% give or take 2.1%. */
TEST(the_range_holds_about_nine_futures_in_ten)
{
    const struct {
        const char *name;
        Walk market;
        Sides sides;
        gsize past, ahead;
    } cases[] = {
        {"fair, long and short", {.drift = 0}, {1, -1}, 500, 20},
        {"fair, as long as the backtest", {.drift = 0}, {1, -1}, 250, 250},
        {"wild, long only", {.drift = 0.03, .is_wild = true}, {1, 0}, 500, 60},
        {"trending, long and short", {.trend = 0.2}, {1, -1}, 500, 120},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        Coverage share =
            measure_coverage(cases[i].market, cases[i].sides, cases[i].past, cases[i].ahead);
        print_message("%s: return %.3f, drawdown %.3f\n", cases[i].name, share.of_return,
                      share.of_drawdown);
        assert_near(share.of_return, 0.9, 0.065);
        assert_near(share.of_drawdown, 0.9, 0.065);
    }
}

/* With independent returns of deviation s, the range's half width is 1.645 s sqrt(h + h * h / n).
 */
TEST(a_long_record_gets_the_range_that_theory_gives)
{
    gsize past = 20000, ahead = 40000;
    g_autoptr(Bars) bars = simulate_market((Walk){0}, past + 1, 7);
    g_autofree Expectation *expected =
        forward_expect(bars->columns[COLUMN_CLOSE], past + 1, &ahead, 1);
    double width = log1p(expected->returns[0].high / 100) - log1p(expected->returns[0].low / 100);
    assert_near(width / 2 / (1.645 * VOLATILITY * sqrt(40000 + 80000)), 1, 0.12);
}

TEST(a_backtest_that_shows_nothing_gives_no_range)
{
    double equity[100];
    for (gsize i = 0; i < G_N_ELEMENTS(equity); i++)
        equity[i] = 100;
    assert_null(forward_expect(equity, 100, &(gsize){5}, 1));
    equity[10] = 101;
    assert_null(forward_expect(equity, RANGE_FEWEST_RETURNS, &(gsize){5}, 1));
    equity[99] = 0;
    assert_null(forward_expect(equity, 100, &(gsize){5}, 1));
}

TEST(the_record_starts_at_the_close_of_the_last_known_bar)
{
    double equity[] = {100, 120, 108, 110, 99, 104, 125, 110, 111, 105};
    g_autoptr(Bars) bars = bars_of((double[]){5, 5, 5, 10, 9, 9, 9, 9, 9, 12}, 10);
    Trade trades[] = {{1, 3, 1, 5, 10, 0, .multiplier = 1},
                      {2, 5, 1, 5, 9, 0, .multiplier = 1},
                      {6, 8, -1, 9, 10, 0, .multiplier = 1}};
    Ledger ledger = {.trade_count = 3, .trades = trades, .equity = equity};
    /* Approved while bar 6 was forming, and scheduled after bar 7. */
    Forward forward = {bars, &ledger, bars->time[3], bars->time[6] + 1, bars->time[7], equity, 4};
    g_autoptr(json_t) record = forward_record(&forward);
    assert_near(number_at(record, "bars"), 6, 0);
    assert_near(number_at(record, "backfilled_bars"), 2, 0);
    assert_near(number_at(record, "unwatched_bars"), 2, 0);
    assert_near(number_at(record, "metrics.return_pct"), (105.0 / 110 - 1) * 100, 1e-9);
    assert_near(number_at(record, "metrics.buy_hold_return_pct"), 20, 1e-9);
    assert_near(number_at(record, "metrics.max_drawdown_pct"), -16, 1e-9); /* 125 to 105 */
    assert_near(number_at(record, "metrics.trades"), 2, 0);
    assert_near(number_at(record, "metrics.win_rate_pct"), 50, 0);
    assert_near(number_at(record, "backtest.max_drawdown_pct"), -10, 1e-9);
    assert_string_equal(json_get_string(record, "standing"), "unknown");

    /* 120 to 99, and after a new high 125 to 110. Going deeper still is no new fall. */
    g_autoptr(json_t) falls = forward_deep_drawdowns(&forward);
    assert_int_equal(json_array_size(falls), 2);
    assert_near(number_at(falls, "0.drawdown_pct"), -17.5, 1e-9);
    assert_near(number_at(falls, "1.drawdown_pct"), -12, 1e-9);
}

TEST(data_that_begins_after_the_last_known_bar_is_warned_of)
{
    double equity[] = {100, 101, 102};
    g_autoptr(Bars) bars = bars_of(equity, 3);
    gint64 known = bars->time[0] - 2 * NANOSECONDS_PER_DAY;
    Forward forward = {bars, &(Ledger){.equity = equity}, known, known, known, equity, 1};
    g_autoptr(json_t) record = forward_record(&forward);
    assert_contains(
        json_get_string(json_array_get(json_object_get(record, "warnings"), 0), "message"),
        "begins at 2000-01-03, so the forward test leaves out what came between 2000-01-01");
}

TEST(bars_that_are_altered_removed_or_put_in_are_counted)
{
    const double closes[] = {1, 2, 3, 4, 5, 6, 7};
    g_autoptr(Bars) old = bars_of(closes, 6), fresh = bars_of(closes, 7);
    old->columns[COLUMN_VOLUME][0] = fresh->columns[COLUMN_VOLUME][0] = NAN;
    assert_null(changes_in_bars(old, fresh));
    fresh->columns[COLUMN_HIGH][1] = 2.5;
    fresh->time[3] += NANOSECONDS_PER_HOUR;
    g_autoptr(json_t) change = changes_in_bars(old, fresh);
    assert_int_equal(json_get_integer(change, "count"), 3);
    assert_contains(json_get_string(change, "message"),
                    "2000-01-04, whose High went from 2 to 2.5");
}

TEST(a_trade_that_only_went_on_has_not_changed)
{
    g_autoptr(Bars) bars = bars_of((double[]){1, 2, 3, 4, 5, 6}, 6);
    Trade before[] = {{0, 1, 5, 1, 2, 0, .multiplier = 1}, {2, 2, 10, 3, 3, 0, .multiplier = 1}};
    Trade after[] = {{0, 1, 5, 1, 2, 0, .multiplier = 1},
                     {2, 4, 4, 3, 5, 0, .multiplier = 1},
                     {2, 2, 6, 3, 3, 0, .multiplier = 1},
                     {5, 5, 1, 6, 6, 0, .multiplier = 1}};
    g_autoptr(GBytes) old = changes_pack_trades(bars, &(Ledger){0, 1, 1, before, .equity = NULL});
    g_autoptr(GBytes) later = changes_pack_trades(bars, &(Ledger){0, 2, 2, after, .equity = NULL});
    assert_null(changes_in_trades(old, later, bars->time[3]));

    after[1].exit_bar = 3;
    g_autoptr(GBytes) other = changes_pack_trades(bars, &(Ledger){0, 2, 2, after, .equity = NULL});
    g_autoptr(json_t) change = changes_in_trades(old, other, bars->time[3]);
    assert_string_equal(json_get_string(change, "first"), "2000-01-05T00:00:00Z");
}

TEST(an_account_that_was_wiped_out_before_the_record_has_no_return)
{
    double equity[] = {100, 50, 0, 0, 0};
    g_autoptr(Bars) bars = bars_of((double[]){10, 5, 1, 2, 3}, 5);
    gint64 known = bars->time[2];
    Forward forward = {bars, &(Ledger){.equity = equity}, known, known, known, equity, 3};
    g_autoptr(json_t) record = forward_record(&forward);
    assert_string_equal(json_get_string(record, "summary"),
                        "The account was wiped out by 2000-01-05, so there is no forward test.");
    assert_string_equal(json_get_string(record, "standing"), "unknown");
    assert_true(json_is_null(json_object_get(json_object_get(record, "metrics"), "return_pct")));
    assert_near(number_at(record, "metrics.equity_final"), 0, 0);
    assert_near(number_at(record, "metrics.buy_hold_return_pct"), 200, 1e-9); /* 1 to 3 */
    assert_int_equal(json_array_size(json_object_get(record, "warnings")), 0);
}

TEST(an_account_that_is_wiped_out_during_the_record_falls_below_its_range)
{
    double equity[44] = {0};
    for (gsize i = 0; i < 42; i++)
        equity[i] = i % 2 ? 99 : 100;
    g_autoptr(Bars) bars = simulate_market((Walk){0}, G_N_ELEMENTS(equity), 1);
    gint64 known = bars->time[40];
    Forward forward = {bars, &(Ledger){.equity = equity}, known, known, known, equity, 41};
    g_autoptr(json_t) record = forward_record(&forward);
    assert_string_equal(json_get_string(record, "standing"), "below");
    assert_contains(json_get_string(record, "summary"), "-100.00% over 3 bars");
    assert_near(number_at(record, "metrics.equity_final"), 0, 0);
    assert_near(number_at(record, "metrics.max_drawdown_pct"), -100, 0);
    assert_contains(
        json_get_string(json_array_get(json_object_get(record, "warnings"), 0), "message"),
        "100.00% below its peak; the backtest's worst was 1.00%");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_range_holds_about_nine_futures_in_ten),
        cmocka_unit_test(a_long_record_gets_the_range_that_theory_gives),
        cmocka_unit_test(a_backtest_that_shows_nothing_gives_no_range),
        cmocka_unit_test(the_record_starts_at_the_close_of_the_last_known_bar),
        cmocka_unit_test(data_that_begins_after_the_last_known_bar_is_warned_of),
        cmocka_unit_test(bars_that_are_altered_removed_or_put_in_are_counted),
        cmocka_unit_test(a_trade_that_only_went_on_has_not_changed),
        cmocka_unit_test(an_account_that_was_wiped_out_before_the_record_has_no_return),
        cmocka_unit_test(an_account_that_is_wiped_out_during_the_record_falls_below_its_range),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
