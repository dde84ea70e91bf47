/* The reference engine's part of a reply; execute/harness/reply.h has its form. */
#pragma once

#include "execute/harness/cursor.h"
#include "execute/harness/types.h"

/* `bars` are those tested, and `backtest` has its settings. */
bool reply_take_library_ledger(Cursor *cursor, const json_t *header, const Bars *bars,
                               Backtest *backtest);
bool reply_take_library_book(Cursor *cursor, const json_t *header, const Bars *bars,
                             Backtest *backtest);
