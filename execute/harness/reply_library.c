#include "execute/harness/reply_library.h"

#define TRADE_FIELDS 6
#define ROUNDING 1e-9

/* The library does not say when in a bar it filled, but the price does. */
static Moment moment_of(const Bars *bars, const json_t *settings, gsize bar, double price)
{
    bool is_on_close = json_get_flag(settings, "trade_on_close");
    if (is_on_close && fabs(price - bars->columns[COLUMN_CLOSE][bar]) <= fabs(price) * ROUNDING)
        return AT_CLOSE;
    return fabs(price - bars->columns[COLUMN_OPEN][bar]) <= fabs(price) * ROUNDING ? AT_OPEN
                                                                                   : IN_BAR;
}

static double before_spread(const json_t *settings, const Trade *trade)
{
    double spread = json_number_value(json_object_get(settings, "spread"));
    return trade->entry_price / (1 + copysign(MIN(fabs(spread), 0.99), trade->size));
}

static bool take_trade(Cursor *cursor, const Bars *bars, const json_t *settings, Trade *trade)
{
    double field[TRADE_FIELDS];
    if (!take(cursor, field, sizeof field) || !is_index(field[0], bars->count) ||
        !is_index(field[1], bars->count))
        return false;
    *trade = (Trade){(gsize)field[0], (gsize)field[1], field[2],       field[3],
                     field[4],        field[5],        .multiplier = 1};
    trade->entry_moment =
        moment_of(bars, settings, trade->entry_bar, before_spread(settings, trade));
    trade->exit_moment = moment_of(bars, settings, trade->exit_bar, trade->exit_price);
    return is_sound_trade(trade);
}

/* The library does not say which part of a commission was paid on entry. */
static void add_costs(Backtest *backtest, const Trade *trade)
{
    const double *equity = backtest->ledger.equity;
    Tally *tally = &backtest->tally;
    double spread = trade->size * (trade->entry_price - before_spread(backtest->settings, trade));
    tally->costs.commission += trade->commission;
    tally->costs.spread += spread;
    if (tally->equity_before_costs > 0)
        tally->equity_before_costs *=
            (1 + (trade->commission / 2 + spread) / equity[trade->entry_bar]) *
            (1 + trade->commission / 2 / equity[trade->exit_bar]);
}

bool reply_take_library_ledger(Cursor *cursor, const json_t *header, const Bars *bars,
                               Backtest *backtest)
{
    Ledger *ledger = &backtest->ledger;
    gsize room = cursor_room(cursor, sizeof(double[TRADE_FIELDS]));
    double trades = json_get_number(header, "trades"),
           open = (double)json_get_integer(header, "open_trades");
    if (!is_index(trades, room + 1) || !is_index(open, room + 1))
        return false;
    ledger->is_librarys = true;
    ledger->trade_count = (gsize)trades;
    ledger->open_count = (gsize)open;
    ledger->trades = g_new(Trade, ledger->trade_count + ledger->open_count);
    for (gsize i = 0; i < ledger->trade_count + ledger->open_count; i++)
        if (!take_trade(cursor, bars, backtest->settings, &ledger->trades[i]))
            return false;
    ledger->equity = g_new(double, bars->count);
    if (!take(cursor, ledger->equity, bars->count * sizeof(double)))
        return false;
    backtest->tally.equity_before_costs = ledger->equity[bars->count - 1];
    for (gsize i = 0; i < ledger->trade_count + ledger->open_count; i++)
        add_costs(backtest, &ledger->trades[i]);
    return true;
}

static bool take_count(const json_t *header, const char *key, size_t *count)
{
    double value = json_get_number(header, key);
    *count = is_index(value, MOST_ORDERS + 1) ? (size_t)value : 0;
    return (double)*count == value;
}

static bool take_order_counts(const json_t *header, OrderCounts *orders)
{
    orders->leverage = json_get_number(header, "leverage");
    return take_count(header, "placed", &orders->placed) &&
           take_count(header, "filled", &orders->filled) &&
           take_count(header, "cancelled", &orders->cancelled) &&
           take_count(header, "lost", &orders->lost) && is_amount(orders->leverage);
}

static bool take_open_trade(Cursor *cursor, const Bars *bars, const json_t *settings,
                            OpenTrade *held)
{
    return take_trade(cursor, bars, settings, &held->trade) &&
           take(cursor, &held->sl, sizeof held->sl) && take(cursor, &held->tp, sizeof held->tp) &&
           held->sl >= 0 && held->tp >= 0;
}

/* The library takes any size and price for an order that never fills, infinity too. */
static bool take_pending(Cursor *cursor, Order *order)
{
    return take(cursor, order, sizeof *order) && is_index(order->kind, ORDER_CANCEL) &&
           is_index(order->flags, ORDER_FLAGS) && order->size != 0;
}

/* Each trade that was held is among the ledger's later ones, closed by force or still open. */
bool reply_take_library_book(Cursor *cursor, const json_t *header, const Bars *bars,
                             Backtest *backtest)
{
    const Ledger *ledger = &backtest->ledger;
    Book *book = &backtest->book;
    double settled = json_get_number(header, "settled"), held = json_get_number(header, "held"),
           pending = json_get_number(header, "pending");
    if (!is_index(settled, ledger->trade_count + 1) ||
        !is_index(pending, cursor_room(cursor, sizeof(Order)) + 1) ||
        !is_index(held, ledger->trade_count + ledger->open_count - (gsize)settled + 1) ||
        !take(cursor, &book->equity, sizeof book->equity))
        return false;
    book->settled = (gsize)settled;
    book->held = g_new0(OpenTrade, (gsize)held + 1);
    book->pending = g_new0(Order, (gsize)pending + 1);
    while (book->held_count < (gsize)held)
        if (!take_open_trade(cursor, bars, backtest->settings, &book->held[book->held_count++]))
            return false;
    while (book->pending_count < (gsize)pending)
        if (!take_pending(cursor, &book->pending[book->pending_count++]))
            return false;
    return is_amount(book->equity) && book->equity >= 0 &&
           take_order_counts(header, &backtest->tally.orders);
}
