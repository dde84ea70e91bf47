/* Prices that are many times off those around them, as when a decimal point has slipped. */
#pragma once

#include "base/warnings.h"
#include "market/options.h"

/* Does with them what the options say. If those say nothing, fails for a backtest, and otherwise
 * warns. */
bool spikes_treat(Bars *bars, const MarketOptions *options, const char *name, Warnings *warnings,
                  GError **error);
