#include "tests/market/files.h"

#include "market/bars_format.h"
#include "market/data/add.h"
#include "market/data/growing.h"
#include "market/data/load.h"
#include "market/exchange.h"
#include "market/snapshot.h"
#include "market/terms.h"

#define WIDE                                                                                       \
    "Date,BBB,AAA,CCC\n2024-01-02,100,,50\n2024-01-03,110,20,51\n2024-01-04,,22,\n"                \
    "2024-01-05,121,22.5,\n"
#define UNIVERSE(file) "{'universe': ['@" file "']}"

static const Member *member(const Bars *bars, gsize index)
{
    return universe_member(bars->universe, index);
}

TEST(the_index_is_the_mean_return_of_those_that_are_listed)
{
    put("wide.csv", WIDE);
    g_autoptr(Bars) bars = must_load(UNIVERSE("wide.csv"));
    assert_string_equal(member(bars, 0)->symbol, "BBB");
    assert_field(bars, "Close", 0, "100 110 - 121");
    assert_field(bars, "Close", 1, "- 20 22 22.5");
    assert_int_equal(bars->universe->field_count, 1);
    assert_true(member(bars, 0)->has_only_closes);
    assert_true(!member(bars, 0)->has_ended && member(bars, 2)->has_ended);
    /* (10% + 2%) / 2; then (0 + 10%) / 2; then (10% + 2.27%) / 2 */
    assert_values(bars->columns[COLUMN_CLOSE], 4, "100 106 111.3 118.13");
    assert_false(warnings_has(warnings, "empty_rows") || warnings_has(warnings, "assumed_columns"));
}

TEST(every_shape_of_the_same_prices_gives_the_same_snapshot)
{
    put("wide.csv", WIDE);
    put("long.csv", "Ticker,Date,Close\nBBB,2024-01-05,121\nAAA,2024-01-04,22\nCCC,2024-01-02,50\n"
                    "bbb,2024-01-02,100\nBBB,2024-01-04,\nAAA,2024-01-03,20\nCCC,2024-01-03,51\n"
                    "BBB,2024-01-03,110\nAAA,2024-01-05,22.5\n");
    put("pasted.csv",
        "Date;BBB;Date;AAA;Date;CCC\n2024-01-02;100;2024-01-03;20;2024-01-02;50\n"
        "2024-01-03;110;2024-01-04;22;2024-01-03;51\n2024-01-05;121;2024-01-05;22.5;;\n");
    put("yahoo.csv", "Price,Close,Close,Close\nTicker,AAA,BBB,CCC\nDate,,,\n2024-01-02,,100,50\n"
                     "2024-01-03,20,110,51\n2024-01-04,22,,\n2024-01-05,22.5,121,\n");
    put("all/AAA.csv", "Date,Close\n2024-01-03,20\n2024-01-04,22\n2024-01-05,22.5\n");
    put("all/BBB.txt", "Date,Price\n2024-01-05,121\n2024-01-03,110\n2024-01-02,100\n");
    put("all/CCC.csv", "Date,NAV\n2024-01-02,50\n2024-01-03,51\n");
    put("all/README.md", "Three funds\n");
    g_autoptr(Bars) first = must_load(UNIVERSE("wide.csv"));
    g_autofree char *expected = snapshot_hash(first), *path = path_in_home("long.csv");
    bars_free(market_add("kept", path, NULL, NULL, warnings, &error));
    for (const char *const *specs =
             (const char *[]){"'@long.csv'", "'@pasted.csv'", "'@yahoo.csv'", "'@all'", "'kept'",
                              "'@all/CCC.csv', '@all/AAA.csv', '@all/BBB.txt'", NULL};
         *specs; specs++) {
        g_autoptr(Bars) bars = must_load(SHORT(
            g_strdup_printf("{'universe': [%s], 'options': {'symbol': 'BBB,AAA,ccc'}}", *specs)));
        assert_string_equal(SHORT(snapshot_hash(bars)), expected);
    }
    assert_refused("{'data': 'kept'}", "kept is a universe: BBB, AAA, CCC");
    g_autoptr(Bars) one = must_load("{'data': 'kept', 'options': {'symbol': 'AAA'}}");
    assert_values(one->columns[COLUMN_OPEN], one->count, "20 22 22.5");
}

