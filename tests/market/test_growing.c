#include "tests/support/unit.h"

#include <math.h>
#include <utime.h>

#include "market/bar_timing.h"
#include "market/data/growing.h"
#include "tests/market/home.h"

#define WHOLE "Date,Open,High,Low,Close\n2024-01-01,1,2,1,2\n"
#define MONDAY (10959 * NANOSECONDS_PER_DAY)

static gint64 whole_size(const char *folder, GBytes *text, bool ends_lines, bool is_old)
{
    g_autoptr(GBytes) owned = text;
    g_autofree char *path = g_build_filename(folder, "prices.csv", NULL);
    assert_true(file_write(path, bytes_text(text), g_bytes_get_size(text), NULL));
    if (is_old)
        utime(path, &(struct utimbuf){1, 1});
    return growing_whole_size(path, &ends_lines);
}

static void a_line_that_is_being_written_waits(void **state)
{
    gint64 whole = strlen(WHOLE);
    assert_int_equal(whole_size(*state, BYTES(WHOLE), false, false), whole);
    assert_int_equal(whole_size(*state, BYTES(WHOLE "2024-01-02,2,3"), false, false), whole);
    assert_int_equal(whole_size(*state, BYTES(WHOLE "2024-01-02,2,3,2,"), false, false), whole);
    assert_int_equal(whole_size(*state, BYTES(WHOLE "2024-01-02,2,3,2,2"), true, false), whole);
    assert_int_equal(whole_size(*state, BYTES("a\0\n\0b\0"), true, false), 4);
    assert_int_equal(whole_size(*state, BYTES("a\0\n\0"), true, false), 4);
}

static void a_file_need_not_end_its_last_line(void **state)
{
    gint64 all = strlen(WHOLE "2024-01-02,2,3,2,2");
    assert_int_equal(whole_size(*state, BYTES(WHOLE "2024-01-02,2,3,2,2"), false, false), all);
    assert_int_equal(whole_size(*state, BYTES(WHOLE "2024-01-02,2,3,2,2"), true, true), all);
}

/* Each bar's values are its number. */
static Bars *bars_every(gint64 step, int first, int end)
{
    Bars *bars = bars_new();
    for (int i = first; i < end; i++)
        bars_append(bars, MONDAY + i * step, (double[]){i, i, i, i, i});
    return bars;
}

TEST(rows_that_a_window_dropped_are_kept)
{
    g_autoptr(Bars) held = bars_every(NANOSECONDS_PER_DAY, 0, 5);
    Bars *window = bars_every(NANOSECONDS_PER_DAY, 3, 7);
    bars_add_column(window, "Funding");
    for (gsize i = 0; i < window->count; i++)
        window->columns[STANDARD_COLUMNS][i] = 0.5;
    g_autoptr(Bars) bars = growing_join(held, window, NULL);
    assert_int_equal(bars->count, 7);
    for (gsize i = 0; i < bars->count; i++) {
        assert_true(bars->columns[COLUMN_CLOSE][i] == (double)i);
        assert_int_equal(isnan(bars->columns[STANDARD_COLUMNS][i]) != 0, i < 3);
    }
}

TEST(only_a_market_that_closes_may_be_silent_for_a_weekend)
{
    g_autoptr(Bars) all_week = bars_every(NANOSECONDS_PER_HOUR, 0, 24 * 7);
    g_autoptr(Bars) weekdays = bars_every(NANOSECONDS_PER_HOUR, 0, 24 * 5);
    g_autoptr(Bars) weekly = bars_every(7 * NANOSECONDS_PER_DAY, 0, 10);
    assert_int_equal(bar_timing_longest_wait(all_week) / NANOSECONDS_PER_HOUR, 2);
    assert_int_equal(bar_timing_longest_wait(weekdays) / NANOSECONDS_PER_HOUR, 4 * 24 + 1);
    assert_int_equal(bar_timing_longest_wait(weekly) / NANOSECONDS_PER_DAY, 14);
}

TEST(an_exchange_may_be_silent_for_its_holidays)
{
    /* MONDAY is 3 January 2000, when Tokyo was closed. So it was on the Monday after. */
    g_autoptr(Bars) to_tuesday = bars_every(NANOSECONDS_PER_HOUR, 24, 30);
    g_autoptr(Bars) to_friday = bars_every(NANOSECONDS_PER_HOUR, 4 * 24, 4 * 24 + 6);
    g_strlcpy(to_tuesday->clock.calendar, "XTKS", CALENDAR_NAME_SIZE);
    to_friday->clock = to_tuesday->clock;
    assert_int_equal(bar_timing_longest_wait(to_tuesday) / NANOSECONDS_PER_HOUR, 24 + 2);
    assert_int_equal(bar_timing_longest_wait(to_friday) / NANOSECONDS_PER_HOUR, 4 * 24 + 2);
}

TEST(a_window_in_summer_keeps_the_clock_of_the_winter_before)
{
    g_autoptr(Bars) held = bars_every(NANOSECONDS_PER_HOUR, 0, 5);
    Bars *window = bars_every(NANOSECONDS_PER_HOUR, 180 * 24, 180 * 24 + 5);
    held->clock.zone = zone_named("-05:00");
    window->clock.zone = zone_named("-04:00");
    g_autoptr(Bars) bars = growing_join(held, window, NULL);
    assert_string_equal(bars->clock.zone->name, "America/New_York");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_line_that_is_being_written_waits),
        cmocka_unit_test(a_file_need_not_end_its_last_line),
        cmocka_unit_test(rows_that_a_window_dropped_are_kept),
        cmocka_unit_test(only_a_market_that_closes_may_be_silent_for_a_weekend),
        cmocka_unit_test(an_exchange_may_be_silent_for_its_holidays),
        cmocka_unit_test(a_window_in_summer_keeps_the_clock_of_the_winter_before),
    };
    return cmocka_run_group_tests(tests, home_set_up, home_tear_down);
}
