#include "tests/support/unit.h"

#include "tests/results/simulation.h"

/* A result that passes every rule. */
static const char GOOD[] =
    "{'metrics': {'trades': 80, 'return_pct': 150}, 'buy_hold': {'return_pct': 40},"
    " 'lookahead_coverage': {'profit_pct': 100, 'net_profit_pct': 100, 'order_bars': 160,"
    "   'order_bars_checked': 160, 'other_bars': 2360, 'other_bars_checked': 2360},"
    " 'checks': {'lookahead': 'pass', 'audit': 'pass'}, 'warnings': [], 'luck': {"
    "  'sharpe': {'annual': 1, 'observations': 2521, 'per_year': 252, 'skewness': 0, 'kurtosis': "
    "3},"
    "  'beyond_market': {'annual': 1, 'observations': 2521, 'per_year': 252, 'skewness': 0,"
    "                    'kurtosis': 3},"
    "  'bootstrap': {'return_annual_pct': {'low': 2, 'high': 18}},"
    "  'random_timing': {'beaten_pct': 99, 'p_value': 0.01},"
    "  'periods': {'unit': 'year', 'return_without_best_pct': 90},"
    "  'costs': {'commission': 0.001, 'break_even_commission': 0.006}}}";

static json_t *parse(const char *text)
{
    g_autofree char *quoted = g_strdelimit(g_strdup(text), "'", '"');
    json_t *value = json_loads(quoted, 0, NULL);
    assert_non_null(value);
    return value;
}

static bool awaits_check(const json_t *stored)
{
    g_autoptr(Result) result = result_read(stored);
    return judgement_awaits_check(result);
}

static json_t *judge_with(const char *changes)
{
    g_autoptr(json_t) result = parse(GOOD);
    g_autoptr(json_t) patch = parse(changes);
    json_object_update_recursive(result, patch);
    return verdict_on(result);
}

static void assert_verdict(const char *changes, const char *grade, const char *sentence,
                           const char *reason)
{
    g_autoptr(json_t) verdict = judge_with(changes);
    assert_contains(json_get_string(verdict, "sentence"), sentence);
    assert_contains(json_string_value(json_array_get(json_object_get(verdict, "reasons"), 0)),
                    reason);
    assert_string_equal(json_get_string(verdict, "grade"), grade);
}

TEST(a_result_that_passes_every_rule_is_worth_watching)
{
    assert_verdict("{}", "worth_watching",
                   "Worth watching: ", "It returned +150.0%, against +40.0% for buy and hold.");
}

TEST(a_failed_check_is_invalid_and_gives_its_warning)
{
    assert_verdict(
        "{'checks': {'lookahead': 'fail'}, 'warnings': [{'kind': 'gaps', 'message': 'x'},"
        " {'kind': 'lookahead', 'message': 'bar 7 saw bar 8'}]}",
        "invalid", "Invalid: it uses prices from the future", "bar 7 saw bar 8");
    assert_verdict("{'checks': {'audit': 'fail'}, 'metrics': {'trades': 0}}", "invalid",
                   "do not agree with the bars", "It failed the audit.");
    assert_verdict("{'warnings': [{'kind': 'not_repeatable', 'message': 'two runs differ'}]}",
                   "invalid", "differently each time", "two runs differ");
}

