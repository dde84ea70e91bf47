/* Which orders a bar fills, at what price, and in what order. A bar does not say whether its high
 * or its low came first, so a trade that may have met its stop-loss did. */
#include "broker/internal.h"

/* A bar as one side sees it: a buyer's best price is the low, and a seller's the high. Prices are
 * negated for a seller, so that less is always better. */
typedef struct {
    double side, open, best, worst, close;
} View;

static View view_of(const Broker *broker, const Ticket *ticket)
{
    const Instrument *instrument = &broker->market.instruments[ticket->instrument];
    size_t bar = broker->bar;
    double high = instrument->high[bar], low = instrument->low[bar];
    return ticket->size > 0 || ticket->kind == ORDER_TARGET
               ? (View){1, instrument->open[bar], low, high, instrument->close[bar]}
               : (View){-1, -instrument->open[bar], -high, -low, -instrument->close[bar]};
}

static bool is_at_market(const Ticket *ticket)
{
    return ticket->limit == 0 && ticket->stop == 0;
}

static bool is_stop_reached(const Ticket *ticket, View view)
{
    return ticket->stop != 0 && view.worst >= view.side * ticket->stop;
}

/* The part of the bar after an entry inside it. A stop order entered on the way to its take-profit.
 * A limit order entered on the way to its stop-loss, and only the close surely came later. */
static View after_entry(View view, const Ticket *ticket, const Lot *lot)
{
    view.open = view.side * lot->quoted;
    if (ticket->limit != 0 && lot->has_limit)
        view.best = fmin(view.open, view.close);
    return view;
}

static bool find_fill(const Broker *broker, const Ticket *ticket, Fill *fill)
{
    View view = view_of(broker, ticket);
    const Lot *lot = ticket->is_fresh ? &broker->lots[ticket->lot] : NULL;
    bool is_late = lot && lot->trade.entry_moment == IN_BAR;
    if (is_late)
        view = after_entry(view, ticket, lot);
    if (isnan(view.open) || (ticket->stop != 0 && !is_stop_reached(ticket, view)))
        return false;

    double stop = view.side * ticket->stop, limit = view.side * ticket->limit;
    double price = ticket->stop != 0 ? fmax(view.open, stop) : view.open;
    if (ticket->limit != 0) {
        /* A limit beyond a stop that came inside the bar may have been touched only before it. */
        double best = price != view.open && limit <= stop ? view.close : view.best;
        if (!(best <= limit))
            return false;
        price = fmin(price, limit);
        is_late |= ticket->stop != 0 && stop > view.open;
    }
    double placed_for = ticket->stop != 0 ? ticket->stop : ticket->limit;
    *fill = (Fill){view.side * price, broker->bar, is_late || price != view.open ? IN_BAR : AT_OPEN,
                   ticket->limit == 0,
                   placed_for != 0 ? placed_for : broker->positions[ticket->instrument].close};
    return true;
}

bool match_would_fill(const Broker *broker, Id ticket)
{
    return find_fill(broker, &broker->tickets[ticket], &(Fill){0});
}

static void note_stop_entry(Broker *broker, const Ticket *ticket, Fill fill)
{
    View view = view_of(broker, ticket);
    double stop = view.side * ticket->stop, price = view.side * fill.price;
    double before = view.side * broker->positions[ticket->instrument].close;
    if (ticket->limit != 0 && view.side * ticket->limit <= stop)
        correct(broker, CORRECT_STOP_LIMIT);
    else if (ticket->limit != 0 ? price != stop
                                : broker->terms.trade_on_close && price != fmax(before, stop))
        correct(broker, CORRECT_UNTRADED_PRICE);
}

