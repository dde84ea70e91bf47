"""What batches, schedules and reports cost, as whole commands."""

import os
from collections.abc import Callable

from desk import HERE, RBI, Desk, Finished, median_seconds, row, table

EXAMPLE = HERE.parents[1] / "examples/sma_cross.py"
IDLE = """from backtesting import Strategy

class Idle{number}(Strategy):
    def init(self): pass
    def next(self): pass
"""
SOURCES = 200
BARS, TICKS = 2_000, 100
MANY_BARS = 500_000


def timed(name: str, desk: Desk, command: Callable[[], Finished]) -> None:
    row(name, f"{median_seconds(command() for _ in range(desk.repeats)) * 1e3:,.0f} ms")


def measure_batch(desk: Desk) -> None:
    def write(number: int) -> None:
        (desk.folder / f"idle/{number}.py").write_text(IDLE.format(number=number))

    def each(name: str) -> None:
        done = desk.call(RBI, "batch", "idle", "--jobs", 1, *flags)
        row(name, f"{done.seconds / SOURCES * 1e3:.1f} ms")

    flags = "--approve", "--to", "2005-01-01"
    (desk.folder / "idle").mkdir()
    for number in range(SOURCES):
        write(number)
    alone = RBI, "run", "--code", "idle/0.py", *flags
    timed("`rbi run` of an idle script", desk, lambda: desk.call(*alone))
    each("the same script in a batch")
    each("skipping it in the next batch")
    write(SOURCES)
    each("skipping it, and raising its count of trials")


def measure_schedule(desk: Desk) -> None:
    def grow() -> Finished:
        with (desk.folder / "bars.csv").open("a") as file:
            file.write(next(later))
        return tick()

    def tick() -> Finished:
        return desk.call(RBI, "schedule", "tick", "--now")

    desk.use_bars(BARS + TICKS)
    lines = (desk.folder / "bars.csv").read_text().splitlines(keepends=True)
    (desk.folder / "bars.csv").write_text("".join(lines[:-TICKS]))
    later = iter(lines[-TICKS:])
    folder = desk.run(EXAMPLE, "--exclusive-orders").json["dir"]
    desk.call(RBI, "schedule", "add", "last")
    row("a tick with a new bar", f"{median_seconds(grow() for _ in range(TICKS)) * 1e3:,.0f} ms")
    timed("a tick with no change", desk, tick)
    timed("`rbi show` of that run", desk, lambda: desk.call(RBI, "show", "last"))
    shown = desk.call(RBI, "show", "last", "--json")
    assert shown.json["schedules"][0]["results"] == TICKS
    row("what `rbi show --json` prints of it", f"{len(shown.output) / 1e3:.0f} kB")
    paths = (os.path.join(at, name) for at, _, names in os.walk(folder) for name in names)
    row("its directory", f"{sum(map(os.path.getsize, paths)) / 1e6:.1f} MB")


def measure_report(desk: Desk) -> None:
    desk.use_bars(MANY_BARS)
    desk.run(EXAMPLE, "--exclusive-orders")
    writing = RBI, "report", "last", "--output", "report.html"
    timed(f"`rbi report` of {MANY_BARS:,} bars", desk, lambda: desk.call(*writing))
    row("its page", f"{(desk.folder / 'report.html').stat().st_size / 1e6:.1f} MB")


def report(desk: Desk) -> None:
    table("Other commands", "what", "costs")
    for measure in (measure_batch, measure_schedule, measure_report):
        desk.clear()
        measure(desk)
