#include "results/sweep/splice.h"

#include <math.h>
#include <string.h>

#include "market/flow_columns.h"
#include "results/metrics/buy_hold.h"

/* A part of a backtest, and where it lands in the splice. */
typedef struct {
    const double *close;
    gsize before, last; /* the bar before the part, and its last one */
    gsize place;        /* of `before`, in the splice */
    double scale;
    double cost_in, cost_out; /* commission at the edges, which the backtest did not pay */
} Part;

Splice *splice_new(double cash)
{
    Splice *splice = g_new0(Splice, 1);
    splice->bars = bars_new();
    splice->ledger.equity = g_memdup2(&cash, sizeof cash);
    return splice;
}

void splice_free(Splice *splice)
{
    if (!splice)
        return;
    bars_free(splice->bars);
    ledger_clear(&splice->ledger);
    g_free(splice);
}

/* Of the other columns only the dividends are kept, which holding earns too. */
static void append_dividends(Bars *to, const Bars *from, gsize first, gsize count)
{
    const double *dividends = holding_dividends(from, &(Ledger){0});
    bool is_new = dividends && to->column_count == STANDARD_COLUMNS;
    if (is_new)
        bars_add_column(to, FLOW_DIVIDEND);
    if (to->column_count == STANDARD_COLUMNS)
        return;
    for (gsize i = is_new ? 0 : to->count; i < to->count + count; i++)
        to->columns[STANDARD_COLUMNS][i] =
            dividends && i >= to->count ? dividends[first + i - to->count] : 0;
}

static void append_bars(Bars *to, const Bars *from, gsize first, gsize end)
{
    gsize count = end - first;
    to->clock = from->clock;
    bars_reserve(to, to->count + count);
    append_dividends(to, from, first, count);
    memcpy(to->time + to->count, from->time + first, count * sizeof(gint64));
    for (Column column = 0; column < STANDARD_COLUMNS; column++)
        memcpy(to->columns[column] + to->count, from->columns[column] + first,
               count * sizeof(double));
    to->count += count;
}

Splice *splice_copy(const Bars *bars, const Ledger *ledger)
{
    Splice *copy = g_new(Splice, 1);
    *copy = (Splice){bars_new(), *ledger};
    append_bars(copy->bars, bars, 0, bars->count);
    copy->ledger.trades =
        g_memdup2(ledger->trades, (ledger->trade_count + ledger->open_count) * sizeof(Trade));
    copy->ledger.equity = g_memdup2(ledger->equity, bars->count * sizeof(double));
    copy->ledger.deposit = g_memdup2(ledger->deposit, bars->count * sizeof(double));
    return copy;
}

/* The ledger does not say on which bars a trade's carry was paid. */
static double share_of_bars(const Trade *piece, const Trade *whole)
{
    if (whole->exit_bar <= whole->entry_bar)
        return 1;
    return (double)(piece->exit_bar - piece->entry_bar) /
           (double)(whole->exit_bar - whole->entry_bar);
}

static Trade clip_trade(const Trade *whole, Part *part)
{
    Trade trade = *whole;
    double rate = part->scale * whole->commission / (whole->entry_price + whole->exit_price);
    rate = isfinite(rate) ? rate : 0;
    if (trade.entry_bar <= part->before) {
        trade.entry_bar = part->before;
        trade.entry_moment = AT_CLOSE;
        trade.entry_price = part->close[part->before];
        part->cost_in += rate * trade.entry_price;
    }
    if (trade.exit_bar > part->last) {
        trade.exit_bar = part->last;
        trade.exit_moment = AT_CLOSE;
        trade.exit_price = part->close[part->last];
        part->cost_out += rate * trade.exit_price;
    }
    trade.carry *= part->scale * share_of_bars(&trade, whole);
    trade.entry_bar = trade.entry_bar - part->before + part->place;
    trade.exit_bar = trade.exit_bar - part->before + part->place;
    trade.size *= part->scale;
    trade.commission = rate * (trade.entry_price + trade.exit_price);
    return trade;
}

static void follow_trades(Ledger *to, const Ledger *from, Part *part)
{
    to->trades = g_renew(Trade, to->trades, to->trade_count + from->trade_count);
    for (gsize i = 0; i < from->trade_count; i++) {
        const Trade *trade = &from->trades[i];
        if (trade->exit_bar > part->before && trade->entry_bar <= part->last)
            to->trades[to->trade_count++] = clip_trade(trade, part);
    }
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
    if (is_idle) {
        for (gsize i = 1; i <= length; i++)
            equity[i] = equity[0];
        return;
    }

    Part part = {bars->columns[COLUMN_CLOSE], first - 1, end - 1, place,
                 .scale = equity[0] / ledger->equity[first - 1]};
    follow_trades(&splice->ledger, ledger, &part);
    for (gsize i = 1; i <= length; i++) {
        double costs = part.cost_in + (i == length ? part.cost_out : 0);
        double value = ledger->equity[part.before + i] * part.scale - costs;
        equity[i] = equity[i - 1] > 0 ? fmax(value, 0) : 0;
    }
}
