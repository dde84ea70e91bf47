#include "tests/support/unit.h"

#include <math.h>

#include "base/file.h"
#include "results/ledger_csv.h"
#include "results/metrics/metrics.h"

#define DAY NANOSECONDS_PER_DAY

/* tests/e2e/test_metrics.py compares every metric with the library. These can be done on paper. */
static gint64 times[] = {4 * DAY, 5 * DAY, 6 * DAY, 7 * DAY};
static double closes[] = {8, 10, 5, 15}, equity[] = {100, 120, 90, 110};
static double *columns[] = {closes, closes, closes, closes, closes};
static Trade trades[] = {{0, 1, 10, 8, 10, 0, .multiplier = 1},
                         {1, 1, -2, 10, 14.9, 0.2, .multiplier = 1}};
static const Bars BARS = {.count = 4, .time = times, .columns = columns};
static const Ledger LEDGER = {
    .warmup_bars = 1, .trade_count = 2, .trades = trades, .equity = equity};

static void assert_metric(const json_t *metrics, const char *name, double expected)
{
    assert_true(fabs(json_get_number(metrics, name) - expected) < 1e-9);
}

TEST(a_small_ledger_adds_up)
{
    g_autoptr(json_t) metrics = STRUCT_TAKE(Metrics, metrics_compute(&BARS, &LEDGER));
    assert_metric(metrics, "return_pct", 10);
    assert_metric(metrics, "buy_hold_return_pct", 50); /* from 10, after the warm-up, to 15 */
    assert_metric(metrics, "max_drawdown_pct", -25);   /* 120 to 90 */
    assert_metric(metrics, "exposure_pct", 50);
    assert_metric(metrics, "profit_factor", 0.5); /* +25% against -50% */
    assert_metric(metrics, "kelly", 0.25);        /* 1/2 - (1/2) / (20 / 10) */
}

TEST(holding_starts_after_the_warm_up)
{
    g_autoptr(json_t) metrics = STRUCT_TAKE(Metrics, metrics_of_holding(&BARS, &LEDGER));
    assert_metric(metrics, "equity_final", 150);
    assert_metric(metrics, "max_drawdown_pct", -50);
}

TEST(the_trades_table_has_times_and_plain_numbers)
{
    g_autoptr(GBytes) csv = trades_to_csv(&BARS, &LEDGER);
    assert_contains(bytes_text(csv),
                    "\n1970-01-05T00:00:00Z,1970-01-06T00:00:00Z,0,1,10,8,10,0,20,25\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_small_ledger_adds_up),
        cmocka_unit_test(holding_starts_after_the_warm_up),
        cmocka_unit_test(the_trades_table_has_times_and_plain_numbers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
