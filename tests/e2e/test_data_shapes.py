"""The same bars, however a file spells them."""

import math
from datetime import datetime, timedelta

import pytest
from price_files import HEADER, SHAPES, flat, kinds, nanoseconds, read, show

CLEAN = (SHAPES / "clean.csv").read_text()
BARS = [
    (datetime.fromisoformat(date), *map(float, values))
    for date, *values in (line.split(",") for line in CLEAN.splitlines()[1:])
]
ROWS = [(nanoseconds(time), *values) for time, *values in BARS]


def spelled(header, row):
    """The clean bars, each formatted by `row` from t, o, h, l, c, v, an epoch e and a count i."""
    fields = [
        dict(zip("tohlcv", bar, strict=True), e=nanoseconds(bar[0]) // 10**9, i=i)
        for i, bar in enumerate(BARS)
    ]
    return header + "".join(row.format(**bar) + "\n" for bar in fields)


def dated(date):
    return spelled(HEADER, date + ",{o},{h},{l},{c},{v}")


def titled(header):
    return CLEAN.replace(HEADER, header + "\n")


KIN = {
    "utf-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "utf-16 without a mark": CLEAN.encode("utf-16-be"),
    "windows-1252": titled("Datum,Eröffnung,Hoch,Tief,Schluss,Volumen").encode("cp1252"),
    "old mac": CLEAN.replace("\n", "\r"),
    "pipes": CLEAN.replace(",", " | "),
    "aligned": CLEAN.replace(",", "   "),
    "sep line": "sep=;\n" + CLEAN.replace(",", ";"),
    "titles": 'Open and close prices\n"Exported, 2025-03-01\nHigh,1250\n\n' + CLEAN,
    "units": titled(HEADER + ",USD,USD,USD,USD,shares"),
    "fenced": f"```csv\n{CLEAN}```\n",
    "quantmod": titled('"Index","XYZ.Open","XYZ.High","XYZ.Low","XYZ.Close","XYZ.Volume"'),
    "alpha vantage": titled("date,1. open,2. high,3. low,4. close,5. volume"),
    "no name for the dates": titled("Open,High,Low,Close,Volume"),
    "a ticker like a number": titled("Price,Open,High,Low,Close,Volume\nTicker" + ",7203.T" * 5),
    "whole rows in quotes": "".join(f'"{line}"\n' for line in CLEAN.splitlines()),
    "chinese": titled("日期,开盘,最高,最低,收盘,成交量"),
    "letters": spelled("v,o,c,h,l,t\n", "{v},{o},{c},{h},{l},{e}000"),
    "row numbers": spelled("," + HEADER, "{i},{t},{o},{h},{l},{c},{v}"),
    "stooq": spelled(
        "<TICKER>,<PER>,<DATE>,<TIME>,<OPEN>,<HIGH>,<LOW>,<CLOSE>,<VOL>\n",
        "XYZ.US,D,{t:%Y%m%d},000000,{o},{h},{l},{c},{v}",
    ),
    "remarks": spelled("Note," + HEADER, '"a, ""b""\nc",{t},{o},{h},{l},{c},{v}'),
    "stray quotes": spelled("Note," + HEADER, '"5 inch,{t},{o},{h},{l},{c},{v}'),
    "european thousands": spelled(
        HEADER.replace(",", ";"), "{t:%F};{o:,};{h:,};{l:,};{c:,};{v:,}"
    ).translate(str.maketrans(",.", ".,")),
    "a mark for each column": spelled(
        HEADER.replace(",", ";"), "{t:%F};{o};{h};{l};{c};{v:,.0f}"
    ).replace(".", ","),
    "day first": dated("{t:%d/%m/%Y}"),
    "month first": dated("{t:%-m/%-d/%Y %-I:%M %p}"),
    "month names": dated('"{t:%b %d, %Y}"'),
    "offsets": dated("{t:%F}T05:30:00+05:30"),
    "float seconds": dated("{e}.0"),
    "nanoseconds": dated("{e}000000000"),
    "units that change": dated("{e}000").replace("1739318400000", "1739318400000000"),
}


@pytest.mark.parametrize("path", sorted(SHAPES.glob("*.csv")), ids=lambda path: path.stem)
def test_each_export_reads_as_the_clean_file(rbi, path):
    bars = read(rbi, path.read_bytes())
    assert (bars.rows, bars.warnings) == (ROWS, [])


@pytest.mark.parametrize("name", KIN)
def test_kindred_shapes_read_as_the_clean_file(rbi, name):
    bars = read(rbi, KIN[name])
    assert (bars.rows, bars.warnings) == (ROWS, [])


LINES = CLEAN.splitlines(keepends=True)
SERIALS = "".join(f"{45659 + (t - BARS[0][0]).days},{str(bar)[1:-1]}\n" for t, *bar in BARS)
WITH_A_WARNING = [
    ("assumed_columns", CLEAN.removeprefix(HEADER)),
    ("assumed_columns", spelled("", "{t:%Y.%m.%d},00:00,{o},{h},{l},{c},{v}")),
    ("assumed_columns", spelled("", "{t:%Y%m%d %H%M%S};{o};{h};{l};{c};{v}").replace(".", ",")),
    ("assumed_columns", titled("Date,Open,High,Low,Close,Volume BTC")),
    ("assumed_dates", HEADER + SERIALS),
    ("assumed_dates", dated("{t:%d/%m/%y}")),
    ("text_rows", CLEAN + "Total,36664.59,36978.06,36365.96,36689.52,156110000\n"),
    ("text_rows", "".join([*LINES[:9], HEADER, *LINES[9:]])),
    ("empty_rows", CLEAN + "2025-02-13,null,null,null,null,null\n2025-02-14,0,0,0,0,0\n"),
    (
        "empty_rows",
        CLEAN.replace("Close", "Close Close price adjusted for splits.")
        + "2025-02-12,0.25 Dividend\n",
    ),
    ("duplicate_rows", CLEAN + LINES[-1]),
    ("unordered_rows", "".join([HEADER, *LINES[9:], *LINES[1:9]])),
    ("adjusted_prices", titled("Date,adjOpen,adjHigh,adjLow,adjClose,adjVolume")),
]


@pytest.mark.parametrize(("kind", "content"), WITH_A_WARNING, ids=[k for k, _ in WITH_A_WARNING])
def test_what_is_assumed_or_dropped_is_said(rbi, kind, content):
    bars = read(rbi, content)
    assert (bars.rows, bars.warnings) == (ROWS, [kind])


@pytest.mark.parametrize(
    ("content", "flags"),
    [
        (
            titled("Дата,Открытие,Максимум,Минимум,Закрытие,Объём").encode("cp1251"),
            "--encoding=cp1251",
        ),
        (CLEAN.encode("utf-32"), "--encoding=UTF-32"),  # its mark starts as UTF-16's does
        (CLEAN.encode("utf-16-be"), "--encoding=utf-16"),
        (
            titled("pvm,avaus,ylin,alin,päätös,vaihto"),
            "--columns=open=avaus,high=ylin,low=alin,close=Päätös,volume=6",
        ),
        (spelled("", "{e},{l},{h},{o},{c},{v}"), "--columns=low=2,high=3,open=4"),
        (spelled("Ticker," + HEADER, "A,{t},1,1,1,1,1\nB,{t},{o},{h},{l},{c},{v}"), "--symbol=b"),
        (spelled("Ticker," + HEADER, "F{i},{t},{o},{h},{l},{c},{v}"), "--columns=symbol=none"),
        (dated("{t:%F} 09:00"), "--timezone=+09:00"),
        (dated("{t:%F}"), "--timezone=+09:00"),
        (dated("{t}+09:00"), "--timezone=as-written"),
        (dated("{t}-05:00").replace("01-02 00:00:00-05:00", "01-02"), "--timezone=as-written"),
    ],
    ids=range(11),
)
def test_a_flag_says_what_the_file_does_not(rbi, content, flags):
    bars = read(rbi, content, flags)
    assert (bars.rows, bars.warnings) == (ROWS, [])


def test_other_numeric_columns_are_kept_under_clean_unique_names(rbi):
    header = b"Date,Open,High,Low,Close, RSI 14 ,Note,MA,MA,\x1b[31mR\xe9el,Blank\n"
    rows = b"2024-01-02,2,3,1,2,,up,1,2,3,\n2024-01-03,2,3,1,2,55.5,down,4,5,6,\n"
    columns = read(rbi, header + rows).columns
    assert list(columns)[5:] == ["Volume", "RSI 14", "MA", "MA.1", "Réel"]
    assert all(map(math.isnan, [*columns["Volume"], columns["RSI 14"][0]]))
    assert (columns["RSI 14"][1], columns["MA.1"]) == (55.5, [2, 5])


def test_a_word_in_a_numeric_column_is_reported(rbi):
    rows = [f"2024-01-0{day},2,3,1,2,{rsi}\n" for day, rsi in [(2, 50), (3, "#REF!"), (4, 60)]]
    shown = show(rbi, "Date,Open,High,Low,Close,RSI\n" + "".join(rows))
    assert kinds(shown) == ["unreadable_cells"]
    assert 'prices.csv:3: the column "RSI"' in shown["warnings"][0]["message"]
    assert shown["first"]["volume"] is None


def test_a_time_of_day_may_be_a_number_without_its_zeros(rbi):
    shown = show(rbi, flat(["20240102,93000", "20240102,100000"], header="Date,Time" + HEADER[4:]))
    assert shown["first"]["time"] == "2024-01-02T09:30:00Z"
    assert shown["last"]["time"] == "2024-01-02T10:00:00Z"


@pytest.mark.parametrize("step", [1, -1], ids=["oldest first", "newest first"])
def test_the_hour_that_comes_twice_is_told_apart(rbi, step):
    # New York left UTC-4 for UTC-5 at 02:00 on this day. A spreadsheet omits 00:00.
    local = ["", " 01:00", " 01:00", " 02:00", " 03:00"]
    content = flat(["2024-11-03" + clock for clock in local][::step])
    times = read(rbi, content, "--timezone", "America/New_York").columns["time"]
    assert times == [nanoseconds(datetime(2024, 11, 3, hour)) for hour in range(4, 9)]


def test_a_row_may_name_its_zone(rbi):
    shown = show(
        rbi, flat(["20240102 09:30:00 America/New_York", "20240702 09:30:00 America/New_York"])
    )
    assert (shown["first"]["time"][11:16], shown["last"]["time"][11:16]) == ("14:30", "13:30")


def test_milliseconds_stay_milliseconds_across_1970(rbi):
    days = range(-2000, 2000, 20)
    times = read(rbi, flat(day * 86_400_000 for day in days)).columns["time"]
    assert times == [day * 86_400 * 10**9 for day in days]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_long_file_is_decided_by_a_late_row_and_read_whole(rbi, encoding):
    times = [datetime(2024, 3, 1) + timedelta(minutes=2 * i) for i in range(9000)]
    rows = "".join(f'{time:%d/%m/%Y %H:%M},10,12,9,"11",{i},📈\r\n' for i, time in enumerate(times))
    columns = read(rbi, (HEADER[:-1] + ",Note\r\n" + rows).encode(encoding)).columns
    assert columns["time"] == list(map(nanoseconds, times))
    assert columns["Volume"] == list(range(9000))
