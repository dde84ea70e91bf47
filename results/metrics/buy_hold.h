/* What the holder of an instrument gets: its price, and its dividends. The library pays none. */
#pragma once

#include "broker/ledger.h"

/* The money for each unit on each bar, borrowed from `bars`; NULL if none is paid. */
const double *holding_dividends(const Bars *bars, const Ledger *ledger);

/* What the benchmark that the user named is worth, borrowed from `bars`; NULL without one. */
const double *holding_benchmark(const Bars *bars);

/* Returns what one unit is worth at each close, if its dividends buy more. For a portfolio that is
 * the equally weighted universe. Free with g_free(). */
double *holding_own_values(const Bars *bars, const Ledger *ledger);

/* The same, but a named benchmark takes its place. */
double *holding_values(const Bars *bars, const Ledger *ledger);