TEST(each_rule_alone_leaves_no_evidence)
{
    const struct {
        const char *changes, *sentence, *reason;
    } cases[] = {
        {"{'metrics': {'trades': 0}, 'warnings': [{'kind': 'no_trades', 'message': 'no cash'}]}",
         "no trades", "no cash"},
        {"{'metrics': {'return_pct': -3}}", "no profit", "-3.0%"},
        {"{'luck': {'sharpe': {'observations': 29}}}", "too short", "gives 29"},
        /* 0.5 over ten years is 1.58 standard errors, or 94.3%. */
        {"{'luck': {'sharpe': {'annual': 0.5}}}", "luck could", "94.3%; it needs 95%"},
        {"{'luck': {'beyond_market': {'annual': 0}}}", "own move could", "50.0%"},
        {"{'luck': {'beyond_market': {'annual': null}}}", "own move could", "no sign"},
        {"{'luck': {'random_timing': {'p_value': 0.051, 'beaten_pct': 94.9}}}", "random times",
         "94.9%"},
        {"{'luck': {'bootstrap': {'return_annual_pct': {'low': -1}}}}", "luck could",
         "-1.0% and +18.0%"},
        {"{'luck': {'periods': {'return_without_best_pct': -2}}}", "one period", "best year"},
        {"{'luck': {'costs': {'break_even_commission': 0.0014}}}", "costs", "0.14%"},
        {"{'luck': {'costs': {'commission': 0, 'break_even_commission': 0.00005}}}", "costs",
         "0.005%"},
        {"{'checks': {'lookahead': 'skipped'}}", "skipped", "not checked for look-ahead"},
        {"{'checks': {'audit': null}}", "skipped", "not audited"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_verdict(cases[i].changes, "no_evidence", cases[i].sentence, cases[i].reason);
}

/* The ratio is 3.16 standard errors. The best of 5 draws is near 1.2, and of 100 near 2.5. */
TEST(more_trials_take_more_evidence)
{
    assert_verdict("{'trials': 5}", "worth_watching", "Worth", "returned");
    assert_verdict("{'trials': 100}", "no_evidence", "luck could", "allowing for 100 trials");
}

TEST(a_sample_of_bars_is_not_enough)
{
    g_autoptr(json_t) result = parse(GOOD);
    json_object_del(result, "lookahead_coverage");
    g_autoptr(json_t) verdict = verdict_on(result);
    assert_contains(json_get_string(verdict, "sentence"), "too little of it was checked");
    assert_true(awaits_check(result));
    json_object_set_new(result, "trials", json_integer(100));
    assert_false(awaits_check(result));
}

/* The ratio is 3.16 standard errors, and 95% takes 1.645: 52% of it. */
TEST(the_grade_is_withheld_if_unchecked_trades_could_explain_it)
{
    assert_verdict("{'lookahead_coverage': {'net_profit_pct': 54, 'order_bars_checked': 60}}",
                   "worth_watching", "Worth", "returned");
    assert_verdict("{'lookahead_coverage': {'net_profit_pct': 50, 'profit_pct': 80.9,"
                   " 'order_bars_checked': 60, 'other_bars_checked': 15}}",
                   "no_evidence", "too little of it was checked",
                   "75 of 2520 bars, with 80% of the winning trades' profit; the rest could");
}

TEST(few_bets_are_no_bar_but_explain_a_doubt)
{
    assert_verdict("{'metrics': {'trades': 11}, 'luck': {'trades': {'bets': 11, 'needed': 30, "
                   "'too_few': true}}}",
                   "worth_watching", "Worth", "returned");
    g_autoptr(json_t) verdict =
        judge_with("{'luck': {'trades': {'bets': 11}, 'beyond_market': {'annual': 0.3}}}");
    assert_contains(json_string_value(json_array_get(json_object_get(verdict, "reasons"), 1)),
                    "It made 11 separate bets, and with so few only a large edge");
}

#define DRAWS(picks, timing)                                                                       \
    "'luck': {'random_picks': {'p_value': " #picks                                                 \
    ", 'beaten_pct': 97}, 'random_timing': {'p_value': " #timing "}}"

TEST(a_portfolio_needs_its_picks_or_its_timing_at_half_the_chance)
{
    assert_verdict("{'portfolio': {}, " DRAWS(0.025, 1) "}", "worth_watching", "Worth",
                   "+40.0% for the equally weighted universe.");
    assert_verdict("{'portfolio': {'benchmark': 'SPY'}, " DRAWS(1, 0.025) "}", "worth_watching",
                   "Worth", "+40.0% for SPY.");
    assert_verdict("{" DRAWS(0.03, 0.03) "}", "no_evidence", "neither its picks nor its timing",
                   "random picks in 97.0% of simulations");
}

TEST(a_portfolios_check_counts_only_its_rebalances)
{
    assert_verdict("{'portfolio': {}, 'lookahead_coverage': {'net_profit_pct': 50, "
                   "'order_bars_checked': 60, 'other_bars_checked': 16}}",
                   "no_evidence", "too little of it was checked", "60 of 160 rebalances");
}

TEST(every_rule_that_fails_gives_a_reason)
{
    g_autoptr(json_t) verdict = judge_with("{'trials': 100, 'checks': {'lookahead': 'skipped'}}");
    assert_int_equal(json_array_size(json_object_get(verdict, "reasons")), 3);
}

TEST(being_long_in_a_rising_market_is_no_edge)
{
    g_autoptr(Bars) bars = simulate_market((Walk){.drift = 0.2}, 2000, 1);
    int wanted[2000];
    for (gsize i = 0; i < 2000; i++)
        wanted[i] = i % 20 < 17;
    g_auto(Ledger) ledger = trade_on(bars, wanted, 0.001);
    g_autoptr(json_t) result = result_of(bars, &ledger);
    g_autoptr(json_t) verdict = verdict_on(result);
    assert_true(number_at(result, "luck.sharpe.probability") > 0.999);
    assert_contains(json_get_string(verdict, "sentence"), "the market's own move could explain");
}

/* It rises 0.1% a day, but loses 1% a day in each fall of 100 days. */
TEST(sitting_out_one_fall_may_be_luck_but_three_are_an_edge)
{
    for (gsize falls = 1; falls <= 3; falls += 2) {
        Random random = {1};
        double closes[3000] = {100};
        int wanted[3000] = {0};
        for (gsize i = 1; i < 3000; i++) {
            wanted[i - 1] = i / 1000 >= falls || i % 1000 / 100 != 5;
            closes[i] =
                closes[i - 1] * (1 + (wanted[i - 1] ? 0.001 : -0.01) + 0.01 * normal(&random));
        }
        g_autoptr(Bars) bars = bars_of(closes, 3000);
        g_auto(Ledger) ledger = trade_on(bars, wanted, 0.001);
        g_autoptr(json_t) result = result_of(bars, &ledger);
        g_autoptr(json_t) verdict = verdict_on(result);
        assert_contains(json_get_string(verdict, "sentence"),
                        falls == 1 ? "comes from one stretch" : "Worth watching");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_result_that_passes_every_rule_is_worth_watching),
        cmocka_unit_test(a_failed_check_is_invalid_and_gives_its_warning),
        cmocka_unit_test(each_rule_alone_leaves_no_evidence),
        cmocka_unit_test(more_trials_take_more_evidence),
        cmocka_unit_test(a_sample_of_bars_is_not_enough),
        cmocka_unit_test(the_grade_is_withheld_if_unchecked_trades_could_explain_it),
        cmocka_unit_test(few_bets_are_no_bar_but_explain_a_doubt),
        cmocka_unit_test(a_portfolio_needs_its_picks_or_its_timing_at_half_the_chance),
        cmocka_unit_test(a_portfolios_check_counts_only_its_rebalances),
        cmocka_unit_test(sitting_out_one_fall_may_be_luck_but_three_are_an_edge),
        cmocka_unit_test(every_rule_that_fails_gives_a_reason),
        cmocka_unit_test(being_long_in_a_rising_market_is_no_edge),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
