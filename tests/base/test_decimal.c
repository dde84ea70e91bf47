#include "tests/support/unit.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/decimal.h"

static void assert_as_printf(double value)
{
    char expected[64];
    snprintf(expected, sizeof expected, "%.15g", value);
    if (strtod(expected, NULL) != value)
        snprintf(expected, sizeof expected, "%.17g", value);
    g_autoptr(GString) text = g_string_new(NULL);
    decimal_append(text, value);
    assert_string_equal(text->str, expected);
}

TEST(a_number_is_written_as_the_c_library_writes_it)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int i = 0; i < 50000; i++) {
        double value = pow(10, g_rand_double_range(random, -2, 16));
        assert_as_printf(i % 2 ? value : -value);
        assert_as_printf(round(value * 100) / 100);
        assert_as_printf(round(value * 4096) / 4096); /* some of these are ties */
    }
    for (int exponent = -1; exponent < 17; exponent++) {
        double power = pow(10, exponent);
        assert_as_printf(power);
        assert_as_printf(nextafter(power, 0));
        assert_as_printf(nextafter(power, INFINITY));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_number_is_written_as_the_c_library_writes_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
