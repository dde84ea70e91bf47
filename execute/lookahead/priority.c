#include "execute/lookahead/priority.h"

#include <math.h>

/* Until the orders are done, one item in so many is a bar without any. */
#define EVERY_OTHER_BAR 5

/* The bars whose orders can have shaped a trade, and what it made as a share of the equity. */
typedef struct {
    gsize first, last;
    double gain;
} Span;

static bool is_entry(const Order *order)
{
    return order->kind == ORDER_OPEN || order->kind == ORDER_TARGET;
}

/* A side for each bar, as in RankedBar. An entry beats the other orders of its bar. */
static gint8 *find_sides(const Backtest *full, const Bars *tested, bool only_entries)
{
    gint8 *sides = g_new0(gint8, tested->count);
    double target = 0;
    for (const Order *order = full->orders; order < full->orders + full->order_count; order++) {
        if (order->bar < 0 || order->bar >= (double)tested->count)
            continue;
        gint8 *side = &sides[(gsize)order->bar];
        bool is_target = order->kind == ORDER_TARGET;
        if (is_entry(order) || !(only_entries || *side))
            *side = order->size > (is_target ? target : 0) ? 1 : -1;
        target = is_target ? order->size : target;
    }
    return sides;
}

/* For each bar, where the span of a trade that enters on it starts. Any entry order since the last
 * entry may be the one that filled; if there was none, an older one was still waiting. */
static gsize *find_starts(const Backtest *full, const Bars *tested)
{
    g_autofree gint8 *has_entry_order = find_sides(full, tested, true);
    g_autofree bool *has_entry = g_new0(bool, tested->count);
    for (gsize i = 0; i < full->ledger.trade_count + full->ledger.open_count; i++)
        has_entry[full->ledger.trades[i].entry_bar] = true;
    gsize *starts = g_new(gsize, tested->count), start = 0;
    bool is_spent = true;
    for (gsize bar = 0; bar < tested->count; bar++) {
        starts[bar] = start;
        is_spent |= has_entry[bar];
        if (has_entry_order[bar] && is_spent) {
            start = bar;
            is_spent = false;
        }
    }
    return starts;
}

static GArray *find_spans(const Backtest *full, const Bars *tested)
{
    const Ledger *ledger = &full->ledger;
    g_autofree gsize *starts = find_starts(full, tested);
    GArray *spans = g_array_new(FALSE, FALSE, sizeof(Span));
    for (gsize i = 0; i < ledger->trade_count + ledger->open_count; i++) {
        Trade trade = ledger->trades[i];
        if (i >= ledger->trade_count) {
            trade.exit_bar = tested->count - 1;
            trade.exit_price = tested->columns[COLUMN_CLOSE][trade.exit_bar];
        }
        double equity = ledger->equity[MAX(trade.entry_bar, 1) - 1];
        double gain = trade_profit(&trade) / equity;
        bool is_exit_ordered_before =
            trade.exit_moment != AT_CLOSE && !ledger->is_librarys && trade.exit_bar > 0;
        Span span = {starts[trade.entry_bar],
                     MAX(trade.entry_bar, trade.exit_bar - is_exit_ordered_before),
                     isfinite(gain) ? gain : 0};
        g_array_append_val(spans, span);
    }
    return spans;
}

static int by_gain(const void *a, const void *b)
{
    const Span *left = a, *right = b;
    return (left->gain < right->gain) - (left->gain > right->gain)
               ?: (left->first > right->first) - (left->first < right->first);
}

/* The first bar from `bar` on that is not taken. Trades can overlap by the thousand, so each search
 * shortens the way for the next. */
static gsize find_free(gsize *next, gsize bar)
{
    while (next[bar] != bar) {
        next[bar] = next[next[bar]];
        bar = next[bar];
    }
    return bar;
}

static GArray *list_order_bars(const Backtest *full, const Bars *tested, const gint8 *sides)
{
    gsize end = tested->count - 1;
    g_autofree gsize *next = g_new(gsize, tested->count + 1);
    for (gsize bar = 0; bar <= tested->count; bar++)
        next[bar] = bar < end && (bar == 0 || !sides[bar]) ? bar + 1 : bar;
    g_autoptr(GArray) spans = find_spans(full, tested);
    g_array_sort(spans, by_gain);
    g_array_append_val(spans, ((Span){.last = end})); /* the orders that made no trade */

    GArray *items = g_array_new(FALSE, FALSE, sizeof(RankedBar));
    for (guint i = 0; i < spans->len; i++) {
        Span span = g_array_index(spans, Span, i);
        for (gsize bar = find_free(next, span.first); bar <= span.last && bar < end;
             bar = find_free(next, bar)) {
            g_array_append_val(items, ((RankedBar){bar, sides[bar]}));
            next[bar] = bar + 1;
        }
    }
    return items;
}

