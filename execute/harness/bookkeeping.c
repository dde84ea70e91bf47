#include "execute/harness/bookkeeping.h"

#include "broker/broker.h"
#include "broker/flows.h"
#include "broker/portfolio.h"
#include "market/bar_timing.h"
#include "market/flow_columns.h"
#include "market/terms.h"

#define CALLS_BETWEEN_CLOCKS 64

typedef struct {
    const Statement *statement;
    Backtest *backtest;
    Broker *broker;
    Instrument instrument;
    GPtrArray *moved_flows;
    gsize next_order, next_fee, calls;
    gint64 deadline;
    bool is_late;
} Keeper;

static void keeper_clear(Keeper *keeper)
{
    g_clear_pointer(&keeper->broker, broker_free);
    g_ptr_array_unref(keeper->moved_flows);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Keeper, keeper_clear)

static double next_fee(void *user, double size G_GNUC_UNUSED, double price G_GNUC_UNUSED)
{
    Keeper *keeper = user;
    gsize at = keeper->next_fee++;
    return at < keeper->statement->fee_count ? keeper->statement->fees[at] : 0;
}

static bool is_late(void *user)
{
    Keeper *keeper = user;
    if (++keeper->calls % CALLS_BETWEEN_CLOCKS == 0)
        keeper->is_late = g_get_monotonic_time() > keeper->deadline;
    return keeper->is_late;
}

static BrokerSetup read_setup(json_t *settings)
{
    BrokerSetup setup = broker_setup_new();
    FOR_EACH_MEMBER (name, value, settings) {
        if (json_is_string(value))
            broker_setup_set_text(&setup, name, json_string_value(value));
        else
            broker_setup_set_number(&setup, name,
                                    json_is_true(value) ? 1 : json_number_value(value));
    }
    setup.terms.commission = json_get_string(settings, "commission") ? next_fee : NULL;
    setup.terms.is_late = is_late;
    return setup;
}

static Timeline timeline_of(const Bars *bars)
{
    return (Timeline){bars->count, bars->time, bars->columns[COLUMN_OPEN]};
}

static const double *find_flow(Keeper *keeper, const Bars *given, const char *name, FlowKind kind)
{
    const Bars *own = keeper->backtest->own_bars;
    const double *flow = flow_find(given, name);
    if (!flow || !own)
        return flow;
    Timeline from = timeline_of(given), to = timeline_of(own);
    double *moved = g_new(double, own->count);
    flows_move(&from, flow, kind, &to, moved);
    g_ptr_array_add(keeper->moved_flows, moved);
    return moved;
}

static bool start_broker(Keeper *keeper, const Market *market, const Terms *terms, GError **error)
{
    double *equity = keeper->backtest->ledger.equity = g_new0(double, market->count);
    keeper->broker = broker_new(market, terms, equity);
    if (!keeper->broker)
        error_set(error, ERROR_UNAVAILABLE, "rbi ran out of memory\nuse fewer bars");
    return keeper->broker != NULL;
}

static bool open_broker(Keeper *keeper, const Bars *given, GError **error)
{
    Backtest *backtest = keeper->backtest;
    const Bars *bars = backtest->own_bars ?: given;
    BrokerSetup setup = read_setup(backtest->settings);
    const char *fault = broker_setup_finish(&setup);
    if (fault)
        return (reply_is_malformed(fault, error), false);
    setup.terms.user = keeper;
    keeper->instrument = (Instrument){bars->columns[COLUMN_OPEN],
                                      bars->columns[COLUMN_HIGH],
                                      bars->columns[COLUMN_LOW],
                                      bars->columns[COLUMN_CLOSE],
                                      find_flow(keeper, given, FLOW_DIVIDEND, FLOW_AMOUNT),
                                      find_flow(keeper, given, FLOW_FUNDING, FLOW_AMOUNT),
                                      .costs = setup.costs};
    Market market = {bars->count, bars->time, find_flow(keeper, given, FLOW_CASH_RATE, FLOW_RATE),
                     &keeper->instrument, .instrument_count = 1};
    return start_broker(keeper, &market, &setup.terms, error);
}

static bool submit_orders_of(Keeper *keeper, double bar)
{
    const Backtest *backtest = keeper->backtest;
    for (; keeper->next_order < backtest->order_count; keeper->next_order++) {
        const Order *order = &backtest->orders[keeper->next_order];
        if (order->bar != bar)
            break;
        if (is_late(keeper) || broker_submit(keeper->broker, order, &(Id){0}) != SUBMITTED)
            return false;
    }
    return !is_late(keeper);
}

