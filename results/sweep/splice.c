#include "results/sweep/splice.h"

#include <math.h>
#include <string.h>

#include "market/flow_columns.h"
#include "results/metrics/buy_hold.h"
#include "results/metrics/weights.h"
#include "results/sweep/clip.h"

/* A part of a backtest, and where it lands in the splice. */
typedef struct {
    const Bars *bars;
    const Ledger *ledger;
    gsize before, last; /* the bar before the part, and its last one */
    gsize place;        /* of `before`, in the splice */
    double scale;
    double cost_in, cost_out; /* commission at the edges, which the backtest did not pay */
} Part;

Splice *splice_new(double cash)
{
    Splice *splice = g_rc_box_new0(Splice);
    splice->bars = bars_new();
    splice->ledger.equity = g_memdup2(&cash, sizeof cash);
    return splice;
}

Splice *splice_share(Splice *splice)
{
    return g_rc_box_acquire(splice);
}

static void splice_clear(void *any)
{
    Splice *splice = any;
    g_clear_pointer(&splice->bars->universe, g_free);
    bars_free(splice->bars);
    ledger_clear(&splice->ledger);
    g_free(splice->held);
}

void splice_free(Splice *splice)
{
    if (splice)
        g_rc_box_release_full(splice, splice_clear);
}

/* `values` may be NULL, for zeros. */
static void append_flow(Bars *to, const char *name, const double *values, gsize first, gsize count)
{
    guint column = STANDARD_COLUMNS;
    while (column < to->column_count && !g_str_equal(to->names[column], name))
        column++;
    bool is_new = column == to->column_count;
    if (is_new && !values)
        return;
    if (is_new)
        bars_add_column(to, name);
    for (gsize i = is_new ? 0 : to->count; i < to->count + count; i++)
        to->columns[column][i] = values && i >= to->count ? values[first + i - to->count] : 0;
}

static Universe *view_from(const Universe *universe, gsize first)
{
    Universe *view = g_memdup2(universe, sizeof *universe);
    for (guint field = 0; field < view->field_count; field++)
        view->values[field] += first;
    return view;
}

/* Of the other columns only those are kept that say what holding earns. */
static void append_bars(Bars *to, const Bars *from, gsize first, gsize end)
{
    gsize count = end - first;
    to->clock = from->clock;
    if (from->universe && !to->universe)
        to->universe = view_from(from->universe, first);
    bars_reserve(to, to->count + count);
    append_flow(to, FLOW_DIVIDEND, holding_dividends(from, &(Ledger){0}), first, count);
    append_flow(to, FLOW_BENCHMARK, holding_benchmark(from), first, count);
    memcpy(to->time + to->count, from->time + first, count * sizeof(gint64));
    for (Column column = 0; column < STANDARD_COLUMNS; column++)
        memcpy(to->columns[column] + to->count, from->columns[column] + first,
               count * sizeof(double));
    to->count += count;
}

static Allocation *copy_allocation(const Allocation *from, gsize bar_count)
{
    Allocation *copy = allocation_new(from->count, from->instruments, bar_count);
    memcpy(copy->bars, from->bars, from->count * sizeof *from->bars);
    memcpy(copy->weights, from->weights, from->count * from->instruments * sizeof(double));
    memcpy(copy->gross, from->gross, bar_count * sizeof(double));
    memcpy(copy->net, from->net, bar_count * sizeof(double));
    memcpy(copy->turnover, from->turnover, bar_count * sizeof(double));
    copy->trades_on_close = from->trades_on_close;
    copy->is_of_futures = from->is_of_futures;
    return copy;
}

Splice *splice_copy(const Bars *bars, const Ledger *ledger)
{
    Splice *copy = g_rc_box_new(Splice);
    *copy = (Splice){bars_new(), .ledger = *ledger};
    append_bars(copy->bars, bars, 0, bars->count);
    copy->ledger.trades =
        g_memdup2(ledger->trades, (ledger->trade_count + ledger->open_count) * sizeof(Trade));
    copy->ledger.equity = g_memdup2(ledger->equity, bars->count * sizeof(double));
    copy->ledger.deposit = g_memdup2(ledger->deposit, bars->count * sizeof(double));
    if (ledger->allocation)
        copy->ledger.allocation = copy_allocation(ledger->allocation, bars->count);
    return copy;
}

static void follow_trades(Ledger *to, Part *part)
{
    const Ledger *from = part->ledger;
    to->trades = g_renew(Trade, to->trades, to->trade_count + from->trade_count);
    for (gsize i = 0; i < from->trade_count; i++) {
        const Trade *whole = &from->trades[i];
        if (whole->exit_bar <= part->before || whole->entry_bar > part->last)
            continue;
        Trade trade = clip_trade(part->bars, from, whole, part->before, part->last);
        trade.entry_bar = trade.entry_bar - part->before + part->place;
        trade.exit_bar = trade.exit_bar - part->before + part->place;
        trade.size *= part->scale;
        trade.carry *= part->scale;
        trade.commission *= part->scale;
        to->trades[to->trade_count++] = trade;
        double rate = trade.commission / (trade.entry_price + trade.exit_price);
        if (from->allocation || !isfinite(rate))
            continue;
        part->cost_in += whole->entry_bar <= part->before ? rate * trade.entry_price : 0;
        part->cost_out += whole->exit_bar > part->last ? rate * trade.exit_price : 0;
    }
}

