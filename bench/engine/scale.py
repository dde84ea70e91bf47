"""Time and memory as the bars grow tenfold."""

import concurrent.futures
import contextlib
import time
from collections.abc import Callable
from pathlib import Path

from desk import Desk, row, table

COUNTS = [300_000, 1_000_000, 3_000_000]


def note_peaks(peaks: dict[str, int], home: bytes) -> None:
    """The kernel keeps each process's high-water mark. A sandbox is known by its harness."""
    for folder in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError, IndexError):
            command = (folder / "cmdline").read_bytes()
            kind = "sandbox" if b"/harness/main.py" in command else "rbi" * (home in command)
            if kind:
                kib = int((folder / "status").read_text().split("VmHWM:")[1].split()[0])
                peaks[kind] = max(peaks[kind], kib)


def find_peaks(desk: Desk, script: Path, run: Callable[[Path], object]) -> list[str]:
    """In MiB, of rbi and of its largest child."""
    peaks = {"rbi": 0, "sandbox": 0}
    with concurrent.futures.ThreadPoolExecutor() as pool:
        watched = pool.submit(run, script)
        while not watched.done():
            note_peaks(peaks, bytes(script))
            time.sleep(0.02)
    desk.clear()
    return [f"{kib / 1024:,.0f}" for kib in peaks.values()]


def measure(desk: Desk, count: int) -> None:
    desk.use_bars(count)
    script = desk.script("eight_indicators")
    peaks = find_peaks(desk, script, desk.run)
    finished = desk.run(script)
    result = finished.json["results"][0]
    row(
        f"{result['bars']:,}",
        f"{result['metrics']['trades']:,}",
        f"{result['backtest_seconds']:.3f}",
        f"{result['backtest_seconds'] / count * 1e9:.0f}",
        f"{finished.seconds:.1f}",
        *peaks,
    )
    desk.clear()


def report(desk: Desk) -> None:
    heads = ("bars", "trades", "backtest, s", "ns a bar", "`rbi run`, s", "rbi, MiB", "child, MiB")
    table("eight_indicators on generated bars", *heads)
    for count in COUNTS:
        measure(desk, count)
