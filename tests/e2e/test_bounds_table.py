"""The manual has every setting, and each of its limits is tried somewhere or says why not."""

import importlib
import re

import pytest
from bounds import TABLE, TRIED
from product import ROOT

pytestmark = pytest.mark.plain

# The unit test that goes past a row, with the value written out.
IN_UNIT_TESTS = {
    "the bars, at 8 bytes a value": "market/test_bounds_bars.c",
    "trades": "execute/test_reply.c",
    "bars that a script makes of each one given": "execute/test_reply.c",
    "`RBI_SCHEDULE_KEEP`": "jobs/test_bounds_keep.c",
    "the mean size of a schedule's kept results": "jobs/test_bounds_keep.c",
    "all open streams": "web/test_slots.c",
    "an account's open changes, searches and reports": "web/test_slots.c",
    "a chat message": "jobs/test_messenger.c",
    "all open changes, searches and reports": "web/test_slots.c",
    "an account's searches at once": "web/test_slots.c",
    "all searches at once": "web/test_slots.c",
    "bars sent to another machine": "execute/test_bounds_travel.c",
}

# Why no test goes past a row's default. test_bounds_waits.py reads each from the running process.
NOT_REACHED = {
    "`RBI_LIMIT_CPU`": "the kernel counts it, on no clock that a test can move; one lowers it",
    "memory to read a PDF": "it has no setting, and a PDF that needs so much also fills so much",
}

# For those, for opt-in tests, and where C repeats a value that is tried in the harness:
# a row; the file; what comes before the value there; the value's unit, if not bytes or seconds.
CONSTANTS = [
    ("memory to read a PDF", "base/variables.c", 'as address space", MEBIBYTES(', "MIB"),
    ("the bars, at 8 bytes a value", "market/bars.h", "BARS_MAX_BYTES"),
    ("`RBI_LIMIT_CPU`", "base/variables.c", 'with its time limit", SECONDS('),
    ("trades", "broker/ledger.h", "MOST_TRADES"),
    (
        "bars that a script makes of each one given",
        "execute/harness/reply.c",
        "*bars)\n{\n    return",
    ),
    ("orders, stops and cancellations", "broker/order.h", "MOST_ORDERS"),
    ("their values, in all", "execute/harness/series.h", "MOST_SERIES_VALUES"),
    ("`RBI_SCHEDULE_KEEP`", "base/variables.c", 'schedule keeps", COUNT('),
    ("the mean size of a schedule's kept results", "jobs/schedule/retention.c", "BYTES_FOR_EACH"),
    ("all open streams", "web/http/slots.c", "[SLOT_STREAM] = {64,"),
    ("an account's open changes, searches and reports", "web/http/slots.c", "[SLOT_REQUEST] = {"),
    ("a chat message", "jobs/schedule/messenger.c", "MOST_BYTES"),
    ("all open changes, searches and reports", "web/http/slots.c", "[SLOT_REQUEST] = {64,"),
    ("an account's searches at once", "web/http/slots.c", "[SLOT_READER] = {"),
    ("all searches at once", "web/http/slots.c", "[SLOT_READER] = {2,"),
    ("bars sent to another machine", "execute/remote/remote.c", "sizeof(double) <="),
    ("`RBI_WORKER_CACHE`", "base/variables.c", 'keeps in memory", RANGE(', "MIB"),
    ("bars of other results that a report charts", "web/report_content.c", "MOST_OTHER_BARS"),
]

CODE = {
    str(path.relative_to(ROOT)): path.read_text()
    for folder in ROOT.iterdir()
    if folder.name not in ("build", "tests") and not folder.name.startswith(".")
    for path in folder.rglob("*.[ch]")
}
MACROS = dict(re.findall(r"^#define (\w+) (.+)", "\n".join(CODE.values()), re.M))


def evaluate(text):
    """The value of the constant expression with which `text` starts."""
    text = re.sub(r"\(gsize\)", "", text)
    text = re.match(r"(?:[A-Z][A-Z_]+\b|[\d_.e]+\b|[-*< ()])+", text)[0].rstrip("* ")
    text = re.sub(r"[A-Z][A-Z_]+", lambda name: str(evaluate(MACROS[name[0]])), text)
    return eval(text[: len(text) - text.count(")") + text.count("(")])


@pytest.mark.parametrize("row", CONSTANTS, ids=[row[0] for row in CONSTANTS])
def test_a_value_is_the_one_in_the_code(row):
    what, path, before, *unit = row
    after = re.split(re.escape(before) + r"(?: |(?<=[{(]))", (ROOT / path).read_text())[1]
    assert [evaluate(after) * evaluate(*unit or ["1"])] == pytest.approx(
        TABLE[what].values, abs=1e-9, rel=0
    )


def test_every_value_is_tried_or_has_a_reason_not_to_be():
    for path in ROOT.glob("tests/e2e/test_bounds*.py"):
        importlib.import_module(path.stem)
    others = IN_UNIT_TESTS.keys() | NOT_REACHED.keys()
    assert {what for what, row in TABLE.items() if row.values} - TRIED == others
    assert others <= {row[0] for row in CONSTANTS}
    assert all((ROOT / "tests" / path).exists() for path in IN_UNIT_TESTS.values())