/* That of the next order, or else the last. */
static gsize next_busy_bar(const Keeper *keeper)
{
    const Backtest *backtest = keeper->backtest;
    gsize last = keeper->broker->market.count - 1;
    if (keeper->next_order == backtest->order_count)
        return last;
    return (gsize)CLAMP(backtest->orders[keeper->next_order].bar, 0, (double)last);
}

static bool trade(Keeper *keeper)
{
    Broker *broker = keeper->broker;
    bool is_sound = submit_orders_of(keeper, -1);
    broker_start(broker, keeper->backtest->ledger.warmup_bars + 1);
    while (is_sound && broker->bar + 1 < broker->market.count && broker_step(broker)) {
        broker_coast(broker, next_busy_bar(keeper));
        is_sound = submit_orders_of(keeper, (double)broker->bar);
    }
    return is_sound && keeper->next_order == keeper->backtest->order_count;
}

static gsize count_open_lots(const Broker *broker)
{
    gsize count = 0;
    FOR_EACH_LOT (id, broker, 0)
        count++;
    return count;
}

static Book read_book(const Broker *broker)
{
    Book book = {broker->closed_count,
                 broker->equity[broker->market.count - 1],
                 g_new(OpenTrade, count_open_lots(broker) + 1),
                 g_new(Order, broker->pending_count + 1),
                 0,
                 0};
    FOR_EACH_LOT (id, broker, 0)
        book.held[book.held_count++] =
            (OpenTrade){broker_open_trade(broker, id), broker->tickets[broker->lots[id].sl].stop,
                        broker->tickets[broker->lots[id].tp].limit};
    FOR_EACH_TICKET (id, broker)
        book.pending[book.pending_count++] = broker_describe(broker, id);
    return book;
}

static double *grow_deposit(const Broker *broker)
{
    const Market *market = &broker->market;
    if (!market->cash_rate && broker->terms.cash_rate == 0)
        return NULL;
    double *deposit = g_new(double, market->count);
    deposit[0] = 1;
    for (gsize bar = 1; bar < market->count; bar++)
        deposit[bar] = deposit[bar - 1] * (1 + market_interest_to(market, &broker->terms, bar));
    return deposit;
}

static void read_ledger(const Broker *broker, Ledger *ledger)
{
    ledger->trade_count = broker->closed_count;
    ledger->open_count = count_open_lots(broker);
    Trade *next = ledger->trades = g_new(Trade, ledger->trade_count + ledger->open_count + 1);
    for (gsize i = 0; i < broker->closed_count; i++)
        *next++ = broker->lots[broker->closed[i]].trade;
    FOR_EACH_LOT (id, broker, 0)
        *next++ = broker_open_trade(broker, id);
    ledger->deposit = grow_deposit(broker);
}

static bool is_in_range(const Tally *tally, const Ledger *ledger, gsize bar_count)
{
    const CostTotals *costs = &tally->costs;
    const double totals[] = {costs->commission, costs->spread,   costs->slippage, costs->borrow,
                             costs->funding,    costs->interest, costs->dividends};
    for (gsize i = 0; i < G_N_ELEMENTS(totals); i++)
        if (!is_amount(totals[i]))
            return false;
    return !ledger->deposit ||
           (is_amount(ledger->deposit[bar_count - 1]) && ledger->deposit[bar_count - 1] > 0);
}

static const char *find_fault(const Keeper *keeper)
{
    const Statement *statement = keeper->statement;
    const Broker *broker = keeper->broker;
    for (gsize i = 0; i < statement->fee_count; i++)
        if (statement->fees[i] < 0)
            return "a trade was paid by the script's own commission";
    bool agrees = statement->final_equity == broker->equity[broker->market.count - 1] &&
                  keeper->next_fee == statement->fee_count;
    return agrees ? NULL : "the account that the strategy saw is not the one that its orders make";
}

/* Leaves in `shared` only what `settings` has too. */
static void keep_shared(json_t *shared, const json_t *settings)
{
    const char *name;
    json_t *value;
    void *spare;
    json_object_foreach_safe(shared, spare, name,
                             value) if (!json_equal(value, json_object_get(settings, name)))
        json_object_del(shared, name);
}

/* A member's terms, as they were last worked out. */
typedef struct {
    BrokerSetup setup;
    bool is_by_prices; /* a cost is in pips or points */
} Settled;

