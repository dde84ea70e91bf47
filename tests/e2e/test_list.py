"""Sorting and filtering. The runs have figures chosen to differ, and are put straight in a store
of schema 1, so these test its migration too."""

import json
import re
import sqlite3

import pytest
from product import ROOT, Rbi
from recorded import verdict


def result(grade, sharpe, gain, held=0, data="sample:GOOG", failed=None, trades=40, attempt=1):
    metrics = {"sharpe": sharpe, "return_pct": gain, "buy_hold_return_pct": held, "trades": trades}
    return {
        "data": data,
        "attempt": attempt,
        "rules": "rbi",
        "strategy": "Breakout" if sharpe == 2 else "Cross",
        "metrics": metrics | {"max_drawdown_pct": -gain / 10},
        "checks": {"lookahead": "pass", "audit": "pass"} | ({failed: "fail"} if failed else {}),
        "verdict": verdict(grade),
    }


# Oldest first.
RUNS = {
    "steady": [result("worth_watching", 2, 50)],
    "cheat": [result("invalid", 9, 900, failed="lookahead")],
    "bull": [result("no_evidence", 1, 300, held=400, data="/prices/BTC.csv")],
    "refused": [],
    "idle": [result("no_evidence", None, 0, trades=0)],
    "twofaced": [
        result("invalid", 8, 800, failed="audit"),
        result("worth_watching", 7, 700, data="sample:BTCUSD"),
    ],
    "repaired": [
        result("invalid", 6, 600, failed="lookahead"),
        result("no_evidence", 0.5, 10, attempt=2),
    ],
}
UNRANKED = ["twofaced", "idle", "refused", "cheat"]


@pytest.fixture(scope="module")
def rbi(tmp_path_factory):
    rbi = Rbi(tmp_path_factory.mktemp("list"))
    rbi.home.mkdir()
    with sqlite3.connect(rbi.home / "rbi.db") as store:
        store.executescript((ROOT / "store/sql/migration-1.sql").read_text())
        store.execute("PRAGMA user_version = 1")
        for day, (name, results) in enumerate(RUNS.items(), 1):
            status = "done" if results else "rejected"
            run = {"run": name, "status": status, "title": f"Étude {day}"}
            document = json.dumps(run | {"created": f"2024-01-0{day}T00:00:00Z"})
            store.execute("INSERT INTO runs (id, document) VALUES (?, ?)", (name, document))
            store.executemany(
                "INSERT INTO results (run, number, document) VALUES (?, ?, ?)",
                [(name, number, json.dumps(own)) for number, own in enumerate(results, 1)],
            )
    return rbi


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ("", list(RUNS)[::-1]),
        ("--sort oldest", list(RUNS)),
        ("--sort sharpe", ["steady", "bull", "repaired", *UNRANKED]),
        ("--sort return", ["bull", "steady", "repaired", *UNRANKED]),
        ("--sort excess", ["steady", "repaired", "bull", *UNRANKED]),
        ("--sort drawdown", ["repaired", "steady", "bull", *UNRANKED]),
        ("--sort return --limit 1", ["bull"]),
        ("--status rejected --limit 1", ["refused"]),
        ("--verdict invalid", ["twofaced", "cheat"]),
        ("--verdict worth_watching", ["steady"]),
        ("--data btc --sort sharpe", ["bull", "twofaced"]),
        ("--text BREAKOUT", ["steady"]),
        ("--text éTUDE --verdict no_evidence --data GOOG", ["repaired", "idle"]),
        ("--text nothing", []),
    ],
)
def test_runs_are_filtered_then_sorted_then_cut(rbi, flags, expected):
    assert [run["run"] for run in rbi.json("list", *flags.split())["runs"]] == expected


def test_the_verdict_and_a_failed_check_are_beside_the_figures(rbi):
    rows = {row.split()[0]: " ".join(row.split()) for row in rbi("list").stdout.splitlines()}
    assert "invalid (lookahead) +900.00%" in rows["cheat"]
    assert "invalid (audit) +700.00%" in rows["twofaced"]
    assert "worth watching +50.00%" in rows["steady"]
    assert "rejected" in rows["refused"]


def test_the_figures_are_those_on_the_data_asked_for(rbi):
    assert "+800.00%" in rbi("list", "--text", "twofaced", "--data", "GOOG").stdout


def test_no_match_is_not_taken_for_no_runs(rbi):
    assert "No run matches" in rbi("list", "--status", "queued", expect=0).stdout


@pytest.mark.parametrize(
    ("flag", "choice"), [("--sort", "sharpe"), ("--status", "done"), ("--verdict", "no_evidence")]
)
def test_an_unknown_word_gets_the_choices(rbi, flag, choice):
    cause, step = rbi.error("list", flag, "best", expect=2).splitlines()
    assert cause == f'{flag} is "best"'
    assert choice in step


def test_saving_a_run_reads_no_other_run(rbi):
    rbi.json("list")
    with sqlite3.connect(rbi.home / "rbi.db") as store:
        plan = store.execute("EXPLAIN QUERY PLAN SELECT * FROM fresh_listing WHERE run = ?", ["a"])
        steps = [step for *_, step in plan if re.match(r"\w+ (runs|results|jobs)\b", step)]
    assert len(steps) >= 3 and all(step.startswith("SEARCH") for step in steps), steps
