/* The piece of a trade that lies in one part of a backtest. */
#pragma once

#include "broker/ledger.h"

/* One that is open at the close of bar `before`, or of bar `last`, is entered or left there. Its
 * commission keeps its rate. */
Trade clip_trade(const Bars *bars, const Ledger *ledger, const Trade *whole, gsize before,
                 gsize last);