TEST(tickers_that_spell_the_names_of_columns_are_symbols)
{
    put("tickers.csv",
        "Date,O,H,L,C,LOW,OPEN,COIN,T,V,NAV\n2024-01-02,1.5,2.5,3.5,4.5,5.5,6.5,7.5,8.5,9.5,10\n"
        "2024-01-03,1.6,2.6,3.6,4.6,5.6,6.6,7.6,8.6,9.6,11\n");
    g_autoptr(Bars) bars = must_load(UNIVERSE("tickers.csv"));
    assert_int_equal(universe_count(bars->universe), 10);
    assert_field(bars, "Close", 6, "7.5 7.6");
    put("words.csv",
        "Date,A,B,C\n2024-01-02,1.5,#N/A N/A,x\n2024-01-03,1.6,2,y\n2024-01-04,1.7,3,z\n");
    g_autoptr(Bars) two = must_load(UNIVERSE("words.csv"));
    assert_field(two, "Close", 1, "- 2 3");
    assert_warned("skipped_columns", "not in the universe: C");
    put("one.csv", "Date,SPY\n2024-01-02,1.5\n2024-01-03,1.6\n");
    g_autoptr(Bars) one = must_load(UNIVERSE("one.csv"));
    assert_string_equal(member(one, 0)->symbol, "SPY");
}

TEST(each_member_is_adjusted_and_keeps_its_other_columns)
{
    put("long.csv", "Date,Symbol,Open,High,Low,Close,Dividend,PE\n2024-01-02,A,9,11,9,10,0,15\n"
                    "2024-01-03,A,9,11,9,10,1,\n2024-01-02,B,,,,20,,7\n2024-01-03,B,,,,21,,8\n");
    g_autoptr(Bars) bars = must_load(UNIVERSE("long.csv"));
    assert_field(bars, "PE", 0, "15 -");
    assert_field(bars, "Open", 1, "20 21");
    assert_field(bars, FLOW_DIVIDEND, 0, "0 1");
    assert_field(bars, FLOW_DIVIDEND, 1, "0 0");
    assert_true(!member(bars, 0)->has_only_closes && member(bars, 1)->has_only_closes);
    assert_values(bars->columns[COLUMN_CLOSE], 2, "100 107.5");

    put("returns.csv", "Date,X,Y\n2024-01-31,10,-99.99\n2024-02-29,-10,2\n2024-03-31,0,-50\n");
    g_autoptr(Bars) returns =
        must_load("{'universe': ['@returns.csv'], 'options': {'returns': 'percent'}}");
    assert_field(returns, "Close", 0, "110 99 99");
    assert_field(returns, "Close", 1, "- 102 51");
}

TEST(what_cannot_be_one_universe_is_refused_by_name)
{
    put("wide.csv", WIDE);
    put("twice.csv", "Date,AAA,BBB,aaa\n2024-01-02,1.5,2,3\n2024-01-03,1.5,2,3\n");
    put("word.csv", "Date,AAA,BBB\n2024-01-02,1.5,2\n2024-01-03,1.5,oops\n2024-01-04,1.5,2\n");
    put("AAA.csv", "Date,Close\n2024-01-02,1\n2024-01-03,2\n");
    put("naive.csv", "Date,Close\n2024-01-02 10:00,1\n2024-01-02 11:00,2\n");
    put("zoned.csv", "Date,Close\n2024-01-02 16:00Z,1\n2024-01-02 17:00Z,2\n");
    assert_refused(UNIVERSE("twice.csv"), "the symbol AAA twice");
    assert_refused(UNIVERSE("word.csv"), "word.csv (BBB):3: the close, \"oops\"");
    assert_refused("{'universe': ['@wide.csv', '@AAA.csv']}", "has AAA twice");
    assert_refused("{'universe': ['@wide.csv'], 'options': {'symbol': 'AAA,ZZZ'}}", "no ZZZ");
    assert_refused("{'universe': ['sample:GOOG', 'sample:BTCUSD']}", "has monthly bars");
    assert_refused("{'universe': ['@naive.csv', '@zoned.csv']}", "--timezone");
    g_autoptr(Bars) bars =
        must_load("{'universe': ['@naive.csv', '@zoned.csv'], 'options': {'timezone': '-05:00'}}");
    assert_field(bars, "Close", 1, "- 1 2");

    g_autoptr(Bars) late =
        must_load("{'universe': ['@wide.csv'], 'options': {'from': '2024-01-03'}}");
    assert_int_equal(universe_count(late->universe), 2);
    assert_warned("left_out",
                  "1 instrument was left out, with fewer than two bars in the period: CCC");
}

