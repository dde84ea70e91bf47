"""One backtest, reduced to plain numbers. execute/harness/reply.h gives their order."""

import functools
import math
import numbers
import random
import time
import warnings
from collections.abc import Callable
from typing import Any

import derived
import driver
import first_use
import frames
import native
import numpy as np
import pandas as pd
import portfolio
import reference
import series
import settings
import strategy
import watch
from backtesting import Strategy
from wire import Column, Json

MOST_PARAMETERS = 200

Reply = tuple[Json, list[Column]]
Params = Callable[[], Json]

_seed_one = random.Random.seed


def _plain(value: Any) -> Any:
    if isinstance(value, bool | np.bool_):
        return bool(value)
    if isinstance(value, numbers.Integral) and abs(int(value)) < 2**53:
        return int(value)
    if isinstance(value, numbers.Real) and abs(float(value)) < math.inf:
        return float(value)
    if callable(value):
        return "a function"
    return None if value is None else str(value)[:60]


def _plain_values(values: Json) -> Json:
    return {name[:60]: _plain(value) for name, value in list(values.items())[:MOST_PARAMETERS]}


def _seed_everything() -> None:
    """Generators that ask the system for a seed get the next of a fixed series."""
    random.seed(0)
    np.random.seed(0)
    seeds = random.Random(0)
    vars(np.random.bit_generator)["randbits"] = seeds.getrandbits
    random.Random.seed = (  # type: ignore[method-assign]
        lambda self, a=None, version=2: _seed_one(self, seeds.random() if a is None else a, version)
    )
    random.seed = lambda a=None, version=2: vars(random)["_inst"].seed(a, version)


def _frames(setup: driver.Setup, bars: pd.DataFrame) -> tuple[pd.DataFrame, list[Column]]:
    """The frame to test, and the script's own bars if it made any."""
    if setup.clock is None:
        return setup.frame, []
    with warnings.catch_warnings(action="ignore"):  # the script's own Backtest() has given them
        frame = frames.checked(setup.frame, setup.cls, {"cash": math.inf})
    return frame, [column.copy() for column in derived.columns_if_changed(frame, bars, setup.clock)]


def _describe(cls: type, parameters: Json) -> Json:
    return {"status": "done", "strategy": cls.__name__, "params": _plain_values(parameters)}


def _finish_portfolio(job: Json, bars: pd.DataFrame, params: Params) -> Reply:
    def set_up(instance: object) -> None:
        cls, own, varied = type(instance), vars(instance), job.get("varied", {})
        defaults = strategy.default_parameters(cls)

        def give(given: Json, are_varied: bool) -> None:
            chosen = {k: v for k, v in given.items() if (k in varied) == are_varied}
            own.update(strategy.check_parameters(cls, chosen, defaults))

        give(job["params"], are_varied=False)
        if first_use.can_be_seen(cls, strategy.Portfolio, varied):
            first_use.watch(strategy.Portfolio, varied, lambda: give(params(), are_varied=True))
        else:
            give(params(), are_varied=True)

    cls, header, columns = portfolio.run(job, bars, set_up)
    defaults = strategy.default_parameters(cls)
    parameters = defaults | strategy.check_parameters(cls, params(), defaults)
    return _describe(cls, parameters) | header, columns


def prepare(job: Json, bars: pd.DataFrame) -> Callable[[Params], Reply]:
    """Does all that no parameter bears on. Call what it returns once; that asks for them."""
    _seed_everything()
    if "symbols" in job.get("bars", {}):
        return functools.partial(_finish_portfolio, job, bars)
    module: Any = native if job["native"] else reference
    module.prepare(job["code"])
    setup = driver.load(job["code"], bars, job.get("bars", {}), job["strategy"])
    used = settings.merge(job["defaults"], setup.settings, job["settings"])
    used = settings.for_broker(used) if job["native"] else used
    frame, own = _frames(setup, bars)
    frame = derived.with_series(frame, bars, own, job["code"])
    if own:
        derived.check_amounts(frame, bars, used, job)
    started = time.perf_counter()
    engine = module.Engine(job, frame, bars, own)
    seconds = time.perf_counter() - started

    def finish(params: Params) -> Reply:
        defaults, varied = strategy.default_parameters(setup.cls), job.get("varied", {})

        def all_of(given: Json) -> Json:
            return setup.params | strategy.check_parameters(setup.cls, given, defaults)

        def settle() -> None:
            engine.set_parameters(varied, settled := all_of(params()))
            header["params"] |= _plain_values(settled)

        if job["native"] and first_use.can_be_seen(setup.cls, Strategy, varied):
            parameters = {k: v for k, v in all_of(job["params"]).items() if k not in varied}
            first_use.watch(Strategy, varied, settle)
        else:
            parameters = all_of(params())
        header = _describe(setup.cls, defaults | parameters)
        header |= {"settings": _plain_values(used), "own_bars": len(own[0]) if own else 0}
        seen = series.Series(job)
        started = time.perf_counter()
        try:
            engine.run(setup.cls, parameters, used, seen.begin)
        except (watch.Enough, Exception) as error:
            # For a check, a strategy that fails once it has started has still placed its orders.
            if job["with_ledger"] or engine.warmup is None or isinstance(error, MemoryError):
                raise
        header |= {
            "seconds": seconds + time.perf_counter() - started,
            "warmup": engine.warmup,
            "fallback": engine.fallback,
            "own_seconds": engine.own_seconds,
        }
        parts = engine.describe()
        if job["with_orders"]:
            parts.append(seen.describe(len(frame)))
        for counts, _ in parts:
            header |= counts
        return header, own + [column for _, more in parts for column in more]

    return finish


def run(job: Json, bars: pd.DataFrame) -> Reply:
    return prepare(job, bars)(lambda: job["params"])
