#include "tests/support/unit.h"

#include "verify/gate.h"
#include "verify/names/names.h"
#include "verify/syntax/parse.h"

static Verdict *check(const char *code)
{
    return gate_check(code, strlen(code));
}

static void assert_finding(const Verdict *verdict, guint index, Rule rule, int line, int column)
{
    assert_true(index < verdict_count(verdict));
    const Finding *finding = verdict_finding(verdict, index);
    assert_string_equal(rule_name(finding->rule), rule_name(rule));
    assert_int_equal(finding->line, line);
    assert_int_equal(finding->column, column);
}

static void assert_says(const char *code, bool passes, const char *part)
{
    g_autoptr(Verdict) verdict = check(code);
    assert_int_equal(verdict_passes(verdict), passes);
    assert_int_equal(verdict_count(verdict), 1);
    assert_contains(verdict_finding(verdict, 0)->message, part);
}

TEST(all_findings_come_at_once_in_source_order)
{
    g_autoptr(Verdict) verdict = check("x = 'é'; eval(x)\n"
                                       "import os  # \u200b\n"
                                       "x.__class__.mro\n");
    assert_int_equal(verdict_count(verdict), 5);
    assert_finding(verdict, 0, RULE_DYNAMIC_CODE, 1, 10);
    assert_finding(verdict, 1, RULE_IMPORT, 2, 1);
    assert_finding(verdict, 2, RULE_HIDDEN_TEXT, 2, 14);
    assert_finding(verdict, 3, RULE_REFLECTION, 3, 3);
    assert_finding(verdict, 4, RULE_REFLECTION, 3, 13);
    /* The é is one column and two bytes. */
    assert_int_equal(verdict_finding(verdict, 0)->start, 10);
}

TEST(a_misspelt_name_is_given_its_closest_spelling)
{
    assert_says("import talib\ntalib.BBAND", false, "Did you mean `BBANDS`?");
    assert_says("import pandas_ta as ta\nta.RSI", false, "Did you mean `rsi`?");
    assert_says("[1].rollng(3)", false, "Did you mean `rolling`?");
    assert_says("pritn(1)", false, "Did you mean `print`?");
    assert_says("from backtesting.lib import crossunder", false, "crossover(b, a)");
}

TEST(a_member_that_backtesting_lacks_passes_with_advice)
{
    assert_says("class A:\n def next(self): self.position.entry_price", true,
                "self.trades[-1].entry_price");
    assert_says("class A:\n def next(self): self._broker.getvalue()", true, "self.equity");
    assert_says("class A:\n def next(self): self.equty", true, "Did you mean `equity`?");
}

TEST(advice_is_not_given_for_an_attribute_that_the_script_tests_for)
{
    g_autoptr(Verdict) verdict =
        check("class A:\n def next(self): return hasattr(self, 'peak') and self.peak");
    assert_int_equal(verdict_count(verdict), 0);
}

TEST(code_that_is_cut_off_is_named_so)
{
    assert_says("print(1,\n", false, "cut off");
    assert_says("print('abc", false, "cut off");
    assert_says("if 1:\n", false, "cut off");
}

TEST(capabilities_say_only_what_the_code_does)
{
    g_autoptr(Verdict) verdict = check("import random, talib\n"
                                       "class A:\n"
                                       " def next(self):\n"
                                       "  self.buy(sl=random.random()); self.buy()  # sell\n");
    g_autoptr(json_t) document = verdict_to_json(verdict);
    g_autoptr(json_t) expected =
        json_pack("[s, s, s]", "Places buy orders.", "Sets stop-losses.", "Draws random numbers.");
    assert_true(json_equal(json_object_get(document, "capabilities"), expected));
}

TEST(a_message_cannot_steer_the_terminal)
{
    g_autoptr(Verdict) verdict = check("getattr(1, '_\\x1b[2J\\ud800\\n')");
    g_autoptr(json_t) document = verdict_to_json(verdict);
    assert_int_equal(json_array_size(json_object_get(document, "findings")), 1);
    assert_null(strpbrk(verdict_finding(verdict, 0)->message, "\033\n"));
}

