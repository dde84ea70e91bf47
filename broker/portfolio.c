#include "broker/portfolio.h"

#include "broker/broker.h"
#include "broker/drift.h"
#include "broker/internal.h"

/* Weights that were rounded may add up to this much more than the leverage. They are cut to it,
 * and are still the strategy's own. */
#define MOST_ROUNDING 0.011
/* Holdings that cannot trade now may have drifted this far beyond it, and hold nothing up. */
#define MOST_DRIFT 0.02
#define LEAST_ROOM 0.05 /* of a purchase, for a part of it to be made */
#define LONGEST_WAIT_TO_LIST (7 * NANOSECONDS_PER_DAY)
#define DUST 1e-12 /* of the equity */

/* When an instrument trades. `JUST_SEEN` is the close that the weights were made from. */
typedef enum {
    NEXT_OPEN,
    NEXT_CLOSE,
    JUST_SEEN,
    CHANCES
} Chance;

typedef struct {
    Trade trade;   /* until it ends, its prices are the money that was paid and received */
    double mark;   /* its side's carry for one unit, at its last fill */
    double wanted; /* the weight that it waits to trade to, or NaN */
} Holding;

typedef struct {
    Broker *broker;
    Allocation *allocation;
    Holding *holdings;
    GArray *trades;
    size_t next;              /* rebalance */
    size_t waiting;           /* how many holdings do */
    size_t asked_at;          /* the bar of the latest weights */
    bool is_untouched;        /* none of them has traded yet */
    int64_t known_from;       /* no earlier bar can trade to the latest weights */
    bool has_chance[CHANCES]; /* some instrument trades then */
} Desk;

static void end_trade(Desk *desk, Trade *trade, Fill fill)
{
    trade->entry_price /= trade->size;
    trade->exit_price /= trade->size;
    trade->exit_bar = fill.bar;
    trade->exit_moment = fill.moment;
    desk->allocation->contributions[trade->instrument].profit += trade_profit(trade);
    g_array_append_val(desk->trades, *trade);
}

/* Goes to `units`, without crossing zero. The position's gain so far moves to the cash. */
static void move(Desk *desk, size_t instrument, double units, Fill fill)
{
    Broker *broker = desk->broker;
    const Costs *costs = costs_of(broker, instrument);
    Position *position = &broker->positions[instrument];
    Holding *holding = &desk->holdings[instrument];
    Trade *trade = &holding->trade;
    double size = units - position->units, points = size * costs->multiplier;
    bool adds = fabs(units) > position->gross;
    double slipped = lots_slipped(costs, fill, size);
    double price = adds ? lots_with_spread(costs, slipped, size) : slipped;
    double fee = lots_fee(broker, instrument, size, price);

    if (position->units == 0)
        *trade = (Trade){fill.bar, .multiplier = costs->multiplier, .entry_moment = fill.moment,
                         .instrument = instrument};
    double carry = position->carry[(units + position->units) > 0];
    trade->carry += position->gross * (carry - holding->mark);
    holding->mark = carry;
    trade->commission += fee;
    trade->size += adds ? size : 0;
    *(adds ? &trade->entry_price : &trade->exit_price) += (adds ? size : -size) * price;

    broker->has_paid_order = true;
    broker->tally.costs.commission += fee;
    broker->tally.costs.slippage += points * (slipped - fill.price);
    broker->tally.costs.spread += points * (price - slipped);
    broker->cash += (fill.price * position->units - position->cost) * costs->multiplier -
                    points * (price - fill.price) - fee;
    position->units = units;
    position->gross = fabs(units);
    position->cost = fill.price * units;
    if (units == 0)
        end_trade(desk, trade, fill);
}

/* One order, even if it turns a long into a short. */
static void trade_to(Desk *desk, size_t instrument, double units, Fill fill)
{
    desk->broker->has_paid_order = false;
    if (units * desk->broker->positions[instrument].units < 0)
        move(desk, instrument, 0, fill);
    move(desk, instrument, units, fill);
}

