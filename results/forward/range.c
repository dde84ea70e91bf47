#include "results/forward/range.h"

#include <math.h>
#include <stdbool.h>

#include "results/luck/random.h"
#include "results/metrics/statistics.h"

#define SEED 1

/* A longer path is walked in strides, so that a record of years costs no more than this. */
#define MOST_STEPS 4000

typedef struct {
    double *sums; /* of log returns, going round twice, so that any block is one subtraction */
    gsize count, block, stride;
    Random random;
} Urn;

typedef struct {
    gsize bar, at, left; /* bars walked, the place in the urn, and what is left of this block */
    double drift, level, peak, deepest;
} Path;

static double *running_sums(const double *equity, gsize count)
{
    double *sums = g_new0(double, 2 * count + 1);
    for (gsize i = 0; i < 2 * count; i++)
        sums[i + 1] = sums[i] + log(equity[i % count + 1] / equity[i % count]);
    return sums;
}

/* The backtest's mean return is only an estimate. Without its error in each path, a record as long
 * as the backtest would leave the range one time in four. */
static double draw_drift(Urn *urn)
{
    double total = 0;
    for (gsize taken = 0; taken < urn->count; taken += urn->block) {
        const double *from = urn->sums + random_below(&urn->random, urn->count);
        total += from[MIN(urn->block, urn->count - taken)] - *from;
    }
    return (total - urn->sums[urn->count]) / (double)urn->count;
}

static void walk_to(Urn *urn, Path *path, gsize mark)
{
    while (path->bar < mark) {
        if (path->left == 0) {
            path->at = random_below(&urn->random, urn->count);
            path->left = urn->block;
        }
        gsize step = MIN(MIN(urn->stride, path->left), mark - path->bar);
        path->level += urn->sums[path->at + step] - urn->sums[path->at];
        path->level += path->drift * (double)step;
        path->peak = MAX(path->peak, path->level);
        path->deepest = MIN(path->deepest, path->level - path->peak);
        path->bar += step;
        path->at += step;
        path->left -= step;
    }
}

static Range range_of(Series *logs)
{
    double tail = (1 - RANGE_CONFIDENCE) / 2;
    return (Range){expm1(series_quantile(logs, tail)) * 100,
                   expm1(series_quantile(logs, 0.5)) * 100,
                   expm1(series_quantile(logs, 1 - tail)) * 100};
}

static bool can_resample(const double *equity, gsize count)
{
    bool has_moved = false;
    for (gsize i = 0; i < count; i++) {
        if (!(equity[i] > 0))
            return false;
        has_moved |= equity[i] != equity[0];
    }
    return has_moved && count > RANGE_FEWEST_RETURNS;
}

Expectation *forward_expect(const double *equity, gsize count, const gsize *marks, gsize mark_count)
{
    if (!can_resample(equity, count))
        return NULL;
    g_autofree double *sums = running_sums(equity, count - 1);
    Urn urn = {sums, count - 1, .stride = marks[mark_count - 1] / MOST_STEPS + 1, .random = {SEED}};
    urn.block = MAX((gsize)round(cbrt((double)urn.count)), MIN(urn.stride, urn.count / 10));

    g_autofree Path *paths = g_new0(Path, RANGE_RESAMPLES);
    for (int i = 0; i < RANGE_RESAMPLES; i++)
        paths[i].drift = draw_drift(&urn);
    Expectation *expected = g_malloc0(sizeof *expected + mark_count * sizeof(Range));
    g_autoptr(Series) values = series_new();
    for (gsize mark = 0; mark < mark_count; mark++) {
        for (int i = 0; i < RANGE_RESAMPLES; i++) {
            walk_to(&urn, &paths[i], marks[mark]);
            series_add(values, paths[i].level);
        }
        expected->returns[mark] = range_of(values);
        g_array_set_size(values, 0);
    }
    for (int i = 0; i < RANGE_RESAMPLES; i++)
        series_add(values, paths[i].deepest);
    expected->drawdown = range_of(values);
    expected->block = urn.block;
    return expected;
}
