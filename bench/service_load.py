"""Loads `rbi serve` with wrk while its workers run backtests, and times a short run while other
accounts sweep. See docs/develop/performance.md."""

import argparse
import contextlib
import json
import os
import random
import re
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from served import ROOT, RUNS, SUBMISSION, Served

SORTS = "newest oldest return excess cagr sharpe sortino drawdown win_rate trades"
FILTERS = ["", "&status=done", "&verdict=no_evidence", "&verdict=worth_watching"]
WORKERS = 4
BACKLOG = 12
FEWEST_PER_SECOND, SLOWEST_P99_MS, MOST_GROWTH = 2000, 50, 1.1
SHORT_RUNS, LONGEST_START_SECONDS = 10, 5
GRID = {"params": ["fast=2:41:1", "slow=50:99:1"]}


class Bench(Served):
    def resident_mib(self) -> float:
        found = re.search(r"VmRSS:\s+(\d+)", Path(f"/proc/{self.pid}/status").read_text())
        assert found
        return int(found[1]) / 1024

    def wait_while(self, run: str, statuses: tuple[str, ...], token: str | None = None) -> str:
        while (status := self.ask(f"{RUNS}/{run}", token=token)["status"]) in statuses:
            time.sleep(0.02)
        return str(status)

    def load(self, paths: list[str], connections: int, seconds: int) -> Any:
        (self.folder / "paths").write_text("\n".join(paths))
        command = ["wrk", "-t1", f"-c{connections}", f"-d{seconds}s", "--timeout=10s"]
        command += ["-H", f"Authorization: Bearer {self.token}"]
        command += ["-s", str(ROOT / "bench/service_load.lua"), self.url, "--", "paths"]
        return json.loads(subprocess.check_output(command, cwd=self.folder).splitlines()[-1])


def store_copies(bench: Bench, count: int) -> list[str]:
    """Copies one real run's record, with other figures, all into one account."""
    script = str(ROOT / "examples/sma_cross.py")
    run = bench.rbi("run", "--code", script, "--exclusive-orders", "--approve")
    (result,) = run.pop("results")
    dice = random.Random(1)
    ids = [f"{number:08x}" for number in dice.sample(range(2**32), count)]
    with contextlib.closing(sqlite3.connect(bench.folder / "rbi.db")) as store, store:
        for number, name in enumerate(ids):
            created = datetime.fromtimestamp(1.7e9 + 60 * number, UTC).strftime("%FT%T.%fZ")
            own = {"run": name, "account": "bench", "created": created, "title": f"Idea {number}"}
            for key in ("return_pct", "cagr_pct", "sharpe", "sortino", "max_drawdown_pct"):
                result["metrics"][key] = dice.gauss(0, 20)
            result["verdict"]["grade"] = "worth_watching" if dice.random() < 0.05 else "no_evidence"
            head, body = (json.dumps(part, separators=(",", ":")) for part in (run | own, result))
            store.execute("INSERT INTO runs (id, document) VALUES (?, ?)", (name, head))
            store.execute("INSERT INTO results VALUES (?, 1, ?)", (name, body))
        store.execute("REPLACE INTO listing SELECT * FROM fresh_listing")
        store.execute("INSERT INTO run_sizes SELECT id, 'bench', 4096 FROM runs")
    os.sync()
    return ids


def list_pages(bench: Bench) -> list[str]:
    """The first 20 pages of 50 in every order, whole and under each filter."""
    paths = []
    for query in (f"{RUNS}?sort={sort}{more}" for sort in SORTS.split() for more in FILTERS):
        cursor = ""
        for _ in range(20):
            paths.append(f"{query}&cursor={cursor}")
            cursor = bench.ask(paths[-1])["next"] or ""
    return paths


def keep_busy(bench: Bench, is_over: threading.Event) -> None:
    while not is_over.is_set():
        for _ in range(BACKLOG - len(bench.ask(f"{RUNS}?status=queued")["runs"])):
            bench.ask(RUNS, SUBMISSION)
        is_over.wait(0.2)


