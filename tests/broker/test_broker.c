/* What one backtest cannot reach: several instruments, and a ledger that takes too long. */
#include "tests/support/unit.h"

#include "broker/broker.h"
#include "broker/flows.h"
#include "market/bars.h"

#define BARS 4
#define DAY NANOSECONDS_PER_DAY

static const int64_t TIMES[BARS] = {0, DAY, 2 * DAY, 3 * DAY};
static const double RISING[BARS] = {10, 10, 20, 20}, FLAT[BARS] = {50, 50, 50, 40};
static const double WITH_HOLIDAY[BARS] = {50, 50, NAN, 25};

typedef struct {
    Instrument instruments[2];
    double equity[BARS];
    Broker *broker;
} Desk;

static void desk_clear(Desk *desk)
{
    broker_free(desk->broker);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Desk, desk_clear)

static Instrument instrument_of(const double *prices, double multiplier)
{
    return (Instrument){prices, prices, prices, prices,
                        .costs = {.multiplier = multiplier, .steps_per_unit = 1}};
}

/* With 1,000 in cash, at the close of bar 0. */
static void open_desk(Desk *desk, const double *second, double multiplier)
{
    desk->instruments[0] = instrument_of(RISING, 1);
    desk->instruments[1] = instrument_of(second, multiplier);
    desk->broker =
        broker_new(&(Market){BARS, TIMES, NULL, desk->instruments, .instrument_count = 2},
                   &(Terms){1000, 1, .finalize_trades = true}, desk->equity);
    broker_start(desk->broker, 1);
}

static void place(const Desk *desk, OrderKind kind, double instrument, double size)
{
    Order order = {.kind = kind, .size = size, .subject = instrument};
    assert_int_equal(broker_submit(desk->broker, &order, &(Id){0}), SUBMITTED);
}

static void finish(const Desk *desk)
{
    while (desk->broker->bar + 1 < BARS)
        broker_step(desk->broker);
    broker_finish(desk->broker);
}

TEST(instruments_share_the_cash_and_keep_their_own_sizes)
{
    g_auto(Desk) desk;
    open_desk(&desk, FLAT, 5);
    place(&desk, ORDER_OPEN, 0, 40); /* 400 */
    place(&desk, ORDER_OPEN, 1, -2); /* 2 * 50 * 5 = 500 */
    place(&desk, ORDER_OPEN, 1, -1); /* 250 more is too much */
    finish(&desk);
    assert_true(desk.equity[3] == 1000 + 40 * 10 + 2 * 10 * 5);
    assert_int_equal(desk.broker->tally.orders.cancelled, 1);
    assert_true(desk.broker->tally.orders.leverage == 1.15);
}

TEST(an_instrument_without_a_bar_keeps_its_price_and_its_orders_wait)
{
    g_auto(Desk) desk;
    open_desk(&desk, WITH_HOLIDAY, 1);
    place(&desk, ORDER_OPEN, 1, 10);
    broker_step(desk.broker);
    place(&desk, ORDER_OPEN, 1, -10);
    finish(&desk);
    assert_true(desk.equity[2] == 1000 && desk.equity[3] == 750);
    assert_int_equal(desk.broker->lots[desk.broker->closed[0]].trade.exit_bar, 3);
}

static bool always(void *user G_GNUC_UNUSED)
{
    return true;
}

TEST(nothing_fills_once_the_time_is_up)
{
    g_auto(Desk) desk;
    open_desk(&desk, FLAT, 1);
    desk.broker->terms.is_late = always;
    place(&desk, ORDER_OPEN, 0, 1);
    finish(&desk);
    assert_int_equal(desk.broker->lot_count, 0);
}

TEST(dividends_add_up_over_longer_bars_however_those_are_dated)
{
    const double opens[BARS] = {1, 2, 3, 4}, paid[BARS] = {1, 2, 4, 8};
    const int64_t starts[] = {0, 2 * DAY}, ends[] = {DAY, 3 * DAY};
    for (int by_end = 0; by_end < 2; by_end++) {
        double moved[2];
        flows_move(&(Timeline){BARS, TIMES, opens}, paid, FLOW_AMOUNT,
                   &(Timeline){2, by_end ? ends : starts, (double[]){1, 3}}, moved);
        assert_true(moved[0] == 3 && moved[1] == 12);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(instruments_share_the_cash_and_keep_their_own_sizes),
        cmocka_unit_test(an_instrument_without_a_bar_keeps_its_price_and_its_orders_wait),
        cmocka_unit_test(nothing_fills_once_the_time_is_up),
        cmocka_unit_test(dividends_add_up_over_longer_bars_however_those_are_dated),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