/* A change that is worth no more than twice its fixed fee is only that fee's own trace. */
static void go_to_weight(Desk *desk, size_t instrument, double weight, double equity, Fill fill)
{
    Broker *broker = desk->broker;
    const Costs *costs = costs_of(broker, instrument);
    double each = fill.price * costs->multiplier, held = broker->positions[instrument].units;
    double units = equity > 0 ? weight * equity / each : 0;
    double value = fabs(units - held) * each;
    if (units == held || (units * held > 0 && value <= DUST * equity + 2 * costs->fee_per_order))
        return;
    trade_to(desk, instrument, units, fill);
    broker->tally.orders.placed++;
    broker->tally.orders.filled++;
    double share = equity > 0 ? value / equity : 0;
    desk->allocation->turnover[fill.bar] += share;
    desk->allocation->contributions[instrument].turnover += share;
}

/* NaN if it does not trade then. */
static double price_at(const Instrument *instrument, size_t bar, Chance chance)
{
    bool trades = chance == JUST_SEEN ? !instrument->closes_early
                                      : instrument->has_only_closes == (chance == NEXT_CLOSE);
    return !trades ? NAN : chance == NEXT_OPEN ? instrument->open[bar] : instrument->close[bar];
}

static double margin_of(const Broker *broker, size_t instrument)
{
    return broker->market.instruments[instrument].margin ?: broker->terms.margin;
}

static double weight_of(const Broker *broker, size_t instrument, double equity)
{
    const Position *position = &broker->positions[instrument];
    return position->units * position->price * costs_of(broker, instrument)->multiplier / equity;
}

static bool trades_now(const Desk *desk, size_t instrument, Chance chance)
{
    return !isnan(desk->holdings[instrument].wanted) &&
           price_at(&desk->broker->market.instruments[instrument], desk->broker->bar, chance) > 0;
}

static void stop_waiting(Desk *desk, size_t instrument)
{
    desk->holdings[instrument].wanted = NAN;
    desk->waiting--;
}

/* What share of the purchases the account can pay for now, and whether a sale will pay for more. */
typedef struct {
    double share;
    bool awaits_sale;
} Room;

static Room find_room(const Desk *desk, Chance chance, double equity)
{
    double used = 0, growth = 0;
    bool awaits_sale = false;
    for (size_t i = 0; i < desk->allocation->instruments; i++) {
        double held = fabs(weight_of(desk->broker, i, equity)),
               wanted = fabs(desk->holdings[i].wanted);
        bool trades = trades_now(desk, i, chance);
        used += (trades ? MIN(held, wanted) : held) * margin_of(desk->broker, i);
        growth += trades && wanted > held ? (wanted - held) * margin_of(desk->broker, i) : 0;
        awaits_sale |= !trades && wanted < held;
    }
    double share = growth > 0 && used + growth > 1 + MOST_DRIFT ? (1 - used) / growth : 1;
    return (Room){share < LEAST_ROOM ? 0 : share, awaits_sale};
}

static void trade_one(Desk *desk, size_t instrument, double equity, Room room, Fill fill)
{
    double weight = desk->holdings[instrument].wanted;
    double held = room.share < 1 ? fabs(weight_of(desk->broker, instrument, equity)) : INFINITY;
    bool is_short_of_room = fabs(weight) > held;
    if (is_short_of_room)
        weight = copysign(held + room.share * (fabs(weight) - held), weight);
    if (!is_short_of_room || !room.awaits_sale)
        stop_waiting(desk, instrument);
    desk->broker->tally.orders.trimmed += is_short_of_room && !room.awaits_sale;
    go_to_weight(desk, instrument, weight, equity, fill);
}

/* All are sized on the same equity, at the prices of their fills and before their costs. */
static void trade_waiting(Desk *desk, Chance chance)
{
    Broker *broker = desk->broker;
    const Market *market = &broker->market;
    size_t bar = broker->bar;
    if (desk->waiting == 0 || !desk->has_chance[chance] ||
        (chance != JUST_SEEN && market->time[bar] < desk->known_from))
        return;
    size_t priced = 0;
    for (size_t i = 0; i < market->instrument_count; i++) {
        double price = price_at(&market->instruments[i], bar, chance);
        broker->positions[i].price = isnan(price) ? broker->positions[i].price : price;
        priced += price > 0;
    }
    if (priced == 0)
        return;
    double equity = broker_equity(broker);
    /* The weights fit the leverage, so there is room if all trade together. */
    bool is_whole = priced == market->instrument_count && desk->is_untouched;
    Room room = equity > 0 && !is_whole ? find_room(desk, chance, equity) : (Room){.share = 1};
    desk->is_untouched = false;
    for (size_t i = 0; i < market->instrument_count; i++) {
        double price = broker->positions[i].price;
        if (trades_now(desk, i, chance))
            trade_one(desk, i, equity, room,
                      (Fill){price, bar, chance == NEXT_OPEN ? AT_OPEN : AT_CLOSE, true, price});
    }
}

