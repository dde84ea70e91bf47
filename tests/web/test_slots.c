#include "tests/support/unit.h"

#include "web/http/slots.h"

static GPtrArray *new_slots(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)slot_free);
}

/* Returns how many the account gets, if it takes all that it can. */
static guint take_all(GPtrArray *slots, guint number, SlotKind kind)
{
    g_autofree char *account = g_strdup_printf("account-%u", number);
    for (guint count = 0;; count++) {
        g_autoptr(Slot) slot = slot_ask(account, kind);
        if (!slot_is_held(slot))
            return count;
        g_ptr_array_add(slots, g_steal_pointer(&slot));
    }
}

static void assert_shares(SlotKind kind, guint each, guint in_all, guint few)
{
    g_autoptr(GPtrArray) slots = new_slots();
    guint number = 0;
    assert_int_equal(take_all(slots, number++, kind), each);
    take_all(slots, number++, kind);
    assert_int_equal(slots->len, in_all / 2);
    while (slots->len < in_all)
        assert_int_equal(take_all(slots, number++, kind), few);
    assert_int_equal(take_all(slots, number, kind), 0);
    g_ptr_array_remove_index(slots, 0);
    assert_int_equal(take_all(slots, number, kind), 1);
}

/* The values are those of docs/reference/limits.md. */
TEST(half_of_the_slots_are_kept_for_accounts_that_hold_few)
{
    assert_shares(SLOT_STREAM, 64, 192, 2);
    assert_shares(SLOT_REQUEST, 64, 256, 4);
    assert_shares(SLOT_READER, 2, 8, 1);
}

TEST(a_newcomer_goes_before_the_backlog_of_an_account_that_was_served)
{
    g_autoptr(GPtrArray) slots = new_slots();
    for (guint number = 0; slots->len < 8; number++)
        take_all(slots, number, SLOT_READER);
    g_autoptr(Slot) second = slot_ask("account-5", SLOT_READER);
    g_autoptr(Slot) third = slot_ask("account-5", SLOT_READER);
    Slot *newcomer = slot_ask("newcomer", SLOT_READER);
    g_ptr_array_remove_index(slots, 7); /* that of account-5 */
    assert_true(slot_is_held(newcomer));
    assert_false(slot_is_held(second));
    slot_free(newcomer);
    assert_true(slot_is_held(second));
    assert_false(slot_is_held(third));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(half_of_the_slots_are_kept_for_accounts_that_hold_few),
        cmocka_unit_test(a_newcomer_goes_before_the_backlog_of_an_account_that_was_served),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
