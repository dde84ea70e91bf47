#include "execute/harness/types.h"

void backtest_free(Backtest *backtest)
{
    g_clear_pointer(&backtest->own_bars, bars_free);
    ledger_clear(&backtest->ledger);
    g_free(backtest->strategy);
    g_free(backtest->fallback);
    json_decref(backtest->settings);
    json_decref(backtest->params);
    g_free(backtest->orders);
    g_free(backtest->book.held);
    g_free(backtest->book.pending);
    series_clear(&backtest->series);
    json_decref(backtest->worker);
    g_free(backtest);
}
