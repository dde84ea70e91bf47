"""Workbooks, JSON, Parquet, archives and pipes.

The workbooks and Parquet files were written by openpyxl, xlwt and pyarrow, from shapes/clean.csv.
"""

import bz2
import gzip
import io
import json
import lzma
import os
import tarfile
from datetime import datetime

import pandas as pd
import pytest
from price_files import SHAPES, nanoseconds, read, refusal, show, zipped
from service import API, Service
from strategies import strategy
from test_data_shapes import CLEAN, ROWS

FILES = {path.name: path.read_bytes() for path in (SHAPES.parent / "containers").iterdir()}
FRAME = pd.read_csv(SHAPES / "clean.csv", index_col=0, parse_dates=True)
SECONDS = [row[0] // 10**9 for row in ROWS]
COLUMNS = {name.lower(): list(FRAME[name]) for name in FRAME}


def tarred(name, content):
    file = io.BytesIO()
    with tarfile.open(fileobj=file, mode="w:gz") as archive:
        member = tarfile.TarInfo(name)
        member.size = len(content)
        archive.addfile(member, io.BytesIO(content))
    return file.getvalue()


def each_bar(make):
    return [make(second, *row[1:]) for second, row in zip(SECONDS, ROWS, strict=True)]


ANSWERS = {
    "yahoo": {
        "chart": {
            "result": [
                {
                    "meta": {"symbol": "AAA", "validRanges": ["1d", "5d"]},
                    "timestamp": SECONDS,
                    "indicators": {"quote": [COLUMNS]},
                }
            ]
        }
    },
    "alpha vantage": {
        "Meta Data": {"1. Information": "Daily Prices"},
        "Time Series (Daily)": {
            f"{day:%F}": {f"{i}. {name.lower()}": str(bar[name]) for i, name in enumerate(FRAME, 1)}
            for day, bar in FRAME.iterrows()
        },
    },
    "oanda": {
        "candles": each_bar(
            lambda t, *bar: {
                "time": t,
                "volume": bar[4],
                "mid": dict(zip("ohlc", bar, strict=False)),
            }
        )
    },
    "arrays": {"code": 0, "result": {"list": each_bar(lambda *bar: list(map(str, bar)))}},
    "named arrays": {
        "dataset": {
            "column_names": ["Date", "Volume", "Close", "Low", "High", "Open"],
            "data": each_bar(lambda t, *bar: [t, *bar[::-1]]),
        }
    },
}
SAME = {
    "xls": FILES["clean.xls"],
    "parquet": FILES["clean.parquet"],
    "gzip": gzip.compress(CLEAN.encode("utf-16")),
    "bzip2": bz2.compress(CLEAN.encode()),
    "xz": lzma.compress(CLEAN.encode()),
    "tar": tarred("a/b.parquet", FILES["clean.parquet"]),
    "zip": zipped({"README": "Prices\n", "a/b.csv": CLEAN, "__MACOSX/a/._b.csv": CLEAN}),
    "lines": FRAME.reset_index().to_json(orient="records", lines=True, date_format="iso"),
    "json in utf-16": FRAME.reset_index().to_json(orient="records", indent=1).encode("utf-16"),
    **{orient: FRAME.to_json(orient=orient) for orient in ("columns", "index", "split", "table")},
    **{name: json.dumps(answer) for name, answer in ANSWERS.items()},
}


@pytest.mark.parametrize("content", SAME.values(), ids=SAME)
def test_each_format_gives_the_same_bars(rbi, content):
    assert read(rbi, content).rows == ROWS


@pytest.mark.parametrize(
    ("name", "flags"),
    [
        ("sheets.xlsx", "--sheet=clean --encoding=utf-16"),
        ("sheets.xlsx", "--sheet=Two --symbol=BBB"),
        ("sheets.xlsx", "--sheet=Swapped"),
        ("two.parquet", "--symbol=BBB"),
    ],
)
def test_a_chosen_sheet_or_symbol_gives_them_too(rbi, name, flags):
    assert read(rbi, FILES[name], *flags.split()).rows == ROWS


def test_a_workbook_s_only_sheet_of_prices_needs_no_flag(rbi):
    assert show(rbi, FILES["book.xlsx"])["bars"] == 10


def test_several_with_prices_are_listed(rbi):
    cause, step = refusal(rbi, FILES["sheets.xlsx"])
    assert cause.endswith(": Clean, Two, Faulty, Hourly, Swapped") and "--sheet" in step
    assert refusal(rbi, FILES["sheets.xlsx"], "--sheet=x")[0].endswith("Swapped, Notes")
    archive = zipped({"d/a.csv": CLEAN.replace("2025", "2021"), "d/b.csv": CLEAN})
    assert refusal(rbi, archive)[0].endswith(": d/a.csv, d/b.csv")
    assert read(rbi, archive, "--sheet=b").rows == ROWS


def test_an_error_names_the_sheet_and_its_row(rbi):
    cause, _ = refusal(rbi, FILES["sheets.xlsx"], "--sheet=Faulty")
    assert cause == 'prices.csv[Faulty]:8: the high, "oops", is not a number'


def test_a_sheet_s_midnight_is_a_time_like_the_others(rbi):
    bars = read(rbi, FILES["sheets.xlsx"], "--sheet=Hourly", "--timezone=+02:00")
    assert bars.columns["time"] == [nanoseconds(datetime(2024, 1, 2, h)) for h in (21, 22, 23)]


def test_parquet_keeps_its_zone(rbi):
    bars = read(rbi, FILES["zoned.parquet"])
    assert bars.columns["time"][0] == nanoseconds(datetime(2024, 1, 2, 14, 30))
    assert b"America/Toronto" in next((rbi.home / "data/snapshots").iterdir()).read_bytes()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (FILES["book.xlsx"][:900], "is damaged or cut short"),
        (FILES["clean.parquet"][:900], "is damaged or cut short"),
        (gzip.compress(CLEAN.encode())[:-20], "is damaged or cut short"),
        ('[{"date": 1},\n{"date"', "is damaged or cut short: Expecting ':' delimiter: line 2"),
        ('{"error": "Invalid API key"}', "holds no table"),
        (zipped({"a.txt": "one", "b.txt": "two"}), "has no prices that rbi can find in any of"),
    ],
    ids=range(6),
)
def test_what_cannot_be_read_is_explained(rbi, content, cause):
    assert refusal(rbi, content)[0].startswith("prices.csv " + cause)


