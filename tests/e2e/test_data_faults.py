"""What is wrong or doubtful in a price file is named, with its row and the way out."""

import os
from datetime import datetime, timedelta

import pytest
from price_files import HEADER, flat, kinds, read, refusal, show

DAYS = ["2024-01-02", "2024-01-03"]
GOOD = flat(DAYS)
SEMICOLONS = HEADER.replace(",", ";")

REFUSALS = [
    (
        flat(["03/04/2024", "04/04/2024"]),
        ':2: "03/04/2024" could be 2024-04-03 or 2024-03-04',
        "--date-order dmy or --date-order mdy",
    ),
    (
        flat(["24-01-15", "24-01-16"]),
        ':2: "24-01-15" could be 2015-01-24 or 2024-01-15',
        "--date-order ymd",
    ),
    (
        flat(["13/01/2024", "01/14/2024"]),
        ':3: "01/14/2024" does not have the date order',
        "one order",
    ),
    (flat(DAYS, '"1,234","1,240","1,230","1,238",5'), ':2: the mark in "1,234"', "--decimal"),
    (SEMICOLONS + "2024-01-02;1.234;1.240;1.230;1.238;5\n", ':2: the mark in "1.234"', "--decimal"),
    (
        SEMICOLONS + "2024-01-02;1,5;2;1;2;5\n2024-01-03;1.5;2;1;2;5\n",
        ':3: the open, "1.5"',
        "--decimal",
    ),
    (
        GOOD + "2024-01-02,10,12,9,10,100\n",
        ":4: a duplicate bar for 2024-01-02 differs from the one on line 2",
        "--duplicates",
    ),
    (GOOD + "2024-01-04,10,9,12,11,100\n", ":4: the high, 9, is below the low, 12", "--bad-bars"),
    (GOOD + "2024-01-04,10,12,9,11,-1\n", ":4: the volume, -1, is negative", "--bad-bars"),
    (GOOD + "2024-01-04,,12,9,11,100\n", ":4: the open is missing", "--bad-bars"),
    (GOOD + "2024-01-04,10,inf,9,11,100\n", ':4: the high, "inf", is not a number', "--bad-bars"),
    (GOOD + "2024-02-30,10,12,9,11,100\n", ':4: "2024-02-30" is not a date', "--bad-bars"),
    (GOOD + "########,10,12,9,11,100\n", ':4: "########" is not a date', "--bad-bars"),
    (GOOD + "2024-01-04,10,12,9,1", ":4: the row ends after 5 of its 6 cells", "--bad-bars"),
    (GOOD + "2024-01-04,10,1,200,9,11,100\n", ":4: the row has 7 cells", "quotes"),
    (
        flat(DAYS, "12,9,11,100", "Date,High,Low,Close,Volume\n"),
        ":1: there is no open column",
        "--columns",
    ),
    (
        flat(DAYS, "10,11", "Date,Open,Close\n"),
        ":1: there is no high column",
        "open=3,high=3,low=3",
    ),
    (
        flat(DAYS, header="a,b,d,e,f,g\n"),
        ":1: the file holds more than one symbol: b, d",
        "--columns",
    ),
    (flat([1, 2], header="No" + HEADER[4:]), ":1: there is no time column", "--columns time="),
    (
        flat(DAYS, header="Date,Open,High,Low,Close,Close\n"),
        ":1: columns 5 (Close) and 6 (Close)",
        "close=5",
    ),
    (
        "Date,BidOpen,BidHigh,BidLow,BidClose,AskOpen,AskHigh,AskLow,AskClose\n",
        ":1: columns 2 (BidOpen) and 6 (AskOpen)",
        "open=2",
    ),
    (
        flat(["A,2024-01-02", "B,2024-01-03"], header="Symbol," + HEADER),
        ":3: the file holds more than one symbol",
        "--symbol",
    ),
    (GOOD + "Date,Close,High,Low,Open,Volume\n", ":4: this header has other columns", "same order"),
    (GOOD + "x" * 2_100_000, ":4: the row is longer than the limit", "one bar on each line"),
    (GOOD + "," * 100_000, ":4: the row has more than the limit", "one bar on each line"),
    (GOOD + "2024\0-01-04", ":4: this is binary data", "CSV text"),
    (
        flat(DAYS, "1," * 260, HEADER[:-1] + ",x" * 255 + "\n"),
        " has more than the limit of 256",
        "remove",
    ),
    (flat(DAYS[:1]), " has only one bar", "at least two"),
    (HEADER, " has no bars", "export it again"),
    ("", " is empty", "Date, Open, High, Low and Close"),
    (
        "Exceeded the daily hits limit",
        " has no header and no bar",
        "Date, Open, High, Low and Close",
    ),
    ("<!DOCTYPE html><p>Sign in", " is a web page", "browser"),
    (GOOD.encode("utf-16") + b"\x00", " is not valid UTF-16LE", "UTF-8"),
]


