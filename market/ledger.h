/* What a backtest did on its bars: the trades, and the account's value at each bar's close. */
#pragma once

#include "market/bars.h"

typedef struct {
    gsize entry_bar, exit_bar;
    double size; /* negative for a short */
    double entry_price, exit_price;
    double commission; /* on entry and exit together */
} Trade;

typedef struct {
    gsize warmup_bars; /* before every indicator has a value; buy-and-hold starts there */
    gsize trade_count;
    gsize open_count; /* those that never closed follow the others; no metric counts them */
    Trade *trades;    /* in the order in which they closed */
    double *equity;   /* one for each bar */
} Ledger;

/* Both are after commission. The return is a fraction of the trade's cost. */
double trade_profit(const Trade *trade);
double trade_return(const Trade *trade);

/* Frees what it holds. */
void ledger_clear(Ledger *ledger);
