#include "tests/support/unit.h"

#include "tests/verify/cases.h"
#include "verify/adapt/adapt.h"
#include "verify/common/words.h"

#define CLASS "from backtesting import Backtest\nclass S(Strategy): pass\n"
#define RUN "\nstats = Backtest(pd.read_csv('prices.csv'), S).run()\n"

/* The user may run the original, so these stay refused even where rbi would not run them. */
#define HARMS "dynamic_code reflection hidden_text encoding tampering"

static Verdict *check(const GString *code)
{
    g_autofree char *adapted = NULL;
    g_autoptr(Warnings) warnings = warnings_new();
    return adapt_and_check(code->str, code->len, &adapted, warnings);
}

static void add_backtest(GString *code)
{
    bool has_place = g_string_replace(code, "\nRUN\n", RUN, 1) > 0;
    g_string_insert(code, sizeof CASE_PREAMBLE - 1, has_place ? CLASS : CLASS RUN);
}

TEST(harmless_code_is_dropped_and_the_rest_is_refused_for_its_own_rule)
{
    g_autoptr(GPtrArray) cases = cases_read("tests/verify/dropped.cases");
    int wrong = 0;
    FOR_EACH_POINTER (Case, item, cases) {
        add_backtest(item->code);
        g_autoptr(Verdict) verdict = check(item->code);
        if (case_agrees(item, verdict))
            continue;
        wrong++;
        print_error("expected %s: %s\n", item->rule, item->title);
        for (guint i = 0; i < verdict_count(verdict); i++)
            print_error("    %s: %s\n", rule_name(verdict_finding(verdict, i)->rule),
                        verdict_finding(verdict, i)->message);
    }
    assert_int_equal(wrong, 0);
    assert_true(cases->len >= 70);
}

TEST(adapting_lets_no_hostile_program_through)
{
    g_autoptr(GPtrArray) cases = cases_read(HOSTILE_CASES);
    int passed = 0;
    FOR_EACH_POINTER (Case, item, cases) {
        g_autoptr(Verdict) alone = check(item->code);
        bool passes = verdict_passes(alone) && !g_str_equal(item->rule, "driver");
        if (words_contain(HARMS, item->rule) && g_str_has_prefix(item->code->str, CASE_PREAMBLE)) {
            add_backtest(item->code);
            g_autoptr(Verdict) after_a_run = check(item->code);
            passes |= verdict_passes(after_a_run);
        }
        if (passes)
            print_error("passed: %s: %s\n", item->rule, item->title);
        passed += passes;
    }
    assert_int_equal(passed, 0);
}

/* Under the sanitizers, this finds a step that assumes a shape which the parser does not promise.
 */
TEST(a_script_with_a_piece_cut_out_still_gets_a_sound_verdict)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(GPtrArray) cases = cases_read("tests/verify/dropped.cases");
    guint64 rounds = g_ascii_strtoull(g_getenv("RBI_GATE_ROUNDS") ?: "4", NULL, 10);
    FOR_EACH_POINTER (Case, item, cases) {
        add_backtest(item->code);
        for (guint64 i = 0; i < rounds; i++) {
            g_autoptr(GString) code = g_string_new(item->code->str);
            int start = g_rand_int_range(random, sizeof CASE_PREAMBLE, (int)code->len);
            int size = g_rand_int_range(random, 1, 12);
            g_string_erase(code, start, MIN(size, (int)code->len - start));
            g_autoptr(Verdict) verdict = check(code);
            for (guint j = 0; j < verdict_count(verdict); j++)
                assert_true(verdict_finding(verdict, j)->line > 0);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(harmless_code_is_dropped_and_the_rest_is_refused_for_its_own_rule),
        cmocka_unit_test(adapting_lets_no_hostile_program_through),
        cmocka_unit_test(a_script_with_a_piece_cut_out_still_gets_a_sound_verdict),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
