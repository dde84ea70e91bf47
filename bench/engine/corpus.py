"""Every script in a folder, on plain backtesting.py and on both engines. All run in the sandbox."""

import statistics
from dataclasses import dataclass
from pathlib import Path

import plain
from desk import Desk, Json, row, stored, table

FILES = ("trades.csv", "equity.csv", "output.txt", "indicators.f64")


@dataclass(frozen=True)
class Script:
    name: str
    plain: Json
    reference: Json | None  # a result, if the run has one
    native: Json | None
    agrees_with_plain: bool
    engines_agree: bool


def outcome(run: Json) -> object:
    if not run.get("results"):
        return run["error"]["message"].splitlines()[0]  # the next step may name the run
    result = run["results"][0]
    return stored(run, *FILES), result["checks"], result["warnings"]


def measure(desk: Desk, path: Path) -> Script:
    alone = plain.run(desk, path)
    reference, native = (
        desk.run(path, "--engine", engine, "--timeout", 120, *plain.flags(alone), check=False).json
        for engine in ("reference", "native")
    )
    slow, fast = (run["results"][0] if run.get("results") else None for run in (reference, native))
    agrees = "error" not in alone and plain.agrees(alone, native)
    script = Script(path.name, alone, slow, fast, agrees, outcome(reference) == outcome(native))
    desk.clear()
    return script


def report_plain(scripts: list[Script]) -> None:
    finished = [script for script in scripts if "error" not in script.plain]
    trading = sum(bool(script.plain["trades"]) for script in finished)
    differing = [script.name for script in finished if not script.agrees_with_plain]
    print(f"\nOf {len(scripts)}, {len(finished)} finish on plain backtesting.py; {trading} trade.")
    print(f"Those that fail through rbi, or differ in trades or equity: {differing or 'none'}.")
    plain.report_mistakes([script.plain["error"] for script in scripts if "error" in script.plain])


def report_checks(results: list[Json]) -> None:
    def warned(result: Json, kind: str) -> bool:
        return any(warning["kind"] == kind for warning in result["warnings"])

    checked = sum(result["checks"]["lookahead"] != "skipped" for result in results)
    peeking = sum(result["checks"]["lookahead"] == "fail" for result in results)
    unsound = sum(result["checks"]["audit"] == "fail" for result in results)
    cancelled = sum(warned(result, "orders_cancelled") for result in results)
    print(
        f"\nOf {len(results)} that finish through rbi, {checked} are checked for look-ahead and "
        f"{peeking} fail; {unsound} fail the audit; {cancelled} trade with most orders cancelled."
    )


def report_engines(scripts: list[Script]) -> None:
    pairs = [(s.reference, s.native) for s in scripts if s.reference and s.native]
    trading = [(slow, fast) for slow, fast in pairs if slow["metrics"]["trades"]]
    fallbacks = sum(fast["engine"] != "native" for _, fast in pairs)
    differing = [script.name for script in scripts if not script.engines_agree]
    print(f"\nOn both engines {len(pairs)} finish; {len(trading)} trade and {fallbacks} fall back.")
    print(f"Those whose trades, equity, output, checks or errors differ: {differing or 'none'}.")
    if trading:
        gains = [slow["backtest_seconds"] / fast["backtest_seconds"] for slow, fast in trading]
        own = [(fast["strategy_seconds"] or 0) / fast["backtest_seconds"] for _, fast in trading]
        print(
            f"On those that trade, native is {statistics.geometric_mean(gains):.1f} times as fast "
            f"(geometric mean; the least is {min(gains):.1f}). A median of "
            f"{statistics.median(own):.0%} of its time is the strategy's own code."
        )


def show(script: Script) -> None:
    if not script.reference or not script.native:
        return
    times = script.reference["backtest_seconds"], script.native["backtest_seconds"]
    cells = (*(f"{seconds * 1e3:.1f}" for seconds in times), f"{times[0] / times[1]:.1f}")
    lookahead = script.native["checks"]["lookahead"]
    row(script.name, script.native["metrics"]["trades"], lookahead, *cells)


def report(desk: Desk, folder: Path) -> None:
    heads = "script", "trades", "look-ahead", "reference, ms", "native, ms", "times"
    table(f"Scripts in {folder.name}", *heads)
    scripts = []
    for path in sorted(folder.resolve().glob("*.py")):
        scripts.append(measure(desk, path))
        show(scripts[-1])
    report_plain(scripts)
    report_checks([script.native for script in scripts if script.native])
    report_engines(scripts)