TEST(bars_align_by_their_own_dates_and_periods)
{
    put("7203.T.csv", "Date,Close\n2024-01-04 00:00+09:00,1\n2024-01-05 00:00+09:00,2\n");
    put("SPY.csv", "Date,Close\n2024-01-04 16:00-05:00,3\n2024-01-05 16:00-05:00,4\n");
    g_autoptr(Bars) days =
        must_load("{'universe': ['@7203.T.csv', '@SPY.csv'], 'currency': ['*=USD'],"
                  "'settings': {'trade_on_close': true}}");
    assert_int_equal(days->count, 2);
    assert_int_equal(days->time[0], DAY_OF_2024(4));
    assert_true(member(days, 0)->closes_early && !member(days, 1)->closes_early);
    assert_warned("early_closes", "7203.T");

    put("starts.csv", "Date,Close\n2024-01-01,1\n2024-02-01,2\n2024-03-01,3\n");
    put("ends.csv", "Date,Close\n2024-01-31,4\n2024-02-29,5\n2024-03-28,6\n");
    g_autoptr(Bars) months = must_load("{'universe': ['@starts.csv', '@ends.csv']}");
    assert_field(months, "Close", 0, "1 2 3");
    assert_int_equal(months->time[0], DAY_OF_2024(31));
}

/* Weekdays from 2021 on. `cell` gives each column's price, by the row and the day since 1970. */
static void put_days(const char *name, int columns, int rows, double (*cell)(int, int, gint64))
{
    g_autoptr(GString) text = g_string_new("Date");
    for (int i = 0; i < columns; i++)
        g_string_append_printf(text, ",S%d", i);
    for (gint64 day = 18631, row = 0; row < rows; day++) {
        if (weekday_of(day) >= 5)
            continue;
        g_string_append_printf(text, "\n%s", BAR_TIME(day * NANOSECONDS_PER_DAY));
        for (int i = 0; i < columns; i++)
            g_string_append_printf(text, ",%.2f", cell(i, (int)row, day));
        row++;
    }
    put(name, text->str);
}

static double moving(int column, int row, gint64 day G_GNUC_UNUSED)
{
    return 100 + column % 10 + row % 7 + row / 100.0;
}

/* Delisted; cash; filled on New York's holidays; that, and filled backwards; a quiet week. */
static double filled(int column, int row, gint64 day)
{
    bool is_holiday = !exchange_is_open(exchange_named("NYSE", NULL), day);
    int rows[] = {MIN(row, 200), 0, row - is_holiday, MAX(row - is_holiday, 50),
                  row / 5 == 20 ? 100 : row};
    return moving(column, rows[column], day);
}

static gsize count_bars(const Bars *bars, gsize index)
{
    gsize count = 0;
    for (gsize row = 0; row < bars->count; row++)
        count += !isnan(universe_closes(bars->universe, index)[row]);
    return count;
}

TEST(prices_that_were_carried_forward_are_no_bars)
{
    put_days("filled.csv", 5, 260, filled);
    g_autoptr(Bars) bars = must_load(UNIVERSE("filled.csv"));
    /* New York had 8 holidays from 4 January to the end of 2021, and 2 of them before row 50. */
    const gsize expected[] = {201, 260, 252, 204, 260};
    for (gsize i = 0; i < G_N_ELEMENTS(expected); i++)
        assert_int_equal(count_bars(bars, i), expected[i]);
    assert_true(member(bars, 0)->has_ended);
    assert_warned("carried_prices", "one of 3 such cases: ");

    put("X.csv",
        "Date,Open,High,Low,Close,Volume\n2024-01-02,9,11,9,10,5\n2024-01-03,10,10,10,10,0\n"
        "2024-01-04,10,12,9,11,6\n2024-01-05,11,11,11,11,7\n");
    g_autoptr(Bars) halted = must_load(UNIVERSE("X.csv"));
    assert_field(halted, "Volume", 0, "5 6 7");
}

TEST(many_stocks_of_which_none_ends_are_survivors)
{
    put_days("ten.csv", 10, 600, moving);
    bars_free(must_load(UNIVERSE("ten.csv")));
    assert_warned("survivors", "None of the 10 instruments was delisted in 2 years.");
    bars_free(must_load("{'universe': ['@ten.csv'], 'settings': {'market': 'futures'}}"));
    assert_false(warnings_has(warnings, "survivors"));
    put("GONE.csv", "Date,Close\n2021-01-04,1\n2021-01-05,2\n");
    bars_free(must_load("{'universe': ['@ten.csv', '@GONE.csv']}"));
    assert_false(warnings_has(warnings, "survivors"));
}

