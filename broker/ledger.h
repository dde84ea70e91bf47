/* What a backtest did on its bars: the trades, and the account's value at each bar's close. */
#pragma once

#include "broker/allocation.h"
#include "broker/trade.h"
#include "market/bars.h"

#define MOST_TRADES 2000000

typedef struct {
    gsize warmup_bars; /* before every indicator has a value; buy-and-hold starts there */
    gsize trade_count;
    gsize open_count; /* those that never closed follow the others; no metric counts them */
    Trade *trades;    /* in the order in which they closed */
    double *equity;   /* one for each bar */
    double *deposit;  /* for each bar, what 1 has grown to at the cash rate; NULL without one */
    bool is_librarys; /* from the reference engine; its metrics keep the library's definitions */
    /* NULL but for a portfolio. Each of its trades is then a holding, from its first purchase until
     * none of it is left: the size is all that was bought, and the prices are the means. */
    Allocation *allocation;
} Ledger;

/* Returns one of zeros, for that many rebalances. Free with allocation_free(). */
Allocation *allocation_new(gsize count, gsize instruments, gsize bar_count);
void allocation_free(Allocation *allocation);

/* Frees what it holds. */
void ledger_clear(Ledger *ledger);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Ledger, ledger_clear)
