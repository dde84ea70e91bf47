/* A portfolio's part of a reply; execute/harness/reply.h has its form. */
#pragma once

#include "execute/harness/cursor.h"
#include "execute/harness/types.h"

/* Takes the weights, and has the broker trade them if the job wants the ledger. For the look-ahead
 * check, each rebalance from the first holding on becomes one order, whose size is its digest. */
bool weights_take(Cursor *cursor, const json_t *header, const BacktestJob *job, Backtest *backtest,
                  GError **error);