static double halving(int column, int row, gint64 day)
{
    return moving(column, row, day) / (column == 1 && row >= 22 ? 2 : 1);
}

TEST(a_likely_split_stops_a_run_unless_the_table_shows_that_it_is_adjusted)
{
    put_days("few.csv", 3, 260, halving);
    assert_refused(UNIVERSE("few.csv"), "few.csv (S1):24: on 2021-02-03");
    assert_refused("{'universe': ['@few.csv'], 'options': {'splits': '2021-02-03'}}", "no symbol");
    g_autoptr(Bars) bars =
        must_load("{'universe': ['@few.csv'], 'options': {'splits': 'S1:2021-02-03=2:1'}}");
    assert_true(universe_closes(bars->universe, 0)[0] == 100);
    assert_true(universe_closes(bars->universe, 1)[0] == 50.5);

    put_days("many.csv", 1100, 100, halving);
    g_autoptr(Bars) many = must_load(UNIVERSE("many.csv"));
    assert_int_equal(universe_count(many->universe), 1100);
    assert_warned("likely_split", "(S1)");
}

#define IN_THREE "'universe': ['@world.csv']"

TEST(mixed_currencies_are_converted_or_refused)
{
    put("world.csv", "Date,AAPL,SAP.DE,7203.T\n2024-01-04,10.5,20,3000\n2024-01-05,11,20,3000\n");
    put("euro.csv", "DATE,DEXUSEU\n2024-01-04,1.1\n2024-01-05,1.2\n2024-01-08,9\n");
    put("yen.csv", "Date,Close\n2024-01-03,100\n2024-01-05,150\n");
    assert_refused("{" IN_THREE "}", "--currency USD --fx EURUSD=FILE --fx USDJPY=FILE");
    g_autoptr(Bars) bars =
        must_load("{" IN_THREE ", 'fx': ['EURUSD=@euro.csv', 'USDJPY=@yen.csv']}");
    assert_field(bars, "Close", 0, "10.5 11");
    assert_field(bars, "Close", 1, "22 24");
    assert_field(bars, "Close", 2, "30 20");
    put("late.csv", "Date,Close\n2024-01-05,150\n2024-01-08,150\n");
    assert_refused("{" IN_THREE ", 'fx': ['EURUSD=@euro.csv', 'USDJPY=@late.csv']}",
                   "JPY at 2024-01-04");

    put("long.csv",
        "Date,Symbol,Open,High,Low,Close,Dividend,Currency\n2024-01-04,A,10,11,9,10,0,EUR\n"
        "2024-01-05,A,10,11,10,10,1,EUR\n");
    g_autoptr(Bars) one =
        must_load("{'universe': ['@long.csv'], 'currency': ['USD'], 'fx': ['EURUSD=@euro.csv']}");
    assert_field(one, "Open", 0, "11 11");
    assert_field(one, "Low", 0, "9.9 11");
    assert_field(one, FLOW_DIVIDEND, 0, "0 1.2");

    put("pairs.csv", "Date,EURUSD=X,USDJPY,BTC-USD\n2024-01-04,1.1,150,9\n2024-01-05,1.2,151,9\n");
    g_autoptr(Bars) pairs = must_load(UNIVERSE("pairs.csv"));
    assert_field(pairs, "Close", 1, "150 151");
    assert_true(member(pairs, 0)->closes_early && !member(pairs, 2)->closes_early);
}

TEST(a_benchmark_is_a_member_or_any_prices_with_their_dividends)
{
    put("wide.csv", WIDE);
    put("index.csv",
        "Date,Close,Dividend\n2024-01-02,100,0\n2024-01-03,100,10\n2024-01-05,200,0\n");
    put("old.csv", "Date,Close\n2023-12-01,1\n2023-12-04,1\n2023-12-05,1\n");
    g_autoptr(Bars) own = must_load("{'universe': ['@wide.csv'], 'benchmark': 'bbb'}");
    assert_column(own, FLOW_BENCHMARK, "100 110 110 121");
    g_autoptr(Bars) other = must_load("{'universe': ['@wide.csv'], 'benchmark': '@index.csv'}");
    assert_column(other, FLOW_BENCHMARK, "100 110 110 220");
    assert_refused("{'universe': ['@wide.csv'], 'benchmark': '@old.csv'}", "runs from 2023-12-01");
    assert_refused("{'universe': ['@wide.csv'], 'benchmark': 'ZZZ'}", "no symbol of the universe");
    assert_refused("{'data': '@index.csv', 'benchmark': '@index.csv'}", "is for a portfolio");
}

