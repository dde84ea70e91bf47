/* What the holder of an instrument gets: its price, and its dividends. The library pays none. */
#pragma once

#include "broker/ledger.h"

/* The money for each unit on each bar, borrowed from `bars`; NULL if none is paid. */
const double *holding_dividends(const Bars *bars, const Ledger *ledger);

/* Returns what one unit is worth at each close, if its dividends buy more. Free with g_free(). */
double *holding_values(const Bars *bars, const Ledger *ledger);
