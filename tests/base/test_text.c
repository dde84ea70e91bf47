#include "tests/support/unit.h"

#include "base/secrets.h"
#include "base/text.h"

static void assert_cleans_to(const char *text, const char *expected)
{
    g_autofree char *clean = text_clean(text, -1);
    assert_string_equal(clean, expected);
}

static void assert_decodes_to(GBytes *taken, const char *expected)
{
    g_autoptr(GBytes) bytes = taken;
    g_autofree char *text = text_decode(bytes, "file", NULL);
    assert_string_equal(text, expected);
}

TEST(escape_sequences_are_removed_whole)
{
    assert_cleans_to("a\033[31;1mred\033[0m", "ared");
    assert_cleans_to("\033]0;title\ab", "b");
    assert_cleans_to("\033]52;c;AAAA\033\\b", "b");
    assert_cleans_to("\033]never closed\nnext", "\nnext");
    assert_cleans_to("a\033(Bb\033", "ab");
}

TEST(controls_and_reordering_marks_are_removed)
{
    assert_cleans_to("a\r\b\x7f\xc2\x9b"
                     "b\n\tc",
                     "ab\n\tc");
    assert_cleans_to("a\xe2\x80\xae"
                     "b\xe2\x80\xac\U000e0041",
                     "ab");
    assert_cleans_to("a\xff", "a\ufffd");
}

TEST(emoji_keep_their_joiners)
{
    assert_cleans_to("\U0001f468\u200d\U0001f680 \u26a0\ufe0f",
                     "\U0001f468\u200d\U0001f680 \u26a0\ufe0f");
}

TEST(a_secret_is_masked_even_when_an_escape_splits_it)
{
    secrets_add("sk-0123456789");
    secrets_add("ollama");
    secrets_add("strategy");
    secrets_add("00000000");
    assert_cleans_to("strategy 0.9000000002", "strategy 0.9000000002");
    assert_cleans_to("sk-01234\033[m56789 ollama", "************* ollama");
}

TEST(an_excerpt_is_one_short_line)
{
    g_autofree char *excerpt = text_excerpt(" één\ntwee drie ", 8);
    assert_string_equal(excerpt, "één twe…");
}

TEST(files_decode_as_windows_saves_them)
{
    assert_decodes_to(BYTES("\xef\xbb\xbf"
                            "a\r\nb\rc"),
                      "a\nb\nc");
    assert_decodes_to(BYTES("\xff\xfe"
                            "a\0\xe9\0"),
                      "aé");
    assert_decodes_to(BYTES("\0a\0b"), "ab");
    assert_decodes_to(BYTES("\x80 5"), "€ 5");
}

TEST(a_growing_file_may_mix_encodings_by_line)
{
    g_autoptr(GBytes) bytes = BYTES("\xc3\xa9\r\n\xe9\r\n");
    g_autofree char *text = text_decode_lines(bytes, "list", NULL);
    assert_string_equal(text, "é\né\n");
}

TEST(a_binary_file_is_not_text)
{
    GError *error = NULL;
    g_autoptr(GBytes) bytes = BYTES("PK\3\4\0\0");
    assert_null(text_decode(bytes, "a.zip", &error));
    assert_error(error, ERROR_INPUT, "a.zip is not a text file");
}

TEST(only_plain_numbers_in_range_parse)
{
    double value = 0;
    assert_true(text_to_number("1e3", "n", 0, 1000, &value, NULL));
    assert_true(value == 1000);
    const char *const bad[] = {"", "nan", "inf", "0x10", "1,000", "5%", "1001", "-1"};
    for (gsize i = 0; i < G_N_ELEMENTS(bad); i++)
        assert_false(text_to_number(bad[i], "n", 0, 1000, &value, NULL));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(escape_sequences_are_removed_whole),
        cmocka_unit_test(controls_and_reordering_marks_are_removed),
        cmocka_unit_test(emoji_keep_their_joiners),
        cmocka_unit_test(a_secret_is_masked_even_when_an_escape_splits_it),
        cmocka_unit_test(an_excerpt_is_one_short_line),
        cmocka_unit_test(files_decode_as_windows_saves_them),
        cmocka_unit_test(a_growing_file_may_mix_encodings_by_line),
        cmocka_unit_test(a_binary_file_is_not_text),
        cmocka_unit_test(only_plain_numbers_in_range_parse),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