TEST(a_flood_of_findings_is_cut_short_and_fails)
{
    g_autoptr(GString) code = g_string_new("class A:\n def f(self):\n");
    for (int i = 0; i < 1100; i++)
        g_string_append_printf(code, "  self.missing_%d\n", i);
    g_string_append(code, "A.f(1)\n");
    g_autoptr(Verdict) verdict = check(code->str);
    assert_int_equal(verdict_count(verdict), 1001);
    assert_finding(verdict, 0, RULE_SIZE, 1, 1);
    assert_false(verdict_passes(verdict));
}

TEST(nesting_of_every_kind_is_refused_without_overflowing_the_stack)
{
    const char *const pieces[] = {"(",   "[",  "-",       "not ",        "x.",
                                  "x**", "x=", "lambda:", "x if x else "};
    for (gsize i = 0; i < G_N_ELEMENTS(pieces); i++) {
        for (int depth = 400; depth <= 20000; depth *= 50) {
            g_autoptr(GString) code = g_string_new("");
            for (int level = 0; level < depth; level++)
                g_string_append(code, pieces[i]);
            g_autoptr(Verdict) verdict = check(g_string_append(code, "x")->str);
            assert_false(verdict_passes(verdict));
            assert_int_equal(verdict_finding(verdict, verdict_count(verdict) - 1)->rule, RULE_SIZE);
        }
    }
}

TEST(the_size_limit_is_exact)
{
    g_autoptr(GString) code = g_string_new("");
    while (code->len < GATE_MAX_BYTES)
        g_string_append(code, "#\n");
    g_autoptr(Verdict) fitting = gate_check(code->str, code->len);
    assert_true(verdict_passes(fitting));
    g_autoptr(Verdict) too_long = check(g_string_append_c(code, '\n')->str);
    assert_finding(too_long, 0, RULE_SIZE, 1, 1);
}

TEST(code_need_not_end_in_a_nul)
{
    g_autofree char *code = g_memdup2("x = 1 # \xc3\xa9", 10);
    g_autoptr(Verdict) whole = gate_check(code, 10);
    g_autoptr(Verdict) halved = gate_check(code, 9);
    assert_true(verdict_passes(whole));
    assert_finding(halved, 0, RULE_ENCODING, 1, 9);
}

TEST(an_expression_resolves_to_its_library_name_whether_allowed_or_not)
{
    const char code[] = "import matplotlib.pyplot as plt, pandas\n"
                        "pd = pandas\n"
                        "def f(plt): plt.show\n"
                        "plt.show, (pd).read_csv, len\n";
    g_autoptr(Verdict) verdict = verdict_new();
    g_autoptr(Tree) tree = tree_parse(code, strlen(code), verdict);
    g_autoptr(Names) names = names_resolve(tree);
    const Node *function = tree->root->first->next->next;
    const Node *item = function->next->first;
    assert_null(names_library(names, node_child(function, FIELD_BODY)->first->first));
    assert_string_equal(names_library(names, item), "matplotlib.pyplot.show");
    assert_string_equal(names_library(names, item->next), "pandas.read_csv");
    assert_string_equal(names_library(names, item->next->next), "builtins.len");
}

TEST(the_description_for_the_prompt_is_short_and_leaves_out_the_adapter)
{
    g_autofree char *text = gate_describe_allowlist();
    assert_contains(text, "scipy.signal");
    assert_contains(text, "read_csv");
    assert_contains(text, "rbi (Portfolio, sessions_left)");
    /* 700 tokens, at a cautious three characters each. */
    assert_true(strlen(text) < 2100);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(all_findings_come_at_once_in_source_order),
        cmocka_unit_test(a_misspelt_name_is_given_its_closest_spelling),
        cmocka_unit_test(a_member_that_backtesting_lacks_passes_with_advice),
        cmocka_unit_test(advice_is_not_given_for_an_attribute_that_the_script_tests_for),
        cmocka_unit_test(code_that_is_cut_off_is_named_so),
        cmocka_unit_test(capabilities_say_only_what_the_code_does),
        cmocka_unit_test(a_message_cannot_steer_the_terminal),
        cmocka_unit_test(a_flood_of_findings_is_cut_short_and_fails),
        cmocka_unit_test(nesting_of_every_kind_is_refused_without_overflowing_the_stack),
        cmocka_unit_test(the_size_limit_is_exact),
        cmocka_unit_test(code_need_not_end_in_a_nul),
        cmocka_unit_test(an_expression_resolves_to_its_library_name_whether_allowed_or_not),
        cmocka_unit_test(the_description_for_the_prompt_is_short_and_leaves_out_the_adapter),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