/* 3.65% a year is 0.0001 a day. Alone, the yen's 0.073 would pass for a fraction. */
TEST(carry_is_earned_at_the_rate_of_the_bar_before)
{
    put("fx.csv", "Date,Pair,Close,Rate\n2024-01-04,AUDUSD,1,3.65\n2024-01-05,AUDUSD,1,7.3\n"
                  "2024-01-08,AUDUSD,1,0\n2024-01-04,JPYUSD,1,-0.073\n2024-01-08,JPYUSD,1,0\n"
                  "2024-01-09,JPYUSD,1,0\n");
    g_autoptr(Bars) bars = must_load("{'universe': ['@fx.csv'], 'settings': {'carry': 'rate'}}");
    assert_field(bars, FLOW_FUNDING, 0, "0 -0.0001 -0.0006 0");
    assert_field(bars, FLOW_FUNDING, 1, "0 0 8e-06 0");
    put("rates.csv", "Date,JPYUSD,AUDUSD\n2024-01-04,0,3.65\n2024-01-05,0,3.65\n");
    g_autoptr(Bars) apart =
        must_load("{'universe': ['@fx.csv'], 'settings': {'carry': '@rates.csv'}}");
    assert_field(apart, FLOW_FUNDING, 0, "0 -0.0001 -0.0003 0");
    g_autoptr(Bars) one = must_load(
        "{'data': '@fx.csv', 'options': {'symbol': 'AUDUSD'}, 'settings': {'carry': 'Rate'}}");
    assert_column(one, FLOW_FUNDING, "0 -0.0001 -0.0006");
}

#define ON_CLOSE "'settings': {'trade_on_close': true}"

static void assert_early(const char *request, const char *expected)
{
    g_autoptr(Bars) bars = must_load(request);
    g_autoptr(GString) marks = g_string_new(NULL);
    FOR_EACH_POINTER (const Member, each, bars->universe->members)
        g_string_append_c(marks, each->closes_early ? 'y' : 'n');
    assert_string_equal(marks->str, expected);
}

TEST(a_market_that_may_close_first_does_not_trade_on_its_close)
{
    put("weeks.csv", "Date,^GSPC,^GDAXI,N225,SPY\n2024-01-05,1.5,2,3,4\n2024-01-12,1.6,2,3,4\n");
    assert_refused(UNIVERSE("weeks.csv"), "^GDAXI is in EUR, N225 is in JPY");
    assert_early("{'universe': ['@weeks.csv'], 'currency': ['*=USD']}", "nyyn");
    put("weeks.csv", "Date,World,7203.T\n2024-01-05,1.5,2\n2024-01-12,1.6,2\n");
    assert_early("{'universe': ['@weeks.csv'], " ON_CLOSE "}", "yy");
    assert_warned("early_closes", "World seems to be of another market");
    assert_early("{'universe': ['@weeks.csv'], 'options': {'calendar': 'XTKS'}, " ON_CLOSE "}",
                 "nn");

    put_sessions("east.csv", "XTKS", 100, false);
    put_sessions("west.csv", "XNYS", 100, false);
    put("thin.csv", "Date,Close\n2021-01-04,5\n2021-01-05,6\n2021-02-01,7\n2021-02-02,6\n");
    assert_early("{'universe': ['@east.csv', '@west.csv'], " ON_CLOSE "}", "yy");
    assert_early("{'universe': ['@thin.csv', '@west.csv'], " ON_CLOSE "}", "nn");
}

TEST(a_bar_that_is_dated_by_its_start_takes_the_rate_of_its_end)
{
    put("7203.T.csv", "Date,Close\n2024-01-01,600\n2024-02-01,600\n2024-03-01,600\n");
    for (const char *const *rates =
             (const char *[]){"Date,Close\n2024-01-29,1\n2024-01-30,100\n2024-01-31,100\n2024-02-"
                              "01,1\n2024-02-28,120\n2024-03-01,150\n2024-03-04,150\n",
                              "Date,Close\n2024-01-31,100\n2024-02-29,120\n2024-03-28,150\n",
                              "Date,Close\n2024-01-01,100\n2024-02-01,120\n2024-03-01,150\n", NULL};
         *rates; rates++) {
        put("yen.csv", *rates);
        g_autoptr(Bars) bars = must_load(
            "{'universe': ['@7203.T.csv'], 'currency': ['USD'], 'fx': ['USDJPY=@yen.csv']}");
        assert_field(bars, "Close", 0, "6 5 4");
    }
}

