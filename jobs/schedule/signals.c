#include "jobs/schedule/signals.h"

#include <math.h>
#include <string.h>

#include "jobs/schedule/position.h"

#define MOST_IN_SUMMARY 4

/* What happened on a bar. A market order is marked on the bar of its fill. */
enum {
    HAS_SIGNAL = 1,
    HAS_MARKET_BUY = 2,
    HAS_MARKET_SELL = 4,
    HAS_BOUGHT = 8,
    HAS_SOLD = 16,
};

typedef struct {
    const SignalSource *source;
    bool is_on_close;
    GPtrArray *orders; /* those that are signals, borrowed from the log */
    guint8 *marks;     /* for each bar */
} Survey;

static void survey_clear(Survey *survey)
{
    g_ptr_array_unref(survey->orders);
    g_free(survey->marks);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Survey, survey_clear)

static int compare_but_for_kind(const void *one, const void *other)
{
    Order a = *(const Order *)one, b = *(const Order *)other;
    a.kind = b.kind = a.subject = b.subject = a.flags = b.flags = 0;
    return memcmp((const char *)&a, (const char *)&b, sizeof a);
}

/* Returns false if `order` was not there to count down. */
static bool tally(GTree *counts, const Order *order, int step)
{
    int count = GPOINTER_TO_INT(g_tree_lookup(counts, order)) + step;
    if (count >= 0)
        g_tree_insert(counts, (void *)order, GINT_TO_POINTER(count));
    return count >= 0;
}

/* An order is no news if one with its terms was cancelled on the same bar: it was either withdrawn,
 * as exclusive_orders does with a close, or only renewed. The orders of the forced close are logged
 * one past the last bar. */
static GPtrArray *list_new_orders(const Backtest *backtest, gsize bar_count)
{
    const Order *end = backtest->orders + backtest->order_count;
    g_autoptr(GTree) cancelled = g_tree_new(compare_but_for_kind);
    for (const Order *order = backtest->orders; order < end; order++)
        if (order->kind == ORDER_CANCEL)
            tally(cancelled, order, +1);
    GPtrArray *orders = g_ptr_array_new();
    for (const Order *order = backtest->orders; order < end; order++)
        if (order->kind != ORDER_PROTECT && order->kind != ORDER_CANCEL && order->bar >= 0 &&
            order->bar < (double)bar_count && !tally(cancelled, order, -1))
            g_ptr_array_add(orders, (void *)order);
    return orders;
}

static bool is_at_market(const Order *order)
{
    return order->limit == 0 && order->stop == 0;
}

static gsize fill_bar(const Survey *survey, const Order *market_order)
{
    bool is_at_close = survey->is_on_close || (unsigned)market_order->flags & ORDER_AT_CLOSE;
    return (gsize)market_order->bar + !is_at_close;
}

/* Whether a standing order closed it. A market order was a signal already. */
static bool is_exit(const Survey *survey, const Trade *trade)
{
    return trade->exit_moment == IN_BAR ||
           !(survey->marks[trade->exit_bar] & (trade->size > 0 ? HAS_MARKET_SELL : HAS_MARKET_BUY));
}

/* The broker drops a market order that the cash does not cover, and then nothing trades its way. */
static bool is_refused(const Survey *survey, const Order *order)
{
    return order->kind == ORDER_OPEN && is_at_market(order) &&
           (gsize)order->bar + 1 < survey->source->bars->count &&
           !(survey->marks[fill_bar(survey, order)] & (order->size > 0 ? HAS_BOUGHT : HAS_SOLD));
}

static void mark_bars(const Survey *survey)
{
    const Ledger *ledger = survey->source->ledger;
    FOR_EACH_POINTER (const Order, order, survey->orders) {
        int side = order->kind == ORDER_TARGET ? HAS_MARKET_BUY | HAS_MARKET_SELL
                   : order->size > 0           ? HAS_MARKET_BUY
                                               : HAS_MARKET_SELL;
        survey->marks[(gsize)order->bar] |= HAS_SIGNAL;
        survey->marks[fill_bar(survey, order)] |= is_at_market(order) ? side : 0;
    }
    for (gsize i = 0; i < ledger->trade_count + ledger->open_count; i++) {
        const Trade *trade = &ledger->trades[i];
        survey->marks[trade->entry_bar] |= trade->size > 0 ? HAS_BOUGHT : HAS_SOLD;
        if (i < ledger->trade_count)
            survey->marks[trade->exit_bar] |= (trade->size > 0 ? HAS_SOLD : HAS_BOUGHT) |
                                              (is_exit(survey, trade) ? HAS_SIGNAL : 0);
    }
}

