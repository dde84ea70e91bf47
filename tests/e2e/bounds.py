"""The limits and settings in the manual, from which the tests of limits take their values."""

import contextlib
import json
import os
import re
import select
import socket
from dataclasses import dataclass
from urllib.parse import urlsplit

import pytest
from product import ROOT

LARGE = pytest.mark.skipif(not os.environ.get("RBI_TEST_LARGE"), reason="make test-large runs it")

DONE, FAILED, BAD_INPUT, REJECTED, AWAITING, UNAVAILABLE = range(6)

HEADER = "Date,Open,High,Low,Close,Volume"
BARS = ["2024-01-02,1,2,1,2,5", "2024-01-03,1,2,1,2,5"]

SCALES = {"KiB": 2**10, "MiB": 2**20, "GiB": 2**30, "hour": 3600, "day": 86400}


def quantities(text):
    """Each number in `text`, in bytes or seconds if it has a unit."""
    found = []
    for digits, unit in re.findall(r"(-?\d[\d,.e]*) ?([A-Za-z]*)", text):
        value = float(digits.replace(",", "")) * SCALES.get(unit.removesuffix("s"), 1)
        found.append(int(value) if value.is_integer() else value)
    return found


@dataclass
class Row:
    values: list
    setting: str | None
    setting_range: list


def read_rows():
    """Fixed limits are in lists. Flags, quotas and variables are in the generated tables."""
    limits, variables = (
        (ROOT / "docs/reference" / page).read_text() for page in ("limits.md", "settings.md")
    )
    for what, value in re.findall(r"^- (.+): ([^;\n]+)", limits, re.M):
        yield what, Row(quantities(value), None, [])
    for line in re.findall(r"^\| (`.*) \|$", limits + variables, re.M):
        what, *cells = (cell.strip() for cell in line.split("|"))
        if what.startswith("`--"):
            yield what, Row(quantities(cells[-1]), None, [])
        elif cells[-1]:
            yield what, Row(quantities(cells[-2]), what.strip("`"), quantities(cells[-1]))


def read_table():
    rows = {}
    for what, row in read_rows():
        assert what not in rows, f"two rows are called {what}"
        rows[what] = row
    return rows


TABLE = read_table()
TRIED = set()


def limit(what):
    """A row's value, or the ends of its range. Call it as the module loads, so that it counts."""
    TRIED.add(what)
    values = TABLE[what].values
    return values[0] if len(values) == 1 else values


def settings(*prefixes):
    """The range of each setting whose name starts so."""
    rows = [row for row in TABLE.values() if (row.setting or "").startswith(prefixes)]
    return {row.setting: row.setting_range for row in rows}


def kept_files(rbi):
    """All that is stored outside the database, whose own files change when it is opened."""
    paths = [*rbi.home.glob("runs/**/*"), *rbi.home.glob("data/**/*")]
    return {path: path.read_bytes() for path in paths if path.is_file()}


def assert_explains(message, *words):
    cause, _, step = message.partition("\n")
    assert cause and step, f"no next step: {message}"
    assert all(str(word) in message for word in words), message


@contextlib.contextmanager
def under_way(rbi, *arguments, **options):
    """The process of a command, which does not outlive the block."""
    with rbi.start(*arguments, "--json", **options) as process:
        try:
            yield process
        finally:
            process.kill()


def failure_of(process, expect):
    """The message with which a process from `under_way` ends."""
    stdout, stderr = process.communicate(timeout=60)
    assert process.returncode == expect, stderr
    return json.loads(stdout)["error"]["message"]


def prices(rbi, rows=(HEADER, *BARS)):
    return rbi.write("prices.csv", "\n".join(rows) + "\n")


def is_refusing(url):
    """Whether the server has stopped listening."""
    place = urlsplit(url)
    with (
        contextlib.suppress(ConnectionError),
        socket.create_connection((place.hostname, place.port)),
    ):
        return False
    return True


def is_open(connection):
    """Whether the other end has neither answered nor hung up."""
    return not select.select([connection], [], [], 0)[0]