TEST(no_column_of_a_table_is_lost_without_a_word)
{
    put("dip.csv", "Date,A,B\n2024-01-02,20,50\n2024-01-03,19,51\n2024-01-04,-37,52\n2024-01-05,15,"
                   "53\n2024-01-08,12,54\n2024-01-09,11,55\n");
    g_autoptr(Bars) dip = must_load("{'universe': ['@dip.csv'], 'options': {'spikes': 'keep'}}");
    assert_field(dip, "Close", 0, "20 19 -37 15 12 11");
    for (const char *const *names =
             (const char *[]){"TIME,VOL,DAY", "LOW,OPEN,V", "T,YEAR,HOUR", NULL};
         *names; names++) {
        put("odd.csv", SHORT(g_strdup_printf(
                           "Date,%s\n2024-01-02,1.5,n.a.,#DIV/0!\n2024-01-03,1.5,#VALUE!,#N/A "
                           "Invalid Security\n2024-01-04,1.6,2.5,3.5\n2024-01-05,1.7,2.6,3.6\n",
                           *names)));
        g_autoptr(Bars) bars = must_load(UNIVERSE("odd.csv"));
        assert_int_equal(universe_count(bars->universe), 3);
        assert_field(bars, "Close", 2, "- - 3.5 3.6");
    }
    put("one.csv", "Date,A,B,Change,Late\n2024-01-02,10.5,x,0.1,\n2024-01-03,10.4,y,-0.1,\n");
    bars_free(must_load(UNIVERSE("one.csv")));
    assert_warned("skipped_columns", "not in the universe: B, Change, Late");
    put("one.csv", "Date,A,NAV\n2024-01-02,10.5,2.5\n2024-01-03,10.4,2.6\n");
    bars_free(must_load(UNIVERSE("one.csv")));
    assert_warned("skipped_columns", "not in the universe: A");
}

TEST(flags_become_numbers_and_a_value_without_a_bar_waits_for_the_next)
{
    put("long.csv",
        "Date,Symbol,Close,In,EPS\n2024-03-28,A,10,True,\n2024-03-31,A,,,-2\n2024-03-30,A,,,1\n"
        "2024-04-01,A,11,FALSE,\n2024-03-28,B,20,n,\n2024-03-31,B,,,3\n2024-04-01,B,21,yes,4\n");
    g_autoptr(Bars) bars = must_load(UNIVERSE("long.csv"));
    assert_field(bars, "In", 0, "1 0");
    assert_field(bars, "In", 1, "0 1");
    assert_field(bars, "EPS", 0, "- -2");
    assert_field(bars, "EPS", 1, "- 4");
}

TEST(a_return_of_minus_all_is_a_total_loss_and_a_delisting)
{
    put("returns.csv",
        "Date,X,Y\n2024-01-31,0,0\n2024-02-29,10,-100\n2024-03-31,10,0\n2024-04-30,0,\n");
    g_autoptr(Bars) bars =
        must_load("{'universe': ['@returns.csv'], 'options': {'returns': 'percent'}}");
    assert_true(member(bars, 1)->has_ended);
    /* (10% - 100%) / 2, and then 10% alone */
    assert_values(bars->columns[COLUMN_CLOSE], 4, "100 55 60.5 60.5");
    g_autoptr(Bars) one =
        must_load("{'data': '@returns.csv', 'options': {'returns': 'percent', 'symbol': 'Y'}}");
    assert_true(one->count == 2 && one->columns[COLUMN_CLOSE][1] < 1e-6);
}

