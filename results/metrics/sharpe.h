/* How sure a Sharpe ratio is, after Bailey and López de Prado. All ratios here are the mean return
 * over its deviation, and annual by the square root of time. */
#pragma once

#include "base/json.h"
#include "results/metrics/statistics.h"

/* The ratio is NaN if the returns do not vary. */
typedef struct {
    double annual;
    double observations, per_year;
    double skewness, kurtosis; /* a normal distribution has 0 and 3 */
} Sharpe;

Sharpe sharpe_of(const Series *returns, double per_year);
Sharpe sharpe_of_values(const double *returns, gsize length, double per_year);

/* The probabilistic Sharpe ratio: the confidence that the true ratio is above `benchmark`. */
double sharpe_probability(const Sharpe *sharpe, double benchmark);

/* The variance of this ratio between strategies that have no edge. */
double sharpe_chance_variance(const Sharpe *sharpe);

/* The ratio to expect of the best of `trials` strategies with no edge, whose ratios have this
 * variance. As the benchmark of sharpe_probability(), it gives the deflated Sharpe ratio. */
double sharpe_best_by_chance(double trials, double variance);

/* {"annual", "observations", "per_year", "skewness", "kurtosis", "probability"}. The caller frees
 * it. */
json_t *sharpe_to_json(const Sharpe *sharpe);
Sharpe sharpe_from_json(const json_t *object);
