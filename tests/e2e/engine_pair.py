"""Runs the harness on both engines, outside the sandbox, where the sanitizers can watch it.

Only this folder's own strategies, and the pinned library's, may come here. As a program it takes a
job on each line of its input, and answers with a line.
"""

import io
import itertools
import json
import os
import pickle
import subprocess
import sys
import traceback
import warnings
from contextlib import redirect_stderr, redirect_stdout

from product import BUILD, IS_SANITIZED, ROOT

LIB = ROOT / "build/lib/rbi"
ENGINE = BUILD / "test/engine" if IS_SANITIZED else LIB / "engine"
DEFAULTS = {"cash": 1_000_000.0, "commission": 0.001, "finalize_trades": True}


def start(script, *arguments):
    env = {"PYTHONHASHSEED": "0", "RBI_TEST_BUILD": str(BUILD), "OPENBLAS_NUM_THREADS": "1"}
    if IS_SANITIZED:
        asan = subprocess.check_output(["cc", "-print-file-name=libasan.so"], text=True).strip()
        env |= {"LD_PRELOAD": asan, "ASAN_OPTIONS": "detect_leaks=0", "PYTHONMALLOC": "malloc"}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    return subprocess.Popen([sys.executable, script, *arguments], env=env, text=True, **pipes)


class Pair:
    def __enter__(self):
        self.process = start(__file__)
        return self

    def __exit__(self, *unused):
        self.process.communicate()

    def agree(self, code, bars=300, seed=0, **job):
        """Asserts that the engines agree in all that leaves the sandbox, and returns that."""
        self.process.stdin.write(json.dumps({"code": code, "shape": [bars, seed]} | job) + "\n")
        self.process.stdin.flush()
        reference, native = json.loads(self.process.stdout.readline())
        lines = itertools.zip_longest(*(run["output"].splitlines() for run in (reference, native)))
        differing = [pair for pair in lines if pair[0] != pair[1]]
        assert not differing, differing[:5]
        reference["fallback"] = native["fallback"] = native.get("fallback")
        assert native == reference, [name for name in native if native[name] != reference.get(name)]
        return reference


def load_harness():
    sys.path[:0] = [str(LIB / "harness"), str(ENGINE)]
    import confine

    confine.LIB = str(LIB)
    confine.load_libraries(["talib"])


def in_child(work):
    """An engine changes the library for good, so each backtest gets a process."""
    read_end, write_end = os.pipe()
    if (pid := os.fork()) == 0:
        try:
            with open(write_end, "wb") as pipe:
                pickle.dump(work(), pipe)
        except BaseException:
            traceback.print_exc(file=sys.__stderr__)
        os._exit(0)
    os.close(write_end)
    with open(read_end, "rb") as pipe:
        answer = pipe.read()
    status = os.waitpid(pid, 0)[1]
    return pickle.loads(answer) if answer else {"output": "", "crashed": [pid, status]}


def make_bars(count, seed):
    """Coarse ticks and gaps, so that prices often land exactly on an order's, or jump it."""
    import numpy as np
    import pandas as pd

    random = np.random.default_rng(seed)
    moves = random.integers(-4, 5, (count, 2)) * random.choice([0, 1, 1, 4], (count, 2))
    path = np.maximum(100 + np.cumsum(moves).reshape(count, 2) / 4, 5)
    reach = random.integers(0, 6, (2, count)) / 4
    columns = {
        "Open": path[:, 0].copy(),
        "High": path.max(axis=1) + reach[0],
        "Low": path.min(axis=1) - reach[1],
        "Close": path[:, 1].copy(),
        "Volume": random.lognormal(5, 1, count),
    }
    return pd.DataFrame(columns, pd.DatetimeIndex(pd.date_range("2024", periods=count, freq="5h")))


def run(job, bars):
    import backtest
    import failure

    output = io.StringIO()
    with redirect_stdout(output), redirect_stderr(output), warnings.catch_warnings():
        try:
            header, columns = backtest.run(job, bars)
        except Exception as error:
            header, columns = failure.describe(error), []
    header.pop("seconds", None)
    header.pop("own_seconds", None)
    numbers = [column.tobytes().hex() for column in columns]
    return header | {"numbers": numbers, "output": output.getvalue()}


def silence_statistics():
    """The native engine leaves them out, and so their warnings too."""
    from backtesting import backtesting as library

    compute_stats = library.compute_stats

    def quietly(**parts):
        with warnings.catch_warnings(action="ignore"):
            return compute_stats(**parts)

    library.compute_stats = quietly


def serve():
    load_harness()
    silence_statistics()
    import backtest  # noqa: F401
    import rehearsal

    rehearsal.rehearse()
    plain = {"strategy": None, "params": {}, "settings": {}, "defaults": DEFAULTS}
    for line in sys.stdin:
        job = plain | {"with_ledger": True, "with_orders": True} | json.loads(line)
        bars = make_bars(*job["shape"])
        jobs = [job | {"native": is_native} for is_native in (False, True)]
        print(json.dumps([in_child(lambda: run(job, bars)) for job in jobs]), flush=True)  # noqa: B023


if __name__ == "__main__":
    serve()