/* Where the members' own data differ on the account's rates, the worst apply. */
static bool settle_member(const BacktestJob *job, gsize index, Settled *settled, Terms *terms,
                          Backtest *backtest, GError **error)
{
    const Universe *universe = job->bars->universe;
    if (index > 0 && !settled->is_by_prices &&
        json_equal(universe_member(universe, index)->settings,
                   universe_member(universe, index - 1)->settings))
        return true;
    g_autoptr(json_t) settings = terms_of_member(job->bars, index, job->settings, error);
    if (!settings)
        return false;
    terms_add_defaults(settings);
    *settled = (Settled){.setup = read_setup(settings)};
    FOR_EACH_MEMBER (name, value, settings)
        settled->is_by_prices |= g_str_has_suffix(name, "_points");
    const char *fault = broker_setup_finish(&settled->setup);
    if (fault)
        return reply_is_malformed(fault, error);
    if (index == 0) {
        *terms = settled->setup.terms;
        set_json(&backtest->settings, json_copy(settings));
    }
    keep_shared(backtest->settings, settings);
    terms->borrow_rate = fmax(terms->borrow_rate, settled->setup.terms.borrow_rate);
    terms->cash_rate = fmin(terms->cash_rate, settled->setup.terms.cash_rate);
    return true;
}

static Instrument instrument_of(const Universe *universe, gsize index, const BrokerSetup *setup)
{
    const Member *member = universe_member(universe, index);
    gsize first, end;
    universe_life(universe, index, &first, &end);
    return (Instrument){.open = universe_series(universe, "Open", index),
                        .close = universe_closes(universe, index),
                        .dividend = universe_series(universe, FLOW_DIVIDEND, index),
                        .funding = universe_series(universe, FLOW_FUNDING, index),
                        .costs = setup->costs,
                        .has_only_closes = member->has_only_closes,
                        .closes_early = member->closes_early,
                        .ends_at = member->has_ended ? end - 1 : 0,
                        .margin = setup->terms.margin};
}

/* The usual time from one of a member's bars to its next, if that is less than a day. */
static gint64 intraday_length(const Bars *bars)
{
    const double *close = universe_closes(bars->universe, 0);
    g_autofree gint64 *time = g_new(gint64, bars->count);
    Bars own = {.time = time};
    for (gsize row = 0; row < bars->count; row++)
        if (!isnan(close[row]))
            time[own.count++] = bars->time[row];
    gint64 step = own.count > 1 ? bar_timing_recent_step(&own) : 0;
    return step < 20 * NANOSECONDS_PER_HOUR ? step : 0;
}

bool bookkeeping_run_portfolio(const BacktestJob *job, Backtest *backtest, GError **error)
{
    const Bars *bars = job->bars;
    Ledger *ledger = &backtest->ledger;
    gsize count = universe_count(bars->universe);
    g_autofree Instrument *instruments = g_new(Instrument, count);
    Terms terms = {0};
    Settled settled = {0};
    for (gsize i = 0; i < count; i++) {
        if (!settle_member(job, i, &settled, &terms, backtest, error))
            return false;
        instruments[i] = instrument_of(bars->universe, i, &settled.setup);
    }

    g_auto(Keeper) keeper = {.backtest = backtest, .moved_flows = g_ptr_array_new()};
    Market market = {bars->count, bars->time, find_flow(&keeper, bars, FLOW_CASH_RATE, FLOW_RATE),
                     instruments, count,      intraday_length(bars)};
    if (!start_broker(&keeper, &market, &terms, error))
        return false;
    g_autoptr(GArray) held = NULL;
    Book *book = &backtest->book;
    portfolio_trade(keeper.broker, ledger, &held, &book->equity);
    book->settled = ledger->trade_count - held->len;
    book->held = g_new0(OpenTrade, held->len + 1);
    for (; book->held_count < held->len; book->held_count++)
        book->held[book->held_count].trade = g_array_index(held, Trade, book->held_count);
    ledger->deposit = grow_deposit(keeper.broker);
    backtest->tally = keeper.broker->tally;
    return is_in_range(&backtest->tally, ledger, bars->count) ||
           reply_is_malformed("a cost is out of range", error);
}

bool bookkeeping_run(const BacktestJob *job, const Statement *statement, Backtest *backtest,
                     GError **error)
{
    double seconds = job->limits.of[LIMIT_TIME];
    g_auto(Keeper) keeper = {
        statement, backtest, .moved_flows = g_ptr_array_new_with_free_func(g_free),
        .deadline = g_get_monotonic_time() + (gint64)(seconds * G_USEC_PER_SEC)};
    if (!open_broker(&keeper, job->bars, error))
        return false;
    Broker *broker = keeper.broker;
    if (!trade(&keeper))
        return keeper.is_late ? limit_error(&job->limits, LIMIT_TIME, error)
                              : reply_is_malformed("the broker refuses one of its orders", error);
    backtest->book = read_book(broker);
    broker_finish(broker);
    read_ledger(broker, &backtest->ledger);
    backtest->tally = broker->tally;
    backtest->fault = find_fault(&keeper);
    return is_in_range(&backtest->tally, &backtest->ledger, broker->market.count) ||
           reply_is_malformed("a cost is out of range", error);
}
