/* Checks on prices, from whatever source. */
#pragma once

#include "base/warnings.h"
#include "market/options.h"

/* Returns why a bar's standard values are impossible, or NULL. Free with g_free(). */
char *quality_find_fault(const double *values);

/* Fails on the first impossible bar of `name`, or with `drops` removes them all and warns. */
bool quality_check_bars(Bars *bars, const char *name, bool drops, Warnings *warnings,
                        GError **error);

/* Warns of what is possible but would mislead a backtest: stray prices and gaps. */
void quality_warn(const Bars *bars, const char *name, Warnings *warnings);

/* Whether a move by `ratio` at `row` is far beyond those of the bars around it. */
bool quality_stands_out(const Bars *bars, gsize row, double ratio);

/* Returns `name`, with the bar's line if it came from a file. Free with g_free(). */
char *quality_place(const Bars *bars, gsize row, const char *name);

/* For a price that only the user can judge: fails for a backtest, and otherwise warns. */
bool quality_doubt(const MarketOptions *options, const char *kind, const char *cause,
                   const char *choices, Warnings *warnings, GError **error);
