"""list, show, rerun, delete, doctor and help, and the store behind them."""

from pathlib import Path

import pytest
from product import ROOT
from strategies import BUY_ONCE, SMA_CROSS

HEADER = "Date,Open,High,Low,Close,Volume\n"


def bars(count):
    return HEADER + "".join(f"2024-01-{day + 1:02},10,12,9,11,5\n" for day in range(count))


def test_show_and_list_give_what_run_gave(rbi):
    first = rbi.run_code(SMA_CROSS)
    second = rbi.run_code("import os", expect=3)
    assert rbi.json("show", first["run"]) == first
    assert rbi.json("list") == {"runs": [second, first]}
    assert rbi.json("list", "--limit", 1) == {"runs": [second]}
    rows = rbi("list", expect=0).stdout.splitlines()
    assert [row.split()[0] for row in rows] == ["Run", second["run"], first["run"]]


def test_a_rerun_reads_the_data_afresh_and_adds_a_result(rbi):
    rbi.write("prices.csv", bars(5))
    run = rbi.run_code(BUY_ONCE, "--data", "prices.csv", "--cash", 500)
    rbi.write("prices.csv", bars(9))
    rbi.json("rerun", run["run"], "--cash", 700)
    rbi.folder = rbi.home  # the relative path must still be found
    results = rbi.json("rerun", run["run"])["results"]
    assert results[0] == run["results"][0]
    assert [(r["bars"], r["metrics"]["equity_start"]) for r in results] == [
        (5, 500),
        (9, 700),
        (9, 500),
    ]
    assert rbi.json("resume", run["run"])["results"] == results


def test_a_rerun_on_bad_data_loses_nothing(rbi):
    run = rbi.run_code(BUY_ONCE)
    assert "nowhere.csv" in rbi.error("rerun", run["run"], "--data", "nowhere.csv", expect=2)
    assert rbi.json("show", run["run"]) == run


def test_native_is_the_default_engine_and_the_reference_agrees(rbi):
    run = rbi.run_code(SMA_CROSS)
    native, reference = rbi.json("rerun", run["run"], "--engine", "reference")["results"]
    assert (native["engine"], reference["engine"]) == ("native", "reference")
    assert native["checks"] == reference["checks"]
    assert native["metrics"]["equity_peak"] == reference["metrics"]["equity_peak"]
    assert 0 < native["strategy_seconds"] <= native["backtest_seconds"]
    assert reference["strategy_seconds"] is None


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ("GOOG.astype('float32')", "Open prices float32"),
        ("GOOG.astype({'Close': int})", "Close prices int64"),
    ],
)
def test_a_result_says_when_the_native_engine_fell_back(rbi, change, cause):
    head = "from backtesting import Backtest\nfrom backtesting.test import GOOG\n"
    run = rbi.run_code(f"{head}{BUY_ONCE}\nBacktest({change}, Test).run()\n")
    fallen, asked = rbi.json("rerun", run["run"], "--engine", "reference")["results"]
    assert (fallen["engine"], fallen["rules"]) == ("native", "rbi")
    assert [correction["kind"] for correction in fallen["corrections"]] == ["final_close"]
    messages = {warning["kind"]: warning["message"] for warning in fallen["warnings"]}
    assert cause in messages["engine_fallback"]
    assert "engine_fallback" not in [warning["kind"] for warning in asked["warnings"]]


def test_delete_removes_the_files_and_the_metrics_even_of_a_damaged_run(rbi):
    run = rbi.run_code(BUY_ONCE)
    Path(run["dir"], "manifest.json").write_text("{")
    assert "is damaged" in rbi.error("show", run["run"], expect=2)
    assert rbi.json("delete", run["run"]) == {"deleted": run["run"]}
    assert not Path(run["dir"]).exists()
    assert rbi.sql("SELECT count(*) FROM results") == [(0,)]


@pytest.mark.parametrize("command", ["show", "resume", "rerun", "approve", "delete"])
@pytest.mark.parametrize("run", ["00000000", "..", "../../..", ""])
def test_only_a_run_id_names_a_run(rbi, command, run):
    (rbi.home / "runs").mkdir(parents=True)
    assert "there is no run" in rbi.error(command, run, expect=2)
    assert (rbi.home / "runs").exists()


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("frobnicate", "there is no command"),
        ("run", "exactly one source"),
        ("run --code s.py --text x", "exactly one source"),
        ("run paper.pdf", 'unexpected argument "paper.pdf"'),
        ("run --code nowhere.py", "cannot read nowhere.py"),
        ("run --code empty.py", "empty.py is empty"),
        ("run --code s.py --frob", "Unknown option --frob"),
        ("run --code s.py --cash 10,000", '--cash is "10,000"'),
        ("run --code s.py --commission 0.2", "give a number from -0.1 to 0.0999"),
        ("run --code s.py --timeout 0", "--timeout"),
        ("run --code s.py --param fast", "NAME=VALUE"),
        ("run --code s.py --engine turbo", "native or reference"),
        ("run --code s.py --data sample:MSFT", "GOOG"),
        ("show", "an argument is missing"),
    ],
)
def test_bad_usage_is_one_json_document_and_leaves_no_run(rbi, arguments, words):
    rbi.write("s.py", BUY_ONCE)
    rbi.write("empty.py", "\n")
    assert words in rbi.error(*arguments.split(), expect=2)
    assert not list(rbi.home.glob("runs/*"))


