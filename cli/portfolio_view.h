/* What sets a portfolio's result apart, for a terminal. */
#pragma once

#include "results/result.h"

/* Prints nothing for one instrument. */
void print_holdings(const Result *result);

/* What the result is compared with, as the head of a column. Free with g_free(). */
char *name_benchmark(const Result *result);

/* The same over many results. */
static inline const char *name_benchmarks(bool has_portfolio)
{
    return has_portfolio ? "Benchmark" : "Buy & hold";
}
