/* How often a sweep of moving-average crosses is called worth watching, with and without an edge.
 * With the arguments FIRST_SEED COUNT, it prints the figures of docs/develop/testing.md instead. */

#include <stdio.h>

#include "base/grades.h"
#include "results/sweep/grid.h"
#include "results/sweep/sweep.h"
#include "tests/results/simulation.h"
#include "tests/support/unit.h"

#define SEEDS 200

typedef struct {
    const char *name;
    gsize bars;
    Walk market;
    Sides sides;
    double commission;
} Setting;

/* Without an edge there is no commission, which could only hide false alarms. */
static const Setting SETTINGS[] = {
    {"random walk", 1500, {.drift = 0}, {1, -1}, 0},
    {"strong edge", 1500, {.trend = 0.4}, {1, -1}, 0.001},
    {"rising, long only", 3000, {.drift = 0.1}, {1, 0}, 0},
    {"rising, buying dips", 3000, {.drift = 0.1}, {0, 1}, 0},
    {"wild, rising", 1500, {.drift = 0.05, .is_wild = true}, {1, -1}, 0},
    {"medium edge", 1500, {.trend = 0.3}, {1, -1}, 0.001},
    {"weak edge", 1500, {.trend = 0.2}, {1, -1}, 0.001},
    {"strong edge, long only", 1500, {.trend = 0.4}, {1, 0}, 0.001},
    {"strong edge, long only", 3000, {.trend = 0.4}, {1, 0}, 0.001},
};

static Ledger run_point(const Setting *setting, const Bars *bars, const json_t *params)
{
    return cross_averages(bars, json_get_integer(params, "fast"), json_get_integer(params, "slow"),
                          setting->sides, setting->commission);
}

static json_t *sweep_once(const Setting *setting, const Bars *bars)
{
    g_autoptr(json_t) axes =
        sweep_axes_parse((const char *[]){"fast=2:8:2", "slow=10:50:10", NULL}, NULL);
    g_autoptr(json_t) grid = sweep_grid_of(axes);
    g_autoptr(Sweep) sweep = sweep_new(bars, grid);
    for (gsize i = 0; i < json_array_size(grid); i++) {
        g_auto(Ledger) ledger = run_point(setting, bars, json_array_get(grid, i));
        sweep_add_ledger(sweep, i, bars, &ledger);
    }
    json_t *record = json_object();
    sweep_report(sweep, record, NULL);

    json_t *chosen = json_object_get(record, "chosen");
    g_auto(Ledger) ledger = run_point(setting, bars, json_object_get(chosen, "params"));
    g_autoptr(json_t) results = json_pack("[o]", result_of(bars, &ledger));
    json_object_set_new(chosen, "result", json_integer(1));
    json_object_set_new(record, "verdict", sweep_judge(record, results));
    return record;
}

static int count_worth_watching(const Setting *setting)
{
    int count = 0;
    for (guint64 seed = 1; seed <= SEEDS; seed++) {
        g_autoptr(Bars) bars = simulate_market(setting->market, setting->bars, seed);
        g_autoptr(json_t) sweep = sweep_once(setting, bars);
        count += has_grade(json_object_get(sweep, "verdict"), GRADE_WORTH_WATCHING);
    }
    return count;
}

TEST(at_most_5_percent_of_random_walks_are_worth_watching)
{
    assert_in_range(count_worth_watching(&SETTINGS[0]), 0, SEEDS * 5 / 100);
}

TEST(at_least_80_percent_of_strong_edges_are_worth_watching)
{
    assert_in_range(count_worth_watching(&SETTINGS[1]), SEEDS * 80 / 100, SEEDS);
}

static void print_rates(const Setting *setting, guint64 first_seed, guint64 count)
{
    double sweeps = 0, singles = 0, sharpe = 0, trades = 0;
    for (guint64 seed = first_seed; seed < first_seed + count; seed++) {
        g_autoptr(Bars) bars = simulate_market(setting->market, setting->bars, seed);
        g_autoptr(json_t) sweep = sweep_once(setting, bars);
        g_auto(Ledger) ledger = cross_averages(bars, 4, 20, setting->sides, setting->commission);
        g_autoptr(json_t) result = result_of(bars, &ledger);
        g_autoptr(json_t) verdict = verdict_on(result);
        sweeps += has_grade(json_object_get(sweep, "verdict"), GRADE_WORTH_WATCHING);
        singles += has_grade(verdict, GRADE_WORTH_WATCHING);
        sharpe += number_at(result, "luck.sharpe.annual");
        trades += (double)ledger.trade_count;
    }
    printf("%-24s %zu bars  Sharpe %5.2f  trades %3.0f  one result %5.1f%%  sweep %5.1f%%\n",
           setting->name, setting->bars, sharpe / (double)count, trades / (double)count,
           100 * singles / (double)count, 100 * sweeps / (double)count);
}

int main(int argc, char **argv)
{
    if (argc == 3) {
        for (gsize i = 0; i < G_N_ELEMENTS(SETTINGS); i++)
            print_rates(&SETTINGS[i], g_ascii_strtoull(argv[1], NULL, 10),
                        g_ascii_strtoull(argv[2], NULL, 10));
        return 0;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(at_most_5_percent_of_random_walks_are_worth_watching),
        cmocka_unit_test(at_least_80_percent_of_strong_edges_are_worth_watching),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
