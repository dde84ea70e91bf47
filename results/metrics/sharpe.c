#include "results/metrics/sharpe.h"

#include <math.h>

#define EULER_MASCHERONI 0.5772156649015329

/* Returns that differ by less than this differ by rounding alone. */
#define SMALLEST_DEVIATION 1e-12

static double normal_below(double z)
{
    return erfc(-z / M_SQRT2) / 2;
}

/* The z that a standard normal exceeds with probability `tail`. */
static double normal_exceeded(double tail)
{
    double low = -40, high = 40;
    for (int step = 0; step < 64; step++) {
        double middle = (low + high) / 2;
        *(normal_below(-middle) > tail ? &low : &high) = middle;
    }
    return low;
}

static double annual_ratio(double mean, double squares, double count, double per_year)
{
    double deviation = sqrt(squares / (count - 1));
    return deviation > SMALLEST_DEVIATION ? mean / deviation * sqrt(per_year) : NAN;
}

typedef double Pair __attribute__((vector_size(2 * sizeof(double))));

void sharpe_of_prefixes(const double *returns, const gsize *lengths, double per_year,
                        double *annual)
{
    double means[SHARPE_PREFIXES], sum = 0;
    for (gsize k = 0, i = 0; k < SHARPE_PREFIXES; k++) {
        for (; i < lengths[k]; i++)
            sum += returns[i];
        means[k] = sum / (double)lengths[k];
    }
    G_STATIC_ASSERT(SHARPE_PREFIXES == 6);
    const Pair a = {means[0], means[1]}, b = {means[2], means[3]}, c = {means[4], means[5]};
    Pair of_a = {0}, of_b = {0}, of_c = {0};
    for (gsize k = 0, i = 0; k < SHARPE_PREFIXES; k++) {
        for (; i < lengths[k]; i++) {
            of_a += (returns[i] - a) * (returns[i] - a);
            of_b += (returns[i] - b) * (returns[i] - b);
            of_c += (returns[i] - c) * (returns[i] - c);
        }
        Pair squares = k < 2 ? of_a : k < 4 ? of_b : of_c;
        annual[k] = annual_ratio(means[k], squares[k % 2], (double)lengths[k], per_year);
    }
}

Sharpe sharpe_of_values(const double *returns, gsize length, double per_year)
{
    double count = (double)length, sum = 0, second = 0, third = 0, fourth = 0;
    for (gsize i = 0; i < length; i++)
        sum += returns[i];
    double mean = sum / count;
    for (gsize i = 0; i < length; i++) {
        double gap = returns[i] - mean, square = gap * gap;
        second += square;
        third += square * gap;
        fourth += square * square;
    }
    double annual = annual_ratio(mean, second, count, per_year);
    if (isnan(annual))
        return (Sharpe){NAN, count, per_year, NAN, .kurtosis = NAN};
    return (Sharpe){annual, count, per_year, third * sqrt(count) / pow(second, 1.5),
                    .kurtosis = fourth * count / (second * second)};
}

Sharpe sharpe_of(const Series *returns, double per_year)
{
    return sharpe_of_values((const double *)returns->data, returns->len, per_year);
}

double sharpe_probability(const Sharpe *sharpe, double benchmark)
{
    double scale = sqrt(sharpe->per_year), ratio = sharpe->annual / scale;
    double spread = 1 - sharpe->skewness * ratio + (sharpe->kurtosis - 1) / 4 * ratio * ratio;
    return normal_below((ratio - benchmark / scale) * sqrt((sharpe->observations - 1) / spread));
}

double sharpe_chance_variance(const Sharpe *sharpe)
{
    return sharpe->per_year / (sharpe->observations - 1);
}

double sharpe_best_by_chance(double trials, double variance)
{
    if (!(trials > 1))
        return 0;
    return sqrt(variance) * ((1 - EULER_MASCHERONI) * normal_exceeded(1 / trials) +
                             EULER_MASCHERONI * normal_exceeded(1 / (trials * M_E)));
}

double sharpe_deflated(const Sharpe *sharpe, double trials)
{
    return sharpe_probability(sharpe,
                              sharpe_best_by_chance(trials, sharpe_chance_variance(sharpe)));
}
