#include "tests/support/unit.h"

#include <math.h>

#include "base/json_struct.h"

// clang-format off
#define LEG(_) _(NUMBER, price) _(WHOLE, size)
JSON_STRUCT(Leg, leg, LEG)

#define DEAL(_) _(TEXT, name) _(COUNT, number) _(FLAG, is_open) _(PART, first, Leg) _(MAYBE, last, Leg) _(LIST, legs, Leg)
JSON_STRUCT(Deal, deal, DEAL)
// clang-format on

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Deal, deal_free)

static Deal *parse(const char *text)
{
    g_autofree char *quoted = g_strdelimit(g_strdup(text), "'", '"');
    g_autoptr(json_t) object = json_loads(quoted, 0, NULL);
    return deal_from_json(object);
}

static void assert_written(const Deal *deal, const char *expected)
{
    g_autoptr(json_t) object = deal_to_json(deal);
    g_autofree char *text = json_dumps(object, JSON_COMPACT);
    assert_string_equal(g_strdelimit(text, "\"", '\''), expected);
}

TEST(what_is_read_is_written_as_it_was)
{
    static const char *const TEXTS[] = {
        "{}",
        "{'other':[1],'name':null,'first':{'price':null,'more':true}}",
        "{'name':'a','number':0,'is_open':false,'last':{'size':3},'legs':[{'price':1.5},{}]}",
    };
    for (gsize i = 0; i < G_N_ELEMENTS(TEXTS); i++) {
        g_autoptr(Deal) deal = parse(TEXTS[i]);
        assert_written(deal, TEXTS[i]);
    }
}

TEST(changes_are_written_over_it)
{
    g_autoptr(Deal) deal = parse("{'name':'a','other':1,'last':{}}");
    set_text(&deal->name, NULL);
    g_clear_pointer(&deal->last, leg_free);
    deal->number = 2;
    deal->first.size = 7;
    assert_written(deal, "{'other':1,'number':2,'first':{'size':7}}");
}

TEST(a_value_of_the_wrong_type_reads_as_absent)
{
    g_autoptr(Deal) deal =
        parse("{'name':1,'number':'2','is_open':1,'first':[],'last':3,'legs':{}}");
    assert_true(!deal->name && !deal->number && !deal->is_open && !deal->last);
    assert_true(isnan(deal->first.price) && deal->legs->len == 0);
}

TEST(a_new_struct_writes_every_number_and_no_infinity)
{
    g_autoptr(GPtrArray) none = g_ptr_array_new();
    assert_written(&(Deal){.first = {INFINITY, .size = NAN}, .legs = none},
                   "{'number':0,'is_open':false,'first':{'price':null,'size':null},'legs':[]}");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_is_read_is_written_as_it_was),
        cmocka_unit_test(changes_are_written_over_it),
        cmocka_unit_test(a_value_of_the_wrong_type_reads_as_absent),
        cmocka_unit_test(a_new_struct_writes_every_number_and_no_infinity),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
