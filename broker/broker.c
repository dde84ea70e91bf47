#include "broker/broker.h"

#include <stdlib.h>

#include "broker/internal.h"

Broker *broker_new(const Market *market, const Terms *terms, double *equity)
{
    Broker *broker = malloc(sizeof *broker);
    if (!broker)
        return NULL;
    *broker =
        (Broker){*market,
                 *terms,
                 1 / terms->margin,
                 terms->cash,
                 equity,
                 .seen_equity = terms->cash,
                 .costless = 1,
                 .tally.equity_before_costs = terms->cash,
                 .has_carry = market->cash_rate || terms->cash_rate != 0 || terms->borrow_rate != 0,
                 .positions = calloc(market->instrument_count, sizeof(Position)),
                 .tickets = calloc(1, sizeof(Ticket)),
                 .ticket_room = 1};
    if (!broker->positions || !broker->tickets) {
        broker_free(broker);
        return NULL;
    }
    for (size_t i = 0; i < market->instrument_count; i++)
        broker->has_carry |= market->instruments[i].dividend || market->instruments[i].funding;
    queue_let_rest(broker);
    return broker;
}

void broker_free(Broker *broker)
{
    free(broker->positions);
    free(broker->tickets);
    free(broker->lots);
    free(broker->closed);
    free(broker);
}

void broker_see_closes(Broker *broker)
{
    for (size_t i = 0; i < broker->market.instrument_count; i++) {
        Position *position = &broker->positions[i];
        double close = broker->market.instruments[i].close[broker->bar];
        if (isnan(close))
            continue;
        position->price = position->close = close;
        position->bar = broker->bar;
    }
}

void broker_start(Broker *broker, size_t first_bar)
{
    broker->has_started = true;
    broker->first_bar = first_bar;
    for (size_t bar = 0; bar < first_bar; bar++) {
        broker->bar = bar;
        broker->equity[bar] = broker->cash;
        broker_see_closes(broker);
    }
}

double broker_open_profit(Broker *broker, size_t instrument)
{
    const Position *position = &broker->positions[instrument];
    if (position->is_stale)
        broker_position(broker, instrument);
    return profit_at(position, position->price, costs_of(broker, instrument)->multiplier);
}

double broker_equity(Broker *broker)
{
    double equity = broker->cash;
    for (size_t i = 0; i < broker->market.instrument_count; i++)
        equity += broker_open_profit(broker, i);
    return equity;
}

double broker_free_margin(Broker *broker)
{
    double used = 0;
    for (size_t i = 0; i < broker->market.instrument_count; i++) {
        const Position *position = broker_position(broker, i);
        used +=
            position->gross * position->price * costs_of(broker, i)->multiplier / broker->leverage;
    }
    return fmax(broker_equity(broker) - used, 0);
}

/* The end closes each position with one order. */
static void close_lot(Broker *broker, Id id)
{
    const Trade *trade = &broker->lots[id].trade;
    Position *position = &broker->positions[trade->instrument];
    broker->has_paid_order = position->closed_at == SIZE_MAX;
    position->closed_at = SIZE_MAX;
    lots_reduce(broker, id, -trade->size, fill_at_close(broker, trade->instrument));
}

static void wipe_out(Broker *broker)
{
    size_t closed = 0;
    for (size_t i = 0; i < broker->market.instrument_count; i++)
        FOR_EACH_LOT (id, broker, i) {
            close_lot(broker, id);
            if (++closed == 2)
                correct(broker, CORRECT_RUIN);
        }
    FOR_EACH_TICKET (id, broker)
        queue_remove(broker, id);
    broker->cash = 0;
    broker->is_ruined = true;
    for (size_t bar = broker->bar; bar < broker->market.count; bar++)
        broker->equity[bar] = 0;
}

void broker_settle(Broker *broker)
{
    const CostTotals *costs = &broker->tally.costs;
    double equity = broker->equity[broker->bar] = broker_equity(broker);
    double paid =
        costs->commission + costs->spread + costs->slippage + costs->borrow + costs->funding;
    double before = broker->costless * (equity + (paid - broker->paid));
    before = before > 0 ? before : 0;
    broker->tally.equity_before_costs = before;
    if (paid != broker->paid)
        broker->costless = before / equity;
    broker->paid = paid;
    if (equity <= 0)
        wipe_out(broker);
}

bool broker_step(Broker *broker)
{
    if (broker->is_ruined)
        return false;
    broker->bar++;
    broker->is_matching = true;
    bool may_fill = broker->pending_count > 0 && match_begin(broker);
    if (may_fill && broker->terms.trade_on_close)
        match_on_close(broker);
    if (broker->has_carry)
        carry_overnight(broker);
    if (may_fill && broker->pending_count > 0)
        match_bar(broker);
    broker->is_matching = false;
    broker->fresh_lots = 0;
    broker_see_closes(broker);
    if (broker->has_carry)
        carry_funding(broker);
    broker_settle(broker);
    broker->seen_equity = broker->equity[broker->bar];
    if (broker->bar == broker->first_bar && broker->lot_count > 0)
        tally_correct(&broker->tally, CORRECT_STARTING_EQUITY, 0);
    return !broker->is_ruined;
}

void broker_coast(Broker *broker, size_t end)
{
    if (broker->has_carry || broker->market.instrument_count > 1)
        return;
    const Instrument instrument = broker->market.instruments[0];
    const Position position = *broker_position(broker, 0);
    const double cash = broker->cash;
    size_t bar = broker->bar + 1;
    for (; bar < end; bar++) {
        double equity =
            cash + profit_at(&position, instrument.close[bar], instrument.costs.multiplier);
        if (!(equity > 0) ||
            (broker->pending_count > 0 && leaves(&instrument, bar, position.of_all)))
            break;
        broker->equity[bar] = equity;
    }
    broker->bar = bar - 1;
    broker_see_closes(broker);
    broker->seen_equity = broker->equity[broker->bar];
}

/* The library goes through the last bar again: it closes at that bar's open, and fills orders that
 * were placed after it. */
static void note_final_close(Broker *broker, const Trade *trade)
{
    const Instrument *instrument = &broker->market.instruments[trade->instrument];
    size_t bar = broker->bar;
    if (broker->terms.trade_on_close || instrument->open[bar] != instrument->close[bar])
        correct(broker, CORRECT_FINAL_CLOSE);
}

void broker_finish(Broker *broker)
{
    if (broker->is_ruined || !broker->terms.finalize_trades || broker->bar < broker->first_bar)
        return;
    FOR_EACH_TICKET (id, broker)
        if (broker->tickets[id].kind == ORDER_OPEN && match_would_fill(broker, id))
            correct(broker, CORRECT_FINAL_CLOSE);
    for (size_t i = 0; i < broker->market.instrument_count; i++)
        FOR_EACH_LOT (id, broker, i) {
            const Trade *trade = &broker->lots[id].trade;
            if (trade->entry_bar == broker->bar && trade->entry_moment == AT_CLOSE) {
                lots_undo(broker, id); /* it would be held for no time, and only pay its costs */
                continue;
            }
            note_final_close(broker, trade);
            close_lot(broker, id);
        }
    broker_settle(broker);
}
