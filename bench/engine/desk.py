"""A scratch folder with bars in it, in which rbi and bare Python run the same scripts."""

import json
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

HERE = Path(__file__).parent
STRATEGIES = sorted(path.stem for path in (HERE / "strategies").glob("*.py"))
RBI = HERE.parents[1] / "build/bin/rbi"

Json = dict[str, Any]


def write_bars(path: Path, count: int) -> None:
    """A random walk that keeps near its start, so that long runs trade as short ones do."""
    random = np.random.default_rng(1)
    steps = pd.Series(random.standard_t(4, count + 1) * 2.8)
    walk = 25_000 * np.exp(steps.ewm(alpha=5e-4, adjust=False).mean().to_numpy() - steps[0])
    opens, closes = walk[:-1], walk[1:]
    reach = 1 + random.exponential(8e-4, (2, count))
    prices = {
        "open": opens,
        "high": np.maximum(opens, closes) * reach[0],
        "low": np.minimum(opens, closes) / reach[1],
        "close": closes,
        "volume": random.lognormal(5, 1, count),
    }
    times = pd.date_range("2023-01-01", periods=count, freq="15min", name="datetime")
    pd.DataFrame(prices, times).round(2).to_csv(path)


@dataclass(frozen=True)
class Finished:
    seconds: float
    output: str

    @property
    def json(self) -> Json:
        document: Json = json.loads(self.output)
        return document


@dataclass(frozen=True)
class Desk:
    folder: Path
    repeats: int

    def use_bars(self, source: Path | int) -> None:
        if isinstance(source, int):
            write_bars(self.folder / "bars.csv", source)
        else:
            shutil.copy(source, self.folder / "bars.csv")

    def script(self, strategy: str, ending: str = "print(test.run())") -> Path:
        """The strategy with a driver of the kind that models write."""
        parts = [HERE / "strategies" / f"{strategy}.py", HERE / "driver.py.in"]
        path = self.folder / "script.py"
        path.write_text("".join(part.read_text() for part in parts) + ending + "\n")
        return path

    def call(self, *command: object, check: bool = True) -> Finished:
        settings = {"PATH": "/usr/bin:/bin", "RBI_HOME": str(self.folder / "home")}
        started = time.perf_counter()
        done = subprocess.run(
            list(map(str, command)), cwd=self.folder, env=settings, capture_output=True, text=True
        )
        if check and done.returncode != 0:
            sys.exit(f"{command} failed:\n{done.stderr}")
        return Finished(time.perf_counter() - started, done.stdout)

    def bare(self, script: Path) -> Finished:
        return self.call(sys.executable, script)

    def run(self, script: Path, *flags: object, check: bool = True) -> Finished:
        source = ["--code", script, "--data", "bars.csv"]
        return self.call(RBI, "run", *source, "--approve", "--json", *flags, check=check)

    def clear(self) -> None:
        shutil.rmtree(self.folder / "home", ignore_errors=True)


def stored(run: Json, *names: str) -> list[bytes]:
    """Files of the run's first result. Their numbers are written with every digit."""
    return [(Path(run["dir"]) / "results/1" / name).read_bytes() for name in names]


def median_seconds(runs: Iterable[Finished]) -> float:
    return statistics.median(run.seconds for run in runs)


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def table(title: str, *heads: str) -> None:
    print(f"\n{title}\n")
    row(*heads)
    print("|---" * len(heads) + "|")
