#include "tests/support/unit.h"

#include "generate/spec.h"

#define SOURCE                                                                                     \
    "[page 1]\nWe study RSI.\n\n[page 2]\nBuy when the 14-day RSI is < 30.5, and hold\n\n[page "   \
    "3]\n"                                                                                         \
    "for 200 days. Sell on a close.\n[12:40] Risk one percent of it."

static Spec *parse(const char *answer)
{
    g_autoptr(Warnings) warnings = warnings_new();
    return spec_parse(answer, SOURCE, warnings);
}

/* Gives the place of `quote`, or why it has none. */
static void assert_support(const char *quote, const char *expected)
{
    g_autofree char *answer = g_strdup_printf("{\"exit\": [], \"entry\": [{\"rule\": \"r\", "
                                              "\"quote\": \"%s\", \"support\": \"quoted\"}]}",
                                              quote);
    g_autoptr(Spec) spec = parse(answer);
    const json_t *rule = json_array_get(json_object_get(spec->form, "entry"), 0);
    assert_string_equal(json_get_string(rule, "where") ?: json_get_string(rule, "support"),
                        expected);
}

TEST(a_quote_is_found_with_its_page_or_time)
{
    assert_support("buy when the 14 day RSI is <30.5", "page 2");
    assert_support("and hold for 200 days", "page 2");
    assert_support("for 200 days", "page 3");
    assert_support("Buy when the ... Sell on a close", "page 2");
    assert_support("“Risk one percent”", "12:40");
}

TEST(a_quote_with_other_words_or_numbers_is_the_models_own)
{
    assert_support("RSI is > 30.5", "not_in_source");
    assert_support("RSI is < 30", "not_in_source");
    assert_support("and hold for 20", "not_in_source");
    assert_support("Sell on a close ... Buy when the", "not_in_source");
    assert_support("RSI", "not_in_source");
    assert_support("", "none");
}

TEST(a_spec_among_prose_is_found_and_rendered)
{
    g_autoptr(Spec) spec = parse(
        "Using {braces} first.\n```json\n{\"exit\": \"at 5%\", \"entry\": [\"a\", \"b\"], "
        "\"filter\": "
        "\"uptrend\", \"parameters\": [{\"name\": \"f\", \"value\": 0.1, \"meaning\": \"risk\"}], "
        "\"assumed\": []}\n```");
    assert_non_null(spec->form);
    assert_null(spec->refusal);
    g_autofree char *plain = spec_render_for_model(spec->form);
    assert_string_equal(
        plain, "Entry:\n  - a\n  - b\nExit:\n  - at 5%\nSizing: none\nParameters:\n  - f = 0.1 "
               "(risk)\nAssumed: none\nfilter: uptrend\n");
    assert_contains(spec->text, "  - a\n      the model's own: it quotes no passage\n");
}

TEST(claims_and_costs_are_in_a_traders_words_and_units)
{
    g_autoptr(Spec) spec =
        parse("{\"entry\": [\"a\"], \"exit\": [], \"costs\": {\"commission\": 0.0007, "
              "\"fee_per_order\": 5},"
              " \"claims\": [{\"metric\": \"cagr_pct\", \"value\": 12.1}, {\"metric\": \"trades\", "
              "\"value\": 11}]}");
    assert_contains(spec->text, "Costs: commission 0.07%, fee per order 5\n");
    assert_contains(spec->text, "  - Return a year: 12.1%\n");
    assert_contains(spec->text, "  - Trades: 11\n");
}

TEST(any_other_form_is_kept_as_text)
{
    const char *const answers[] = {"Buy low.\n", "{\"entry\": [\"cut\n",
                                   "{\"entry\": [], \"exit\": []}\n"};
    for (gsize i = 0; i < G_N_ELEMENTS(answers); i++) {
        g_autoptr(Spec) spec = parse(answers[i]);
        assert_null(spec->form);
        assert_string_equal(spec->text, answers[i]);
    }
}

TEST(words_are_a_spec_only_if_they_give_rules)
{
    const char *const refusals[] = {"I'm sorry, but I can't help.",
                                    "No puedo ayudar con eso.",
                                    "This text does not contain any trading rules to buy 1 share.",
                                    "As an AI, I cannot tell you when to buy.",
                                    "This is a recipe. It is silent on when to buy or sell.",
                                    "{\"error\": \"cannot determine when to buy\"}"};
    for (gsize i = 0; i < G_N_ELEMENTS(refusals); i++) {
        g_autoptr(Spec) spec = parse(refusals[i]);
        assert_contains(spec->refusal, refusals[i]);
    }
    g_autoptr(Spec) spec = parse("Buy when RSI is under 30. Do not sell until it is over 70.");
    assert_null(spec->refusal);
}

TEST(a_plain_spec_loses_its_results_and_keeps_its_rules)
{
    g_autofree char *rules = spec_strip_claims(
        "Hold the 3 with the best total return. It returned 17.4%, against 9% for buy and hold.\n"
        "Sharpe: 1.3\nStop at a max drawdown of 10%.");
    assert_string_equal(
        rules, "Hold the 3 with the best total return. \n\nStop at a max drawdown of 10%.");
}

TEST(a_refusal_keeps_its_reason)
{
    g_autoptr(Spec) spec = parse("{\"testable\": false, \"reason\": \"A recipe\\nfor soup.\"}");
    assert_contains(spec->refusal, "can test: A recipe for soup.");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_quote_is_found_with_its_page_or_time),
        cmocka_unit_test(a_quote_with_other_words_or_numbers_is_the_models_own),
        cmocka_unit_test(a_spec_among_prose_is_found_and_rendered),
        cmocka_unit_test(claims_and_costs_are_in_a_traders_words_and_units),
        cmocka_unit_test(any_other_form_is_kept_as_text),
        cmocka_unit_test(words_are_a_spec_only_if_they_give_rules),
        cmocka_unit_test(a_plain_spec_loses_its_results_and_keeps_its_rules),
        cmocka_unit_test(a_refusal_keeps_its_reason),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
