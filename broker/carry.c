/* What it costs and pays to hold a position, or cash. Shorts are valued at the last close, and what
 * their sale brought in earns nothing. */
#include "broker/broker.h"
#include "broker/internal.h"

enum {
    SHORT,
    LONG
};

static double units_of(const Position *position, int side)
{
    return (position->gross + (side == LONG ? position->units : -position->units)) / 2;
}

/* Pays `each` for every unit that is held on that side. Returns the total. */
static double pay(Broker *broker, size_t instrument, int side, double each)
{
    double total = units_of(broker_position(broker, instrument), side) * each;
    broker->positions[instrument].carry[side] += each;
    broker->cash += total;
    return total;
}

static double pay_longs(Broker *broker, size_t instrument, double points)
{
    double each = points * costs_of(broker, instrument)->multiplier;
    return pay(broker, instrument, LONG, each) + pay(broker, instrument, SHORT, -each);
}

static double value_to_pay_for(const Broker *broker, size_t instrument)
{
    const Costs *costs = costs_of(broker, instrument);
    return costs->is_future ? 0 : broker->positions[instrument].close * costs->multiplier;
}

void carry_overnight(Broker *broker)
{
    const Market *market = &broker->market;
    CostTotals *totals = &broker->tally.costs;
    double borrowing = broker->terms.borrow_rate * market_years_to(market, broker->bar);
    double equity = broker_equity(broker), bought = 0;
    for (size_t i = 0; i < market->instrument_count; i++)
        bought += units_of(broker_position(broker, i), LONG) * value_to_pay_for(broker, i);
    double borrowed_share = bought > equity ? 1 - equity / bought : 0;
    for (size_t i = 0; i < market->instrument_count; i++) {
        double each = value_to_pay_for(broker, i) * borrowing;
        totals->borrow -=
            pay(broker, i, SHORT, -each) + pay(broker, i, LONG, -each * borrowed_share);
        if (market->instruments[i].dividend)
            totals->dividends += pay_longs(broker, i, market->instruments[i].dividend[broker->bar]);
    }
    double interest =
        fmax(equity - bought, 0) * market_interest_to(market, &broker->terms, broker->bar);
    broker->cash += interest;
    totals->interest += interest;
}

void carry_funding(Broker *broker)
{
    for (size_t i = 0; i < broker->market.instrument_count; i++) {
        const double *funding = broker->market.instruments[i].funding;
        if (funding)
            broker->tally.costs.funding -=
                pay_longs(broker, i, -funding[broker->bar] * broker->positions[i].close);
    }
}
