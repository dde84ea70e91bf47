/* How sure a Sharpe ratio is, after Bailey and López de Prado. All ratios here are the mean return
 * over its deviation, and annual by the square root of time. */
#pragma once

#include "base/json_struct.h"
#include "results/metrics/statistics.h"

/* The ratio is NaN if the returns do not vary. A normal distribution has a skewness of 0 and a
 * kurtosis of 3. `probability` is sharpe_probability() above zero, where it is stored. */
#define SHARPE(_)                                                                                  \
    _(NUMBER, annual)                                                                              \
    _(WHOLE, observations)                                                                         \
    _(NUMBER, per_year) _(NUMBER, skewness) _(NUMBER, kurtosis) _(NUMBER, probability)
JSON_STRUCT(Sharpe, sharpe, SHARPE)

Sharpe sharpe_of(const Series *returns, double per_year);
Sharpe sharpe_of_values(const double *returns, gsize length, double per_year);

/* The annual ratio alone, of the first lengths[i] returns for each i. The lengths must not fall. It
 * gives the same bits as a call of sharpe_of_values() for each, in the time of one. */
#define SHARPE_PREFIXES 6
void sharpe_of_prefixes(const double *returns, const gsize *lengths, double per_year,
                        double *annual);

/* The probabilistic Sharpe ratio: the confidence that the true ratio is above `benchmark`. */
double sharpe_probability(const Sharpe *sharpe, double benchmark);

/* The variance of this ratio between strategies that have no edge. */
double sharpe_chance_variance(const Sharpe *sharpe);

/* The ratio to expect of the best of `trials` strategies with no edge, whose ratios have this
 * variance. As the benchmark of sharpe_probability(), it gives the deflated Sharpe ratio. */
double sharpe_best_by_chance(double trials, double variance);

/* The deflated Sharpe ratio of the best of `trials`, whose ratios vary as chance has them. */
double sharpe_deflated(const Sharpe *sharpe, double trials);
