"""Times `rbi data show` beside pandas.read_csv on generated minute bars."""

import argparse
import json
import multiprocessing
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Any

BYTES_PER_BAR = 48  # a time and five values
MIB = 2**20
BLOCK = 100_000


@dataclass(frozen=True)
class Measure:
    wall: float
    cpu: float
    bars: int
    last_close: float
    peak_bytes: int = 0


def write_bars(path: Path, count: int, places: int) -> None:
    import numpy as np

    random = np.random.default_rng(1)
    row = f"%s,%.{places}f,%.{places}f,%.{places}f,%.{places}f,%d\n"
    price = 1000.0
    with path.open("w") as file:
        file.write("Date,Open,High,Low,Close,Volume\n")
        for start in range(0, count, BLOCK):
            minutes = np.arange(start, min(start + BLOCK, count)) * 60 + 1_420_070_400
            times = np.char.replace(minutes.astype("datetime64[s]").astype(str), "T", " ")
            walk = price * np.exp(np.cumsum(random.normal(0, 3e-4, len(times) + 1)))
            opens, closes, price = walk[:-1], walk[1:], walk[-1]
            highs, lows = np.maximum(opens, closes) * 1.0002, np.minimum(opens, closes) * 0.9998
            columns = (times, opens, highs, lows, closes, random.integers(1, 10**6, len(times)))
            file.writelines(row % bar for bar in zip(*(c.tolist() for c in columns), strict=True))


def time_pandas(path: Path) -> Measure:
    """The call alone: starting Python and importing pandas are not counted."""
    import pandas as pd

    wall, cpu = time.perf_counter(), time.process_time()
    frame = pd.read_csv(path, index_col=0, parse_dates=True)
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    assert isinstance(frame.index, pd.DatetimeIndex)
    return Measure(wall, cpu, len(frame), float(frame.Close.iloc[-1]))


def time_rbi(program: Path, path: Path, *action: str) -> Measure:
    """The whole process, with its start-up and its checks."""
    command = [str(program), "data", *action, str(path), "--json"]
    settings = os.environ | {"RBI_HOME": str(path.with_name("home"))}
    start = time.perf_counter()
    with subprocess.Popen(command, env=settings, stdout=subprocess.PIPE) as rbi:
        assert rbi.stdout
        shown = json.load(rbi.stdout)
        usage = os.wait4(rbi.pid, 0)[2]
    wall, cpu = time.perf_counter() - start, usage.ru_utime + usage.ru_stime
    return Measure(wall, cpu, shown["bars"], shown["last"]["close"], usage.ru_maxrss * 1024)


def apart(function: Callable[..., Any], *arguments: object) -> Any:
    """Calls in another process. This one stays small, as a child inherits its peak memory."""
    with multiprocessing.Pool(1) as pool:
        return pool.apply(function, arguments)


def best(measures: list[Measure]) -> Measure:
    wall, cpu = min(m.wall for m in measures), min(m.cpu for m in measures)
    peak = max(m.peak_bytes for m in measures)
    return Measure(wall, cpu, measures[0].bars, measures[0].last_close, peak)


def compare(program: Path, count: int, places: int, repeats: int) -> tuple[Measure, Measure]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "bars.csv")
        apart(write_bars, path, count, places)
        pairs = [
            (time_rbi(program, path, "show"), apart(time_pandas, path)) for _ in range(repeats)
        ]
    rbi, pandas = best([pair[0] for pair in pairs]), best([pair[1] for pair in pairs])
    assert rbi.bars == pandas.bars == count
    assert abs(rbi.last_close / pandas.last_close - 1) < 1e-14
    print(
        f"{count:>9,} {places:>6} {rbi.wall:>8.2f} {rbi.cpu:>7.2f} {pandas.wall:>11.2f}"
        f" {pandas.cpu:>10.2f} {rbi.cpu / count * 1e9:>7.0f} {rbi.peak_bytes / MIB:>8.0f}"
        f" {rbi.peak_bytes / (count * BYTES_PER_BAR):>9.2f}",
        flush=True,
    )
    return rbi, pandas


def reorder(path: Path, is_shuffled: bool) -> None:
    header, *rows = path.read_text().splitlines(keepends=True)
    rows.reverse()
    if is_shuffled:
        Random(1).shuffle(rows)
    path.write_text(header + "".join(rows))


def report_memory(program: Path, count: int) -> None:
    def show(name: str, *action: str) -> None:
        print(f"{name}: {time_rbi(program, path, *action).peak_bytes / MIB:.0f} MiB", flush=True)

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "bars.csv")
        apart(write_bars, path, count, 2)
        show("storing a snapshot", "add", "bars")
        for is_shuffled in (False, True):
            apart(reorder, path, is_shuffled)
            show("shuffled" if is_shuffled else "newest first", "show")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("--bars", type=int, default=5_000_000)
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()

    print("     bars places rbi wall rbi CPU pandas wall pandas CPU  ns/bar peak MiB peak/bars")
    small, _ = compare(options.program, options.bars // 10, 2, options.repeats)
    large, pandas = compare(options.program, options.bars, 2, options.repeats)
    compare(options.program, options.bars, 13, options.repeats)
    report_memory(options.program, options.bars)
    goals = {
        "at least as fast as pandas": large.cpu <= pandas.cpu and large.wall <= pandas.wall,
        "memory under twice the bars' size": large.peak_bytes < 2 * large.bars * BYTES_PER_BAR,
        "ten times the bars in under 13 times the CPU": large.cpu < 13 * small.cpu,
    }
    for goal, is_met in goals.items():
        print("met:   " if is_met else "missed:", goal)
    return 0 if all(goals.values()) else 1


if __name__ == "__main__":
    sys.exit(main())