@pytest.mark.parametrize(("content", "cause", "step"), REFUSALS, ids=[r[1] for r in REFUSALS])
def test_a_refusal_names_the_row_and_the_way_out(rbi, content, cause, step):
    said = refusal(rbi, content)
    assert said[0].startswith("prices.csv" + cause)
    assert step in said[1]


def test_a_stated_encoding_beats_a_byte_order_mark(rbi):
    rbi.write("prices.csv", GOOD.encode("utf-16"))
    said = rbi.error("data", "show", "prices.csv", "--encoding", "cp1252", expect=2)
    assert "is not valid cp1252 at byte 0" in said and "--encoding" in said


def test_what_is_no_ordinary_file_is_refused_unread(rbi):
    os.truncate(rbi.write("huge", ""), 2**32 + 1)
    for spec, cause in [
        ("/dev/null", "is a device"),
        (".", "is a folder"),
        ("huge", "limit of 4 GiB"),
    ]:
        assert cause in rbi.error("data", "show", spec, expect=2)


@pytest.mark.parametrize(("order", "first"), [("dmy", "2024-04-03"), ("mdy", "2024-03-04")])
def test_the_date_order_can_be_given(rbi, order, first):
    shown = show(rbi, flat(["03/04/2024", "04/04/2024"]), "--date-order", order)
    assert shown["first"]["time"].startswith(first)


def test_a_firm_custom_decides_with_a_warning(rbi):
    content = flat(["03.04.2024", "04.04.2024"], "150.125,150.250,150.000,150.125,5")
    shown = show(rbi, content.replace(",", "\t"))
    assert (shown["first"]["time"][:10], shown["first"]["open"]) == ("2024-04-03", 150.125)
    assert kinds(shown) == ["assumed_date_order", "assumed_decimal"]


@pytest.mark.parametrize(("mark", "price"), [("point", 1234), ("comma", 1.234)])
def test_the_decimal_mark_can_be_given(rbi, mark, price):
    shown = show(rbi, flat(DAYS, '"1,234","1,240","1,230","1,238",5'), "--decimal", mark)
    assert shown["first"]["open"] == price


@pytest.mark.parametrize(("which", "volume"), [("first", 1), ("last", 3)])
@pytest.mark.parametrize("days", ["2223", "3222", "2322"])
def test_the_first_or_last_duplicate_in_the_file_can_be_kept(rbi, which, volume, days):
    volumes = iter([1, 2, 3])
    rows = [f"2024-01-0{day},2,3,1,2,{next(volumes) if day == '2' else 9}\n" for day in days]
    bars = read(rbi, HEADER + "".join(rows), "--duplicates", which)
    assert bars.columns["Volume"] == [volume, 9]


def test_bad_bars_can_be_dropped_or_lie_outside_the_period(rbi):
    content = GOOD + "2024-01-04,10,9,12,11,100\n2024-01-05,n/a,12,9,11,100\n"
    shown = show(rbi, content, "--bad-bars", "drop")
    assert (shown["bars"], kinds(shown)) == (2, ["bad_bars"])
    assert "prices.csv:4: dropped 2 rows" in shown["warnings"][0]["message"]
    assert show(rbi, content, "--to", "2024-01-03")["warnings"] == []


