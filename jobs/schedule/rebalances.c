#include "jobs/schedule/rebalances.h"

#include "jobs/schedule/position.h"

static json_t *describe_target(const Backtest *backtest, const Member *member, double weight,
                               bool is_at_close)
{
    Order order = {.kind = ORDER_TARGET, .size = weight, .flags = is_at_close ? ORDER_AT_CLOSE : 0};
    json_t *described = position_describe_order(backtest, &order);
    json_object_update_new(described,
                           json_pack("{s:s, s:s++}", "symbol", member->symbol, "summary",
                                     member->symbol, ": ", json_get_string(described, "summary")));
    return described;
}

static json_t *list_waiting(const Backtest *backtest, const Universe *universe, gsize *count)
{
    json_t *orders = json_array();
    for (gsize i = 0; i < universe_count(universe); i++) {
        const Member *member = universe_member(universe, i);
        double weight = backtest->ledger.allocation->contributions[i].waiting;
        if (!isnan(weight) && !member->has_ended && ++*count <= BOOK_MOST_SHOWN)
            json_array_append_new(orders, describe_target(backtest, member, weight, false));
    }
    return orders;
}

json_t *rebalances_describe_position(const Backtest *backtest, const Bars *bars)
{
    const Book *book = &backtest->book;
    double profit = 0, net = backtest->ledger.allocation->net[bars->count - 1];
    json_t *trades = json_array();
    for (gsize i = 0; i < book->held_count; i++) {
        const Trade *held = &book->held[i].trade,
                    *whole = &backtest->ledger.trades[book->settled + i];
        gsize first, end;
        universe_life(bars->universe, held->instrument, &first, &end);
        double price = universe_closes(bars->universe, held->instrument)[end - 1];
        double own = trade_point_value(whole) * (whole->exit_price - whole->entry_price);
        profit += own;
        if (i < BOOK_MOST_SHOWN)
            json_array_append_new(
                trades,
                json_pack("{s:s, s:o, s:f, s:f, s:o, s:n, s:n, s:f, s:o}", "symbol",
                          universe_member(bars->universe, held->instrument)->symbol, "entry_time",
                          bar_time_to_json(bars->time[held->entry_bar]), "size", held->size,
                          "entry_price", held->entry_price, "profit", json_number_or_null(own),
                          "sl", "tp", "price", price, "weight",
                          json_number_or_null(trade_point_value(held) * price / book->equity)));
    }
    gsize waiting = 0;
    json_t *orders = list_waiting(backtest, bars->universe, &waiting);
    const char *side = book->held_count == 0 ? "flat" : net < 0 ? "short" : "long";
    return json_pack("{s:{s:s, s:f, s:f, s:o, s:I, s:o, s:b}, s:o, s:I}", "position", "side", side,
                     "size", net, "price", bars->columns[COLUMN_CLOSE][bars->count - 1], "profit",
                     json_number_or_null(profit), "trade_count", (json_int_t)book->held_count,
                     "trades", trades, "is_portfolio", true, "pending_orders", orders,
                     "pending_order_count", (json_int_t)waiting);
}

/* Whether the rebalance has anything to do with that instrument. */
static bool concerns(const Allocation *allocation, gsize rebalance, gsize instrument)
{
    return allocation_row(allocation, rebalance)[instrument] != 0 ||
           (rebalance > 0 && allocation_row(allocation, rebalance - 1)[instrument] != 0);
}

/* What is no longer wanted comes first. */
static json_t *describe_rebalance(const SignalSource *source, gsize rebalance, bool has_weights)
{
    const Backtest *backtest = source->backtest;
    const Allocation *allocation = backtest->ledger.allocation;
    const double *row = allocation_row(allocation, rebalance);
    gsize bar = (gsize)allocation->bars[rebalance], count = 0;
    bool is_on_close = json_get_flag(backtest->settings, "trade_on_close");
    g_autoptr(json_t) weights = json_object();
    json_t *orders = json_array();
    for (int is_wanted = 0; is_wanted < 2; is_wanted++)
        for (gsize i = 0; i < allocation->instruments; i++) {
            const Member *member = universe_member(source->bars->universe, i);
            if (!concerns(allocation, rebalance, i) || (row[i] != 0) != is_wanted)
                continue;
            bool is_at_close = is_on_close && !member->closes_early &&
                               !isnan(universe_closes(source->bars->universe, i)[bar]);
            json_object_set_new(weights, member->symbol, json_real(row[i]));
            if (++count <= BOOK_MOST_SHOWN)
                json_array_append_new(orders,
                                      describe_target(backtest, member, row[i], is_at_close));
        }
    json_t *signal = signal_describe(source->bars, bar, orders);
    if (has_weights)
        json_object_set(signal, "weights", weights);
    return signal;
}

json_t *rebalances_find_signals(const SignalSource *source, gsize first, gsize fewest, gsize *count)
{
    const Allocation *allocation = source->backtest->ledger.allocation;
    json_t *signals = json_array();
    *count = 0;
    for (gsize rebalance = allocation->count;
         rebalance-- > 0 && allocation->bars[rebalance] > (ptrdiff_t)source->start;) {
        gsize instrument = 0;
        while (instrument < allocation->instruments && !concerns(allocation, rebalance, instrument))
            instrument++;
        bool is_new = allocation->bars[rebalance] >= (ptrdiff_t)first;
        if (instrument < allocation->instruments && (++*count <= fewest || is_new))
            json_array_insert_new(signals, 0,
                                  describe_rebalance(source, rebalance, is_new || *count == 1));
    }
    return signals;
}
