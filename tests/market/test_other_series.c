#include "tests/market/files.h"

#include "market/data/add.h"
#include "market/home.h"

#define DAYS "Date,Close\n2024-01-03,10\n2024-01-04,11\n2024-01-05,12\n2024-01-08,13\n"
#define WITH_X(data, more) "{'data': '@" data "', 'with': ['X=@x.csv']" more "}"

static void assert_laid(const char *request, const char *expected)
{
    g_autoptr(Bars) bars = must_load(request);
    assert_column(bars, "X", expected);
}

TEST(a_daily_value_is_known_at_the_close_of_its_date)
{
    put("days.csv", DAYS);
    put("x.csv", "DATE,T10Y2Y\n2024-01-04,-0.5\n2024-01-05,0\n2024-01-08,.\n2024-01-09,7\n");
    assert_laid(WITH_X("days.csv", ""), "- -0.5 0 0");
    assert_laid(WITH_X("days.csv", ", 'lag': ['X=1d']"), "- - -0.5 0");
    assert_laid("{'universe': ['@days.csv'], 'with': ['X=@x.csv']}", "- -0.5 0 0");

    put("x.csv", "Date,Open,High,Low,Close\n2024-01-02,1,2,1,2\n2024-01-03,1,2,1,1\n2024-01-08,90,"
                 "99,90,99\n");
    assert_laid(WITH_X("days.csv", ", 'options': {'from': '2024-01-04'}"), "1 1 99");
    put("x.csv", "Date,W,X\n2024-01-03,1.5,2.5\n2024-01-04,1.5,0\n");
    assert_laid(WITH_X("days.csv", ""), "2.5 0 0 0");
    assert_refused("{'data': '@days.csv', 'with': ['Y=@x.csv']}", "none is called Y: W, X");
}

TEST(a_stored_series_keeps_its_zeros_and_as_prices_loses_them)
{
    put("days.csv", DAYS);
    put("x.csv", "DATE,USREC\n2024-01-03,1\n2024-01-04,0\n2024-01-05,1\n");
    bars_free(market_add("flag", SHORT(path_in_home("x.csv")), NULL, NULL, warnings, &error));
    assert_laid("{'data': '@days.csv', 'with': ['X=flag']}", "1 0 1 1");
    g_autoptr(Bars) prices = must_load("{'data': 'flag'}");
    assert_int_equal(prices->count, 2);

    put("x.csv", "Date,W,X\n2024-01-03,1.5,2.5\n2024-01-04,1.5,0\n2024-01-05,1.5,3\n");
    bars_free(market_add("both", SHORT(path_in_home("x.csv")), NULL, NULL, warnings, &error));
    assert_laid("{'data': '@days.csv', 'with': ['X=both']}", "2.5 0 3 3");
    g_autoptr(Bars) universe = must_load("{'universe': ['both']}");
    assert_field(universe, "Close", 1, "2.5 - 3");
}

TEST(a_later_market_is_known_only_on_the_next_day)
{
    put("7203.T.csv", DAYS);
    put("x.csv", "Date,Close\n2024-01-03 00:00-05:00,3\n2024-01-04 00:00-05:00,4\n2024-01-05 "
                 "00:00-05:00,5\n");
    assert_laid(WITH_X("7203.T.csv", ""), "- 3 4 5");
    put("SPY.US.csv", DAYS);
    assert_laid(WITH_X("SPY.US.csv", ""), "3 4 5 5");

    /* Seven days a week: a coin closes at midnight, but a statistic may not. */
    g_autoptr(GString) text = g_string_new("Date,Close\n");
    for (int day = 1; day < 300; day++)
        g_string_append_printf(text, "%s,%d\n", BAR_TIME(DAY_OF_2024(day)), day);
    put("x.csv", text->str);
    put("btc.csv", text->str);
    assert_laid(WITH_X("SPY.US.csv", ""), "3 4 5 8");
    assert_laid("{'data': '@SPY.US.csv', 'with': ['X=@btc.csv']}", "2 3 4 7");
}

#define ON_CLOSE ", 'settings': {'trade_on_close': true}"

static void assert_first_laid(const char *request, const char *expected)
{
    g_autoptr(Bars) bars = must_load(request);
    assert_values(flow_find(bars, "X"), 8, expected);
}

