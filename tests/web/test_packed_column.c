#include "tests/support/unit.h"

#include <float.h>
#include <math.h>

#include "web/packed_column.h"

static void assert_packed(const double *values, gsize count, int digits, int decimals,
                          const char *bytes, gsize size)
{
    g_autoptr(json_t) column = packed_column(values, count, digits);
    g_autofree char *expected = g_base64_encode((const guchar *)bytes, size);
    assert_int_equal(json_get_integer(column, "count"), count);
    assert_int_equal(json_get_integer(column, "decimals"), decimals);
    assert_string_equal(json_get_string(column, "steps"), expected);
}

TEST(cents_are_steps_of_a_cent)
{
    /* +101 is 203, or 0x4b with a carry of 1; -2 is 4; the gap is 0; no step is 1. */
    assert_packed((double[]){1.01, 0.99, NAN, 0.99}, 4, 8, 2, "\xcb\x01\x04\x00\x01", 5);
}

TEST(round_numbers_lose_their_zeros)
{
    /* Minutes in milliseconds are steps of 6 in units of 10,000, and +6 is 13. */
    assert_packed((double[]){60000, 120000}, 2, 15, -4, "\x0d\x0d", 2);
}

TEST(values_are_rounded_to_the_digits_asked_for)
{
    /* 1.23 to two digits is 12 tenths, and +12 is 25. */
    assert_packed((double[]){1.23}, 1, 2, 1, "\x19", 1);
}

TEST(no_values_and_extreme_ones_are_safe)
{
    assert_packed(NULL, 0, 8, -15, "", 0);
    const double values[] = {DBL_MAX, -DBL_MAX, DBL_MIN, DBL_TRUE_MIN, INFINITY};
    g_autoptr(json_t) column = packed_column(values, G_N_ELEMENTS(values), 8);
    assert_int_equal(json_get_integer(column, "decimals"), 15 - 309);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cents_are_steps_of_a_cent),
        cmocka_unit_test(round_numbers_lose_their_zeros),
        cmocka_unit_test(values_are_rounded_to_the_digits_asked_for),
        cmocka_unit_test(no_values_and_extreme_ones_are_safe),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
