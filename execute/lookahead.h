/* Whether a strategy's orders depend on bars that had not happened yet. docs/checks.md has the
 * method. */
#pragma once

#include "base/warnings.h"
#include "execute/backtest.h"

/* How many backtests the check usually takes. */
#define LOOKAHEAD_CUTS 12

/* `full` is the result of `job`, with DETAIL_ALL. Returns "pass", "fail" or "skipped", and gives
 * the reason as a warning. Returns NULL only if the sandbox fails. */
const char *lookahead_check(const BacktestJob *job, const Backtest *full, Warnings *warnings,
                            GError **error);
