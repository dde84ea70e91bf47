#include "tests/support/unit.h"

#include "jobs/schedule/position.h"
#include "jobs/schedule/signals.h"
#include "jobs/schedule/webhook.h"
#include "results/audit.h"

#define BARS 5

/* Bar i opens at 10 + i, and closes at 10.5 + i. The trade is open unless `settled` is 1. Returns
 * "BAR: SUMMARY; " for each signal, and then any warning. */
static char *list_signals(bool on_close, Order *orders, gsize order_count, Trade trade,
                          gsize settled)
{
    g_autoptr(Bars) bars = bars_new();
    for (int i = 0; i < BARS; i++)
        bars_append(bars, i * NANOSECONDS_PER_SECOND, (double[]){10 + i, 20, 5, 10.5 + i, 1});
    g_autoptr(json_t) settings = json_pack("{s:b}", "trade_on_close", on_close);
    Backtest backtest = {
        .settings = settings, .orders = orders, .order_count = order_count, .unit = 1};
    SignalSource source = {&backtest, bars,
                           &(Ledger){0, settled, 1 - settled, &trade, .equity = NULL}, 0};
    gsize count;
    g_autoptr(Warnings) warnings = warnings_new();
    g_autoptr(json_t) signals = signals_find(&source, 0, 0, &count, warnings);
    GString *text = g_string_new(NULL);
    for (gsize i = 0; i < count; i++)
        g_string_append_printf(text, "%.1s: %s; ",
                               json_get_string(json_array_get(signals, i), "time") + 18,
                               json_get_string(json_array_get(signals, i), "summary"));
    g_string_append(text, json_get_string(json_array_get(warnings, 0), "message") ?: "");
    return g_string_free(text, FALSE);
}

TEST(the_forced_close_and_a_moved_stop_are_no_signals)
{
    Order orders[] = {{1, ORDER_OPEN, 0.5, 0, 0, .flags = 0},
                      {2, ORDER_PROTECT, -3, 0, 6, .flags = 0},
                      {BARS, ORDER_CLOSE, -3, 0, 0, .flags = 0}};
    g_autofree char *text =
        list_signals(false, orders, 3, (Trade){2, 4, 3, 12, 14, 0, .multiplier = 1}, 0);
    assert_string_equal(text, "1: buy with 50% of equity; ");
}

TEST(a_trade_that_a_market_order_closed_is_not_told_again)
{
    Order orders[] = {{1, ORDER_OPEN, 3, 0, 0, .flags = ORDER_IN_UNITS},
                      {1, ORDER_OPEN, -3, 0, 0, .flags = ORDER_IN_UNITS}};
    g_autofree char *at_open =
        list_signals(false, orders, 2, (Trade){2, 2, 3, 12, 12, 0, .multiplier = 1}, 1);
    g_autofree char *at_close =
        list_signals(true, orders, 2, (Trade){1, 1, 3, 11.5, 11.5, 0, .multiplier = 1}, 1);
    assert_string_equal(at_open, "1: buy 3, sell 3; ");
    assert_string_equal(at_close, at_open);
}

TEST(a_stop_is_told_even_on_the_bar_after_a_partial_close)
{
    Order orders[] = {{2, ORDER_CLOSE, -1, 0, 0, .flags = 0}};
    g_autofree char *text =
        list_signals(false, orders, 1, (Trade){1, 3, 2, 11, 6, 0, .exit_moment = IN_BAR}, 1);
    assert_string_equal(text, "2: close 1 long; 3: a stop or target closed 2 long at 6; ");
}

/* As the library logs position.close() and then sell(), under exclusive_orders. */
TEST(a_close_that_was_placed_again_is_told_once_and_first)
{
    Order orders[] = {{2, ORDER_CLOSE, -3, 0, 0, .flags = 0},
                      {2, ORDER_OPEN, -0.5, 0, 0, .flags = 0},
                      {2, ORDER_CANCEL, -3, 0, 0, .flags = 0},
                      {2, ORDER_CLOSE, -3, 0, 0, .flags = 0}};
    g_autofree char *text =
        list_signals(false, orders, 4, (Trade){1, 3, 3, 11, 13, 0, .multiplier = 1}, 1);
    assert_string_equal(text, "2: close 3 long, sell with 50% of equity; ");
}

TEST(an_order_that_is_withdrawn_or_only_renewed_is_no_signal)
{
    Order orders[] = {{1, ORDER_OPEN, 3, 4, 0, .flags = ORDER_IN_UNITS},
                      {2, ORDER_CANCEL, 3, 4, 0, .flags = 0},
                      {2, ORDER_OPEN, 3, 4, 0, .flags = ORDER_IN_UNITS},
                      {3, ORDER_OPEN, 1, 0, 0, .flags = ORDER_IN_UNITS},
                      {3, ORDER_CANCEL, 1, 0, 0, .flags = 0},
                      {4, ORDER_CANCEL, 3, 4, 0, .flags = 0},
                      {4, ORDER_OPEN, 3, 2, 0, .flags = ORDER_IN_UNITS}};
    g_autofree char *text =
        list_signals(false, orders, 7, (Trade){0, 0, 1, 10, 10, 0, .multiplier = 1}, 0);
    assert_string_equal(text, "1: buy 3 at limit 4; 4: buy 3 at limit 2; ");
}

