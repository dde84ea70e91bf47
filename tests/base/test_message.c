#include "tests/support/unit.h"

#include "base/message.h"
#include "base/text.h"

static void assert_put(const char *message, const char *expected)
{
    g_autoptr(json_t) object = message_put(json_object(), message);
    g_autofree char *text = json_dumps(object, JSON_COMPACT | JSON_SORT_KEYS);
    assert_string_equal(g_strdelimit(text, "\"", '\''), expected);
}

TEST(a_message_gives_its_setting_and_its_action)
{
    assert_put("no bars", "{'message':'no bars'}");
    assert_put(
        "no cash\n" PASS_AS("fee-per-order", "0") " now",
        "{'action':'set','message':'no cash\\npass --fee-per-order 0 now','parts':['no cash\\n',"
        "{'action':'set','setting':'fee_per_order','text':'pass --fee-per-order 0','value':'0'},"
        "' now'],'setting':'fee_per_order'}");
}

TEST(what_it_asks_for_counts_before_what_it_only_names)
{
    g_autoptr(json_t) object = message_put(
        json_object(), SETTING("cash") " is low\n" LOWER("margin") ", or " RAISE("cash"));
    assert_string_equal(json_get_string(object, "action"), "lower");
    assert_string_equal(json_get_string(object, "setting"), "margin");
}

TEST(quoted_text_names_no_setting)
{
    g_autofree char *quoted = text_excerpt("raise --cash, or " LOWER("margin"), 80);
    assert_put(quoted, "{'message':'raise --cash, or lower --margin'}");
}

TEST(only_marks_cross_to_another_process)
{
    g_autofree char *clean = message_clean("\033[2J" RAISE("cash") "\033]0;title\a");
    assert_string_equal(clean, RAISE("cash"));
    g_autofree char *cut = message_excerpt("too long: " RAISE("cash"), 12);
    assert_string_equal(cut, "too long: r…");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_message_gives_its_setting_and_its_action),
        cmocka_unit_test(what_it_asks_for_counts_before_what_it_only_names),
        cmocka_unit_test(quoted_text_names_no_setting),
        cmocka_unit_test(only_marks_cross_to_another_process),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
