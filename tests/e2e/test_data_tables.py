"""Closes alone, several symbols in one table, and returns."""

import math
from datetime import datetime

import pytest
from price_files import HEADER, nanoseconds, read, refusal
from test_data_shapes import BARS, ROWS, spelled

CLOSES = [(time, close, close, close, close) for time, _, _, _, close, _ in ROWS]


def prices(bars):
    return [row[:5] for row in bars.rows]


ALONE = {
    "fred": spelled("observation_date,SP500\n", "{t:%F},{c}") + "2031-01-01,.\n",
    "no header": spelled("", "{t:%F},{c}"),
    "price": spelled("Date,Price,Change %\n", "{t:%F},{c},-0.{i}%"),
    "nav": spelled("Fund;Date;NAV;Units\n", "Growth;{t:%F};{c};{v}").replace(".", ","),
    "the date last": spelled("Level,Date\n", "{c},{t:%F}"),
    "the date third": spelled("Source,Unit,Date,Level\n", "x,USD,{t:%F},{c}"),
    "adjusted, among others": spelled("date,pe,adj_close,spy_close\n", "{t:%F},{h},{c},{o}"),
    "with a volume": spelled("Date,Adj Close,Volume\n", "{t:%F},{c},{v}"),
    "a series from pandas": spelled(",0\n", "{t:%F},{c}"),
    "row numbers": spelled("index,date,value\n", "{i},{t:%F},{c}"),
    "yfinance": spelled("Price,Close,Volume\nTicker,AAA,AAA\nDate,,\n", "{t:%F},{c},{v}"),
    "beside its returns": "Date,SPY,r\n"
    + "".join(f"{bar[0]:%F},{bar[4]},{(-1) ** i / 100}\n" for i, bar in enumerate(BARS)),
}


@pytest.mark.parametrize("content", ALONE.values(), ids=ALONE)
def test_a_close_alone_is_all_four_prices(rbi, content):
    assert prices(read(rbi, content)) == CLOSES


def test_a_column_of_unknown_meaning_is_not_traded_without_a_word(rbi):
    assert "assumed_columns" in read(rbi, ALONE["fred"]).warnings


def test_rates_are_no_prices_unless_one_says_so(rbi):
    content = "DATE,DGS10\n2024-01-02,3.95\n2024-01-03,3.91\n"
    cause, step = refusal(rbi, content)
    assert "holds rates, not prices" in cause and "--returns none" in step
    assert read(rbi, content, "--returns=none").columns["Close"] == [3.95, 3.91]


def test_early_rows_may_have_only_a_close(rbi):
    rows = "2024-01-02,,,,7,\n2024-01-03,0.00,0.00,0.00,8,0\n2024-01-04,8,10,7,9,5\n"
    bars = read(rbi, HEADER + rows)
    assert [row[1:] for row in prices(bars)] == [(7, 7, 7, 7), (8, 8, 8, 8), (8, 10, 7, 9)]
    assert "rows_of_closes" in bars.warnings


WIDE = {
    "wide": spelled("date,AAA,BBB\n", "{t:%F},{o},{c}"),
    "tickers like prices": spelled("Date,C,V,BBB,O,T\n", "{t:%F},{o},{h},{c},{l},{o}"),
    "tickers like numbers": spelled("Date,600519,2330,BBB\n", "{t:%F},{o},{h},{c}"),
    "listed late": spelled(",AAA,BBB,D,E\n2020-01-02,1,,,\n", "{t:%F},{o},{c},{h},{l}"),
    "one named as a close": spelled("Date,spy_close,BBB\n", "{t:%F},{o},{c}"),
    "with units": spelled("Date,AAA,BBB\nUnit,USD,EUR\n", "{t:%F},{o},{c}"),
    "beside a rate": spelled("Date,^IRX,BBB\n", "{t:%F},4.5,{c}"),
    "own dates": spelled("Date,AAA,Date,BBB\n", "1999-{t:%m-%d},{o},{t:%F},{c}"),
    "long": spelled("date,ticker,value\n", "{t:%F},AAA,{o}\n{t:%F},BBB,{c}"),
    "closes of yfinance": spelled("Price,Close,Close\nTicker,AAA,BBB\nDate,,\n", "{t:%F},{o},{c}"),
}
FIELDS = ("Open", "High", "Low", "Close", "Volume")
BY_TICKER = "{t:%F},2,4,1,3,9,{o},{h},{l},{c},{v}"
BY_FIELD = "{t:%F},2,{o},4,{h},1,{l},3,{c},9,{v}"
TWICE = "".join(f",{field},{field}" for field in FIELDS)
IN_TURN = "".join(f",{field}" for field in FIELDS * 2)


def joined(name):
    names = (name.format(symbol, field) for symbol in ("AAA", "BBB") for field in FIELDS)
    return spelled("Date," + ",".join(names) + "\n", BY_TICKER)


