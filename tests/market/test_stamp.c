#include "tests/support/unit.h"

#include "market/bars.h"
#include "market/stamp.h"

static void assert_means(const char *cell, DateOrder order, const char *expected)
{
    Stamp stamp;
    gint64 time = 0;
    if (!stamp_parse(cell, order, &stamp) || !stamp_local_time(&stamp, &time))
        fail_msg("\"%s\" was refused", cell);
    g_autofree char *text = clock_describe(NULL, time - stamp.offset * NANOSECONDS_PER_SECOND);
    assert_string_equal(text, expected);
}

TEST(dates_that_show_their_order_need_none)
{
    const char *const cells[] = {
        "2024-03-04",    "2024/3/4",
        "2024.03.04",    "20240304",
        "4 Mar 2024",    "04-MAR-24",
        "04Mar2024",     "Mar 4, 2024",
        "4. März 2024",  "Monday, March 4th, 2024",
        "2024-Mar-04",   "2024年3月4日",
        "2024. 03. 04.", "２０２４－０３－０４",
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cells); i++)
        assert_means(cells[i], ORDER_UNKNOWN, "2024-03-04");
    assert_means("2024-03", ORDER_UNKNOWN, "2024-03-01");
    assert_means("Mar 2024", ORDER_UNKNOWN, "2024-03-01");
}

TEST(other_dates_follow_the_given_order)
{
    Stamp stamp;
    assert_false(stamp_parse("03/04/2024", ORDER_UNKNOWN, &stamp));
    assert_means("03/04/05", ORDER_DMY, "2005-04-03");
    assert_means("03/04/05", ORDER_MDY, "2005-03-04");
    assert_means("03/04/05", ORDER_YMD, "2003-04-05");
    assert_means("1/2/99", ORDER_MDY, "1999-01-02");
}

TEST(times_of_day_and_offsets_give_utc)
{
    const char *const cells[] = {
        "2024-03-04T14:30:00Z",
        "2024-03-04 14:30",
        "20240304 143000",
        "2024-03-04 09:30:00-05:00",
        "2024-03-04T20:00+0530",
        "3/4/2024 2:30 PM",
        "2024-03-04 9:30 EST",
        "2024-03-04 16:30:00.000 GMT+0200",
        "2024-03-04 14:30:00 +0000 UTC",
        "202403041430",
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cells); i++)
        assert_means(cells[i], ORDER_MDY, "2024-03-04T14:30:00Z");
    assert_means("2024-03-04 12:05 AM", ORDER_UNKNOWN, "2024-03-04T00:05:00Z");
    assert_means("2024-03-04 24:00", ORDER_UNKNOWN, "2024-03-05");
    assert_means("1969-12-31 23:59:59.25", ORDER_UNKNOWN, "1969-12-31T23:59:59.250Z");
    assert_means("2024-03-04 00:00:00.000000001", ORDER_UNKNOWN, "2024-03-04T00:00:00.000000001Z");
}

TEST(impossible_dates_and_plain_numbers_are_refused)
{
    const char *const cells[] = {
        "",        "2023-02-29", "2024-13-01", "2024-03-04 25:00",      "2024-03-04 10:61",
        "2024.10", "1196.34",    "2024",       "2024-03-04 13:00 PM",   "2024-03-04 09:30 CST",
        "Total",   "09:30:00",   "Mar 24",     "2024-03-04 09:30 ../x", "2024-03-04 09:30+25",
    };
    Stamp stamp;
    for (gsize i = 0; i < G_N_ELEMENTS(cells); i++)
        if (stamp_is_valid(cells[i], &stamp))
            fail_msg("\"%s\" was accepted", cells[i]);
}

TEST(a_zone_is_a_name_or_an_offset_and_never_a_path)
{
    const Zone *zone = stamp_find_zone("UTC+2");
    assert_string_equal(zone->name, "+02:00");
    assert_int_equal(zone_offset(zone, 0), 2 * NANOSECONDS_PER_HOUR);
    assert_null(stamp_find_zone("/usr/share/zoneinfo/UTC"));
    assert_null(stamp_find_zone("Mars/Olympus"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(dates_that_show_their_order_need_none),
        cmocka_unit_test(other_dates_follow_the_given_order),
        cmocka_unit_test(times_of_day_and_offsets_give_utc),
        cmocka_unit_test(impossible_dates_and_plain_numbers_are_refused),
        cmocka_unit_test(a_zone_is_a_name_or_an_offset_and_never_a_path),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