@pytest.mark.parametrize(
    "arguments",
    [
        "run --text x --repairs 0.5",
        "batch . --budget 0.5",
        "batch . --jobs 1.5",
        "list --limit 1.5",
        "schedule add last --result 1.5",
        "account log local --limit 1.5",
        "account set local concurrent_runs=0.5",
        "serve --workers 0.5",
        "worker --slots 1.5",
    ],
)
def test_a_count_is_not_rounded(rbi, arguments):
    assert rbi.error(*arguments.split(), expect=2).endswith('.5"\ngive a whole number')


@pytest.mark.parametrize(
    ("setting", "source"),
    [
        ("RBI_LIMIT_THREADS", ["--code", ROOT / "examples/sma_cross.py"]),
        ("RBI_PDF_PAGES", ["--pdf", ROOT / "examples/paper.pdf"]),
        ("RBI_LLM_TRIES", ["--text", "Buy on Mondays"]),
    ],
)
def test_a_count_in_a_setting_is_not_rounded(rbi, model, setting, source):
    rbi.env[setting] = "2.5"
    message = rbi.error("run", *source, "--approve", expect=2)
    assert message.startswith(f'{setting} is "2.5"\ngive a whole number')


def test_every_command_has_help(rbi):
    listing = rbi("--help", expect=0).stdout.split("\n\n")[2]
    commands = [line.split()[0] for line in listing.splitlines()]
    assert {"run", "approve", "resume", "rerun", "show", "list", "delete", "doctor"} <= set(
        commands
    )
    for command in commands:
        assert rbi.json(command, "--help")["help"].startswith(f"Usage: rbi {command}")


def test_resume_enters_a_run_that_the_store_has_lost(rbi):
    run = rbi.run_code(BUY_ONCE)
    (rbi.home / "rbi.db").unlink()
    rbi.json("resume", run["run"])
    assert rbi.json("list")["runs"] == [run]


def test_doctor_tries_each_layer(rbi):
    statuses = {check["name"]: check["status"] for check in rbi.json("doctor")["checks"]}
    working = "sandbox files secrets network processes privilege seccomp limits backtest pdf gate"
    assert statuses == dict.fromkeys([*working.split(), "runtime", "store"], "ok") | {
        "model": "warning"
    }


@pytest.mark.parametrize(
    ("bwrap", "words"),
    [
        (None, "apt-get install bubblewrap"),
        ("echo 'bwrap: No permissions to create new namespace' >&2; exit 1", "user namespaces"),
        ("exit 0", "could not be built"),
    ],
)
def test_without_a_sandbox_nothing_runs(rbi, open_folder, bwrap, words):
    if bwrap:
        (open_folder / "bwrap").write_text(f"#!/bin/sh\n{bwrap}\n")
        (open_folder / "bwrap").chmod(0o755)
    env = {"PATH": str(open_folder)}
    run = rbi.run_code(BUY_ONCE + "print('ran')\n", env=env, expect=5)
    assert words in run["error"]["message"]
    assert not Path(run["dir"], "results").exists()
    assert words in rbi.json("doctor", env=env, expect=5)["checks"][0]["message"]
    assert rbi.json("resume", run["run"])["status"] == "done"


def test_corrected_code_is_tested_on_the_snapshots_of_the_rerun_that_failed(rbi):
    run = rbi.run_code(BUY_ONCE + "        assert self.data.Close[-1] != 11\n")
    prices = rbi.write("prices.csv", bars(9))
    rbi("rerun", run["run"], "--data", "sample:BTCUSD", "--data", prices, "--cash", 700, expect=1)
    prices.unlink()
    for size in (5, 6):
        Path(run["dir"], "strategy.py").write_text(BUY_ONCE.replace("10", str(size)))
        results = rbi.json("resume", run["run"], "--approve")["results"]
        assert [(r["bars"], r["settings"]["cash"]) for r in results[-2:]] == [(156, 700), (9, 700)]
    assert [result["attempt"] for result in results] == [1, 1, 2, 2, 3, 3]