/* A weight for an instrument that has ended lapses. So does one for a later listing, unless that is
 * so near that it may be only a holiday. */
static void drop_unlisted(Desk *desk, bool has_time_run_out)
{
    const Broker *broker = desk->broker;
    for (size_t i = 0; desk->waiting > 0 && i < desk->allocation->instruments; i++) {
        size_t ends_at = broker->market.instruments[i].ends_at;
        bool has_ended = ends_at && ends_at < broker->bar, is_new = broker->positions[i].close == 0;
        if (isnan(desk->holdings[i].wanted) || !(has_ended || (is_new && has_time_run_out)))
            continue;
        desk->allocation->unpriced += desk->holdings[i].wanted != 0;
        stop_waiting(desk, i);
    }
}

/* Weights that need more margin than there is equity are all cut by the same share. */
static void cut_to_leverage(Broker *broker, double *weights)
{
    double gross = 0, margin = 0;
    size_t count = 0;
    for (size_t i = 0; i < broker->market.instrument_count; i++) {
        gross += fabs(weights[i]);
        margin += fabs(weights[i]) * margin_of(broker, i);
        count += weights[i] != 0;
    }
    if (margin <= 1 + 1e-9)
        return;
    for (size_t i = 0; i < broker->market.instrument_count; i++)
        weights[i] /= margin;
    OrderCounts *orders = &broker->tally.orders;
    orders->trimmed += count;
    if (margin > 1 + MOST_ROUNDING) {
        orders->lost += count;
        orders->leverage = fmax(orders->leverage, gross);
    }
}

/* Returns whether that bar has weights. They replace any that still wait. */
static bool take_weights(Desk *desk, ptrdiff_t bar)
{
    Broker *broker = desk->broker;
    Allocation *allocation = desk->allocation;
    if (desk->next == allocation->count || allocation->bars[desk->next] != bar)
        return false;
    double *weights = allocation_row(allocation, desk->next++);
    cut_to_leverage(broker, weights);
    drop_unlisted(desk, true);
    desk->waiting = 0;
    desk->is_untouched = true;
    desk->asked_at = (size_t)MAX(bar, 0);
    for (size_t i = 0; i < allocation->instruments; i++) {
        double *wanted = &desk->holdings[i].wanted;
        bool is_flat = broker->positions[i].units == 0;
        *wanted = is_flat && weights[i] == 0 ? NAN : weights[i];
        desk->waiting += !isnan(*wanted);
    }
    if (bar != BEFORE_BARS)
        desk->known_from = broker->market.time[bar] + broker->market.bar_length;
    return true;
}

static void close_out(Desk *desk, size_t instrument)
{
    if (desk->broker->positions[instrument].units != 0)
        trade_to(desk, instrument, 0, fill_at_close(desk->broker, instrument));
}

static void close_all(Desk *desk)
{
    for (size_t i = 0; i < desk->allocation->instruments; i++)
        close_out(desk, i);
}

static void end_bar(Desk *desk)
{
    Broker *broker = desk->broker;
    Allocation *allocation = desk->allocation;
    size_t bar = broker->bar;
    for (size_t i = 0; bar > 0 && i < allocation->instruments; i++)
        if (broker->market.instruments[i].ends_at == bar && broker->positions[i].units != 0) {
            allocation->contributions[i].was_delisted = true;
            close_out(desk, i);
        }
    broker_settle(broker);
    if (broker->is_ruined) {
        close_all(desk);
        return;
    }
    double gross = 0, net = 0;
    for (size_t i = 0; i < allocation->instruments; i++) {
        double weight = weight_of(broker, i, broker->equity[bar]);
        gross += fabs(weight);
        net += weight;
        allocation->contributions[i].weight += weight;
        allocation->contributions[i].bars_held += broker->positions[i].units != 0;
    }
    allocation->gross[bar] = gross;
    allocation->net[bar] = net;
}