/* The library looks at the entry's bar only after a market order, and for a stop order's target. */
static void note_departure(Broker *broker, const Ticket *ticket, Fill fill)
{
    const Lot *lot = ticket->is_fresh ? &broker->lots[ticket->lot] : NULL;
    if (ticket->kind == ORDER_OPEN && ticket->stop != 0)
        note_stop_entry(broker, ticket, fill);
    if (!lot || lot->is_at_market)
        return;
    bool meets_stop =
        lot->sl && is_stop_reached(&broker->tickets[lot->sl], view_of(broker, ticket));
    if (ticket->stop != 0)
        correct(broker, CORRECT_ENTRY_BAR_STOP);
    else if (lot->has_limit || meets_stop)
        correct(broker, CORRECT_ENTRY_BAR_TARGET);
}

/* Fills the fresh tickets or the others: those that meet the open, or else all that are left. */
static void sweep(Broker *broker, bool is_fresh, Moment moment)
{
    bool has_overtaken = false;
    Fill fill;
    FOR_EACH_LIVE_TICKET (id, broker) {
        const Ticket *ticket = &broker->tickets[id];
        if (!ticket->is_pending || ticket->is_fresh != is_fresh ||
            !find_fill(broker, ticket, &fill))
            continue;
        if (moment == AT_OPEN && fill.moment != AT_OPEN) {
            has_overtaken = true;
            continue;
        }
        if (has_overtaken)
            correct(broker, CORRECT_OPEN_FIRST);
        note_departure(broker, ticket, fill);
        sizing_fill(broker, id, fill);
    }
}

/* A stop that was reached leaves a limit order. After an entry with a stop-loss or take-profit, the
 * library may go through the bar again, and fill a limit that was touched too early. */
static void age_tickets(Broker *broker)
{
    FOR_EACH_LIVE_TICKET (id, broker) {
        Ticket *ticket = &broker->tickets[id];
        View view = view_of(broker, ticket);
        bool is_touched = ticket->limit != 0 && view.best <= view.side * ticket->limit;
        if (ticket->kind == ORDER_OPEN && is_stop_reached(ticket, view)) {
            ticket->stop = 0;
            if (is_touched && broker->fresh_lots > 0)
                correct(broker, CORRECT_STOP_LIMIT);
        }
        if (ticket->is_fresh && is_touched && broker->fresh_lots > 1)
            correct(broker, CORRECT_ENTRY_BAR_TARGET);
        ticket->is_fresh = false;
    }
}

bool match_begin(Broker *broker)
{
    bool touches_any = false, touches_resting = false;
    for (size_t i = 0; i < broker->market.instrument_count; i++) {
        const Instrument *instrument = &broker->market.instruments[i];
        touches_any |= leaves(instrument, broker->bar, broker->positions[i].of_all);
        touches_resting |= leaves(instrument, broker->bar, broker->positions[i].of_resting);
    }
    broker->passed_over = touches_resting ? 0 : broker->last_resting;
    return touches_any;
}

void match_bar(Broker *broker)
{
    for (size_t i = 0; i < broker->market.instrument_count; i++) {
        double open = broker->market.instruments[i].open[broker->bar];
        broker->positions[i].price = isnan(open) ? broker->positions[i].price : open;
    }
    sweep(broker, false, AT_OPEN);
    sweep(broker, false, IN_BAR);
    if (broker->fresh_lots > 0) {
        sweep(broker, true, AT_OPEN);
        sweep(broker, true, IN_BAR);
    }
    age_tickets(broker);
    queue_let_rest(broker);
}

/* These were placed at the last close, and fill there, once next() has returned. */
void match_on_close(Broker *broker)
{
    bool has_overtaken = false;
    FOR_EACH_LIVE_TICKET (id, broker) {
        const Ticket *ticket = &broker->tickets[id];
        Fill fill = fill_at_close(broker, ticket->instrument);
        if (!ticket->is_pending || ticket->is_fresh)
            continue;
        if (!is_at_market(ticket)) {
            has_overtaken |= match_would_fill(broker, id);
        } else if (fill.bar + 1 == broker->bar) {
            if (has_overtaken)
                correct(broker, CORRECT_OPEN_FIRST);
            sizing_fill(broker, id, fill);
        }
    }
}
