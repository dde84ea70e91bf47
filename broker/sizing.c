/* How many units an order trades, and whether the cash covers them. */
#include "broker/broker.h"
#include "broker/internal.h"

/* A script that rounds to the nearest unit may ask for this much more than it can pay for. */
#define MOST_ROUNDING 0.01
#define FEE_GUESSES 16

/* An order to enter, at its fill. */
typedef struct {
    Broker *broker;
    Id id;
    size_t instrument;
    const Costs *costs;
    Fill fill;
    double side;
    double price; /* with slippage */
    double value; /* of one unit, with the spread too */
} Entry;

static Entry entry_of(Broker *broker, Id id, double side, Fill fill)
{
    size_t instrument = broker->tickets[id].instrument;
    const Costs *costs = costs_of(broker, instrument);
    double price = lots_slipped(costs, fill, side);
    return (Entry){
        broker, id,   instrument, costs,
        fill,   side, price,      lots_with_spread(costs, price, side) * costs->multiplier};
}

/* Rounds down as Python's // does, which is never misled by a quotient that rounds up. */
static double units_in(const Costs *costs, double money, double each)
{
    double step = each / costs->steps_per_unit;
    return money > 0 && step > 0 ? rint((money - fmod(money, step)) / step) / costs->steps_per_unit
                                 : 0;
}

static double cost_of_each(const Entry *entry, double units)
{
    return entry->value +
           lots_fee(entry->broker, entry->instrument, entry->side * units, entry->price) / units;
}

static double affordable(const Entry *entry, double money)
{
    const Costs *costs = entry->costs;
    if (!entry->broker->terms.commission)
        return units_in(costs, money - order_fee(entry->broker, costs),
                        entry->value + entry->price * costs->multiplier * costs->commission +
                            costs->fee_per_unit);
    double units = units_in(costs, money, entry->value);
    for (int guess = 0; guess < FEE_GUESSES && units > 0; guess++) {
        double each = cost_of_each(entry, units);
        if (units * each <= money)
            return units;
        units = fmin(units_in(costs, money, each),
                     costs_round(costs, units - 1 / costs->steps_per_unit));
    }
    return 0;
}

static double power(const Entry *entry)
{
    return broker_free_margin(entry->broker) * entry->broker->leverage;
}

/* The library values the open trades at the close of the bar, which is still to come. */
static double library_power(const Entry *entry)
{
    Broker *broker = entry->broker;
    Position *position = &broker->positions[entry->instrument];
    double price = position->price,
           close = broker->market.instruments[entry->instrument].close[broker->bar];
    position->price = isnan(close) ? price : close;
    double found = power(entry);
    position->price = price;
    return found;
}

/* The library also charges the fee for a whole order on each unit. */
static double units_of_share(const Entry *entry, double share)
{
    const Costs *costs = entry->costs;
    double each = cost_of_each(entry, share), money = power(entry) * share;
    bool has_fixed_fee = costs->fee_per_order != 0 || entry->broker->terms.commission;
    double units = has_fixed_fee ? affordable(entry, money) : units_in(costs, money, each);
    double library_units = units_in(costs, library_power(entry) * share, each);
    if (fabs(units - library_units) > units * 1e-12)
        correct(entry->broker, CORRECT_SIZING);
    return units;
}

/* Closes opposite trades, oldest first. Returns the units that are left to open. */
static double offset(const Entry *entry, double units)
{
    Broker *broker = entry->broker;
    const Position *position = broker_position(broker, entry->instrument);
    if (position->gross == entry->side * position->units)
        return units;
    FOR_EACH_LOT (id, broker, entry->instrument) {
        double held = -entry->side * broker->lots[id].trade.size, closed = fmin(held, units);
        if (closed <= 0)
            continue;
        lots_reduce(broker, id, entry->side * closed, entry->fill);
        if ((units = costs_round(entry->costs, units - closed)) <= 0)
            break;
    }
    return units;
}

/* What the account would hold with these units, over its equity, at the prices that the strategy
 * saw when it asked. */
static double leverage_asked(const Entry *entry, double units)
{
    Broker *broker = entry->broker;
    double value = units * fmin(entry->fill.asked, entry->fill.price) * entry->costs->multiplier;
    for (size_t i = 0; i < broker->market.instrument_count; i++) {
        const Position *position = broker_position(broker, i);
        value += position->gross * position->close * costs_of(broker, i)->multiplier;
    }
    return value / broker->seen_equity;
}

static void cancel(Broker *broker, bool is_lost, double leverage)
{
    OrderCounts *orders = &broker->tally.orders;
    orders->cancelled++;
    orders->lost += is_lost;
    if (is_lost && leverage > broker->leverage)
        orders->leverage = fmax(orders->leverage, leverage);
}

static void open_units(const Entry *entry, double units)
{
    entry->broker->tally.orders.filled++;
    if (units > 0)
        lots_open(entry->broker, entry->id, entry->side * units, entry->fill);
}

