"""The evaluation tells right from wrong from unavailable, and pays for no answer twice."""

import json
import shutil
import subprocess
import sys
from dataclasses import replace

import pytest
from model_server import MODEL, USAGE, fenced, refuses, says
from product import ROOT

EVAL = ROOT / "bench/eval"
REFERENCE = (EVAL / "cases/sma_cross.py").read_text()

pytestmark = pytest.mark.plain


def evaluate(rbi, *arguments, expect):
    folders = ["--cases", rbi.folder / "cases", "--out", rbi.folder / "out", "--rbi", rbi.program]
    command = [sys.executable, "-B", EVAL / "main.py", *folders, "--json", *arguments]
    finished = subprocess.run(command, env=rbi.env, capture_output=True, text=True, timeout=240)
    assert finished.returncode == expect, finished.stderr
    return json.loads(finished.stdout)


def grades(report):
    return [
        [line[when] and line[when]["grade"] for when in ("before_repair", "after_repair")]
        for line in report["lines"]
    ]


def test_right_repaired_wrong_and_cut_off_across_an_outage(rbi, model):
    # Copies of one case share one run of the reference.
    for name in "abcd":
        rbi.write(f"cases/{name}.py", REFERENCE)
        shutil.copy(EVAL / "cases/sma_cross.toml", rbi.folder / f"cases/{name}.toml")
    cut_off = says("The strategy", finish="length")
    model.script = [
        *(None, says(fenced(REFERENCE))),
        *(None, says(fenced("import helpers\n" + REFERENCE)), refuses(402, "no balance")),
        *(None, says(fenced(REFERENCE.replace("slow = 30", "slow = 31")))),
        *(cut_off, cut_off),
    ]
    report = evaluate(rbi, expect=5)
    assert grades(report) == [["right"] * 2, [None] * 2, ["wrong"] * 2, ["no_code"] * 2]
    assert (report["scored"], report["unavailable"]) == (3, 1)
    assert "no balance" in report["lines"][1]["unavailable"]

    model.script = [says(fenced(REFERENCE))]
    report = evaluate(rbi, "--jobs", "2", expect=0)
    assert len(model.requests) == report["usage"]["requests"] == 9 + 1
    assert grades(report)[1] == ["rejected", "right"]
    assert report["before_repair"] == {"code": 3, "gate": 2, "run": 2, "trade": 2, "match": 1}
    assert report["after_repair"] == {"code": 3, "gate": 3, "run": 3, "trade": 3, "match": 2}
    assert report["usage"]["completion_tokens"] == 9 * USAGE["completion_tokens"]
    assert report["model"]["answered"] == [MODEL]
    (text,) = rbi.folder.glob("out/*/report.txt")
    assert "trade as the reference does  1              2\n" in text.read_text()
    assert not rbi.home.exists()


@pytest.fixture
def harness(monkeypatch):
    monkeypatch.syspath_prepend(EVAL)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    return __import__


def test_every_case_can_be_read_and_has_a_mutant(harness):
    cases = harness("cases").read_cases(EVAL / "cases")
    assert len({case.description for case in cases}) >= 30
    assert all(case.mutants for case in cases)


def test_what_the_comparison_tolerates(harness):
    compare = harness("compare")

    def trade(entry, leave, size=100, equity=1e6):
        return compare.Trade(f"bar {entry}", f"bar {leave}", entry, leave, size, 50, 60, equity)

    def matches(*trades, sizing="units"):
        return compare.find_difference([trade(10, 20), late], list(trades), sizing) is None

    late = trade(500, 510)
    assert matches(late)
    assert matches(trade(290, 310), late)
    assert matches(trade(500, 510, 40), trade(500, 510, 60))
    assert matches(replace(late, exit_price=60.002))
    assert matches(trade(500, 510, 200, equity=2e6), sizing="equity")
    assert matches(trade(500, 510, 101), sizing="equity")

    assert not matches()
    assert not matches(trade(290, 600))
    assert not matches(trade(300, 310), late)
    assert not matches(late, trade(600, 610))
    assert not matches(trade(500, 511))
    assert not matches(trade(500, 510, -100))
    assert not matches(trade(500, 510, 101))
    assert not matches(trade(500, 510, 102), sizing="equity")
    assert not matches(replace(late, exit_price=60.01))
