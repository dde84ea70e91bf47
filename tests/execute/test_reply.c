#include "tests/support/unit.h"

#include <math.h>

#include "execute/harness/reply.h"

#define DONE "{\"status\":\"done\",\"trades\":1,\"warmup\":0"

/* One trade, then the equity of three bars. */
static const double HONEST[] = {1, 2, -5, 10, 9, 0.5, 100, 100, 104.5};

static Backtest *parse_as(Engine engine, Detail detail, const char *header, const double *numbers,
                          gsize count, GError **error)
{
    static gint64 times[] = {0, 1, 2};
    static double prices[] = {10, 10, 9}, *columns[] = {prices, prices, prices, prices, prices};
    GString *text = g_string_append_c(g_string_new(header), '\n');
    g_string_append_len(text, (const char *)numbers, (gssize)(count * sizeof(double)));
    g_autoptr(GBytes) reply = g_string_free_to_bytes(text);
    BacktestJob job = {.code = "a\nb\n",
                       .bars = &(Bars){.count = 3, .time = times, .columns = columns},
                       .limits = limits_default(),
                       .detail = detail,
                       .engine = engine};
    return reply_parse(reply, &job, error);
}

static Backtest *parse(const char *header, const double *numbers, gsize count, GError **error)
{
    return parse_as(ENGINE_REFERENCE, DETAIL_LEDGER, header, numbers, count, error);
}

static void assert_refused(const char *header, const double *numbers, gsize count,
                           const char *words)
{
    GError *error = NULL;
    assert_null(parse(header, numbers, count, &error));
    assert_error(error, ERROR_STRATEGY, words);
}

TEST(an_honest_reply_is_read)
{
    g_autoptr(Backtest) backtest = parse(DONE "}", HONEST, G_N_ELEMENTS(HONEST), NULL);
    assert_int_equal(backtest->ledger.trades[0].exit_bar, 2);
    assert_true(trade_profit(&backtest->ledger.trades[0]) == 4.5); /* -5 * (9 - 10) - 0.5 */
    assert_true(backtest->ledger.equity[2] == 104.5);
}

TEST(no_number_may_be_out_of_range)
{
    const double wild[] = {NAN, INFINITY, -1e200};
    double numbers[G_N_ELEMENTS(HONEST)];
    for (gsize i = 0; i < G_N_ELEMENTS(HONEST) * G_N_ELEMENTS(wild); i++) {
        memcpy(numbers, HONEST, sizeof numbers);
        numbers[i / G_N_ELEMENTS(wild)] = wild[i % G_N_ELEMENTS(wild)];
        assert_refused(DONE "}", numbers, G_N_ELEMENTS(numbers), "out of range");
    }
    assert_refused(DONE "}", (double[]){1, 3, 1, 1, 1, 0, 1, 1, 1}, 9, "a trade");
    assert_refused(DONE "}", (double[]){0.5, 2, 1, 1, 1, 0, 1, 1, 1}, 9, "a trade");
}

TEST(sizes_must_match_exactly)
{
    for (gsize count = 0; count < G_N_ELEMENTS(HONEST); count++)
        assert_refused(DONE "}", HONEST, count, "not valid");
    assert_refused("{\"status\":\"done\",\"trades\":0,\"warmup\":0}", (double[]){1, 1, 1, 1}, 4,
                   "wrong length");
    assert_refused("{\"status\":\"done\",\"trades\":-1,\"warmup\":0}", HONEST, 9, "a trade");
    assert_refused("{\"status\":\"done\",\"trades\":1,\"warmup\":3}", HONEST, 9, "a count");
    assert_refused("\x80\x04pickle", HONEST, 9, "not a header");
}

TEST(trades_and_own_bars_end_at_their_limits)
{
    gsize count = (MOST_TRADES + 1) * 6 + 3;
    g_autofree double *ones = g_new(double, count);
    for (gsize i = 0; i < count; i++)
        ones[i] = 1;
    g_autoptr(Backtest) most =
        parse("{\"status\":\"done\",\"trades\":2000000,\"warmup\":0}", ones, count - 6, NULL);
    assert_non_null(most);
    assert_refused("{\"status\":\"done\",\"trades\":2000001,\"warmup\":0}", ones, count,
                   "limit of 2000000 trades\nuse a shorter period");
    assert_refused(DONE ",\"own_bars\":30}", HONEST, 9, "lack a price");
    assert_refused(DONE ",\"own_bars\":31}", HONEST, 9, "turned 3 bars into 31\ngive it --data");
}