def test_only_plain_text_is_read_without_the_sandbox(rbi):
    nowhere = {"PATH": str(rbi.folder)}
    assert rbi.json("data", "show", SHAPES / "clean.csv", env=nowhere)["bars"] == len(ROWS)
    path = rbi.write("a.gz", SAME["gzip"])
    assert "bubblewrap" in rbi.error("data", "show", path, env=nowhere, expect=5)


def test_standard_input_and_pipes_are_read(rbi):
    assert rbi.json("data", "add", "piped", "-", stdin=SAME["lines"])["bars"] == len(ROWS)
    reader, writer = os.pipe()
    os.write(writer, SAME["gzip"])
    os.close(writer)
    shown = rbi.json("data", "show", f"/dev/fd/{reader}", pass_fds=[reader])
    os.close(reader)
    assert shown["last"] == rbi.json("data", "show", "piped")["last"]


@pytest.mark.warm
def test_a_run_keeps_piped_bars_but_nothing_can_read_them_again(rbi):
    code = rbi.write("mine.py", strategy())
    run = rbi.json("run", "--code", code, "--data", "-", stdin=CLEAN, expect=4)["run"]
    assert rbi.json("resume", run, "--approve")["results"][0]["bars"] == len(ROWS)
    assert "rbi data add NAME -" in rbi.error("rerun", run, expect=2)
    said = rbi.error("schedule", "add", run, "--every=1d", stdin=CLEAN, expect=2)
    assert "a schedule cannot read standard input" in said


@pytest.mark.plain
def test_the_service_takes_an_upload_in_any_format(rbi):
    kind = {"Content-Type": "application/octet-stream"}
    with Service(rbi) as service:
        client = service.client()
        path = f"{API}/data/mine"
        asked = client.put(path, FILES["sheets.xlsx"], headers=kind, expect=400).json
        assert asked["error"]["setting"] == "sheet"
        added = client.put(path + "?sheet=Clean", FILES["sheets.xlsx"], headers=kind, expect=200)
        assert added.json["bars"] == len(ROWS)