WHOLE = {
    "by field": spelled(f"Price{TWICE}\nTicker{',AAA,BBB' * 5}\nDate{',' * 10}\n", BY_FIELD),
    "by ticker": spelled(
        f"Ticker{',AAA' * 5}{',BBB' * 5}\nPrice{IN_TURN}\nDate{',' * 10}\n", BY_TICKER
    ),
    "no labels": spelled(f"{TWICE}\n{',AAA,BBB' * 5}\n", BY_FIELD),
    "merged cells": spelled(f",AAA,,,,,BBB,,,,\nDate{IN_TURN}\n", BY_TICKER),
    "quantmod": joined("{}.{}"),
    "suffixes": joined("{1}_{0}"),
    "tuples": joined("\"('{1}', '{0}')\""),
    "long": spelled("Symbol," + HEADER, "AAA,{t:%F},2,4,1,3,9\nBBB,{t:%F},{o},{h},{l},{c},{v}"),
    "long by name": spelled(
        "Name," + HEADER, "AAA,{t:%F},2,4,1,3,9\nBBB,{t:%F},{o},{h},{l},{c},{v}"
    ),
}


@pytest.mark.parametrize("content", WIDE.values(), ids=WIDE)
def test_a_table_of_closes_gives_the_chosen_symbol(rbi, content):
    cause, step = refusal(rbi, content)
    assert "more than one symbol" in cause and "BBB" in cause and "--symbol" in step
    assert prices(read(rbi, content, "--symbol=bbb")) == CLOSES


@pytest.mark.parametrize("content", WHOLE.values(), ids=WHOLE)
def test_a_table_of_bars_gives_the_chosen_symbol_and_no_other_s_columns(rbi, content):
    assert refusal(rbi, content)[0].endswith("more than one symbol: AAA, BBB")
    assert refusal(rbi, content, "--symbol=C")[0].endswith("no rows for C, but for: AAA, BBB")
    bars = read(rbi, content, "--symbol=BBB")
    assert (bars.rows, len(bars.columns)) == (ROWS, 6)


FRENCH = """This file was created by a test, for its first, high and low returns.
Missing data are indicated by -99.99 or -999.

  Average Value Weighted Returns -- Monthly
,Mkt-RF,Soda ,RF
{},   10.00,  -99.99,    0.50
{},   -5.00,   20.00,    0.00
{},    0.00,  -10.00,    1.00

  Average Equal Weighted Returns -- Monthly
,Mkt-RF,Soda ,RF
{0},    1.00,    2.00,    3.00

 Annual Factors: January-December
,Mkt-RF,Soda ,RF
  1927,   29.47,   -2.46,    3.12

Copyright 2024 A Tester
"""
MONTHLY = FRENCH.replace("{0}", "192611").format(192611, 192612, 192701)
DAILY = FRENCH.replace("{0}", "19261101").format(19261101, 19261201, 19270101)
MONTHS = [nanoseconds(datetime(*month, 1)) for month in [(1926, 11), (1926, 12), (1927, 1)]]


@pytest.mark.parametrize("content", [MONTHLY, DAILY, MONTHLY.replace(",", " ")], ids="mdt")
@pytest.mark.parametrize(
    ("symbol", "index"),
    [("Mkt-RF", [110, 104.5, 104.5]), ("Soda", [120, 108]), ("RF", [100.5, 100.5, 101.505])],
)
def test_french_s_first_table_is_compounded(rbi, content, symbol, index):
    bars = read(rbi, content, "--symbol", symbol)
    assert bars.columns["Close"] == bars.columns["Open"] == pytest.approx(index)
    assert bars.columns["time"] == MONTHS[-len(index) :]
    assert {"compounded_returns", "later_tables"} <= set(bars.warnings)


def series(name, *values):
    return f"Date,{name}\n" + "".join(f"2024-01-{i + 1:02},{v}\n" for i, v in enumerate(values))


@pytest.mark.parametrize(
    ("name", "values"), [("x", ["10%", "-5%"]), ("Return %", [10, -5]), ("ret", [10, -5])]
)
def test_percent_shows_in_a_sign_or_in_a_loss_beyond_1(rbi, name, values):
    assert read(rbi, series(name, *values)).columns["Close"] == pytest.approx([110, 104.5])


@pytest.mark.parametrize(
    ("name", "values", "unit", "index"),
    [
        ("Close", [0.1, -0.05], "fraction", [110, 104.5]),
        ("return", [0.1, 0.2], "percent", [100.1, 100.3002]),
        ("SPY", [math.log(1.1), math.log(0.95)], "log", [110, 104.5]),
        ("SPY", [1.1, 0.95] * 10, "ratio", [110, 104.5]),
        ("P&L", [10, -5], "none", [10, -5]),
    ],
)
def test_returns_of_an_unknown_unit_are_asked_about(rbi, name, values, unit, index):
    cause, step = refusal(rbi, series(name, *values))
    assert "seems to hold returns" in cause and f"--returns {unit}" in step
    closes = read(rbi, series(name, *values), "--returns", unit).columns["Close"]
    assert closes[:2] == pytest.approx(index)


