/* How often a batch of 100 calls a strategy worth watching, with and without an edge. With the
 * arguments FIRST_SEED COUNT, it prints the figures of docs/develop/testing.md instead. */

#include <stdio.h>

#include "base/grades.h"
#include "results/metrics/calendar.h"
#include "results/metrics/sharpe.h"
#include "results/verdict/reasons.h"
#include "tests/results/simulation.h"
#include "tests/support/unit.h"

#define STRATEGIES 100
#define INSTRUMENTS 10
#define BARS 1500
#define SEEDS 40

typedef struct {
    const char *name;
    Walk market;
    int other_side; /* a strategy without an edge is long or this, at random */
} Setting;

static const Setting SETTINGS[] = {
    {"random walk", {.drift = 0}, -1},
    {"medium edge", {.trend = 0.3}, -1},
    {"rising, long only", {.drift = 0.05}, 0},
    {"wild, rising", {.drift = 0.05, .is_wild = true}, -1},
    {"strong edge", {.trend = 0.4}, -1},
    {"weak edge", {.trend = 0.2}, -1},
};

/* The markets in which a strategy passed: on its own, and as one of the batch. */
typedef struct {
    int alone, in_batch;
} Passes;

/* It changes sides once in 15 bars, and pays no commission, which could only hide false alarms. */
static Ledger trade_at_random(const Bars *bars, int other_side, Random *random)
{
    int wanted[BARS];
    bool is_long = random_fraction(random) < 0.5;
    for (gsize i = 0; i < BARS; i++) {
        is_long ^= random_fraction(random) < 1.0 / 15;
        wanted[i] = is_long ? 1 : other_side;
    }
    return trade_on(bars, wanted, 0);
}

/* One rule, which is quick, spares most strategies the resampling. */
static bool could_pass(const Bars *bars, const Ledger *ledger)
{
    g_autoptr(Series) returns = span_returns(bars, SPAN_DAY, ledger->equity);
    Sharpe sharpe = sharpe_of(returns, 252);
    return sharpe_probability(&sharpe, 0) >= JUDGEMENT_CONFIDENCE;
}

static bool passes(json_t *result, int trials)
{
    json_object_set_new(result, "trials", json_integer(trials));
    g_autoptr(json_t) verdict = verdict_on(result);
    return has_grade(verdict, GRADE_WORTH_WATCHING);
}

static void judge(const Bars *bars, const Ledger *ledger, int trials, Passes *found)
{
    g_autoptr(json_t) result = could_pass(bars, ledger) ? result_of(bars, ledger) : NULL;
    found->alone |= result && passes(result, 1);
    found->in_batch |= result && passes(result, trials);
}

/* Where the market has a trend, it is about the one strategy that follows it. */
static Passes count_passes(const Setting *setting, guint64 first_seed, guint64 count)
{
    Passes total = {0};
    for (guint64 seed = first_seed; seed < first_seed + count; seed++) {
        g_autoptr(Bars) bars = simulate_market(setting->market, BARS, seed);
        Random random = {~seed};
        Passes found = {0};
        bool has_edge = setting->market.trend != 0;
        for (int i = 0; i < (has_edge ? 1 : STRATEGIES); i++) {
            g_auto(Ledger) ledger = has_edge ? cross_averages(bars, 4, 20, (Sides){1, -1}, 0.001)
                                             : trade_at_random(bars, setting->other_side, &random);
            judge(bars, &ledger, STRATEGIES, &found);
        }
        total.alone += found.alone;
        total.in_batch += found.in_batch;
    }
    return total;
}

TEST(the_best_of_100_without_an_edge_passes_alone_but_seldom_in_its_batch)
{
    Passes found = count_passes(&SETTINGS[0], 1, SEEDS);
    assert_in_range(found.alone, SEEDS * 70 / 100, SEEDS);
    assert_in_range(found.in_batch, 0, SEEDS * 5 / 100);
}

TEST(most_real_edges_pass_among_100)
{
    assert_in_range(count_passes(&SETTINGS[1], 1, SEEDS).in_batch, SEEDS * 60 / 100, SEEDS);
}

/* One average cross on ten random walks. */
static Passes count_best_of_ten(guint64 first_seed, guint64 count)
{
    Passes total = {0};
    for (guint64 seed = first_seed; seed < first_seed + count; seed++) {
        Passes found = {0};
        for (guint64 i = 0; i < INSTRUMENTS; i++) {
            g_autoptr(Bars) bars = simulate_market((Walk){0}, BARS, seed * INSTRUMENTS + i);
            g_auto(Ledger) ledger = cross_averages(bars, 4, 20, (Sides){1, -1}, 0);
            judge(bars, &ledger, INSTRUMENTS, &found);
        }
        total.alone += found.alone;
        total.in_batch += found.in_batch;
    }
    return total;
}

TEST(the_best_of_ten_random_walks_is_seldom_worth_watching)
{
    Passes found = count_best_of_ten(1, 100);
    assert_in_range(found.alone, 10, 100);
    assert_in_range(found.in_batch, 0, 5);
}

static void print_passes(const char *name, Passes found, guint64 count)
{
    printf("%-18s alone %5.1f%%  in the batch %5.1f%%\n", name, 100.0 * found.alone / (double)count,
           100.0 * found.in_batch / (double)count);
}

int main(int argc, char **argv)
{
    if (argc == 3) {
        guint64 first = g_ascii_strtoull(argv[1], NULL, 10),
                count = g_ascii_strtoull(argv[2], NULL, 10);
        for (gsize i = 0; i < G_N_ELEMENTS(SETTINGS); i++)
            print_passes(SETTINGS[i].name, count_passes(&SETTINGS[i], first, count), count);
        print_passes("ten random walks", count_best_of_ten(first, count), count);
        return 0;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_best_of_100_without_an_edge_passes_alone_but_seldom_in_its_batch),
        cmocka_unit_test(most_real_edges_pass_among_100),
        cmocka_unit_test(the_best_of_ten_random_walks_is_seldom_worth_watching),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