/* After the honest ledger: the equity, a short of 5 from bar 1, and an order that closes it. */
static Backtest *parse_book(const char *counts, gsize place, double value, GError **error)
{
    double book[] = {104.75, 1, 1, -5, 10, 10, 0, 12, 0, -1, ORDER_CLOSE, 5, 0, 0, 0, 0, 0, 0};
    double numbers[G_N_ELEMENTS(HONEST) + G_N_ELEMENTS(book)];
    book[place] = value;
    memcpy(mempcpy(numbers, HONEST, sizeof HONEST), book, sizeof book);
    g_autofree char *header = g_strdup_printf(
        DONE
        ",\"orders\":0,\"placed\":1,\"filled\":1,\"cancelled\":0,\"lost\":0,\"leverage\":0,%s}",
        counts);
    return parse_as(ENGINE_REFERENCE, DETAIL_ALL, header, numbers, G_N_ELEMENTS(numbers), error);
}

#define COUNTS(settled, held, pending)                                                             \
    "\"settled\":" #settled ",\"held\":" #held ",\"pending\":" #pending

TEST(the_position_and_its_orders_are_checked)
{
    g_autoptr(Backtest) honest = parse_book(COUNTS(0, 1, 1), 0, 104.75, NULL);
    assert_true(honest->book.held[0].trade.size == -5 && honest->book.held[0].sl == 12);
    assert_true(honest->book.pending[0].size == 5 && honest->book.equity == 104.75);

    const struct {
        const char *counts;
        gsize place;
        double value;
    } lies[] = {
        {COUNTS(2, 1, 1), 0, 1},   {COUNTS(1, 1, 1), 0, 1}, /* more trades than the ledger has */
        {COUNTS(0, 1, 2), 0, 1},   {COUNTS(0, -1, 1), 0, 1},       {COUNTS(0, 1, 1e18), 0, 1},
        {COUNTS(0, 1, 1), 0, NAN}, {COUNTS(0, 1, 1), 0, -1},       {COUNTS(0, 1, 1), 1, 3},
        {COUNTS(0, 1, 1), 3, 0},   {COUNTS(0, 1, 1), 4, INFINITY}, {COUNTS(0, 1, 1), 7, NAN},
        {COUNTS(0, 1, 1), 10, 3},  {COUNTS(0, 1, 1), 11, 0},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(lies); i++) {
        GError *error = NULL;
        assert_null(parse_book(lies[i].counts, lies[i].place, lies[i].value, &error));
        assert_error(error, ERROR_STRATEGY, "an open trade or a pending order");
    }
}

TEST(its_text_is_cleaned_and_capped)
{
    g_autofree char *name = g_strnfill(5000, 'x');
    g_autofree char *header =
        g_strdup_printf(DONE ",\"strategy\":\"\\u001b[2J%s\",\"seconds\":1e9,"
                             "\"params\":{\"a\\nb\":\"c\\u0007\",\"deep\":[[1]]}}",
                        name);
    g_autoptr(Backtest) backtest = parse(header, HONEST, G_N_ELEMENTS(HONEST), NULL);
    g_autofree char *params = json_dumps(backtest->params, 0);
    assert_string_equal(params, "{\"a b\": \"c\"}");
    assert_int_equal(g_utf8_strlen(backtest->strategy, -1), 80);
    assert_true(backtest->seconds == 300);
    assert_refused("{\"status\":\"raised\",\"line\":99,\"message\":\"a\\nrbi: b\"}", HONEST, 0,
                   "the strategy failed: a rbi: b");
}

/* init() logs at bar -1, and the forced close one past the last bar. */
TEST(a_logged_order_has_a_known_kind_and_bar)
{
    const struct {
        double bar, kind;
        bool is_valid;
    } cases[] = {
        {-1, ORDER_OPEN, true},  {3, ORDER_CANCEL, true}, {4, ORDER_OPEN, false},
        {1, ORDER_KINDS, false}, {1, 0.5, false},         {1, NAN, false},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        double order[] = {cases[i].bar, cases[i].kind, 1, 0, 0, 0, 0, 0, 0};
        g_autoptr(Backtest) backtest = parse_as(ENGINE_NATIVE, DETAIL_ORDERS, DONE ",\"orders\":1}",
                                                order, G_N_ELEMENTS(order), NULL);
        assert_int_equal(backtest != NULL, cases[i].is_valid);
    }
}

/* The final equity, and a sale of 5 that init() placed: in at 10, out at 9, with 1% each way. */
static Backtest *parse_native(const char *settings, gsize place, double value, GError **error)
{
    double numbers[] = {104.05, -1, ORDER_OPEN, -5, 0, 0, 0, 0, 0, ORDER_IN_UNITS};
    numbers[place] = value;
    g_autofree char *header =
        g_strdup_printf("{\"status\":\"done\",\"warmup\":0,\"fees\":0,\"orders\":1,\"settings\":{"
                        "\"finalize_trades\":true,%s}}",
                        settings);
    return parse_as(ENGINE_NATIVE, DETAIL_LEDGER, header, numbers, G_N_ELEMENTS(numbers), error);
}

