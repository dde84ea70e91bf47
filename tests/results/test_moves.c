#include "results/price_moves.h"
#include "store/price_moves.h"
#include "tests/results/simulation.h"
#include "tests/support/unit.h"

#define DAYS 1000

static bool agree(const Bars *first, const Bars *second, const char *level)
{
    g_autoptr(json_t) a = moves_of(first), b = moves_of(second);
    return moves_agree(json_get_string(a, level), json_get_string(b, level));
}

/* Prices whose daily returns have this correlation with those of `bars`. */
static Bars *relative_of(const Bars *bars, double correlation)
{
    const double *close = bars->columns[COLUMN_CLOSE];
    double closes[DAYS] = {7}, own = VOLATILITY * sqrt(1 - correlation * correlation);
    Random random = {99};
    for (gsize i = 1; i < DAYS; i++)
        closes[i] = closes[i - 1] *
                    (1 + correlation * (close[i] / close[i - 1] - 1) + own * normal(&random));
    return bars_of(closes, DAYS);
}

TEST(moves_are_spelt_by_the_calendar)
{
    g_autoptr(Bars) bars = bars_of((double[]){5, 6, 6, 4, 7, 3, 8}, 7); /* Monday to Tuesday */
    g_autoptr(json_t) moves = moves_of(bars);
    assert_string_equal(json_get_string(moves, "days"), "10960 u.du..du");
    assert_string_equal(json_get_string(moves, "weeks"), "1567 u");
}

TEST(another_source_agrees_and_a_similar_instrument_does_not)
{
    g_autoptr(Bars) bars = simulate_market((Walk){0}, DAYS, 1);
    g_autoptr(Bars) source = relative_of(bars, 0.998);
    g_autoptr(Bars) similar = relative_of(bars, 0.95);
    assert_true(agree(bars, source, "days"));
    assert_false(agree(bars, similar, "days"));
}

TEST(it_takes_20_moves_in_common)
{
    for (gsize shared = 19; shared <= 20; shared++) {
        g_autoptr(Bars) early = simulate_market((Walk){0}, 501, 1);
        g_autoptr(Bars) late = simulate_market((Walk){0}, DAYS, 1);
        bars_keep(late, 500 - shared, DAYS);
        assert_int_equal(agree(early, late, "days"), shared == 20);
        assert_int_equal(agree(late, early, "days"), shared == 20);
    }
}

TEST(hourly_bars_agree_with_their_days)
{
    g_autoptr(Bars) hours = simulate_market((Walk){0}, 2400, 1);
    g_autoptr(Bars) days = bars_new();
    for (gsize i = 0; i < hours->count; i++) {
        double close = hours->columns[COLUMN_CLOSE][i];
        hours->time[i] = ((gint64)i - 1200) * NANOSECONDS_PER_HOUR; /* either side of 1970 */
        if (i % 24 == 23)
            bars_append(days, hours->time[i - 23], (double[]){close, close, close, close, 1});
    }
    assert_true(agree(hours, days, "days"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(moves_are_spelt_by_the_calendar),
        cmocka_unit_test(another_source_agrees_and_a_similar_instrument_does_not),
        cmocka_unit_test(it_takes_20_moves_in_common),
        cmocka_unit_test(hourly_bars_agree_with_their_days),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
