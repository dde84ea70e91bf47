#include "tests/support/unit.h"

#include "web/http/slots.h"

/* The values are those of docs/limits.md. */
static void assert_holds(SlotKind kind, guint each, guint in_all)
{
    g_autoptr(GPtrArray) held = g_ptr_array_new_with_free_func((GDestroyNotify)slot_free);
    for (guint i = 0; i < in_all; i++) {
        g_autofree char *account = g_strdup_printf("account-%u", i / each);
        Slot *slot = slot_take(account, kind);
        assert_non_null(slot);
        g_ptr_array_add(held, slot);
        if ((i + 1) % each == 0)
            assert_null(slot_take(account, kind));
    }
    assert_null(slot_take("another", kind));
    g_ptr_array_remove_index(held, 0);
    Slot *freed = slot_take("another", kind);
    assert_non_null(freed);
    slot_free(freed);
}

TEST(an_account_and_the_server_each_have_their_limit)
{
    assert_holds(SLOT_REQUEST, 64, 384);
    assert_holds(SLOT_READER, 2, 8);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_account_and_the_server_each_have_their_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