#define TERMS "\"cash\":100,\"commission\":0.01"

TEST(the_native_ledger_comes_from_the_orders_alone)
{
    g_autoptr(Backtest) honest = parse_native(TERMS, 0, 104.05, NULL),
                        boastful = parse_native(TERMS, 0, 1e9, NULL);
    assert_null(honest->fault);
    assert_contains(boastful->fault, "not the one that its orders make");
    assert_true(boastful->ledger.equity[2] == 104.05); /* 100 + 5 - 0.5 - 0.45 */
}

TEST(orders_and_terms_that_the_broker_refuses_fail_the_reply)
{
    const struct {
        const char *settings;
        gsize place;
        double value;
    } lies[] = {
        {TERMS, 1, 3},
        {TERMS, 2, ORDER_CLOSE},
        {TERMS, 2, ORDER_CANCEL},
        {TERMS, 3, NAN},
        {TERMS, 8, 1},
        {TERMS, 9, ORDER_AT_CLOSE},
        {"\"cash\":0", 0, 0},
        {TERMS ",\"slippage\":-0.1", 0, 0},
        {TERMS ",\"cash_rate\":1e300", 0, 0},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(lies); i++) {
        GError *error = NULL;
        assert_null(parse_native(lies[i].settings, lies[i].place, lies[i].value, &error));
        assert_error(error, ERROR_STRATEGY, "not valid");
    }
}

/* Two members, at 10, 10 and 12 and at 20, 20 and 10. */
static Backtest *parse_weights(const double *numbers, gsize count, GError **error)
{
    g_autoptr(Bars) bars = bars_new();
    for (gint64 day = 0; day < 3; day++)
        bars_append(bars, day * NANOSECONDS_PER_DAY, (double[]){1, 1, 1, 1, NAN});
    g_autoptr(json_t) member = json_pack("{s:s}", "symbol", "A"),
                      settings = json_pack("{s:f}", "commission", 0.0);
    bars->universe = universe_new(g_ptr_array_new_with_free_func(member_free), 3);
    for (int i = 0; i < 2; i++)
        g_ptr_array_add(bars->universe->members, member_from_json(member));
    memcpy(universe_add_field(bars->universe, "Close"), (double[]){10, 10, 12, 20, 20, 10},
           6 * sizeof(double));
    GString *text = g_string_new(
        "{\"status\":\"done\",\"rebalances\":2,\"own_bars\":2,\"settings\":{\"cash\":5}}\n");
    g_string_append_len(text, (const char *)numbers, (gssize)(count * sizeof(double)));
    g_autoptr(GBytes) reply = g_string_free_to_bytes(text);
    BacktestJob job = {"", bars, .settings = settings, .limits = limits_default()};
    return reply_parse(reply, &job, error);
}

TEST(a_portfolio_gives_only_weights_and_their_bars)
{
    const double honest[] = {-1, 0, 1, 0, 0.5, -0.5, 0};
    g_autoptr(Backtest) backtest = parse_weights(honest, 6, NULL);
    assert_true(backtest->ledger.equity[2] == 1350000); /* half gains 20%, and the short half 50% */

    static const struct {
        gsize place;
        double value;
    } LIES[] = {{0, -2}, {0, 0}, {1, 3}, {1, 0.5}, {1, NAN}, {2, NAN}, {5, -INFINITY}, {5, 1e7}};
    for (gsize i = 0; i < G_N_ELEMENTS(LIES) + 2; i++) {
        g_autofree double *numbers = g_memdup2(honest, sizeof honest);
        bool is_lie = i < G_N_ELEMENTS(LIES);
        if (is_lie)
            numbers[LIES[i].place] = LIES[i].value;
        GError *error = NULL;
        assert_null(parse_weights(numbers, is_lie ? 6 : i % 2 ? 5 : 7, &error));
        assert_error(error, ERROR_STRATEGY, "not valid");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_honest_reply_is_read),
        cmocka_unit_test(no_number_may_be_out_of_range),
        cmocka_unit_test(sizes_must_match_exactly),
        cmocka_unit_test(trades_and_own_bars_end_at_their_limits),
        cmocka_unit_test(the_position_and_its_orders_are_checked),
        cmocka_unit_test(its_text_is_cleaned_and_capped),
        cmocka_unit_test(the_native_ledger_comes_from_the_orders_alone),
        cmocka_unit_test(orders_and_terms_that_the_broker_refuses_fail_the_reply),
        cmocka_unit_test(a_logged_order_has_a_known_kind_and_bar),
        cmocka_unit_test(a_portfolio_gives_only_weights_and_their_bars),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
