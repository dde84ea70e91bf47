"""The first code to run in the sandbox. Its arguments are modules to import before it forks."""

import functools
import gc
import importlib
import json
import sys

import confine

confine.parent().heap_gather()
confine.load_libraries(sys.argv[1:])

import _engine  # noqa: E402
import backtest  # noqa: E402
import failure  # noqa: E402
import rehearsal  # noqa: E402
import rewind  # noqa: E402
import strategy  # noqa: E402
import wire  # noqa: E402

# In bytes, for what a point of a sweep allocates.
LEAST_ROOM, ROOM_FOR_A_NUMBER, MOST_ROOM = 2**25, 200, 2**28


def probe(job: wire.Json) -> None:
    try:
        exec(strategy.compile_code(job["code"]), vars(strategy.new_module()))
    except Exception as error:
        if limit := failure.find_limit(error):
            wire.write_reply({"status": "limit", "limit": limit})
        raise


def try_layers(job: wire.Json) -> None:
    wire.write_reply(importlib.import_module("layers").try_all())


def run_backtest(job: wire.Json) -> None:
    sys.stdout = sys.stderr = wire.open_output()  # one stream keeps prints and warnings in order
    if job.get("is_quiet"):
        wire.replace_with_nothing(1, 2)
    try:
        bars, job["beside"] = wire.read_bars(job["bars"])
        header, columns = backtest.run(job, bars)
    except BaseException as error:
        header, columns = failure.describe(error), []
    wire.write_reply(header, columns)


def run_chain(job: wire.Json) -> None:
    """See execute/lookahead/quick_pass.h."""
    sys.stdout = sys.stderr = wire.open_output()
    wire.replace_with_nothing(1, 2)
    for number, (cut, (bars, beside)) in enumerate(wire.read_cuts(job["bars"])):
        try:
            header, columns = backtest.run(job | cut | {"beside": beside}, bars)
        except BaseException:
            header, columns = {}, []  # a fresh process will find the cause
        wire.answer_cut(header, columns)
        _engine.reset()
        gc.collect()  # a script's module is a cycle, and may hold all its frames
        if number == 0:
            gc.freeze()  # what it imported need not be searched again


def run_points(job: wire.Json) -> None:
    """See execute/harness/points.h. If this fails, a fresh process will find the cause."""
    rewind.silence()
    bars, job["beside"] = wire.read_bars(job["bars"])
    finish = backtest.prepare(job, bars)
    rewind.import_indicators(job["code"])
    numbers = bars.size + sum(column.size for column in job["beside"].values())
    room = min(LEAST_ROOM + ROOM_FOR_A_NUMBER * int(numbers), MOST_ROOM)
    params = functools.cache(lambda: job["params"] | json.loads(rewind.wait(room)))
    try:
        header, columns = finish(params)
    except BaseException as error:
        header, columns = failure.describe(error, is_quiet=True), []
    params()  # it may never have asked
    rewind.answer(b"".join(wire.pack_reply(header, columns)))


TASKS = {
    "probe": probe,
    "layers": try_layers,
    "backtest": run_backtest,
    "chain": run_chain,
    "points": run_points,
}


def do_job() -> None:
    job = wire.read_job()
    TASKS[job["task"]](job)


if __name__ == "__main__":
    rehearsal.rehearse()
    confine.serve(do_job)