/* Each is a span of one bar. Its gain is the move that follows, over one bar and over as many as a
 * trade lasts: the most that a skip could have saved. */
static GArray *list_other_bars(const Backtest *full, const Bars *tested, const gint8 *sides)
{
    const Ledger *ledger = &full->ledger;
    double held = 0;
    for (gsize i = 0; i < ledger->trade_count; i++)
        held += (double)ledger->trades[i].exit_bar - (double)ledger->trades[i].entry_bar;
    gsize length = (gsize)fmax(held / (double)MAX(ledger->trade_count, 1), 1);

    const double *close = tested->columns[COLUMN_CLOSE];
    GArray *bars = g_array_new(FALSE, FALSE, sizeof(Span));
    for (gsize bar = ledger->warmup_bars + 1; bar < tested->count - 1; bar++) {
        double later = close[MIN(bar + length, tested->count - 1)];
        double move = fabs(close[bar + 1] / close[bar] - 1) + fabs(later / close[bar] - 1);
        if (!sides[bar])
            g_array_append_val(bars, ((Span){bar, bar, isfinite(move) ? move : 0}));
    }
    g_array_sort(bars, by_gain);
    return bars;
}

GArray *priority_rank(const Backtest *full, const Bars *tested, const bool *is_checked)
{
    g_autofree gint8 *sides = find_sides(full, tested, false);
    g_autoptr(GArray) orders = list_order_bars(full, tested, sides);
    g_autoptr(GArray) others = list_other_bars(full, tested, sides);
    GArray *ranked = g_array_new(FALSE, FALSE, sizeof(RankedBar));
    for (guint i = 0, j = 0; i < orders->len || j < others->len;) {
        bool is_others_turn = (i + j + 1) % EVERY_OTHER_BAR == 0 && j < others->len;
        RankedBar item = i < orders->len && !is_others_turn
                             ? g_array_index(orders, RankedBar, i++)
                             : (RankedBar){g_array_index(others, Span, j++).first, 0};
        if (!is_checked[item.bar])
            g_array_append_val(ranked, item);
    }
    return ranked;
}

/* Returns, for each bar and one more, how many before it have an order that was not checked. */
static gsize *count_bars(const Backtest *full, const Bars *tested, const bool *is_checked,
                         Coverage *coverage)
{
    g_autofree gint8 *sides = find_sides(full, tested, false);
    gsize *missed = g_new0(gsize, tested->count + 1);
    for (gsize bar = full->ledger.warmup_bars + 1; bar < tested->count - 1; bar++) {
        bool has_order = sides[bar] != 0;
        *(has_order ? &coverage->order_bars : &coverage->other_bars) += 1;
        *(has_order ? &coverage->order_bars_checked : &coverage->other_bars_checked) +=
            is_checked[bar];
        missed[bar + 1] = coverage->order_bars - coverage->order_bars_checked;
    }
    missed[tested->count] = missed[tested->count - 1];
    return missed;
}

void coverage_set_profit(Coverage *coverage, double net, double won, double unchecked)
{
    coverage->profit = unchecked > 0 ? 1 - unchecked / won : 1;
    coverage->net_profit = unchecked == 0 ? 1 : net > unchecked ? 1 - unchecked / net : 0;
}

Coverage priority_coverage(const Backtest *full, const Bars *tested, const bool *is_checked)
{
    Coverage coverage = {0};
    g_autofree gsize *missed = count_bars(full, tested, is_checked, &coverage);
    g_autoptr(GArray) spans = find_spans(full, tested);
    double net = 0, won = 0, unchecked = 0;
    for (guint i = 0; i < spans->len; i++) {
        Span span = g_array_index(spans, Span, i);
        net += span.gain;
        won += fmax(span.gain, 0);
        unchecked += missed[span.last + 1] > missed[span.first] ? fmax(span.gain, 0) : 0;
    }
    coverage_set_profit(&coverage, net, won, unchecked);
    return coverage;
}
