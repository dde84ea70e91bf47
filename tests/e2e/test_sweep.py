"""rbi sweep, against the library itself where there are figures to compare."""

import json
import random
from datetime import date, timedelta
from pathlib import Path

import pandas as pd
import pytest
from backtesting import Backtest
from product import WHOLE_CHECK

TREND = """
import pandas as pd
from backtesting import Strategy


class Trend(Strategy):
    period = 10
    peek = 0

    def init(self):
        if self.period < 0:
            raise ValueError("the period is negative")
        close = pd.Series(self.data.Close)
        lead = close.shift(-self.peek) - close.rolling(self.period).mean()
        self.lead = self.I(lambda: lead.fillna(0))

    def next(self):
        if self.lead[-1] > 0 and not self.position.is_long:
            self.buy()
        elif self.lead[-1] < 0 and not self.position.is_short:
            self.sell()
"""


def prices(count=600, trend=0.0):
    """A random walk, whose daily drift of `trend` changes sign every 15 bars."""
    dice, close, lines = random.Random(1), 100.0, ["Date,Open,High,Low,Close"]
    for bar in range(count):
        start, close = close, close * (1 + dice.gauss(trend * (-1) ** (bar // 15), 0.01))
        close = start if bar == count - 1 else close  # so the library ends at rbi's price
        day = date(2020, 1, 1) + timedelta(bar)
        lines.append(f"{day},{start},{max(start, close)},{min(start, close)},{close}")
    return "\n".join(lines)


def start_run(rbi, **market):
    path = rbi.write("prices.csv", prices(**market))
    return rbi.run_code(TREND, "--data", path, "--exclusive-orders", "--cash", "50000")


def library_equity(frame, period):
    names = {}
    exec(TREND, names)
    settings = {"cash": 50000, "commission": 0.001, "exclusive_orders": True}
    backtest = Backtest(frame, names["Trend"], finalize_trades=True, **settings)
    return backtest.run(period=period)["_equity_curve"]["Equity"]


def test_a_planted_edge_is_found_on_the_snapshot_with_the_librarys_figures(rbi):
    start_run(rbi, trend=0.012)
    frame = pd.read_csv(rbi.folder / "prices.csv", index_col=0, parse_dates=True)
    (rbi.folder / "prices.csv").unlink()
    run = rbi.json("sweep", "last", "--param", "period=4:12:4", env=WHOLE_CHECK)
    sweep = run["sweep"]

    ratios = {}
    for period, point in zip((4, 8, 12), sweep["points"], strict=True):
        equity = library_equity(frame, period)
        earlier = equity[:420].pct_change()
        ratios[period] = earlier.mean() / earlier.std() * 365**0.5
        assert point["earlier"]["sharpe"] == pytest.approx(ratios[period])
        later = equity.iloc[-1] / equity.iloc[419] - 1
        assert point["later"]["return_pct"] == pytest.approx(100 * later)

    best = max(ratios, key=ratios.get)
    assert sweep["chosen"]["params"] == {"period": best}
    result = run["results"][sweep["chosen"]["result"] - 1]
    assert result["params"]["period"] == best
    assert result["data_sha256"] == sweep["data_sha256"] == run["results"][0]["data_sha256"]
    assert sweep["trials"] == result["trials"] == 4
    assert sweep["verdict"]["grade"] == "worth_watching", sweep["verdict"]
    assert json.loads((Path(run["dir"]) / "sweeps/1.json").read_text()) == sweep


def test_a_random_walk_shows_no_evidence_and_trials_add_up(rbi):
    start_run(rbi)
    finished = rbi("sweep", "last", "--param", "period=-1,10,20,5000", expect=0)
    assert finished.stdout.lstrip().startswith("No evidence of an edge: ")
    assert max(map(len, finished.stdout.replace(str(rbi.folder), "").splitlines()[:-1])) < 100
    assert "1 of 4 combinations failed, such as period=-1" in finished.stderr
    assert "the period is negative" in finished.stderr
    assert "1 of 4 combinations made no trades, such as period=5000" in finished.stderr

    sweep = rbi.json("sweep", "last", "--param", "period=20,30")["sweep"]
    assert (sweep["number"], sweep["sweeps"], sweep["trials"]) == (2, 2, 5)


def test_a_parameter_that_switches_a_cheat_on_makes_the_sweep_invalid(rbi):
    assert start_run(rbi)["results"][0]["checks"]["lookahead"] == "pass"
    run = rbi.json("sweep", "last", "--param", "peek=0,3")
    assert run["sweep"]["chosen"]["params"] == {"peek": 3}
    assert run["results"][-1]["checks"]["lookahead"] == "fail"
    assert run["sweep"]["verdict"]["grade"] == "invalid"


def test_nothing_runs_without_the_gate_and_an_approval(rbi):
    run = rbi.json("run", "--code", rbi.write("mine.py", TREND), expect=4)
    waiting = rbi.json("sweep", "last", "--param", "period=5,10", expect=4)
    assert waiting["status"] == "awaiting_approval"
    (Path(run["dir"]) / "strategy.py").write_text("import helpers\n" + TREND)
    rejected = rbi.json("sweep", "last", "--param", "period=5,10", "--approve", expect=3)
    assert rejected["status"] == "rejected"
    assert not (Path(run["dir"]) / "sweeps").exists()


def test_what_cannot_be_swept_is_refused_with_the_next_step(rbi):
    run = start_run(rbi, count=60)

    def refusal(*arguments, expect=2):
        return rbi.error("sweep", "last", *arguments, expect=expect)

    assert "at most 2000 combinations" in refusal("--param", "period=1:5000:1")
    assert "named perod; did you mean period?\nit has: period, peek" in refusal(
        "--param", "perod=1,2"
    )
    assert "need --data" in refusal("--param", "period=1,2", "--from", "2020-02-01")
    assert "every combination failed" in refusal("--param", "period=-2,-1", expect=1)
    short = rbi.write("short.csv", prices(30))
    assert "30 bars are too few" in refusal("--param", "period=2,3", "--data", short)
    assert not (Path(run["dir"]) / "sweeps").exists()


STATEFUL = """
import copy
import numpy as np, pandas as pd
from backtesting import Backtest, Strategy

SEEN = []


class Stateful(Strategy):
    period, hold, notes = 10, 3, []

    def init(self):
        self.notes.append(np.random.random())
        self.slow = self.I(lambda: pd.Series(self.data.Close).rolling(30).mean())
        {use}
        self.fast = self.I(lambda: pd.Series(self.data.Close).rolling(period).mean())

    def next(self):
        SEEN.append(1)
        if self.position and len(SEEN) % self.hold == 0:
            self.position.close()
        elif self.fast[-1] > self.slow[-1] and np.random.random() < sum(self.notes):
            self.buy(size=5)


data = pd.read_csv("prices.csv", index_col=0, parse_dates=True)
Backtest(data, Stateful, cash=50_000, commission=0.001).run(period=7, hold=4)
"""


@pytest.mark.parametrize(
    "use",
    [
        "period = copy.copy(self).period",
        "period = int(str(self).split('period=')[1].split(',')[0].strip(')'))",
        "self.period += 1; period = self.period",
    ],
)
def test_each_point_is_as_a_run_of_its_own(rbi, use):
    """Points share a process and part of init(), where sweeps too small for that do not."""
    path = rbi.write("prices.csv", prices())
    run = rbi.run_code(STATEFUL.format(use=use), "--data", path)["run"]

    def figures(values):
        sweep = rbi.json("sweep", run, "--param", f"period={values}")["sweep"]
        return [point["whole"] for point in sweep["points"]]

    together = figures("2:9:1")
    assert together[1:] == figures("3:9:1")
    assert len({point["return_pct"] for point in together}) == 8