/* Returns the weights at the close of `bar`, for g_free(). There are none without a ledger. */
static double *weights_at(const Part *part, gsize bar)
{
    const Ledger *ledger = part->ledger;
    double *weights = g_new0(double, universe_count(part->bars->universe));
    for (gsize i = 0; ledger && i < ledger->trade_count; i++) {
        const Trade *trade = &ledger->trades[i];
        if (trade->entry_bar > bar || trade->exit_bar <= bar)
            continue;
        Listing listing = listing_of(part->bars, ledger, trade->instrument);
        weights[trade->instrument] =
            listing_held(&listing, bar) * listing_close(&listing, bar) / ledger->equity[bar];
    }
    return weights;
}

/* The first rebalance is the one that stands as the part starts; without one, it holds nothing. */
static void follow_rebalances(Allocation *to, const Part *part)
{
    const Allocation *from = part->ledger ? part->ledger->allocation : NULL;
    gsize first = from ? rebalances_before(from, part->before + 1) : 0,
          end = from ? rebalances_before(from, part->last) : 0, count = to->count + 1 + end - first;
    gsize row_size = to->instruments * sizeof(double);
    to->bars = g_renew(ptrdiff_t, to->bars, count);
    to->weights = g_realloc_n(to->weights, count, row_size);
    for (gsize next = first; next <= end; next++, to->count++) {
        to->bars[to->count] = (ptrdiff_t)part->place +
                              (next > first ? from->bars[next - 1] - (ptrdiff_t)part->before : 0);
        if (next > 0)
            memcpy(allocation_row(to, to->count), allocation_row(from, next - 1), row_size);
        else
            memset(allocation_row(to, to->count), 0, row_size);
    }
    to->trades_on_close |= from && from->trades_on_close;
    to->is_of_futures |= from && from->is_of_futures;
}

/* `from` may be NULL, for zeros. */
static void follow_bars(double **to, const double *from, const Part *part)
{
    gsize length = part->last - part->before;
    *to = g_renew(double, *to, part->place + length + 1);
    for (gsize i = 1; i <= length; i++)
        (*to)[part->place + i] = from ? from[part->before + i] : 0;
}

/* Returns the share of the account that is left once it has changed to the part's weights. */
static double follow_allocation(Splice *splice, const Part *part)
{
    gsize instruments = universe_count(part->bars->universe);
    Allocation *to = splice->ledger.allocation =
        splice->ledger.allocation ?: allocation_new(0, instruments, 1);
    const Allocation *from = part->ledger ? part->ledger->allocation : &(Allocation){0};
    follow_rebalances(to, part);
    follow_bars(&to->gross, from->gross, part);
    follow_bars(&to->net, from->net, part);
    follow_bars(&to->turnover, from->turnover, part);

    g_autofree double *old = splice->held, *taken = weights_at(part, part->before);
    splice->held = weights_at(part, part->last);
    double change = 0, rate = commission_paid(part->ledger ?: &splice->ledger);
    for (gsize i = 0; i < instruments; i++)
        change += fabs(taken[i] - (old ? old[i] : 0));
    to->turnover[part->place] += change;
    return isfinite(rate * change) ? fmax(1 - rate * change, 0) : 1;
}

/* Cash earns nothing in a part that has no `deposit`, as the account does not. */
static void follow_deposit(Splice *splice, const double *deposit, gsize place)
{
    double *own = splice->ledger.deposit =
        g_renew(double, splice->ledger.deposit, splice->bars->count);
    own[0] = 1;
    for (gsize i = 1; place + i < splice->bars->count; i++)
        own[place + i] = own[place] * (deposit ? deposit[i] / deposit[0] : 1);
}

void splice_follow(Splice *splice, const Bars *bars, const Ledger *ledger, gsize first, gsize end)
{
    bool is_new = splice->bars->count == 0;
    gsize place = is_new ? 0 : splice->bars->count - 1, length = end - first;
    append_bars(splice->bars, bars, first - is_new, end);
    splice->ledger.equity = g_renew(double, splice->ledger.equity, splice->bars->count);
    double *equity = splice->ledger.equity + place;
    bool is_idle = !ledger || equity[0] == 0 || ledger->equity[first - 1] == 0;
    follow_deposit(splice, !is_idle && ledger->deposit ? ledger->deposit + first - 1 : NULL, place);
    splice->ledger.is_librarys |= ledger && ledger->is_librarys;
    Part part = {bars, is_idle ? NULL : ledger, first - 1, end - 1, .place = place};
    double start = equity[0] * (bars->universe ? follow_allocation(splice, &part) : 1);
    if (is_idle) {
        for (gsize i = 1; i <= length; i++)
            equity[i] = start;
        return;
    }

    part.scale = start / ledger->equity[first - 1];
    follow_trades(&splice->ledger, &part);
    for (gsize i = 1; i <= length; i++) {
        double costs = part.cost_in + (i == length ? part.cost_out : 0);
        double value = ledger->equity[part.before + i] * part.scale - costs;
        equity[i] = equity[i - 1] > 0 ? fmax(value, 0) : 0;
    }
}