def measure(bench: Bench, ids: list[str], connections: int, seconds: int) -> bool:
    reads, pages = [f"{RUNS}/{name}" for name in ids], list_pages(bench)
    both = reads + pages * (len(reads) // len(pages))
    bench.load(both, connections, 10)
    print(f"{'':14}{'requests/s':>11}{'p50 ms':>8}{'p99 ms':>8}{'errors':>8}{'MiB':>7}{'jobs':>6}")
    start, is_met = bench.resident_mib(), True
    for name, paths in (("read a run", reads), ("list a page", pages), ("half of each", both)):
        jobs = bench.jobs_finished()
        found = bench.load(paths, connections, seconds)
        memory = bench.resident_mib()
        print(
            f"{name:14}{found['per_second']:11.0f}{found['p50_ms']:8.1f}{found['p99_ms']:8.1f}"
            f"{found['errors']:8}{memory:7.1f}{bench.jobs_finished() - jobs:6}"
        )
        is_met &= found["per_second"] >= FEWEST_PER_SECOND and found["p99_ms"] < SLOWEST_P99_MS
        is_met &= found["errors"] == 0 and memory <= start * MOST_GROWTH
    print(f"resident after the warm-up: {start:.1f} MiB")

    started = time.perf_counter()
    bench.ask(f"{RUNS}?text=nowhere")
    print(f"a search that matches nothing: {(time.perf_counter() - started) * 1000:.0f} ms")
    return is_met and not bench.ask(f"{RUNS}?status=failed")["runs"]


def measure_load(bench: Bench, options: argparse.Namespace) -> bool:
    ids = store_copies(bench, options.runs)
    is_over = threading.Event()
    feeder = threading.Thread(target=keep_busy, args=(bench, is_over))
    with bench.serving():
        feeder.start()
        try:
            return measure(bench, ids, options.connections, options.seconds) and feeder.is_alive()
        finally:
            is_over.set()
            feeder.join()


def start_sweeps(bench: Bench, accounts: int) -> list[tuple[str, str]]:
    """Two for each account. Returns their runs and tokens."""
    tokens = [bench.rbi("token", "create", f"sweeper-{n}")["token"] for n in range(accounts)]
    runs = [(bench.ask(RUNS, SUBMISSION, token)["run"], token) for token in tokens * 2]
    for run, token in runs:
        assert bench.wait_while(run, ("queued", "running"), token) == "done"
    for run, token in runs:
        bench.ask(f"{RUNS}/{run}/sweep", GRID, token)
    return runs


def time_short_run(bench: Bench) -> tuple[float, float]:
    """Seconds from the request until a worker has the run, and until it is done."""
    asked = time.perf_counter()
    run = bench.ask(RUNS, SUBMISSION)["run"]
    bench.wait_while(run, ("queued",))
    started = time.perf_counter()
    assert bench.wait_while(run, ("running",)) == "done"
    return started - asked, time.perf_counter() - asked


def report_short_runs(bench: Bench, name: str) -> float:
    starts, ends = zip(*(time_short_run(bench) for _ in range(SHORT_RUNS)), strict=True)
    figures = (statistics.median(starts), max(starts), statistics.median(ends), max(ends))
    print(f"{name:20}" + "".join(f"{seconds:10.2f}" for seconds in figures))
    return float(max(starts))


def measure_sweeps(bench: Bench, options: argparse.Namespace) -> bool:
    print(f"{'seconds':20}{'to start':>10}{'at most':>10}{'to finish':>10}{'at most':>10}")
    with bench.serving():
        report_short_runs(bench, "alone")
        sweeps = start_sweeps(bench, options.sweepers)
        longest = report_short_runs(bench, f"{options.sweepers} accounts sweep")
        swept = [bench.ask(f"{RUNS}/{run}", token=token) for run, token in sweeps]
    assert not any(run.get("error") for run in swept), [run.get("error") for run in swept]
    left = sum("job" in run for run in swept)
    print(f"sweeps still running or queued: {left} of {len(sweeps)}")
    return longest < LONGEST_START_SECONDS and left > WORKERS


def main() -> int:
    parts = {"load": measure_load, "sweeps": measure_sweeps}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("--only", choices=parts)
    parser.add_argument("--runs", type=int, default=100_000)
    parser.add_argument("--connections", type=int, default=16)
    parser.add_argument("--seconds", type=int, default=20)
    parser.add_argument("--sweepers", type=int, default=8)
    options = parser.parse_args()
    is_met = True
    for name in [options.only] if options.only else parts:
        with tempfile.TemporaryDirectory(prefix="rbi-bench-") as folder:
            is_met &= parts[name](Bench(options.program.resolve(), Path(folder), WORKERS), options)
    print("The targets are met." if is_met else "A target is missed.")
    return 0 if is_met else 1


if __name__ == "__main__":
    sys.exit(main())
