/* One account made from parts of backtests, as if it had followed each in turn. */
#pragma once

#include "broker/ledger.h"

/* A portfolio's splice borrows the prices of its universe, whose rows it must follow in order. */
typedef struct {
    Bars *bars; /* start one bar before the first part, where the account holds only cash */
    Ledger ledger;
    double *held; /* a portfolio's weights at the last close */
} Splice;

/* Free with splice_free(). */
Splice *splice_new(double cash);

/* Returns a whole backtest, unchanged. Free with splice_free(). */
Splice *splice_copy(const Bars *bars, const Ledger *ledger);

/* Returns the same splice, for one more splice_free(). */
Splice *splice_share(Splice *splice);

void splice_free(Splice *splice);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Splice, splice_free)

/* Follows `ledger`, scaled to the account, from bar `first` up to, but without, `end`, where
 * 0 < first < end. Trades that are open at either edge are entered or left at that close, and pay
 * commission for it; a portfolio pays on the change of its weights, and is left only by the next
 * part. With no `ledger`, the account holds cash. */
void splice_follow(Splice *splice, const Bars *bars, const Ledger *ledger, gsize first, gsize end);