/* Tokyo was closed on the sixth of these days, 11 January 2021. */
TEST(filled_holidays_do_not_hide_which_market_closes_later)
{
    put_sessions("east.csv", "XTKS", 260, true);
    put_sessions("x.csv", "XNYS", 260, true);
    assert_first_laid(WITH_X("east.csv", ""), "- 101 102 103 104 104 106 107");
    assert_first_laid("{'universe': ['@east.csv'], 'with': ['X=@x.csv']}",
                      "- 101 102 103 104 106 107 108");
    assert_false(warnings_has(warnings, "series_lag"));
}

TEST(of_two_markets_that_are_not_known_the_series_waits_a_day)
{
    put_sessions("east.csv", "XTKS", 100, false);
    put_sessions("x.csv", "XNYS", 100, false);
    assert_first_laid(WITH_X("east.csv", ON_CLOSE), "- 101 102 103 104 106 107 108");
    assert_warned("series_lag", "X seems to be of another market");
    assert_first_laid(WITH_X("east.csv", ON_CLOSE ", 'lag': ['X=0']"),
                      "101 102 103 104 105 107 108 109");
    assert_first_laid(WITH_X("x.csv", ON_CLOSE), "101 102 103 104 105 106 107 108");
}

/* Tokyo was closed on Friday 23 February 2024. */
TEST(a_weekly_bar_gets_no_close_of_a_later_market)
{
    put("^N225.csv", "Date,Close\n2024-02-16,1\n2024-02-23,2\n");
    put("x.csv",
        "Date,Close\n2024-02-15,15\n2024-02-16,16\n2024-02-21,21\n2024-02-22,22\n2024-02-23,23\n");
    assert_laid(WITH_X("^N225.csv", ON_CLOSE), "15 21");
    g_autoptr(Bars) named = must_load("{'data': '@^N225.csv', 'with': ['VIX=@x.csv']}");
    assert_column(named, "VIX", "15 21");
}

TEST(quarters_and_years_are_dates)
{
    put("days.csv", "Date,Close\n2024-05-31,1\n2024-06-03,2\n2024-07-01,3\n");
    put("x.csv", "DATE,V\n2023Q3,3\nQ4 2023,4\n2024-Q1,1\n");
    assert_laid(WITH_X("days.csv", ""), "4 1 1");
    put("x.csv", "DATE,V\n2021,21\n2022,22\n2023,23\n");
    assert_laid(WITH_X("days.csv", ""), "22 22 23");
    assert_refused(WITH_X("days.csv", ", 'lag': ['X=2m']"), "for months, pass --lag X=2mo");
}

TEST(intraday_bars_and_values_wait_for_each_other_to_end)
{
    put("hours.csv", "Date,Close\n2024-01-03 22:00Z,1\n2024-01-03 23:00Z,2\n2024-01-04 "
                     "00:00Z,3\n2024-01-04 01:00Z,4\n");
    put("x.csv", "Date,Close\n2024-01-02,2\n2024-01-03,3\n2024-01-04,4\n");
    assert_laid(WITH_X("hours.csv", ""), "2 2 3 3");
    put("x.csv", "Date,Close\n2024-01-03 20:00Z,20\n2024-01-03 22:00Z,22\n2024-01-04 00:00Z,24\n");
    assert_laid(WITH_X("hours.csv", ""), "20 22 22 24");
    put("x.csv", "Date,Close\n2024-01-03 20:00,20\n2024-01-03 22:00,22\n");
    assert_refused(WITH_X("hours.csv", ""), "--timezone");

    /* New York closes at 21:00 UTC in January. */
    put("SPY.US.csv", DAYS);
    put("x.csv", "Date,Close\n2024-01-04 19:00Z,19\n2024-01-04 20:00Z,20\n2024-01-04 21:00Z,21\n");
    assert_laid(WITH_X("SPY.US.csv", ""), "- 20 21 21");
}

TEST(a_long_bar_gets_no_value_from_after_its_close)
{
    put("weeks.csv", "Date,Close\n2024-01-07,1\n2024-01-14,2\n");
    put("x.csv",
        "Date,Close\n2024-01-04,4\n2024-01-05,5\n2024-01-06,6\n2024-01-12,12\n2024-01-13,13\n");
    assert_laid(WITH_X("weeks.csv", ""), "5 12");
}