TEST(the_rates_of_one_symbol_are_not_paid_by_the_others)
{
    put("coins.csv", "Date,ETHUSDT,BTCUSDT\n2024-01-01,20.5,400\n2024-01-02,21,401\n");
    put("long.csv", "fundingTime,symbol,fundingRate\n2024-01-01 08:00,BTCUSDT,0.0001\n2024-01-02 "
                    "08:00,BTCUSDT,0.0002\n");
    put("BTCUSDT-fundingRate.csv",
        "calc_time,last_funding_rate\n2024-01-01 08:00,0.0001\n2024-01-02 08:00,0.0002\n");
    bars_free(market_add("paid", SHORT(path_in_home("long.csv")), NULL, NULL, warnings, &error));
    for (const char *const *spec =
             (const char *[]){"@long.csv", "@BTCUSDT-fundingRate.csv", "paid", NULL};
         *spec; spec++) {
        g_autoptr(Bars) bars = must_load(SHORT(
            g_strdup_printf("{'universe': ['@coins.csv'], 'settings': {'funding': '%s'}}", *spec)));
        assert_field(bars, FLOW_FUNDING, 0, "0 0");
        assert_field(bars, FLOW_FUNDING, 1, "0.0001 0.0002");
        assert_warned("missing_rates", "count as 0: ETHUSDT");
    }
}

/* Returns what cash earns up to each bar after the first, in percent. */
static char *spell_interest(const char *prices)
{
    put("p.csv", prices);
    g_autoptr(Bars) bars = must_load("{'data': '@p.csv', 'settings': {'cash_rate': '@ff.csv'}}");
    double earned[2];
    for (gsize i = 0; i < 2; i++)
        earned[i] = flow_find(bars, FLOW_CASH_RATE)[i] *
                    (double)(bars_day(bars, i + 1) - bars_day(bars, i)) / 3.65;
    return spell(earned, 2);
}

TEST(the_rf_of_kenneth_french_is_the_return_of_its_own_period)
{
    put("ff.csv", "This file was created by "
                  "hand\n\n,Mkt-RF,SMB,RF\n202401,1.5,-2.5,0.41\n202402,-1.5,2.5,0.42\n202403,1.5,"
                  "2.5,0.43\n\n"
                  " Annual Factors: January-December\n,Mkt-RF,SMB,RF\n2024,9.5,1.5,5.25\n");
    assert_string_equal(
        SHORT(spell_interest("Date,Close\n2024-01-31,5\n2024-02-29,6\n2024-03-31,7\n")),
        "0.42 0.43");
    assert_string_equal(
        SHORT(spell_interest("Date,Close\n2024-01-01,5\n2024-02-01,6\n2024-03-01,7\n")),
        "0.42 0.43");
    const char *days = "Date,Close\n2024-01-04,5\n2024-01-05,6\n2024-01-08,7\n";
    put("ff.csv", ",RF\n20240104,0.021\n20240105,0.022\n20240108,0.023\n");
    assert_string_equal(SHORT(spell_interest(days)), "0.022 0.023");
    put("ff.csv", "Date,RF\n2024-01-04,3.65\n2024-01-05,3.65\n");
    assert_string_equal(SHORT(spell_interest(days)), "0.01 0.03");
    put("ff.csv", "Date,RF\n2024-01-01,0.0041\n2024-02-01,0.0042\n");
    assert_refused("{'data': '@p.csv', 'settings': {'cash_rate': '@ff.csv'}}",
                   "for a year, or for one row");
}

TEST(each_member_has_its_own_terms)
{
    put("pairs.csv",
        "Date,EURUSD,USDJPY\n2024-01-03,1.1,\n2024-01-04,1.1,150\n2024-01-05,1.2,151\n");
    put("es.csv", "Date,Close\n2024-01-04,4000\n2024-01-05,4001\n");
    g_autoptr(json_t) settings = json_pack("{s:f}", "multiplier", 50.0);
    bars_free(market_add("ES", SHORT(path_in_home("es.csv")), NULL, settings, warnings, &error));
    assert_refused("{'universe': ['@pairs.csv', 'ES'], 'settings': {'spread': '2pips'}}",
                   "ES: --spread");
    g_autoptr(Bars) bars = must_load("{'universe': ['@pairs.csv', 'ES']}");
    g_autoptr(json_t) stated = json_pack("{s:s}", "spread", "2pips");
    g_autoptr(json_t) yen = terms_of_member(bars, 1, stated, NULL),
                      es = terms_of_member(bars, 2, NULL, NULL);
    assert_true(json_get_number(yen, "spread_points") == 0.02);
    assert_true(json_get_number(es, "multiplier") == 50);
}

TEST(the_sample_is_ragged_and_says_that_it_is_made_up)
{
    g_autoptr(Bars) bars = must_load("{'universe': ['sample:SECTORS']}");
    assert_int_equal(json_array_size(warnings), 1);
    assert_warned("made_up_prices", "made-up prices");
    assert_true(isnan(universe_closes(bars->universe, 2)[0]) && member(bars, 3)->has_ended);
    assert_true(bars_day(bars, bars->count - 1) - bars_day(bars, 0) > 15L * 365);
}