static void warn_of_refusals(const Survey *survey, Warnings *warnings)
{
    gsize placed = 0, refused = 0;
    FOR_EACH_POINTER (const Order, order, survey->orders) {
        bool counts = (gsize)order->bar > survey->source->start;
        placed += counts;
        refused += counts && is_refused(survey, order);
    }
    if (refused)
        warnings_add(warnings, "orders_cancelled",
                     "orders cancelled for lack of cash: %zu of %zu. A signal is an order and not "
                     "a fill, so go by the position",
                     refused, placed);
}

static json_t *describe_order(const Survey *survey, const Order *order)
{
    json_t *described = position_describe_order(survey->source->backtest, order);
    if (is_refused(survey, order))
        json_object_update_new(described, json_pack("{s:b, s:s+}", "is_cancelled", true, "summary",
                                                    json_get_string(described, "summary"),
                                                    " (cancelled for lack of cash)"));
    return described;
}

static bool has_room(const json_t *orders)
{
    return orders && json_array_size(orders) < BOOK_MOST_SHOWN;
}

static void add_exits(const Survey *survey, json_t **by_bar)
{
    const Ledger *ledger = survey->source->ledger;
    for (const Trade *trade = ledger->trades; trade < ledger->trades + ledger->trade_count; trade++)
        if (has_room(by_bar[trade->exit_bar]) && is_exit(survey, trade))
            json_array_append_new(by_bar[trade->exit_bar], position_describe_exit(trade));
}

static void add_orders(const Survey *survey, OrderKind kind, json_t **by_bar)
{
    FOR_EACH_POINTER (const Order, order, survey->orders)
        if (order->kind == kind && has_room(by_bar[(gsize)order->bar]))
            json_array_append_new(by_bar[(gsize)order->bar], describe_order(survey, order));
}

json_t *signal_describe(const Bars *bars, gsize bar, json_t *orders)
{
    g_autoptr(GString) summary = g_string_new(NULL);
    for (gsize i = 0; i < MIN(json_array_size(orders), MOST_IN_SUMMARY); i++)
        g_string_append_printf(summary, "%s%s", i ? ", " : "",
                               json_get_string(json_array_get(orders, i), "summary"));
    if (json_array_size(orders) > MOST_IN_SUMMARY)
        g_string_append(summary, ", and more");
    return json_pack("{s:o, s:f, s:s, s:o}", "time", bar_time_to_json(bars->time[bar]), "price",
                     bars->columns[COLUMN_CLOSE][bar], "summary", summary->str, "orders", orders);
}

json_t *signals_find(const SignalSource *source, gsize first, gsize fewest, gsize *count,
                     Warnings *warnings)
{
    const Bars *bars = source->bars;
    g_auto(Survey) survey = {source, json_get_flag(source->backtest->settings, "trade_on_close"),
                             list_new_orders(source->backtest, bars->count),
                             g_new0(guint8, bars->count + 1)};
    mark_bars(&survey);
    warn_of_refusals(&survey, warnings);

    g_autofree json_t **by_bar = g_new0(json_t *, bars->count);
    *count = 0;
    for (gsize bar = bars->count - 1; bar > source->start; bar--)
        if (survey.marks[bar] & HAS_SIGNAL && (++*count <= fewest || bar >= first))
            by_bar[bar] = json_array();
    add_exits(&survey, by_bar);
    add_orders(&survey, ORDER_CLOSE, by_bar); /* the broker fills these first */
    add_orders(&survey, ORDER_OPEN, by_bar);
    add_orders(&survey, ORDER_TARGET, by_bar);

    json_t *signals = json_array();
    for (gsize bar = 0; bar < bars->count; bar++)
        if (by_bar[bar])
            json_array_append_new(signals, signal_describe(bars, bar, by_bar[bar]));
    return signals;
}