TEST(an_order_that_the_broker_dropped_says_so_once_that_is_known)
{
    Order orders[] = {{1, ORDER_OPEN, 3, 0, 0, .flags = ORDER_IN_UNITS},
                      {3, ORDER_OPEN, 3, 0, 0, .flags = ORDER_IN_UNITS},
                      {4, ORDER_OPEN, 3, 0, 0, .flags = ORDER_IN_UNITS}};
    g_autofree char *at_open =
        list_signals(false, orders, 3, (Trade){2, 2, 3, 12, 12, 0, .multiplier = 1}, 0);
    g_autofree char *at_close =
        list_signals(true, orders, 3, (Trade){1, 1, 3, 11.5, 11.5, 0, .multiplier = 1}, 0);
    assert_contains(at_open, "1: buy 3; 3: buy 3 (cancelled for lack of cash); 4: buy 3; "
                             "orders cancelled for lack of cash: 1 of 3.");
    assert_string_equal(at_close, at_open);
}

TEST(a_target_and_an_order_at_the_close_are_signals)
{
    Order orders[] = {{1, ORDER_OPEN, 3, .flags = ORDER_IN_UNITS | ORDER_AT_CLOSE},
                      {2, ORDER_TARGET, -0.6, .flags = 0},
                      {3, ORDER_TARGET, 0, .flags = 0}};
    g_autofree char *text =
        list_signals(false, orders, 3, (Trade){1, 3, 3, 11.5, 13, .multiplier = 1}, 1);
    assert_string_equal(
        text, "1: buy 3 at the close; 2: hold 60% of equity short; 3: hold 0% of equity; ");
}

/* With 10 in cash, and prices of 10, 10, 12 and 20. */
static char *audit_book(Ledger ledger, Book book)
{
    g_autoptr(Bars) bars = bars_new();
    const double prices[] = {10, 10, 12, 20};
    for (gsize i = 0; i < G_N_ELEMENTS(prices); i++)
        bars_append(bars, (gint64)i, (double[]){prices[i], prices[i], prices[i], prices[i], 1});
    g_autoptr(json_t) settings = json_pack("{s:i, s:i}", "cash", 10, "commission", 0);
    Ledger settled;
    position_settle(&(Backtest){.ledger = ledger, .book = book}, bars->count, &settled);
    char *fault = audit_ledger(bars, &settled, settings);
    ledger_clear(&settled);
    return fault;
}

TEST(a_position_must_add_up_to_the_equity)
{
    Ledger ledger = {0, 1, 0, &(Trade){1, 3, 1, 10, 20, 0, .multiplier = 1},
                     .equity = (double[]){10, 10, 12, 20}};
    OpenTrade held = {.trade = {1, 1, 1, 10, 10, .multiplier = 1}};
    Book book = {.equity = 20, .held = &held, .held_count = 1};
    assert_null(audit_book(ledger, book));
    held.trade.size = 2;
    g_autofree char *fault = audit_book(ledger, book);
    assert_contains(fault, "add up to 14.00");
}

TEST(so_must_the_trades_that_ruin_left_open)
{
    Trade trades[] = {{1, 3, -1, 10, 20, 0, .multiplier = 1},
                      {1, 1, -1, 10, 10, 0, .multiplier = 1}};
    assert_null(audit_book((Ledger){0, 1, 1, trades, .equity = (double[]){10, 10, 6, 0}},
                           (Book){.settled = 1}));
}

TEST(only_the_origin_of_a_webhook_is_shown)
{
    g_autofree char *origin = webhook_origin("https://me:word@example.com:8443/token?a=b#c", NULL);
    assert_string_equal(origin, "https://example.com:8443");
    const char *const refused[] = {"", "example.com", "https://", "ftp://example.com",
                                   "https://example.com/a\r\nHost: b"};
    for (gsize i = 0; i < G_N_ELEMENTS(refused); i++)
        assert_null(webhook_origin(refused[i], NULL));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_forced_close_and_a_moved_stop_are_no_signals),
        cmocka_unit_test(a_trade_that_a_market_order_closed_is_not_told_again),
        cmocka_unit_test(a_stop_is_told_even_on_the_bar_after_a_partial_close),
        cmocka_unit_test(a_close_that_was_placed_again_is_told_once_and_first),
        cmocka_unit_test(an_order_that_is_withdrawn_or_only_renewed_is_no_signal),
        cmocka_unit_test(an_order_that_the_broker_dropped_says_so_once_that_is_known),
        cmocka_unit_test(a_target_and_an_order_at_the_close_are_signals),
        cmocka_unit_test(a_position_must_add_up_to_the_equity),
        cmocka_unit_test(so_must_the_trades_that_ruin_left_open),
        cmocka_unit_test(only_the_origin_of_a_webhook_is_shown),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
