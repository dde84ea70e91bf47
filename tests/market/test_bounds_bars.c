#include "tests/support/unit.h"

#include "market/bars.h"

/* The earlier rows are only declared, so their pages are never touched. */
TEST(bars_end_at_4_gib)
{
    g_autoptr(Bars) bars = bars_new();
    bars_add_column(bars, "a");
    bars_add_column(bars, "b");
    const double values[7] = {0};
    const gsize most = (gsize)1 << 26; /* of 8 times 8 bytes */
    bars->count = bars->capacity = most - 1;
    assert_true(bars_append(bars, 0, values));
    assert_false(bars_append(bars, 1, values));
    assert_int_equal(bars->count, most);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bars_end_at_4_gib),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
