/* Opening and closing trades. */
#include "broker/broker.h"
#include "broker/internal.h"

/* The library charges an order's fixed fee for each trade that it opens or closes. */
static double charge(Broker *broker, size_t instrument, double size, double price)
{
    double fee = lots_fee(broker, instrument, size, price);
    if (broker->has_paid_order && costs_of(broker, instrument)->fee_per_order != 0)
        correct(broker, CORRECT_PARTIAL_CLOSE_FEE);
    broker->has_paid_order = true;
    return fee;
}

static void add_to_sums(Position *position, const Trade *trade)
{
    position->units += trade->size;
    position->gross += fabs(trade->size);
    position->cost += trade->size * trade->entry_price;
    position->invested += fabs(trade->size) * trade->entry_price;
}

/* The sums are made afresh after a close, as taking a lot away would leave its rounding behind. */
const Position *broker_position(Broker *broker, size_t instrument)
{
    Position *position = &broker->positions[instrument];
    if (!position->is_stale)
        return position;
    position->is_stale = false;
    position->units = position->gross = position->cost = position->invested = 0;
    FOR_EACH_LOT (id, broker, instrument)
        add_to_sums(position, &broker->lots[id].trade);
    return position;
}

/* `sign` is -1 to take them back. */
static void pay_for_entry(Broker *broker, const Lot *lot, double sign)
{
    const Trade *trade = &lot->trade;
    Fill fill = {lot->quoted, .slips = !lot->has_limit};
    double slipped = lots_slipped(costs_of(broker, trade->instrument), fill, trade->size);
    CostTotals *totals = &broker->tally.costs;
    broker->cash -= sign * lot->entry_fee;
    totals->commission += sign * lot->entry_fee;
    totals->slippage += sign * trade_point_value(trade) * (slipped - lot->quoted);
    totals->spread += sign * trade_point_value(trade) * (trade->entry_price - slipped);
}

static void protect(Broker *broker, Id lot, double stop, double limit)
{
    double price = stop + limit;
    if (price > 0 && price < INFINITY)
        queue_protect(broker, lot, stop, limit);
    else
        broker->has_bad_bracket |= price != 0;
}

void lots_open(Broker *broker, Id origin, double size, Fill fill)
{
    const Ticket *ticket = &broker->tickets[origin];
    const Costs *costs = costs_of(broker, ticket->instrument);
    Position *position = &broker->positions[ticket->instrument];
    double price = lots_with_spread(costs, lots_slipped(costs, fill, size), size);
    double fee = charge(broker, ticket->instrument, size, price);
    Id id = (Id)++broker->lot_count;
    Lot *lot = &broker->lots[id];
    *lot = (Lot){{fill.bar, fill.bar, size, price, price, .multiplier = costs->multiplier,
                  .entry_moment = fill.moment, .exit_moment = fill.moment,
                  .instrument = ticket->instrument},
                 fill.price,
                 fee,
                 position->carry[size > 0],
                 origin,
                 .previous = position->last,
                 .is_open = true,
                 .is_at_market = ticket->limit == 0 && ticket->stop == 0,
                 .has_limit = ticket->limit != 0};
    *(position->last ? &broker->lots[position->last].next : &position->first) = id;
    position->last = id;
    add_to_sums(position, &lot->trade);
    pay_for_entry(broker, lot, 1);
    protect(broker, id, 0, ticket->tp);
    protect(broker, id, ticket->sl, 0);
    broker->fresh_lots += broker->is_matching && (lot->sl || lot->tp);
}

static void remove_lot(Broker *broker, Lot *lot)
{
    Position *position = &broker->positions[lot->trade.instrument];
    *(lot->previous ? &broker->lots[lot->previous].next : &position->first) = lot->next;
    *(lot->next ? &broker->lots[lot->next].previous : &position->last) = lot->previous;
    queue_remove(broker, lot->sl);
    queue_remove(broker, lot->tp);
    position->is_stale = true;
    lot->is_open = false;
}

void lots_undo(Broker *broker, Id id)
{
    pay_for_entry(broker, &broker->lots[id], -1);
    remove_lot(broker, &broker->lots[id]);
    broker->tally.orders.filled--;
}

/* Returns a closed lot of `size`, which leaves the rest open. The library charges each part the
 * whole of a fixed fee. */
static Id split(Broker *broker, Id whole, double size)
{
    Id id = (Id)++broker->lot_count;
    Lot *rest = &broker->lots[whole], *part = &broker->lots[id];
    size_t instrument = rest->trade.instrument;
    const Costs *costs = costs_of(broker, instrument);
    *part = *rest;
    part->is_open = false;
    part->sl = part->tp = 0;
    part->trade.size = size;
    rest->trade.size = costs_round(costs, rest->trade.size - size);
    if (costs->fee_per_order != 0 || broker->terms.commission) {
        part->entry_fee *= size / (size + rest->trade.size);
        rest->entry_fee -= part->entry_fee;
        correct(broker, CORRECT_PARTIAL_CLOSE_FEE);
    } else {
        part->entry_fee = lots_fee(broker, instrument, size, part->trade.entry_price);
        rest->entry_fee = lots_fee(broker, instrument, rest->trade.size, rest->trade.entry_price);
    }
    if (rest->sl)
        broker->tickets[rest->sl].size = -rest->trade.size;
    if (rest->tp)
        broker->tickets[rest->tp].size = -rest->trade.size;
    broker->positions[instrument].is_stale = true;
    return id;
}

Trade broker_open_trade(const Broker *broker, Id id)
{
    const Lot *lot = &broker->lots[id];
    Trade trade = lot->trade;
    double carry = broker->positions[trade.instrument].carry[trade.size > 0];
    trade.commission = lot->entry_fee;
    trade.carry = fabs(trade.size) * (carry - lot->carry_mark);
    return trade;
}

void lots_reduce(Broker *broker, Id id, double size, Fill fill)
{
    size_t instrument = broker->lots[id].trade.instrument;
    const Costs *costs = costs_of(broker, instrument);
    if (costs_round(costs, broker->lots[id].trade.size + size) == 0)
        remove_lot(broker, &broker->lots[id]);
    else
        id = split(broker, id, -size);

    Trade *trade = &broker->lots[id].trade;
    *trade = broker_open_trade(broker, id);
    trade->exit_price = lots_slipped(costs, fill, size);
    trade->exit_bar = fill.bar;
    trade->exit_moment = fill.moment;
    double fee = charge(broker, instrument, trade->size, trade->exit_price);
    trade->commission += fee;
    broker->cash += trade_point_value(trade) * (trade->exit_price - trade->entry_price) - fee;
    broker->tally.costs.commission += fee;
    broker->tally.costs.slippage += trade_point_value(trade) * (fill.price - trade->exit_price);
    broker->closed[broker->closed_count++] = id;
}
