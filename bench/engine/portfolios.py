"""Portfolios beside bt: the equity, the broker's time, and whole runs on large universes."""

import functools
import statistics
import sys
from pathlib import Path

import numpy as np
import pandas as pd
from desk import HERE, RBI, Desk, Finished, median_seconds, row, table
from scale import find_peaks
from sweeps import VECTORBT

BT = RBI.parents[1] / "bench/bt/bin/python"
RULES = HERE / "portfolio_rules.py"
SAVE_REAL = "from skfolio.datasets import load_sp500_dataset as load; load().to_csv('closes.csv')"
GRID = ["--param", "months=1:20:1", "--param", "top=5:50:5"]
DAYS, SPELL = 6300, 500
# Instruments, and how far their drifts differ. With an edge, every rebalance is checked.
UNIVERSES = [(500, 0), (500, 6e-4), (1500, 0), (3000, 0), (3000, 6e-4)]


def run(desk: Desk, name: str, code: Path = RULES) -> Finished:
    desk.clear()
    flags = ["--universe", "closes.csv", "--strategy", name, "--commission", 0, "--spread", 0]
    return desk.call(RBI, "run", "--code", code, *flags, "--splits", "none", "--approve", "--json")


def run_bt(desk: Desk, name: str) -> Finished:
    return desk.call(BT, "-B", HERE / "bt_portfolio.py", "closes.csv", name)


def take_turns(desk: Desk, name: str, turns: int) -> tuple[list[Finished], list[Finished]]:
    pairs = [(run(desk, name), run_bt(desk, name)) for _ in range(turns)]
    return [ours for ours, _ in pairs], [theirs for _, theirs in pairs]


def difference(ours: Finished, theirs: Finished) -> str:
    equity = pd.read_csv(Path(ours.json["dir"]) / "results/1/equity.csv")["equity"]
    return f"{(equity / equity[0] / theirs.json['growth'] - 1).abs().max():.0e}"


def compare(desk: Desk, name: str) -> None:
    """rbi's time is all of the backtest but weights(), and so has the metrics too."""
    runs, theirs = take_turns(desk, name, desk.repeats)
    results = [finished.json["results"][0] for finished in runs]
    ours = statistics.median(r["backtest_seconds"] - r["strategy_seconds"] for r in results)
    seconds = statistics.median(finished.json["seconds"] for finished in theirs)
    times = f"{seconds:.2f}", f"{ours * 1000:.1f}", f"{seconds / ours:.0f}"
    row(name, difference(runs[-1], theirs[-1]), *times)


def write_universe(path: Path, count: int, edge: float) -> None:
    random = np.random.default_rng(1)
    drifts = np.repeat(random.normal(0, edge, (DAYS // SPELL + 1, count)), SPELL, axis=0)[:DAYS]
    moves = drifts + random.normal(0, 0.015, drifts.shape) + random.normal(3e-4, 0.008, (DAYS, 1))
    dates = pd.bdate_range("2000-01-03", periods=DAYS, name="Date")
    closes = pd.DataFrame(50 * np.exp(moves.cumsum(axis=0)), dates).add_prefix("S")
    closes.to_csv(path, float_format="%.6g")


def measure(desk: Desk, count: int, edge: float) -> None:
    write_universe(desk.folder / "closes.csv", count, edge)
    peaks = find_peaks(desk, RULES, functools.partial(run, desk, "LongShort"))
    runs, theirs = take_turns(desk, "LongShort", desk.repeats if count == UNIVERSES[0][0] else 1)
    grade = runs[-1].json["results"][0]["verdict"]["grade"].replace("_", " ")
    times = f"{median_seconds(theirs):.1f}", f"{median_seconds(runs):.1f}"
    row(f"{count:,}", grade, difference(runs[-1], theirs[-1]), *times, *peaks)


def report_sweep(desk: Desk) -> None:
    """rbi's time is the whole command, on all cores; vectorbt's is a warm call, on one."""
    write_universe(desk.folder / "closes.csv", 100, 0)
    sweeps = []
    for _ in range(desk.repeats):
        started = run(desk, "Momentum", HERE / "portfolio_momentum.py").json["run"]
        sweeps.append(desk.call(RBI, "sweep", started, *GRID, "--json"))
    points = sweeps[0].json["sweep"]["points"]
    if [point["status"] for point in points] != ["done"] * 200:
        sys.exit("not every point of the portfolio's sweep traded")
    growth = np.array([1 + point["whole"]["return_pct"] / 100 for point in points])
    ours = median_seconds(sweeps)
    heads = "vectorbt is given", "final equity differs by", "vectorbt, s", "`rbi sweep`, s", "times"
    table("200 points of Momentum on 100 instruments and 25 generated years", *heads)
    ways = desk.call(VECTORBT, "-B", HERE / "vectorbt_momentum.py", desk.repeats).json
    for way, theirs in ways.items():
        gap, seconds = abs(growth / theirs["growth"] - 1).max(), theirs["seconds"]
        row(way, f"{gap:.0e}", f"{seconds:.2f}", f"{ours:.2f}", f"{seconds / ours:.2f}")
    desk.clear()


def report(desk: Desk) -> None:
    desk.call(BT, "-c", SAVE_REAL)
    table("20 stocks, 33 years", "rule", "equity differs by", "bt, s", "broker, ms", "times")
    for name in ("Rotation", "Trend", "LongShort", "Daily"):
        compare(desk, name)
    heads = ("instruments", "verdict", "equity differs by", "bt's script, s", "`rbi run`, s")
    table("LongShort on 25 generated years", *heads, "rbi, MiB", "child, MiB")
    for count, edge in UNIVERSES:
        measure(desk, count, edge)
    desk.clear()
