/* The range that a backtest leads one to expect of the bars after it. Paths are drawn from circular
 * blocks of its n log returns, each the cube root of n long. */
#pragma once

#include <glib.h>

#define RANGE_CONFIDENCE 0.9
#define RANGE_RESAMPLES 1000
#define RANGE_FEWEST_RETURNS 30

/* In percent. */
typedef struct {
    double low, median, high;
} Range;

typedef struct {
    gsize block;
    Range drawdown;  /* the deepest, up to the last mark */
    Range returns[]; /* one for each mark */
} Expectation;

/* `equity` is the backtest's, from the end of its warm-up. `marks` are rising numbers of bars
 * ahead. Returns NULL if the backtest is too short, never moved or was ruined. Free with g_free().
 */
Expectation *forward_expect(const double *equity, gsize count, const gsize *marks,
                            gsize mark_count);
