#include "tests/support/unit.h"

#include <stdlib.h>

#include "market/cell.h"
#include "market/number.h"

static void assert_reads_as(const char *cell, char decimal, double expected)
{
    double value = 0;
    if (!number_parse(cell, decimal, &value) || value != expected)
        fail_msg("\"%s\" gave %.17g, not %.17g", cell, value, expected);
}

TEST(plain_numbers_round_as_strtod_does)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int i = 0; i < 100000; i++) {
        char cell[32] = {0};
        int length = g_rand_int_range(random, 2, 24);
        for (int at = 0; at < length; at++)
            cell[at] = (char)('0' + g_rand_int_range(random, 0, 10));
        cell[g_rand_int_range(random, 0, length)] = '.';
        assert_reads_as(cell, '.', strtod(cell, NULL));
    }
}

TEST(a_tie_goes_to_the_even_neighbour_and_anything_more_does_not)
{
    /* Above 2^53 = 9007199254740992, doubles are 2 apart. */
    assert_reads_as("9007199254740993", '.', 9007199254740992.0);
    assert_reads_as("9007199254740995", '.', 9007199254740996.0);
    assert_reads_as("9007199254740993.000", '.', 9007199254740992.0);
    assert_reads_as("9007199254740993.001", '.', 9007199254740994.0);
}

TEST(grouping_signs_and_suffixes_are_understood)
{
    assert_reads_as("$1,196.34", '.', 1196.34);
    assert_reads_as("1.196,34 €", ',', 1196.34);
    assert_reads_as("1\u202f196,34", ',', 1196.34);
    assert_reads_as("1\xa0"
                    "196,34 \x80",
                    ',', 1196.34);
    assert_reads_as("CHF 1’196.34", '.', 1196.34);
    assert_reads_as("12,34,567.5", '.', 1234567.5);
    assert_reads_as("１１９６．３４", '.', 1196.34);
    assert_reads_as("4.19M", '.', 4190000);
    assert_reads_as("1,19634E+03", ',', 1196.34);
    assert_reads_as("−0.5%", '.', -0.5);
    assert_reads_as("($37.63)", '.', -37.63);
}

TEST(anything_else_is_not_a_number)
{
    const char *const cells[] = {"",        "-",        ".",        "$",    "nan",
                                 "inf",     "INF",      "1e999",    "0x10", "1,23",
                                 "0,123",   "1234,567", "1.2.3",    "--1",  "1e",
                                 "about 5", "5 - 6",    "1,234,56", "1e5M", "12:30"};
    double value;
    for (gsize i = 0; i < G_N_ELEMENTS(cells); i++)
        if (number_parse(cells[i], '.', &value))
            fail_msg("\"%s\" gave %g", cells[i], value);
}

TEST(a_cell_over_400_bytes_is_no_number_and_no_name)
{
    g_autofree char *zeros = g_strnfill(399, '0');
    g_autofree char *longest = g_strconcat(zeros, "7", NULL);
    g_autofree char *longer = g_strconcat(zeros, "07", NULL);
    assert_reads_as(longest, '.', 7);
    assert_false(number_is_valid(longer));

    g_autofree char *name = g_strconcat(zeros, "é", NULL), *key = cell_key(name);
    assert_string_equal(key, "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(plain_numbers_round_as_strtod_does),
        cmocka_unit_test(a_tie_goes_to_the_even_neighbour_and_anything_more_does_not),
        cmocka_unit_test(grouping_signs_and_suffixes_are_understood),
        cmocka_unit_test(anything_else_is_not_a_number),
        cmocka_unit_test(a_cell_over_400_bytes_is_no_number_and_no_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
