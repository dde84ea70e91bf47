#include "broker/allocation.h"

#include <math.h>
#include <stdint.h>

size_t allocation_first_holding(const Allocation *allocation)
{
    size_t at = 0;
    while (at < allocation->count * allocation->instruments && allocation->weights[at] == 0)
        at++;
    return at / allocation->instruments;
}

/* Each instrument counts by a factor of its own, between 0 and 1, so that no swap cancels out. */
double allocation_digest(const Allocation *allocation, size_t rebalance)
{
    const double *weights = allocation_row(allocation, rebalance);
    double digest = 1;
    uint64_t bits = 1;
    for (size_t i = 0; i < allocation->instruments; i++) {
        bits = bits * 6364136223846793005U + 1442695040888963407U;
        digest += fabs(weights[i]) + weights[i] * (double)(int64_t)(bits >> 11) * 0x1p-53;
    }
    return digest;
}
