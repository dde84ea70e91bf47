/* Why a backtest made no trades. */
#pragma once

#include "base/warnings.h"
#include "execute/backtest.h"

/* Adds "no_trades", with a "cause" for scripts. */
void warn_of_no_trades(Warnings *warnings, const Bars *bars, const Backtest *backtest);
