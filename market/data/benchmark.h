/* Lays the benchmark that the user named on a universe's Bars, as FLOW_BENCHMARK. */
#pragma once

#include "market/data/values.h"

/* Does nothing unless `sources` has a "benchmark". `account` is the prices' currency, or "". */
bool benchmark_add(Bars *bars, Venue latest, const char *account, const json_t *sources,
                   const Beside *beside, Warnings *warnings, GError **error);
