#include "tests/support/unit.h"

#include "generate/extract.h"

#define IMPORTS "from backtesting import Strategy\n"
#define CLASS(name) "class " name "(Strategy):\n    def next(self):\n        self.buy()\n"
#define CODE IMPORTS "\n" CLASS("A")
#define PYTHON(text) "```python\n" text "```\n"

static void assert_extracts(const char *answer, const char *expected)
{
    const char *fault = NULL;
    g_autofree char *code = extract_code(answer, &fault);
    assert_string_equal(code ?: fault, expected);
}

TEST(prose_and_other_languages_are_left_out)
{
    assert_extracts(
        "Sure!\n```bash\npip install x\n```\n" PYTHON(CODE) "Output:\n```\nReturn 5%\n```", CODE);
}

TEST(every_style_of_fence_is_read)
{
    assert_extracts("```\n" CODE "```", CODE);
    assert_extracts("~~~ Python3\n" CODE "~~~", CODE);
    assert_extracts("Here it is: ```python\n" CODE "```", CODE);
    assert_extracts("```py\r\nimport math\r\n```\r\n", "import math\n");
    assert_extracts("1. Code:\n   ```python\n   if x:\n       y()\n   ```", "if x:\n    y()\n");
    assert_extracts("```python\n" IMPORTS "f()```\nDone.", IMPORTS "f()\n");
}

TEST(a_fence_in_a_docstring_does_not_end_the_block)
{
    assert_extracts(PYTHON(CODE "    '''\n    ```\n    '''\n"), CODE "    '''\n    ```\n    '''\n");
}

TEST(the_last_whole_strategy_wins_over_drafts_and_snippets)
{
    assert_extracts(PYTHON(IMPORTS CLASS("Draft")) "Corrected:\n" PYTHON(CODE)
                        PYTHON("class A(Strategy):\n    n = 5\n") PYTHON("bt = Backtest(d, A)\n"),
                    CODE);
}

TEST(an_answer_in_steps_is_joined)
{
    assert_extracts(PYTHON(IMPORTS) "Then:\n" PYTHON(CLASS("A")), CODE);
    assert_extracts(PYTHON("def rsi(x):\n    pass\n") PYTHON(CODE "        rsi(1)\n"),
                    "def rsi(x):\n    pass\n\n" CODE "        rsi(1)\n");
}

TEST(code_in_reasoning_is_a_draft)
{
    assert_extracts("<think>" PYTHON(CLASS("Draft")) "```python\nx</think>" CODE, CODE);
    assert_extracts(PYTHON(CODE) "</think>I cannot.", "holds no Python code");
    assert_extracts("<think>" PYTHON(CODE), "is cut off inside its reasoning");
}

TEST(with_no_fence_the_prose_around_the_code_is_cut)
{
    assert_extracts("Here is the class you want:\n\n" CODE "\nThis buys at once.\nx = 1\n", CODE);
    assert_extracts(CODE "\n**Notes**\n- none\n", CODE);
    assert_extracts(CODE "```\n", CODE);
    assert_extracts(CODE "print('✅All done')\n", CODE "print('✅All done')\n");
    assert_extracts(CODE "'''\nWords in a string.\n'''\nif x and y:\n    z\n",
                    CODE "'''\nWords in a string.\n'''\nif x and y:\n    z\n");
}

TEST(an_open_fence_is_a_cut_off_even_after_a_whole_block)
{
    assert_extracts("```python\n" CODE, "is cut off inside a code block");
    assert_extracts(PYTHON(CODE) "Better:\n```python\n", "is cut off inside a code block");
}

TEST(only_the_reasoning_may_pass_4_mib)
{
    g_autofree char *filler = g_strnfill(4 << 20, 'x');
    g_autofree char *thought = g_strconcat("<think>", filler, "</think>", CODE, NULL);
    g_autofree char *said = g_strconcat(filler, "\n", NULL);
    assert_extracts(thought, CODE);
    assert_extracts(said, "is larger than the limit of 4 MiB, not counting its reasoning");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(prose_and_other_languages_are_left_out),
        cmocka_unit_test(every_style_of_fence_is_read),
        cmocka_unit_test(a_fence_in_a_docstring_does_not_end_the_block),
        cmocka_unit_test(the_last_whole_strategy_wins_over_drafts_and_snippets),
        cmocka_unit_test(an_answer_in_steps_is_joined),
        cmocka_unit_test(code_in_reasoning_is_a_draft),
        cmocka_unit_test(with_no_fence_the_prose_around_the_code_is_cut),
        cmocka_unit_test(an_open_fence_is_a_cut_off_even_after_a_whole_block),
        cmocka_unit_test(only_the_reasoning_may_pass_4_mib),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