def test_a_total_return_index_is_prices(rbi):
    assert read(rbi, series("Total Return", 980, 990)).columns["Close"] == [980, 990]


def test_a_return_without_a_date_is_no_title(rbi):
    cause, _ = refusal(rbi, series("r", "1%", "-2%") + "soon,3%\n")
    assert cause == 'prices.csv:4: "soon" is not a date or a time'


def test_a_loss_of_everything_names_its_row(rbi):
    cause, _ = refusal(rbi, series("r", 0.5, -2), "--returns=fraction")
    assert cause == "prices.csv:3: among returns as fractions, -2 takes the index to 0 or below"


DATES = {
    "year and month": ("Year,Month,Close", "{:%Y,%-m}", [(2020, 12, 1), (2021, 1, 1)]),
    "a month's name": ("Month,Year,Fund", "{:%B,%Y}", [(2020, 12, 1), (2021, 1, 1)]),
    "down to minutes": (
        "year,month,day,hour,minute,close",
        "{:%Y,%-m,%-d,%-H,%-M}",
        [(2020, 3, 4, 9, 5), (2020, 3, 4, 10, 0)],
    ),
    "years": ("Year,Gold", "{:%Y}", [(2020, 1, 1), (2021, 1, 1)]),
    "yyyymm": ("Date,Close", "{:%Y%m}", [(2001, 12, 1), (2002, 1, 1)]),
    "months, month first": (
        "Date,Close",
        "{:%m/%d/%Y}",
        [(2020 + m // 12, m % 12 + 1, 1) for m in range(14)],
    ),
    "months, day first": (
        "Date,Close",
        "{:%d/%m/%Y}",
        [(2020 + m // 12, m % 12 + 1, 1) for m in range(14)],
    ),
}


@pytest.mark.parametrize(("header", "form", "dates"), DATES.values(), ids=DATES)
def test_dates_of_months_and_dates_in_parts(rbi, header, form, dates):
    times = [datetime(*date) for date in dates]
    bars = read(rbi, header + "\n" + "".join(form.format(time) + ",7.5\n" for time in times))
    assert (bars.columns["time"], len(bars.columns)) == (list(map(nanoseconds, times)), 6)


ORDERS = {
    "coinbase": spelled("", "{e},{l},{h},{o},{c},{v}"),
    "bitfinex": "".join(spelled("", "{e}000,{o},{c},{h},{l},{v}").splitlines(True)[::-1]),
    "close first": spelled("", "{t:%F},{c},{h},{l},{o},{v}"),
    "kraken": spelled("", "{e},{o},{h},{l},{c},{o},{v},{i}"),
    "traditional chinese": spelled(
        "日期,開盤價,最高價,最低價,收盤價,成交量\n", "{t},{o},{h},{l},{c},{v}"
    ),
}


@pytest.mark.parametrize("content", ORDERS.values(), ids=ORDERS)
def test_the_prices_are_found_in_any_order(rbi, content):
    assert read(rbi, content).rows == ROWS


def test_a_high_and_a_low_with_unknown_names_are_told_from_a_band(rbi):
    content = spelled(
        "date,close,open,band,a,b\n2020-01-02,1,2,9,2,1\n", "{t:%F},{c},{o},9999,{h},{l}"
    )
    assert prices(read(rbi, content))[1:] == [row[:5] for row in ROWS]


def test_closes_without_names_are_not_taken_for_bars(rbi):
    assert (
        "in any order"
        in refusal(rbi, "2024-01-02,1,4,2,3\n2024-01-03,5,4,2,3\n2024-01-04,5,4,2,6\n")[0]
    )


def test_a_header_in_an_unknown_encoding_is_asked_about(rbi):
    content = ORDERS["traditional chinese"].encode("big5")
    assert "--encoding" in refusal(rbi, content)[1]
    assert read(rbi, content, "--encoding=big5").rows == ROWS


@pytest.mark.parametrize(("real", "volume"), [("90000", [7] * 5), ("99999", [9] * 5)])
def test_ticks_stand_in_for_a_real_volume_that_is_often_missing(rbi, real, volume):
    rows = (f"2024-01-0{day},1,2,1,2,7,{each}\n" for day, each in enumerate(real, 1))
    content = "time,open,high,low,close,tick_volume,real_volume\n" + "".join(rows)
    assert read(rbi, content).columns["Volume"] == volume
