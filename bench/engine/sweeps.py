"""A 200-point sweep beside Backtest.optimize, and beside vectorbt where it can express the rule."""

import os
import sys
from pathlib import Path

from desk import HERE, RBI, Desk, median_seconds, row, table

GRID = ["--param", "fast=5:100:5", "--param", "slow=110:200:10"]
OPTIMIZE = 'test.optimize(fast=range(5, 101, 5), slow=range(110, 201, 10), maximize="Sharpe Ratio")'
VECTORBT = RBI.parents[1] / "bench/vectorbt/bin/python"


def time_sweep(desk: Desk, script: Path) -> float:
    run = desk.run(script, "--commission", 0.0002).json["run"]
    sweeps = [desk.call(RBI, "sweep", run, *GRID, "--json") for _ in range(desk.repeats)]
    if [point["status"] for point in sweeps[0].json["sweep"]["points"]] != ["done"] * 200:
        sys.exit(f"{script.name}: not every point of the sweep traded")
    desk.clear()
    return median_seconds(sweeps)


def report(desk: Desk) -> None:
    """Whole commands. rbi's also checks the point that it chose."""
    title = f"200 points on {len(os.sched_getaffinity(0))} cores"
    table(title, "strategy", "given to rbi as", "`optimize`, s", "`rbi sweep`, s", "times")
    for strategy in ("eight_indicators", "average_cross"):
        library = desk.bare(desk.script(strategy, OPTIMIZE)).seconds
        forms = {"a class": HERE / f"strategies/{strategy}.py", "a script": desk.script(strategy)}
        for form, script in forms.items():
            ours = time_sweep(desk, script)
            row(strategy, form, f"{library:.1f}", f"{ours:.2f}", f"{library / ours:.1f}")


def report_vectorbt(desk: Desk) -> None:
    table("vectorbt on average_cross", "", "s")
    desk.call(VECTORBT, HERE / "vectorbt_cross.py")  # fills numba's cache on disk
    finished = desk.call(VECTORBT, HERE / "vectorbt_cross.py")
    for what, seconds in finished.json["seconds"].items():
        row(what, f"{seconds:.3f}")
    ours = desk.run(desk.script("average_cross")).json["results"][0]["metrics"]["trades"]
    print(f"\nvectorbt made {finished.json['trades']} trades, and rbi {ours}.")
