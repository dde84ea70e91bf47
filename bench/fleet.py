"""How workers scale, and how fast the server feeds them. See docs/develop/performance.md."""

import argparse
import contextlib
import json
import multiprocessing
import os
import secrets
import shutil
import socket
import statistics
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

import redis
from served import ROOT, RUNS, SUBMISSION, Served

RUNS_AT_ONCE = 8
TARGET = 1.8
KEY = "rbi:1:"  # as in execute/remote/keys.h
HEAVY = SUBMISSION | {"code": (ROOT / "bench/pandas_each_bar.py").read_text()}


@contextlib.contextmanager
def redis_server(folder: Path) -> Iterator[int]:
    with socket.create_server(("127.0.0.1", 0)) as held:
        port = held.getsockname()[1]
    flags = ["--bind", "127.0.0.1", "--port", str(port), "--save", "", "--dir", str(folder)]
    program = shutil.which("redis-server") or shutil.which("redis-check-rdb")  # the same one
    command = ["redis-server", *flags]
    with subprocess.Popen(command, executable=program, stdout=subprocess.PIPE) as server:
        try:
            assert server.stdout
            assert any(b"Ready to accept" in line for line in server.stdout)
            yield port
        finally:
            server.kill()


def cpu_seconds(pid: int) -> float:
    """With that of the children that have ended."""
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK")


@dataclass
class Round:
    per_second: float
    # Each of these is for one run.
    backtests: float
    server_ms: float
    redis_ms: float
    redis_kib: float


class Fleet(Served):
    def __init__(self, program: Path, folder: Path, port: int) -> None:
        super().__init__(program, folder, RUNS_AT_ONCE)
        self.redis = redis.Redis("127.0.0.1", port)
        self.env["RBI_QUEUE"] = f"redis://127.0.0.1:{port}"
        self.env["RBI_EXECUTOR_SECRET"] = secrets.token_hex(16)

    def counters(self) -> list[float]:
        info = self.redis.info("all")
        return [
            info.get("cmdstat_xadd", {"calls": 0})["calls"],
            1000 * cpu_seconds(self.pid),
            1000 * (info["used_cpu_sys"] + info["used_cpu_user"]),
            (info["total_net_input_bytes"] + info["total_net_output_bytes"]) / 1024,
        ]

    def work_off(self, submission: object, count: int) -> Round:
        """Queues the runs while the account is paused, and times them from the server's log."""
        self.rbi("account", "set", "bench", "concurrent_runs=0", f"queued_runs={count}")
        for _ in range(count):
            self.ask(RUNS, submission)
        before, finished = self.counters(), self.jobs_finished()
        self.rbi("account", "set", "bench", f"concurrent_runs={RUNS_AT_ONCE}")
        while self.jobs_finished() < finished + count:
            time.sleep(0.25)
        assert not self.ask(f"{RUNS}?status=failed")["runs"]
        lines = map(json.loads, (self.folder / "log").read_text().splitlines())
        times = [datetime.fromisoformat(e["time"]) for e in lines if e["event"].startswith("job_")]
        seconds = (times[-1] - times[-2 * count]).total_seconds()
        used = ((b - a) / count for a, b in zip(before, self.counters(), strict=True))
        return Round(count / seconds, *used)

    @contextlib.contextmanager
    def with_workers(self, count: int) -> Iterator[None]:
        with contextlib.ExitStack() as stack:
            for _ in range(count):
                stack.enter_context(self.running("worker", "--slots", "1", log="workers"))
            yield


def spin(steps: int) -> None:
    sum(step * step for step in range(steps))


def machine_ceiling() -> float:
    """What two processes that share nothing get done here, against one."""
    seconds = []
    with multiprocessing.Pool(2) as pool:
        for count in (1, 2):
            started = time.perf_counter()
            pool.map(spin, [30_000_000] * count)
            seconds.append(time.perf_counter() - started)
    return 2 * seconds[0] / seconds[1]


