"""Faulty code goes back to the model, and the user's words make a linked run."""

import json
from pathlib import Path

import pytest
from model_server import SPEC, fenced, refuses, says
from strategies import BUY_ONCE, IDEA, SMA_CROSS, strategy

pytestmark = pytest.mark.warm

FORBIDDEN = strategy(head="import helpers")
CRASH = strategy("self.buy(size=1.5)")
CHEAT = strategy("if self.all[-1] > 500: self.buy(size=1)", "self.all = list(self.data.Close)")


def answers(*codes):
    return [says(fenced(code)) for code in codes]


def test_a_forbidden_import_then_a_crash_then_working_code(rbi, model):
    model.script = [None, *answers(FORBIDDEN, CRASH, SMA_CROSS)]
    run = rbi.json("run", "--text", IDEA, "--approve")
    assert run["status"] == "done"
    assert [attempt["origin"] for attempt in run["attempts"]] == ["model", "repair", "repair"]
    folders = sorted(Path(run["dir"], "attempts").iterdir())
    assert [(f / "strategy.py").read_text() for f in folders] == [FORBIDDEN, CRASH, SMA_CROSS]
    assert [(f / "approval.json").exists() for f in folders] == [False, True, True]
    assert [result["attempt"] for result in run["results"]] == [3]

    assert "2 | import helpers" in model.prompts[2]
    assert "9 | self.buy(size=1.5)" in model.prompts[3]
    assert all(len(json.loads(request.body)["messages"]) == 1 for request in model.requests)
    assert rbi.json("show", run["run"], "--provenance")["provenance"]["intact"]


@pytest.mark.parametrize(
    ("code", "fault"), [(strategy(), "no order was placed"), (CHEAT, "looks ahead")]
)
def test_a_faulty_result_is_replaced_and_the_model_sees_no_figures(rbi, model, code, fault):
    model.script = [None, *answers(code, BUY_ONCE)]
    flags = ["--data", "sample:GOOG", "--data", "sample:BTCUSD"]
    run = rbi.json("run", "--text", IDEA, "--approve", *flags)
    assert [(r["attempt"], r["metrics"]["trades"], r["trials"]) for r in run["results"]] == [
        (2, 1, 2)  # one code on two instruments
    ] * 2
    assert rbi.json("list")["runs"] == [run]

    assert fault in model.prompts[2]
    replaced = json.loads(Path(run["dir"], "results/1/result.json").read_text())
    assert f"{replaced['metrics']['equity_final']:.0f}" not in model.prompts[2]


def test_a_losing_strategy_is_not_repaired(rbi, model):
    model.code = fenced(strategy("if not self.position: self.sell(size=10)"))
    assert rbi.json("run", "--text", IDEA, "--approve")["results"][0]["metrics"]["return_pct"] < 0
    assert len(model.requests) == 2


@pytest.mark.parametrize(
    ("flags", "attempts"), [([], 4), (["--repairs", 1], 2), (["--repairs", 0], 1)]
)
def test_repairs_end_at_their_limit(rbi, model, flags, attempts):
    model.code = fenced(FORBIDDEN)
    run = rbi.json("run", "--text", IDEA, "--approve", *flags, expect=3)
    rbi("resume", run["run"], expect=3)
    assert (len(run["attempts"]), len(model.requests)) == (attempts, attempts + 1)


def test_each_repair_needs_its_own_approval_and_is_shown_as_a_diff(rbi, model):
    model.script = [None, *answers(CRASH, CRASH.replace("1.5", "1"))]
    first = rbi.json("run", "--text", IDEA, expect=4)
    second = rbi.json("approve", first["run"], expect=4)
    assert second["code_sha256"] != first["code_sha256"]
    screen = rbi("approve", first["run"], expect=0).stderr
    assert "size must be" in screen
    assert "-        self.buy(size=1.5)\n  +        self.buy(size=1)" in screen


def test_approving_code_that_is_approved_does_not_approve_its_repair(rbi, model):
    model.script = [None, *answers(CRASH), refuses(402, "empty")]
    run = rbi.json("run", "--text", IDEA, expect=4)
    rbi("approve", run["run"], expect=1)
    repaired = rbi.json("approve", run["run"], expect=4)
    assert (repaired["code_origin"], "approval" in repaired) == ("repair", False)


def test_ready_code_and_reruns_call_no_model_unless_asked(rbi, model):
    rbi.run_code(CRASH, expect=1)
    assert model.requests == []
    run = rbi.run_code(CRASH, "--repairs", 2)
    assert len(model.requests) == 1
    rerun = rbi.json("rerun", run["run"], "--param", "slow=9000")
    assert rerun["results"][-1]["metrics"]["trades"] == 0
    assert len(model.requests) == 1


def test_a_model_that_fails_during_a_repair_leaves_the_true_end(rbi, model):
    model.script = [None, *answers(FORBIDDEN), refuses(402, "empty")]
    run = rbi.json("run", "--text", IDEA, "--approve", expect=3)
    assert run["warnings"][-1]["kind"] == "repair_failed"
    assert rbi.json("resume", run["run"])["status"] == "done"


def test_revise_makes_a_linked_run_from_the_users_words(rbi, model):
    parent = rbi.json("run", "--text", IDEA, "--approve", "--cash", 5000)
    model.code = fenced(SMA_CROSS.replace("self.buy()", "self.buy(sl=self.data.Close[-1] * 0.98)"))
    run = rbi.json("revise", parent["run"], "use a 2% stop", "--approve")

    assert (run["parent"], run["code_origin"], len(model.requests)) == (
        parent["run"],
        "revision",
        3,
    )
    assert all(part in model.prompts[2] for part in ("use a 2% stop", "class SmaCross", "SMA(10)"))
    assert "+            self.buy(sl=" in Path(run["dir"], "attempts/1/edit.diff").read_text()
    assert (run["results"][0]["settings"]["cash"], run["results"][0]["trials"]) == (5000, 2)
    assert rbi.json("show", parent["run"]) == parent


def test_a_revisions_words_may_come_from_standard_input(rbi, model):
    rbi("run", "--code", rbi.write("s.py", SMA_CROSS), expect=4)
    assert "longer than the limit" in rbi.error("revise", "last", "-", stdin="no " * 2000, expect=2)
    rbi("revise", "last", "-", stdin="use a 2% stop\n", expect=4)
    assert "use a 2% stop" in model.prompts[0]


def test_quotes_are_checked_shown_and_kept_from_the_code_request(rbi, model):
    entry = [
        {"rule": "Long on the cross", "quote": "when the 10-day average crosses above"},
        {"rule": "Only above SMA(200)", "quote": "only in a long uptrend"},
    ]
    model.spec = json.dumps(json.loads(SPEC) | {"entry": entry})
    captions = rbi.write("talk.srt", f"1\n00:12:40,000 --> 00:12:45,000\n{IDEA}\n")
    run = rbi.json("run", "--file", captions, expect=4)
    spec = Path(run["dir"], "spec.txt").read_text()
    assert 'cross\n      12:40: "when the 10-day average crosses above"' in spec
    assert "SMA(200)\n      the model's own: its quote is not in the source" in spec
    assert [warning["kind"] for warning in run["warnings"]] == ["quote_not_found"]
    assert "10-day average" not in model.prompts[1]
