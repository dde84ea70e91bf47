#include "execute/harness/weights.h"

#include "base/elapsed.h"
#include "execute/harness/bookkeeping.h"

#define LARGEST_WEIGHT 1e6

static bool take_rows(Cursor *cursor, gsize bar_count, Allocation *allocation)
{
    for (gsize i = 0; i < allocation->count; i++) {
        double bar = NAN;
        take(cursor, &bar, sizeof bar);
        if (!is_index(bar - BEFORE_BARS, bar_count + 1) ||
            (i > 0 && bar <= (double)allocation->bars[i - 1]))
            return false;
        allocation->bars[i] = (ptrdiff_t)bar;
    }
    gsize count = allocation->count * allocation->instruments;
    bool is_sound = take(cursor, allocation->weights, count * sizeof(double));
    for (gsize i = 0; i < count; i++)
        is_sound &= fabs(allocation->weights[i]) <= LARGEST_WEIGHT;
    return is_sound;
}

static void list_orders(const Allocation *allocation, Backtest *backtest)
{
    backtest->orders = g_new0(Order, allocation->count + 1);
    for (gsize i = allocation_first_holding(allocation); i < allocation->count; i++)
        backtest->orders[backtest->order_count++] = (Order){
            (double)allocation->bars[i], ORDER_TARGET, .size = allocation_digest(allocation, i)};
}

bool weights_take(Cursor *cursor, const json_t *header, const BacktestJob *job, Backtest *backtest,
                  GError **error)
{
    gint64 started = g_get_monotonic_time();
    gsize members = universe_count(job->bars->universe), bar_count = job->bars->count;
    double count = json_get_number(header, "rebalances");
    if (!is_index(count, cursor_room(cursor, (1 + members) * sizeof(double)) + 1))
        return reply_is_malformed("its weights are missing", error);
    Allocation *allocation = allocation_new((gsize)count, members, bar_count);
    backtest->ledger.allocation = allocation;
    if (!take_rows(cursor, bar_count, allocation))
        return reply_is_malformed("a weight or its time is out of range", error);
    list_orders(allocation, backtest);
    bool is_done = job->detail == DETAIL_ORDERS || bookkeeping_run_portfolio(job, backtest, error);
    backtest->seconds = seconds_since(started);
    return is_done;
}
