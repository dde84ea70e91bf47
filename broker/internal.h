/* What the broker's own files share. A ticket or a lot that leaves its list keeps its `next`, so a
 * loop over either goes on whatever is removed. */
#pragma once

#include "broker/state.h"

/* Where an order trades, before the spread and slippage. */
typedef struct {
    double price;
    size_t bar;
    Moment moment;
    bool slips;   /* it takes whatever price there is */
    double asked; /* the price that the order was placed for */
} Fill;

static inline const Costs *costs_of(const Broker *broker, size_t instrument)
{
    return &broker->market.instruments[instrument].costs;
}

static inline double order_fee(const Broker *broker, const Costs *costs)
{
    return broker->has_paid_order ? 0 : costs->fee_per_order;
}

static inline void correct(Broker *broker, Correction correction)
{
    tally_correct(&broker->tally, correction, broker->bar);
}

static inline Fill fill_at_close(const Broker *broker, size_t instrument)
{
    const Position *position = &broker->positions[instrument];
    return (Fill){position->close, position->bar, AT_CLOSE, true, position->close};
}

/* A size is that of the fill, so it is negative for a sale. */
static inline double lots_fee(const Broker *broker, size_t instrument, double size, double price)
{
    const Costs *costs = costs_of(broker, instrument);
    const Terms *terms = &broker->terms;
    double commission = terms->commission
                            ? terms->commission(terms->user, size, price)
                            : fabs(size) * costs->multiplier * price * costs->commission;
    return order_fee(broker, costs) + commission + fabs(size) * costs->fee_per_unit;
}

static inline double lots_slipped(const Costs *costs, Fill fill, double size)
{
    double side = copysign(1, size);
    return fill.slips ? fill.price * (1 + side * costs->slippage) + side * costs->slippage_points
                      : fill.price;
}

/* The whole spread is paid on entry. */
static inline double lots_with_spread(const Costs *costs, double price, double size)
{
    return price * (1 + copysign(costs->spread, size)) + copysign(costs->spread_points, size);
}

/* queue.c. broker_submit() has made room for all that a fill can add. */
void queue_remove(Broker *broker, Id ticket);
Id queue_protect(Broker *broker, Id lot, double stop, double limit);
void queue_let_rest(Broker *broker);

/* The first of the tickets that have joined the back of the queue since the others came to rest. */
Id queue_after_resting(const Broker *broker);

/* As FOR_EACH_TICKET, without those that are passed over. They lie together, between the newer. */
#define FOR_EACH_LIVE_TICKET(id, broker)                                                           \
    for (Id id = (broker)->tickets[0].next;                                                        \
         ((id) = (id) && (id) <= (broker)->passed_over ? queue_after_resting(broker) : (id));      \
         (id) = (broker)->tickets[id].next)

/* An order at the market can fill at the last close, even where this bar has no prices. */
static inline bool leaves(const Instrument *instrument, size_t bar, Bounds bounds)
{
    return bounds.floor == INFINITY || instrument->low[bar] <= bounds.floor ||
           instrument->high[bar] >= bounds.ceiling;
}

static inline double profit_at(const Position *position, double price, double multiplier)
{
    return (price * position->units - position->cost) * multiplier;
}

/* match.c. The first comes before the others on a bar, and says whether any ticket may fill. */
bool match_begin(Broker *broker);
void match_on_close(Broker *broker);
void match_bar(Broker *broker);
bool match_would_fill(const Broker *broker, Id ticket);

/* sizing.c: trades a ticket, as far as the cash allows, and takes it from the queue. */
void sizing_fill(Broker *broker, Id ticket, Fill fill);

/* lots.c */
void lots_open(Broker *broker, Id ticket, double size, Fill fill);
void lots_reduce(Broker *broker, Id lot, double size, Fill fill);
void lots_undo(Broker *broker, Id lot);

/* carry.c: what it costs and pays to hold, from the last close to this open and over this bar. */
void carry_overnight(Broker *broker);
void carry_funding(Broker *broker);

/* broker.c. An instrument with no bar keeps its last price. */
void broker_see_closes(Broker *broker);
/* Notes the equity at this bar's close, and ends an account that has none. */
void broker_settle(Broker *broker);