static bool is_within_leverage(const Entry *entry, double units)
{
    double rounding = fmin(0.5 / entry->costs->steps_per_unit, units * MOST_ROUNDING);
    return leverage_asked(entry, units - rounding) <= entry->broker->leverage * (1 + 1e-9);
}

static void open_if_covered(const Entry *entry, double units)
{
    Broker *broker = entry->broker;
    const Ticket *ticket = &broker->tickets[entry->id];
    bool is_share = ticket->is_share, is_covered = true;
    if (units > 0) {
        is_covered = !(units * cost_of_each(entry, units) > power(entry));
        if (is_covered == (units * cost_of_each(entry, fabs(ticket->size)) > library_power(entry)))
            correct(broker, CORRECT_SIZING);
    }
    if (is_covered) {
        open_units(entry, units);
        return;
    }
    double fewer = is_share || is_within_leverage(entry, units)
                       ? fmin(affordable(entry, power(entry)), units)
                       : 0;
    if (fewer <= 0) {
        cancel(broker, true, leverage_asked(entry, units));
        return;
    }
    broker->tally.orders.trimmed++;
    correct(broker, CORRECT_TRIMMED);
    open_units(entry, fewer);
}

static void enter(Broker *broker, Id id, Fill fill)
{
    const Ticket *ticket = &broker->tickets[id];
    Entry entry = entry_of(broker, id, copysign(1, ticket->size), fill);
    double size = fabs(ticket->size);
    double units = ticket->is_share ? units_of_share(&entry, size) : costs_round(entry.costs, size);
    if (units == 0) {
        bool is_in_already = broker_position(broker, entry.instrument)->units * entry.side > 0;
        cancel(broker, !is_in_already, 0);
        return;
    }
    open_if_covered(&entry, broker->terms.hedging ? units : offset(&entry, units));
}

/* The units to buy, or if negative to sell, at the instrument's present price. */
static double distance_to_target(Broker *broker, const Ticket *ticket)
{
    const Costs *costs = costs_of(broker, ticket->instrument);
    const Position *position = broker_position(broker, ticket->instrument);
    double money =
        fabs(ticket->size) * broker_equity(broker) * (1 + 1e-12); /* 0.6 is a little less */
    double wanted = units_in(costs, money, position->price * costs->multiplier);
    return costs_round(costs, copysign(wanted, ticket->size) - position->units);
}

/* As leverage_asked(), at the prices of the fill. */
static double leverage_now(const Entry *entry, double units)
{
    double equity = broker_equity(entry->broker);
    return (equity * entry->broker->leverage - power(entry) +
            units * entry->fill.price * entry->costs->multiplier) /
           equity;
}

/* A target is a share of the equity at the fill, so it is cut to what is left after costs. */
static void go_to_target(Broker *broker, Id id, Fill fill)
{
    const Ticket *ticket = &broker->tickets[id];
    OrderCounts *orders = &broker->tally.orders;
    double distance = distance_to_target(broker, ticket), units = fabs(distance);
    if (distance == 0) {
        if (ticket->size != 0 && broker_position(broker, ticket->instrument)->units == 0) {
            orders->placed++; /* it is too small for one unit */
            cancel(broker, true, 0);
        }
        return;
    }
    Entry entry = entry_of(broker, id, copysign(1, distance), fill);
    double left = offset(&entry, units);
    double asked = left > 0 ? fmax(fabs(ticket->size), leverage_now(&entry, left)) : 0;
    double opened = left > 0 ? fmin(left, affordable(&entry, power(&entry))) : 0;
    if (opened < left && asked > broker->leverage * (1 + MOST_ROUNDING)) {
        orders->placed++;
        cancel(broker, true, asked);
    } else if (opened > 0 || left < units) {
        orders->placed++;
        orders->trimmed += opened < left;
        open_units(&entry, opened);
    }
}

void sizing_fill(Broker *broker, Id id, Fill fill)
{
    const Ticket *ticket = &broker->tickets[id];
    const Lot *lot = ticket->lot ? &broker->lots[ticket->lot] : NULL;
    Position *position = &broker->positions[ticket->instrument];
    /* To close a position is one order, though it makes a ticket for each lot. */
    size_t closed_at = ticket->kind == ORDER_CLOSE ? 1 + fill.bar * MOMENTS + fill.moment : 0;
    broker->has_paid_order = closed_at != 0 && closed_at == position->closed_at;
    if (!lot || lot->is_open)
        position->closed_at = closed_at;
    position->price = fill.price;
    queue_remove(broker, id);
    if (broker->terms.is_late && broker->terms.is_late(broker->terms.user))
        return;
    if (ticket->kind == ORDER_OPEN)
        enter(broker, id, fill);
    else if (!lot)
        go_to_target(broker, id, fill);
    else if (lot->is_open)
        lots_reduce(broker, ticket->lot,
                    copysign(fmin(fabs(ticket->size), fabs(lot->trade.size)), ticket->size), fill);
}
