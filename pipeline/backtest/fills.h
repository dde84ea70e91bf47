/* What a result says of its fills. */
#pragma once

#include "base/warnings.h"
#include "execute/backtest.h"
#include "results/result.h"

/* Returns "pass" or "fail", and gives the reason for a failure as a warning. */
const char *fills_audit(const BacktestJob *job, const Backtest *backtest, Warnings *warnings);

/* Adds "rules", "orders", "costs", "return_before_costs_pct", "corrections" and "instruments" to a
 * result that has its data. `bars` are those tested. */
void fills_describe(Result *result, const Bars *bars, const Backtest *backtest);

/* How many orders were cancelled, and what would fill them. Free with g_free(). */
char *fills_explain_cancelled(const OrderCounts *orders);

/* Adds "orders_cancelled" if any mattered, or most were. */
void fills_warn_of_cancelled(Warnings *warnings, const Backtest *backtest);