TEST(a_universe_that_lost_its_oldest_rows_is_not_followed)
{
    put("wide.csv", WIDE);
    g_autoptr(Bars) held = must_load(UNIVERSE("wide.csv"));
    put("wide.csv", WIDE "2024-01-08,122,23,\n");
    g_autoptr(Bars) grown = growing_join(held, must_load(UNIVERSE("wide.csv")), &error);
    assert_memory_equal(grown->columns[COLUMN_CLOSE], held->columns[COLUMN_CLOSE],
                        4 * sizeof(double));
    Bars *rolled = must_load("{'universe': ['@wide.csv'], 'options': {'from': '2024-01-03'}}");
    assert_null(growing_join(held, rolled, &error));
    assert_error(error, ERROR_INPUT, "no longer has the bars of BBB from 2024-01-02");
}

static void assert_damaged(const char *data, gsize size)
{
    g_autoptr(GBytes) bytes = g_bytes_new(data, size);
    assert_null(bars_decode(bytes, "it", &error));
    assert_error(error, ERROR_INPUT, "it is damaged");
}

TEST(a_damaged_snapshot_of_a_universe_is_refused)
{
    put("wide.csv", WIDE);
    g_autoptr(Bars) bars = must_load(UNIVERSE("wide.csv"));
    g_autoptr(GBytes) whole = bars_encode(bars);
    g_autoptr(Bars) again = bars_decode(whole, "it", NULL);
    assert_field(again, "Close", 1, "- 20 22 22.5");
    gsize size;
    const char *data = g_bytes_get_data(whole, &size);
    for (gsize cut = 0; cut < size; cut++)
        assert_damaged(data, cut);
    for (const char *const *word =
             (const char *[]){"\"Close\"", "\"symbol\"", "\"members\"", "{\"fields\"", NULL};
         *word; word++) {
        g_autofree char *copy = g_memdup2(data, size);
        ((char *)memmem(copy, size, *word, strlen(*word)))[1] = 'x';
        assert_damaged(copy, size);
    }
    g_autofree char *copy = g_memdup2(data, size);
    memset((char *)memmem(copy, size, "{\"fields\"", 9) - 8, 0xff, 8);
    assert_damaged(copy, size);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_index_is_the_mean_return_of_those_that_are_listed),
        cmocka_unit_test(every_shape_of_the_same_prices_gives_the_same_snapshot),
        cmocka_unit_test(tickers_that_spell_the_names_of_columns_are_symbols),
        cmocka_unit_test(each_member_is_adjusted_and_keeps_its_other_columns),
        cmocka_unit_test(what_cannot_be_one_universe_is_refused_by_name),
        cmocka_unit_test(bars_align_by_their_own_dates_and_periods),
        cmocka_unit_test(prices_that_were_carried_forward_are_no_bars),
        cmocka_unit_test(many_stocks_of_which_none_ends_are_survivors),
        cmocka_unit_test(a_likely_split_stops_a_run_unless_the_table_shows_that_it_is_adjusted),
        cmocka_unit_test(mixed_currencies_are_converted_or_refused),
        cmocka_unit_test(a_benchmark_is_a_member_or_any_prices_with_their_dividends),
        cmocka_unit_test(carry_is_earned_at_the_rate_of_the_bar_before),
        cmocka_unit_test(a_market_that_may_close_first_does_not_trade_on_its_close),
        cmocka_unit_test(a_bar_that_is_dated_by_its_start_takes_the_rate_of_its_end),
        cmocka_unit_test(no_column_of_a_table_is_lost_without_a_word),
        cmocka_unit_test(flags_become_numbers_and_a_value_without_a_bar_waits_for_the_next),
        cmocka_unit_test(a_return_of_minus_all_is_a_total_loss_and_a_delisting),
        cmocka_unit_test(the_rates_of_one_symbol_are_not_paid_by_the_others),
        cmocka_unit_test(the_rf_of_kenneth_french_is_the_return_of_its_own_period),
        cmocka_unit_test(each_member_has_its_own_terms),
        cmocka_unit_test(the_sample_is_ragged_and_says_that_it_is_made_up),
        cmocka_unit_test(a_universe_that_lost_its_oldest_rows_is_not_followed),
        cmocka_unit_test(a_damaged_snapshot_of_a_universe_is_refused),
    };
    return cmocka_run_group_tests(tests, home_set_up, home_tear_down);
}
