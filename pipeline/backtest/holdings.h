/* What a portfolio's result says of its holdings. `bars` have the universe. */
#pragma once

#include "base/warnings.h"
#include "execute/harness/types.h"
#include "results/result.h"

/* Adds "portfolio" and "instruments". `benchmark` may be NULL. */
void holdings_describe(Result *result, const Bars *bars, const Ledger *ledger,
                       const char *benchmark);

/* Of weights that could not be held or were traded late, and of holdings that were delisted. */
void holdings_warn(Warnings *warnings, const Bars *bars, const Backtest *backtest);

/* FILE_WEIGHTS and FILE_EXPOSURE; NULL for one instrument. Free with g_bytes_unref(). */
GBytes *holdings_make_weights(const Bars *bars, const Backtest *backtest);
GBytes *holdings_make_exposure(const Bars *bars, const Backtest *backtest);
