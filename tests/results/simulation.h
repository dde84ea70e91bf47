/* Seeded markets, and a broker that fills each order at the next bar's open. */
#pragma once

#include <math.h>

#include "broker/ledger.h"
#include "results/luck/luck.h"
#include "results/luck/random.h"
#include "results/metrics/metrics.h"
#include "results/verdict/judgement.h"

#define CASH 10000.0
#define VOLATILITY 0.01
#define MONDAY_IN_2000 (10959 * NANOSECONDS_PER_DAY) /* 3 January */

/* Drift and trend are a bar's mean return, in deviations. All zeros make a fair random walk. */
typedef struct {
    double drift;
    double trend; /* an edge: its sign flips once in 40 bars, on average */
    bool is_wild; /* fat tails, and calm and wild spells */
    double cycle; /* a slow edge: a drift that falls for a year and a half, once in five years */
    bool crashes; /* once in ten years it falls 20% in a day, and the other days make up for it */
} Walk;

static inline double normal(Random *random)
{
    double radius = sqrt(-2 * log(random_fraction(random)));
    return radius * cos(2 * M_PI * random_fraction(random));
}

/* Weekdays, each of which opens at the close before. */
static inline Bars *bars_of(const double *closes, gsize count)
{
    Bars *bars = bars_new();
    for (gsize i = 0; i < count; i++) {
        double open = closes[MAX(i, 1) - 1], close = closes[i];
        bars_append(bars, MONDAY_IN_2000 + (gint64)(i / 5 * 7 + i % 5) * NANOSECONDS_PER_DAY,
                    (double[]){open, fmax(open, close), fmin(open, close), close, 1});
    }
    return bars;
}

static inline double next_shock(bool is_wild, double *variance, Random *random)
{
    double shock = normal(random) * sqrt(*variance);
    if (is_wild) {
        shock *= random_fraction(random) < 0.05 ? 2.5 : 0.85; /* the variance stays 1 */
        *variance = fmin(0.02 + 0.08 * shock * shock + 0.9 * *variance, 50);
    }
    return shock;
}

static inline Bars *simulate_market(Walk market, gsize count, guint64 seed)
{
    Random random = {seed};
    g_autofree double *closes = g_new(double, count);
    double price = 100, variance = 1, trend = market.trend, cycle = market.cycle;
    for (gsize i = 0; i < count; i++) {
        double shock = next_shock(market.is_wild, &variance, &random);
        if (market.crashes)
            shock += 20.0 / 2520 - (random_fraction(&random) < 1.0 / 2520 ? 20 : 0);
        if (market.cycle && random_fraction(&random) < (cycle > 0 ? 1.0 / 882 : 1.0 / 378))
            cycle = -cycle;
        if (random_fraction(&random) < 1.0 / 40)
            trend = -trend;
        closes[i] = price *= 1 + VOLATILITY * (market.drift + trend + cycle + shock);
    }
    return bars_of(closes, count);
}

/* `wanted[i]` is the side to hold after seeing bar i: 1, 0 or -1. A trade stakes all the cash. */
static inline Ledger trade_on(const Bars *bars, const int *wanted, double commission)
{
    const double *open = bars->columns[COLUMN_OPEN], *close = bars->columns[COLUMN_CLOSE];
    Ledger ledger = {.trades = g_new(Trade, bars->count), .equity = g_new(double, bars->count)};
    Trade held = {0};
    double cash = ledger.equity[0] = CASH;
    for (gsize i = 1, last = bars->count - 1; i <= last; i++) {
        int side = i < last && ledger.equity[i - 1] > 0 ? wanted[i - 1] : 0;
        if (held.size != 0 && side * held.size <= 0) {
            held.exit_bar = i;
            held.exit_price = open[i];
            held.commission += fabs(held.size) * open[i] * commission;
            cash += trade_profit(&held);
            ledger.trades[ledger.trade_count++] = held;
            held = (Trade){0};
        }
        if (held.size == 0 && side != 0)
            held = (Trade){
                i, i, side * cash / open[i], open[i], 0, cash * commission, .multiplier = 1};
        ledger.equity[i] =
            fmax(cash + held.size * (close[i] - held.entry_price) - held.commission, 0);
    }
    return ledger;
}

/* The side to hold while the fast average is above the slow one, and while it is below. */
typedef struct {
    int above, below;
} Sides;

static inline Ledger cross_averages(const Bars *bars, gsize fast, gsize slow, Sides sides,
                                    double commission)
{
    const double *close = bars->columns[COLUMN_CLOSE];
    g_autofree int *wanted = g_new0(int, bars->count);
    double fast_sum = 0, slow_sum = 0;
    for (gsize i = 0; i < bars->count; i++) {
        fast_sum += close[i] - (i >= fast ? close[i - fast] : 0);
        slow_sum += close[i] - (i >= slow ? close[i - slow] : 0);
        if (i + 1 >= slow)
            wanted[i] =
                fast_sum / (double)fast > slow_sum / (double)slow ? sides.above : sides.below;
    }
    Ledger ledger = trade_on(bars, wanted, commission);
    ledger.warmup_bars = slow - 1;
    return ledger;
}

/* A result whose checks have passed, as the pipeline would store it. */
static inline json_t *result_of(const Bars *bars, const Ledger *ledger)
{
    return json_pack("{s:{s:s, s:s}, s:{s:f, s:f}, s:i, s:o, s:o, s:o, s:[]}", "checks",
                     "lookahead", "pass", "audit", "pass", "lookahead_coverage", "profit_pct",
                     100.0, "net_profit_pct", 100.0, "number", 1, "metrics",
                     STRUCT_TAKE(Metrics, metrics_compute(bars, ledger)), "buy_hold",
                     STRUCT_TAKE(Metrics, metrics_of_holding(bars, ledger)), "luck",
                     STRUCT_TAKE(Luck, luck_assess(bars, ledger)), "warnings");
}

/* The verdict on a stored result, as it would be stored. */
static inline json_t *verdict_on(const json_t *stored)
{
    g_autoptr(Result) result = result_read(stored);
    g_autoptr(Judgement) verdict = judgement_of(result);
    return judgement_to_json(verdict);
}

static inline bool has_grade(const json_t *verdict, const char *grade)
{
    return g_strcmp0(json_get_string(verdict, "grade"), grade) == 0;
}

/* The number at a path such as "sharpe.annual" or "rows.0.trades"; NaN if there is none. */
static inline double number_at(const json_t *value, const char *path)
{
    g_auto(GStrv) keys = g_strsplit(path, ".", -1);
    for (GStrv key = keys; *key; key++)
        value = json_is_array(value) ? json_array_get(value, g_ascii_strtoull(*key, NULL, 10))
                                     : json_object_get(value, *key);
    return json_is_number(value) ? json_number_value(value) : NAN;
}

#define assert_near(actual, expected, tolerance)                                                   \
    do {                                                                                           \
        double found = (actual);                                                                   \
        if (!(fabs(found - (expected)) <= (tolerance)))                                            \
            fail_msg("%s is %.12g, not %.12g", #actual, found, (double)(expected));                \
    } while (0)
