"""A 200-point sweep beside Backtest.optimize, and beside vectorbt where it can express the rule."""

import os
import sys

from desk import HERE, RBI, Desk, median_seconds, row, table

GRID = ["--param", "fast=5:100:5", "--param", "slow=110:200:10"]
OPTIMIZE = """
import time
started = time.perf_counter()
test.optimize(fast=range(5, 101, 5), slow=range(110, 201, 10), maximize="Sharpe Ratio")
print(time.perf_counter() - started)"""
VECTORBT = RBI.parents[1] / "bench/vectorbt/bin/python"


def measure(desk: Desk, strategy: str) -> None:
    """rbi's time has its start-up and the checks of the chosen point. The library's has neither."""
    run = desk.run(desk.script(strategy)).json["run"]
    sweeps = [desk.call(RBI, "sweep", run, *GRID, "--json") for _ in range(desk.repeats)]
    points = sweeps[0].json["sweep"]["points"]
    if [point["status"] for point in points] != ["done"] * 200:
        sys.exit(f"{strategy}: not every point of the sweep traded")
    library = float(desk.bare(desk.script(strategy, OPTIMIZE)).output.split()[-1])
    ours = median_seconds(sweeps)
    row(strategy, f"{library:.1f}", f"{ours:.2f}", f"{library / ours:.1f}")
    desk.clear()


def report(desk: Desk) -> None:
    title = f"200 points on {len(os.sched_getaffinity(0))} cores"
    table(title, "strategy", "`optimize`, s", "`rbi sweep`, s", "times")
    for strategy in ("eight_indicators", "average_cross"):
        measure(desk, strategy)


def report_vectorbt(desk: Desk) -> None:
    table("vectorbt on average_cross", "", "s")
    desk.call(VECTORBT, HERE / "vectorbt_cross.py")  # fills numba's cache on disk
    finished = desk.call(VECTORBT, HERE / "vectorbt_cross.py")
    for what, seconds in finished.json["seconds"].items():
        row(what, f"{seconds:.3f}")
    ours = desk.run(desk.script("average_cross")).json["results"][0]["metrics"]["trades"]
    print(f"\nvectorbt made {finished.json['trades']} trades, and rbi {ours}.")
