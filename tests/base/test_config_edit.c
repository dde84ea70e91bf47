#include "tests/support/unit.h"

#include "base/config.h"
#include "base/config_edit.h"
#include "base/file.h"

static void assert_edit(const char *before, ConfigChange change, const char *after)
{
    g_autofree char *text = config_edit_text(before, (ConfigChange[]){change, {NULL}});
    assert_string_equal(text, after);
}

TEST(a_new_setting_goes_on_a_line_of_its_own)
{
    assert_edit("", (ConfigChange){"A", "1", NULL}, "A=1\n");
    assert_edit("# A=0\n\nAB=2", (ConfigChange){"A", "1", NULL}, "# A=0\n\nAB=2\nA=1\n");
}

TEST(a_setting_keeps_its_place_and_stands_once)
{
    assert_edit("B=2\n export  A = 0\nC=3\nA=9\n", (ConfigChange){"A", "1", NULL},
                "B=2\nexport A=1\nC=3\n");
}

TEST(a_setting_is_removed_or_kept_as_a_comment)
{
    assert_edit("A=0\nB=2\n", (ConfigChange){"A", NULL, NULL}, "B=2\n");
    assert_edit("A=0\nB=2\n", (ConfigChange){"A", NULL, "Old:"}, "# Old:\n# A=0\nB=2\n");
    assert_edit("B=2\n", (ConfigChange){"A", "1", "Old:"}, "B=2\nA=1\n");
}

TEST(a_value_that_a_shell_would_act_on_is_quoted)
{
    assert_edit("", (ConfigChange){"A", "a b$(c)", NULL}, "A='a b$(c)'\n");
}

TEST(an_oversized_file_is_refused_with_its_limit_and_a_step)
{
    g_autofree char *folder = g_dir_make_tmp("rbi-config-XXXXXX", NULL);
    g_setenv("XDG_CONFIG_HOME", folder, TRUE);
    g_autofree char *path = config_path(), *comment = g_strnfill(64 * KIB + 1, '#');
    assert_true(g_str_has_prefix(path, folder));
    assert_true(file_write(path, comment, strlen(comment), NULL));

    GError *error = NULL;
    assert_false(config_load(NULL, &error));
    assert_contains(error->message, "limit of 64");
    assert_error(error, ERROR_INPUT, "\nkeep only rbi's settings");
    assert_false(config_edit((ConfigChange[]){{NULL}}, &error));
    assert_error(error, ERROR_INPUT, "\nkeep only rbi's settings");
    file_remove_tree(folder, NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_new_setting_goes_on_a_line_of_its_own),
        cmocka_unit_test(a_setting_keeps_its_place_and_stands_once),
        cmocka_unit_test(a_setting_is_removed_or_kept_as_a_comment),
        cmocka_unit_test(a_value_that_a_shell_would_act_on_is_quoted),
        cmocka_unit_test(an_oversized_file_is_refused_with_its_limit_and_a_step),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