def compare_workers(fleet: Fleet, name: str, submission: object, runs: int, rounds: int) -> float:
    pairs = []
    for _ in range(rounds):
        pair = []
        for count in (1, 2):
            with fleet.with_workers(count):
                fleet.work_off(submission, 1)  # the workers load the strategy's imports
                pair.append(fleet.work_off(submission, count * runs).per_second)
        pairs.append(pair)
    ratios = [two / one for one, two in pairs]
    one, two = map(statistics.median, zip(*pairs, strict=True))
    print(
        f"{name}: one worker {one:.2f} runs/s, two {two:.2f}: {statistics.median(ratios):.2f} times"
        f" ({min(ratios):.2f} to {max(ratios):.2f})"
    )
    return statistics.median(ratios)


def replay(fleet: Fleet, executor: str) -> None:
    """Stands in for workers of no cost: it has an executor answer each errand once, and repeats."""
    answers: dict[bytes, bytes] = {}
    headers = {"Authorization": f"Bearer {fleet.env['RBI_EXECUTOR_SECRET']}"}
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    queue: Any = fleet.redis
    queue.zadd(f"{KEY}slots", {f"replay/{slot}": 2**53 for slot in range(RUNS_AT_ONCE)})
    while True:
        for _, entries in queue.xreadgroup("workers", "replay", {f"{KEY}jobs": ">"}, 64, 1000):
            tickets = [fields[b"ticket"].decode() for _, fields in entries]
            errands = [f"{KEY}errand:{ticket}" for ticket in tickets]
            answering = queue.pipeline()
            for ticket, errand in zip(tickets, queue.mget(errands), strict=True):
                if errand not in answers:
                    bars = queue.get(f"{KEY}bars:{json.loads(errand)['bars_sha256']}")
                    request = urllib.request.Request(executor, errand + bars, headers)
                    answers[errand] = opener.open(request).read()
                answering.rpush(f"{KEY}answer:{ticket}", answers[errand])
            ids = [entry for entry, _ in entries]
            answering.delete(*errands).xack(f"{KEY}jobs", "workers", *ids).xdel(f"{KEY}jobs", *ids)
            answering.execute()


def measure_server(fleet: Fleet, runs: int) -> None:
    with fleet.with_workers(1):  # makes the group
        fleet.work_off(SUBMISSION, 1)
    with fleet.running("executor", "--listen", "127.0.0.1:0", log="workers") as (_, line):
        url = line.split(" at ")[1].split(",")[0]
        stand_in = multiprocessing.get_context("fork").Process(
            target=replay, args=(fleet, f"{url}/v1/backtests")
        )
        stand_in.start()
        try:
            fleet.work_off(SUBMISSION, 1)
            found = fleet.work_off(SUBMISSION, runs)
        finally:
            stand_in.kill()
    print(
        f"the server, with replayed answers: {found.per_second:.1f} runs/s, which is"
        f" {found.per_second * found.backtests:.0f} backtests/s\n"
        f"for each run: {found.server_ms:.0f} ms of the server's CPU, {found.redis_ms:.1f} ms of"
        f" Redis's, and {found.redis_kib:.0f} KiB through Redis"
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--server-runs", type=int, default=400)
    options = parser.parse_args()
    with (
        tempfile.TemporaryDirectory(prefix="rbi-bench-") as folder,
        redis_server(Path(folder)) as port,
    ):
        fleet = Fleet(options.program.resolve(), Path(folder), port)
        with fleet.serving():
            print(f"two bare processes: {machine_ceiling():.2f} times one")
            ratio = compare_workers(fleet, "heavy", HEAVY, 6, options.rounds)
            compare_workers(fleet, "light", SUBMISSION, 30, options.rounds)
            measure_server(fleet, options.server_runs)
    print("The target is met." if ratio >= TARGET else "The target is missed.")
    return 0 if ratio >= TARGET else 1


if __name__ == "__main__":
    sys.exit(main())
