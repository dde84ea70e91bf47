/* A circular block bootstrap. Blocks keep the runs and the calm and wild spells of the returns. */
#include <math.h>

#include "results/luck/random.h"
#include "results/luck/tests.h"

#define RESAMPLES 1000
#define CONFIDENCE 0.9
#define FEWEST_RETURNS 8
#define SEED 1

/* Ruin has no logarithm. This makes any resample that holds it lose everything. */
#define LOG_OF_RUIN (-1e6)

typedef struct {
    double plain, squared, logged;
} Sums;

/* Entry i sums the first i returns, going round twice, so that any block is one subtraction. */
static Sums *running_sums(const Series *returns)
{
    Sums *sums = g_new0(Sums, 2 * (gsize)returns->len + 1);
    for (gsize i = 0; i < 2 * (gsize)returns->len; i++) {
        double value = series_at(returns, i % returns->len);
        sums[i + 1] = (Sums){sums[i].plain + value, sums[i].squared + value * value,
                             sums[i].logged + fmax(log1p(value), LOG_OF_RUIN)};
    }
    return sums;
}

static Sums resample(const Sums *running, gsize count, gsize block, Random *random)
{
    Sums total = {0};
    for (gsize taken = 0; taken < count; taken += block) {
        const Sums *from = running + random_below(random, count),
                   *to = from + MIN(block, count - taken);
        total.plain += to->plain - from->plain;
        total.squared += to->squared - from->squared;
        total.logged += to->logged - from->logged;
    }
    return total;
}

static LuckInterval interval_of(Series *values)
{
    double tail = (1 - CONFIDENCE) / 2;
    return (LuckInterval){series_quantile(values, tail), .high = series_quantile(values, 1 - tail)};
}

LuckBootstrap luck_bootstrap(const Series *returns, double per_year)
{
    double count = returns->len;
    gsize block = (gsize)round(cbrt(count));
    int resamples = count >= FEWEST_RETURNS ? RESAMPLES : 0;
    g_autofree Sums *running = running_sums(returns);
    g_autoptr(Series) growths = series_new();
    g_autoptr(Series) ratios = series_new();
    Random random = {SEED};
    for (int i = 0; i < resamples; i++) {
        Sums sums = resample(running, returns->len, block, &random);
        double mean = sums.plain / count;
        double variance = (sums.squared - count * mean * mean) / (count - 1);
        series_add(growths, expm1(sums.logged / count * per_year) * 100);
        series_add(ratios, variance > 0 ? mean * sqrt(per_year / variance) : 0);
    }
    return (LuckBootstrap){CONFIDENCE, resamples, (gint64)block, interval_of(growths),
                           .sharpe = interval_of(ratios)};
}