static void trade_bar(Desk *desk, size_t bar)
{
    Broker *broker = desk->broker;
    broker->bar = bar;
    if (broker->has_carry && bar > 0)
        carry_overnight(broker);
    const int64_t *time = broker->market.time;
    drop_unlisted(desk, bar > desk->asked_at + 1 &&
                            time[bar] - LONGEST_WAIT_TO_LIST > time[desk->asked_at]);
    trade_waiting(desk, NEXT_OPEN);
    broker_see_closes(broker);
    if (broker->has_carry)
        carry_funding(broker);
    trade_waiting(desk, NEXT_CLOSE);
    if (take_weights(desk, (ptrdiff_t)bar))
        trade_waiting(desk, JUST_SEEN);
    end_bar(desk);
}

/* The first bar from which more than prices may change: one with weights, a holding's last, or the
 * last of all. */
static size_t next_busy_bar(const Desk *desk)
{
    const Broker *broker = desk->broker;
    const Allocation *allocation = desk->allocation;
    if (desk->waiting > 0 || broker->has_carry || broker->is_ruined)
        return 0;
    size_t end = desk->next < allocation->count ? (size_t)allocation->bars[desk->next]
                                                : broker->market.count;
    for (size_t i = 0; i < allocation->instruments; i++) {
        size_t ends_at = broker->market.instruments[i].ends_at;
        end = ends_at > broker->bar && broker->positions[i].units != 0 ? MIN(end, ends_at) : end;
    }
    return MIN(end, broker->market.count - 1);
}

/* Each has its units now, and the mean price of all that was bought. */
static GArray *list_held(const Desk *desk)
{
    GArray *held = g_array_new(FALSE, FALSE, sizeof(Trade));
    for (size_t i = 0; i < desk->allocation->instruments; i++) {
        const Holding *holding = &desk->holdings[i];
        double units = desk->broker->positions[i].units;
        desk->allocation->contributions[i].waiting = holding->wanted;
        if (units == 0)
            continue;
        Trade trade = holding->trade;
        trade.exit_price = trade.entry_price = trade.entry_price / trade.size;
        trade.size = units;
        trade.exit_bar = trade.entry_bar;
        g_array_append_val(held, trade);
    }
    return held;
}

void portfolio_trade(Broker *broker, Ledger *ledger, GArray **held, double *equity)
{
    Allocation *allocation = ledger->allocation;
    g_autofree Holding *holdings = g_new0(Holding, allocation->instruments);
    size_t futures = 0;
    for (size_t i = 0; i < allocation->instruments; i++) {
        holdings[i].wanted = NAN;
        futures += costs_of(broker, i)->is_future;
    }
    allocation->is_of_futures = 2 * futures > allocation->instruments;
    Desk desk = {broker, allocation, holdings, g_array_new(FALSE, FALSE, sizeof(Trade)),
                 .known_from = INT64_MIN};
    allocation->trades_on_close = broker->terms.trade_on_close;
    desk.has_chance[JUST_SEEN] = broker->terms.trade_on_close;
    for (size_t i = 0; i < allocation->instruments; i++)
        desk.has_chance[broker->market.instruments[i].has_only_closes ? NEXT_CLOSE : NEXT_OPEN] =
            true;
    take_weights(&desk, BEFORE_BARS);
    for (size_t bar = 0;
         bar < broker->market.count && !broker->is_ruined && desk.trades->len <= MOST_TRADES;
         bar = broker->bar + 1) {
        trade_bar(&desk, bar);
        if (desk.trades->len <= MOST_TRADES)
            portfolio_drift(broker, allocation, next_busy_bar(&desk));
    }

    *held = list_held(&desk);
    *equity = broker->equity[broker->market.count - 1];
    close_all(&desk);
    if (!broker->is_ruined)
        broker_settle(broker);
    broker->equity[0] = broker->terms.cash; /* returns count from before any fill */
    size_t first = allocation_first_holding(allocation);
    size_t warmup = first < allocation->count ? (size_t)MAX(allocation->bars[first], 0) : 0;
    ledger->warmup_bars = MIN(warmup, broker->market.count - 2);
    ledger->trade_count = desk.trades->len;
    ledger->trades = (Trade *)g_array_free(desk.trades, FALSE);
}