def test_closing_prices_alone_can_stand_for_all_four(rbi):
    shown = show(rbi, flat(DAYS, "11", "DATE,SP500\n"), "--columns", "open=2,high=2,low=2,close=2")
    assert [shown["last"][price] for price in ("open", "high", "low", "close")] == [11] * 4


@pytest.mark.parametrize(
    ("bar", "expected"),
    [
        ("5.6,6,5,5.5,100", ["likely_split"]),
        ("108,120,100,110,100", ["likely_split"]),
        ("8.8,9,8,9,100", ["likely_split"]),
        ("9.3,9.5,9,9,100", []),
        ("10,12,9,13,100", ["outside_range"]),
        ("10,12,-40,-37,100", ["price_spike", "nonpositive_prices"]),
        ("10,12,9,11,", ["missing_volume"]),
    ],
)
def test_suspect_prices_are_reported_with_their_date(rbi, bar, expected):
    shown = show(rbi, GOOD + f"2024-01-04,{bar}\n")
    assert kinds(shown) == expected
    assert all("2024-01-04" in warning["message"] for warning in shown["warnings"])


def test_adjusted_prices_are_used_unless_raw_ones_are_asked_for(rbi):
    content = (
        "Date,Open,High,Low,Close,Adj Close\n2024-01-02,20,24,18,22,11\n2024-01-03,11,12,9,10,10\n"
    )
    raw, adjusted = show(rbi, content, "--prices", "raw"), show(rbi, content)
    assert (raw["first"]["open"], kinds(raw)) == (20, ["unadjusted_prices", "likely_split"])
    assert [adjusted["first"][price] for price in ("open", "high", "low", "close")] == [
        10,
        12,
        9,
        11,
    ]
    assert kinds(adjusted) == ["adjusted_prices"]
    assert kinds(show(rbi, GOOD, "--prices", "adjusted")) == ["unadjusted_prices"]
    cause, step = refusal(rbi, content.replace("22,11", "22,"), "--prices", "adjusted")
    assert "2024-01-02 has no usable adjusted close" in cause and "--prices raw" in step


def test_adjusted_columns_of_their_own_are_taken_as_they_are(rbi):
    header = "Date,Open,High,Low,Close,Open (adjusted),Close (adjusted)\n"
    first = show(rbi, flat(DAYS, "20,24,18,22,10.5,11", header), "--prices", "adjusted")["first"]
    assert [first[price] for price in ("open", "high", "low", "close")] == [10.5, 12, 9, 11]


def span(days, minutes):
    return [datetime(2024, 3, 4) + timedelta(minutes=m) for m in range(0, days * 1440, minutes)]


def is_trading_day(time):
    return time.weekday() < 5 and f"{time:%m-%d}" not in ("03-29", "04-01")  # Easter


def in_utc(time):
    return time + timedelta(hours=5 if time < datetime(2024, 3, 10) else 4)


DAILY = list(filter(is_trading_day, span(120, 1440)))
SESSIONS = [t for t in span(35, 30) if is_trading_day(t) and "09:30" <= f"{t:%H:%M}" < "16:00"]
CALENDARS = {
    "daily stocks": (DAILY, 10),
    "intraday stocks": (list(map(in_utc, SESSIONS)), 3),
    "a lunch break": ([t for t in SESSIONS if t.hour != 12], 3),
    "hourly currencies": (list(filter(is_trading_day, span(35, 60))), 1),
    "daily crypto": (span(60, 1440), 1),
    "a few days of crypto": (span(4, 60), 10),
    "monthly": ([datetime(2020 + month // 12, month % 12 + 1, 1) for month in range(48)], 1),
}


@pytest.mark.parametrize("name", CALENDARS)
def test_missing_bars_are_a_gap_but_a_closed_market_is_not(rbi, name):
    times, missing = CALENDARS[name]
    assert show(rbi, flat(times))["warnings"] == []
    [warning] = show(rbi, flat(times[:28] + times[28 + missing :]))["warnings"]
    assert warning["kind"] == "gaps"
    assert f"1 gap, between {times[27]:%F}" in warning["message"]
