#include "jobs/schedule/position.h"

#include <math.h>
#include <string.h>

/* At ruin nothing is closed by force, and the library leaves some trades open. They are worth
 * nothing and are no position, but the equity before the ruin does not add up without them. */
void position_settle(const Backtest *backtest, gsize bar_count, Ledger *ledger)
{
    const Book *book = &backtest->book;
    gsize left = book->equity == 0 ? backtest->ledger.open_count : 0;
    *ledger = (Ledger){backtest->ledger.warmup_bars,
                       book->settled,
                       book->held_count + left,
                       g_new0(Trade, book->settled + book->held_count + left + 1),
                       g_memdup2(backtest->ledger.equity, bar_count * sizeof(double)),
                       g_memdup2(backtest->ledger.deposit, bar_count * sizeof(double)),
                       .is_librarys = backtest->ledger.is_librarys};
    Trade *next = ledger->trades;
    for (gsize i = 0; i < book->settled; i++)
        *next++ = backtest->ledger.trades[i];
    for (gsize i = 0; i < book->held_count; i++)
        *next++ = book->held[i].trade;
    for (gsize i = 0; i < left; i++)
        *next++ = backtest->ledger.trades[backtest->ledger.trade_count + i];
    ledger->equity[bar_count - 1] = book->equity;
}

static json_t *price_or_null(double price)
{
    return json_number_or_null(price == 0 ? NAN : price);
}

static const char *action_of(const Order *order)
{
    if (order->kind == ORDER_TARGET)
        return "target";
    if (order->kind == ORDER_OPEN)
        return order->size > 0 ? "buy" : "sell";
    return order->kind == ORDER_CLOSE ? "close" : order->stop != 0 ? "stop_loss" : "take_profit";
}

static char *put_in_words(const json_t *order)
{
    static const struct {
        const char *key, *words;
    } PRICES[] = {{"stop", " on a stop at"},
                  {"limit", " at limit"},
                  {"sl", " with stop-loss"},
                  {"tp", " with take-profit"}};
    const char *action = json_get_string(order, "action"), *side = json_get_string(order, "side");
    double size = json_get_number(order, "size");
    const char *closed = g_str_equal(side, "sell") ? "long" : "short";
    GString *text = g_string_new(NULL);
    if (g_str_equal(action, "exit"))
        g_string_printf(text, "a stop or target closed %.10g %s at %.10g", size, closed,
                        json_get_number(order, "price"));
    else if (g_str_equal(action, "close"))
        g_string_printf(text, "close %.10g %s", size, closed);
    else if (g_str_equal(action, "target"))
        g_string_printf(
            text, "hold %.4g%% of equity%s", json_get_number(order, "equity_fraction") * 100,
            json_get_number(order, "equity_fraction") > 0 && g_str_equal(side, "sell") ? " short"
                                                                                       : "");
    else if (isnan(size))
        g_string_printf(text, "%s with %.4g%% of equity", side,
                        json_get_number(order, "equity_fraction") * 100);
    else
        g_string_printf(text, "%s %.10g", side, size);
    for (gsize i = 0; i < G_N_ELEMENTS(PRICES); i++)
        if (!isnan(json_get_number(order, PRICES[i].key)))
            g_string_append_printf(text, "%s %.10g", PRICES[i].words,
                                   json_get_number(order, PRICES[i].key));
    if (json_object_get(order, "at"))
        g_string_append(text, " at the close");
    if (strchr(action, '_'))
        g_string_append(text, g_str_equal(action, "stop_loss") ? " (stop-loss)" : " (take-profit)");
    return g_string_free(text, FALSE);
}

static json_t *with_summary(json_t *order)
{
    g_autofree char *summary = put_in_words(order);
    json_object_set_new(order, "summary", json_string(summary));
    return order;
}

json_t *position_describe_order(const Backtest *backtest, const Order *order)
{
    unsigned flags = (unsigned)order->flags;
    double unit = backtest->unit, size = fabs(order->size);
    bool is_share =
        order->kind == ORDER_TARGET || (order->kind == ORDER_OPEN && !(flags & ORDER_IN_UNITS));
    return with_summary(json_pack(
        "{s:s, s:s, s:o, s:o, s:o, s:o, s:o, s:o, s:s*}", "action", action_of(order), "side",
        order->size > 0 ? "buy" : "sell", "size", json_number_or_null(is_share ? NAN : size * unit),
        "equity_fraction", json_number_or_null(is_share ? size : NAN), "limit",
        price_or_null(order->limit / unit), "stop", price_or_null(order->stop / unit), "sl",
        price_or_null(order->sl / unit), "tp", price_or_null(order->tp / unit), "at",
        flags & ORDER_AT_CLOSE ? "close" : NULL));
}

json_t *position_describe_exit(const Trade *trade)
{
    return with_summary(json_pack("{s:s, s:s, s:f, s:n, s:n, s:n, s:n, s:n, s:f}", "action", "exit",
                                  "side", trade->size < 0 ? "buy" : "sell", "size",
                                  fabs(trade->size), "equity_fraction", "limit", "stop", "sl", "tp",
                                  "price", trade->exit_price));
}

static json_t *describe_position(const Book *book, const Bars *bars)
{
    double price = bars->columns[COLUMN_CLOSE][bars->count - 1], size = 0, profit = 0;
    json_t *trades = json_array();
    for (gsize i = 0; i < book->held_count; i++) {
        const Trade *held = &book->held[i].trade;
        double own = trade_point_value(held) * (price - held->entry_price);
        size += held->size;
        profit += own;
        if (i < BOOK_MOST_SHOWN)
            json_array_append_new(
                trades, json_pack("{s:o, s:f, s:f, s:o, s:o, s:o}", "entry_time",
                                  bar_time_to_json(bars->time[held->entry_bar]), "size", held->size,
                                  "entry_price", held->entry_price, "profit",
                                  json_number_or_null(own), "sl", price_or_null(book->held[i].sl),
                                  "tp", price_or_null(book->held[i].tp)));
    }
    const char *side = size > 0 ? "long" : size < 0 ? "short" : "flat";
    return json_pack("{s:s, s:f, s:f, s:o, s:I, s:o}", "side", side, "size", size, "price", price,
                     "profit", json_number_or_null(profit), "trade_count",
                     (json_int_t)book->held_count, "trades", trades);
}

json_t *position_describe(const Backtest *backtest, const Bars *bars)
{
    const Book *book = &backtest->book;
    json_t *orders = json_array();
    for (gsize i = 0; i < MIN(book->pending_count, BOOK_MOST_SHOWN); i++)
        json_array_append_new(orders, position_describe_order(backtest, &book->pending[i]));
    return json_pack("{s:o, s:o, s:I}", "position", describe_position(book, bars), "pending_orders",
                     orders, "pending_order_count", (json_int_t)book->pending_count);
}