TEST(a_monthly_figure_is_known_only_after_its_month)
{
    put("days.csv", "Date,Close\n2024-02-14,1\n2024-02-15,2\n2024-02-29,3\n2024-03-01,4\n");
    put("x.csv", "DATE,CPI\n2023-12-01,12\n2024-01-01,1\n2024-02-01,2\n2024-03-01,3\n");
    assert_laid(WITH_X("days.csv", ""), "12 12 12 1");
    assert_warned("series_lag",
                  "X is monthly, so each value counts as public only 2mo after its date");
    assert_laid(WITH_X("days.csv", ", 'lag': ['X=45d']"), "12 1 1 1");
    assert_false(warnings_has(warnings, "series_lag"));
    assert_laid(WITH_X("days.csv", ", 'lag': ['X=0']"), "2 2 2 3");
    put("x.csv", "DATE,CPI\n2023-11-30,11\n2023-12-31,12\n2024-01-31,1\n");
    assert_laid(WITH_X("days.csv", ""), "12 12 1 1");
    assert_refused(WITH_X("days.csv", ", 'lag': ['X=soon']"), "--lag is \"X=soon\"");
    assert_refused(WITH_X("days.csv", ", 'lag': ['Y=1d']"), "--lag names Y");
}

TEST(a_series_that_ended_is_not_carried_on)
{
    put("days.csv", DAYS "2024-03-01,14\n");
    put("x.csv", "Date,Close\n2024-01-03,3\n2024-01-04,4\n");
    assert_laid(WITH_X("days.csv", ""), "3 4 4 4 -");
    assert_warned("series_missing", "X ends at 2024-01-04");
    put("x.csv", "Date,Close\n2020-01-02,3\n2020-01-03,4\n");
    assert_refused(WITH_X("days.csv", ""), "no bar from 2024-01-03 to 2024-03-01 has a value");
}

TEST(a_name_must_be_free_and_its_column_comes_before_the_flows)
{
    put("paying.csv", "Date,Close,Dividend\n2024-01-03,10,0\n2024-01-04,11,1\n");
    put("x.csv", DAYS);
    g_autoptr(Bars) bars = must_load(WITH_X("paying.csv", ""));
    assert_string_equal(SHORT(g_strjoinv(" ", bars->names + STANDARD_COLUMNS)),
                        "Dividend X rbi:dividend");
    for (const char *const *name =
             (const char *[]){"close", "Dividend", "index", "if", "1st", "a.b", "_x", NULL};
         *name; name++)
        assert_refused(
            SHORT(g_strdup_printf("{'data': '@paying.csv', 'with': ['%s=@x.csv']}", *name)), *name);
    assert_refused("{'data': '@paying.csv', 'with': ['X=@x.csv', 'X=@x.csv']}", "already");
    assert_refused("{'data': '@paying.csv', 'with': ['x.csv']}", "NAME=SPEC");
}

/* Last, since it cannot be undone. */
TEST(an_account_without_files_reads_no_path)
{
    put("x.csv", DAYS);
    market_use_home("data", false);
    assert_refused("{'universe': ['@x.csv']}", "the account has no data named");
    assert_refused("{'universe': ['@']}", "the account has no data named");
    for (const char *const *more =
             (const char *[]){"'with': ['X=@x.csv']", "'benchmark': '@x.csv'",
                              "'currency': ['USD', '*=EUR'], 'fx': ['EURUSD=@x.csv']",
                              "'settings': {'carry': '@x.csv'}", NULL};
         *more; more++)
        assert_refused(SHORT(g_strdup_printf("{'universe': ['sample:GOOG'], %s}", *more)),
                       "the account has no data");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_daily_value_is_known_at_the_close_of_its_date),
        cmocka_unit_test(a_stored_series_keeps_its_zeros_and_as_prices_loses_them),
        cmocka_unit_test(a_later_market_is_known_only_on_the_next_day),
        cmocka_unit_test(filled_holidays_do_not_hide_which_market_closes_later),
        cmocka_unit_test(of_two_markets_that_are_not_known_the_series_waits_a_day),
        cmocka_unit_test(a_weekly_bar_gets_no_close_of_a_later_market),
        cmocka_unit_test(quarters_and_years_are_dates),
        cmocka_unit_test(intraday_bars_and_values_wait_for_each_other_to_end),
        cmocka_unit_test(a_long_bar_gets_no_value_from_after_its_close),
        cmocka_unit_test(a_monthly_figure_is_known_only_after_its_month),
        cmocka_unit_test(a_series_that_ended_is_not_carried_on),
        cmocka_unit_test(a_name_must_be_free_and_its_column_comes_before_the_flows),
        cmocka_unit_test(an_account_without_files_reads_no_path),
    };
    return cmocka_run_group_tests(tests, home_set_up, home_tear_down);
}
