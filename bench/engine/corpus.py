"""Both engines on every script in a folder. The scripts are untrusted, and run only through rbi."""

import statistics
from pathlib import Path

from desk import Desk, Json, row, stored, table

FILES = ("trades.csv", "equity.csv", "output.txt", "indicators.f64")


def outcome(run: Json) -> object:
    if not run.get("results"):
        return run["error"]["message"].splitlines()[0]  # the next step may name the run
    result = run["results"][0]
    return stored(run, *FILES), result["checks"], result["warnings"]


def report(desk: Desk, folder: Path) -> None:
    table(f"Scripts in {folder.name}", "script", "trades", "reference, ms", "native, ms", "times")
    pairs, differing = [], []
    for script in sorted(folder.resolve().glob("*.py")):
        reference, native = (
            desk.run(script, "--engine", engine, "--timeout", 60, check=False).json
            for engine in ("reference", "native")
        )
        if outcome(reference) != outcome(native):
            differing.append(script.name)
        if reference.get("results") and native.get("results"):
            slow, fast = reference["results"][0], native["results"][0]
            pairs.append((slow, fast))
            times = slow["backtest_seconds"], fast["backtest_seconds"]
            cells = (f"{seconds * 1e3:.1f}" for seconds in times)
            row(script.name, fast["metrics"]["trades"], *cells, f"{times[0] / times[1]:.1f}")
        desk.clear()

    trading = [(slow, fast) for slow, fast in pairs if slow["metrics"]["trades"]]
    fallbacks = sum(fast["engine"] != "native" for _, fast in pairs)
    print(f"\n{len(pairs)} finish, {len(trading)} trade and {fallbacks} fall back.")
    print(f"Those whose trades, equity, output, checks or errors differ: {differing or 'none'}.")
    if trading:
        gains = [slow["backtest_seconds"] / fast["backtest_seconds"] for slow, fast in trading]
        own = [(fast["strategy_seconds"] or 0) / fast["backtest_seconds"] for _, fast in trading]
        print(
            f"On those that trade, native is {statistics.geometric_mean(gains):.1f} times as fast "
            f"(geometric mean; the least is {min(gains):.1f}). A median of "
            f"{statistics.median(own):.0%} of its time is the strategy's own code."
        )
