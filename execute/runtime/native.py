"""The native engine: the library's Strategy and arrays, on rbi's broker and bar loop."""

import functools
import time
from collections.abc import Callable, Collection
from typing import Any

import _engine
import account
import causal  # noqa: F401  (the engine calls it)
import extensions
import frames
import numpy as np
import pandas as pd
import trailing
from backtesting import Strategy
from backtesting._util import _Data, _indicator_warmup_nbars, _strategy_indicators
from shapes import PRICES
from wire import Column, Json

FLOWS = ("dividend", "funding", "cash_rate")  # as in market/flow_columns.h


@functools.cache
def prepare(source: str) -> None:
    """Before the script imports anything."""
    _engine.prepare()
    account.install(source, extensions.TARGET in extensions.used_in(source))
    trailing.install()
    frames.install()


@functools.cache
def _skip_styles() -> None:
    """Where nothing is drawn, the library need not guess if an indicator lies on the prices."""
    Strategy.I = functools.partialmethod(Strategy.I, overlay=False)


def _prices(data: Any) -> tuple[Column, ...]:
    return tuple(np.asarray(data._Data__arrays.get(name)) for name in PRICES)


def _find_obstacle(strategy: Any) -> str | None:
    """Why the bars cannot run in C."""
    if any("__setattr__" in vars(cls) for cls in type(strategy).__mro__[:-1]):
        return "the strategy watches its own attributes"
    for name, prices in zip(PRICES, _prices(strategy._data), strict=True):
        if prices.ndim != 1 or prices.dtype != np.dtype("float64") or not prices.flags.aligned:
            return f"the script made its {name} prices {prices.dtype}, and not float64"
    return None


def _moved(name: str, values: Column, bars: pd.DataFrame, own: list[Column]) -> Column:
    moved = np.empty(len(own[0]))
    given = len(bars), bars.index.asi8, bars["Open"].to_numpy().copy()
    times, opens = map(np.ascontiguousarray, own[:2])
    _engine.move_flow(given, values, name == "cash_rate", (len(moved), times, opens), moved)
    return moved


class Engine:
    """`own` is the script's own bars, if it made any of the run's `bars`."""

    def __init__(
        self, job: Json, frame: pd.DataFrame, bars: pd.DataFrame, own: list[Column]
    ) -> None:
        self._job, self._count = job, len(frame)
        if job.get("is_quiet"):
            _skip_styles()
        self._data = _Data(frame.copy(deep=False))
        self._times = np.array(own[0] if own else bars.index.asi8)
        self._prices = np.array(_prices(self._data), "float64")  # out of the strategy's reach
        flows = job.get("beside", {})
        self._flows = (
            {name: _moved(name, flows[name], bars, own) for name in flows} if own else flows
        )
        self._idle_bars = 0
        self.warmup: int | None = None  # known once init() has returned
        self.fallback: str | None = None  # why the slower loop ran
        self.own_seconds: float | None = None  # in init() and next(), if the loop can tell

    def run(
        self, cls: type, parameters: Json, settings: Json, on_start: Callable[[Any], None]
    ) -> None:
        flows = tuple(map(self._flows.get, FLOWS))
        self._broker = account.open_account(self._data, self._times, self._prices, flows, settings)
        if settings.get("fractional"):
            _engine.correct("fractional_units", 0)
        self._parameters, started = parameters, time.perf_counter()
        self._strategy = strategy = cls(self._broker, self._data, parameters)
        strategy.init()
        self._data._update()
        if len(self._data._Data__arrays["__index"]) != self._count:
            raise IndexError("init() changed the number of bars")
        start = 1 + int(_indicator_warmup_nbars(strategy))
        _engine.start(start)
        self.warmup = start - 1
        on_start(strategy)
        stop = min(self._count, self._job.get("last_bar", self._count) + 1)
        self._indicators = dict(_strategy_indicators(strategy))
        self.fallback = _find_obstacle(strategy)
        with np.errstate(invalid="ignore"):
            if self.fallback:
                self._run_in_python(start, stop)
            else:
                self._run_in_c(start, stop, time.perf_counter() - started)

    def set_parameters(self, names: Collection[str], parameters: Json) -> None:
        """Those `names` of them, which the strategy was made without."""
        vars(self._strategy).update(
            {name: parameters[name] for name in names if name in parameters}
        )
        self._parameters.clear()  # the strategy has it too, and prints it in order
        self._parameters.update(parameters)

    def _run_in_c(self, start: int, stop: int, seconds_in_init: float) -> None:
        data = self._data, _prices(self._data)
        bars, is_quiet = (start, stop), self._job.get("is_quiet", False)
        report = _engine.run(self._strategy, data, self._indicators, bars, is_quiet)
        seconds, self._idle_bars, has_stopped = report
        if has_stopped:
            self.fallback = "the strategy copied its data"
            self._run_in_python(self._broker._i + 1, stop)
        else:
            self.own_seconds = seconds_in_init + seconds

    def _run_in_python(self, start: int, stop: int) -> None:
        for length in range(start + 1, stop + 1):
            self._data._set_length(length)
            if not _engine.step():
                return
            for name, whole in self._indicators.items():
                setattr(self._strategy, name, whole[..., :length])
            self._strategy.next()

    def _note_changed_prices(self) -> None:
        for seen, real in zip(_prices(self._data), self._prices, strict=True):
            if seen.shape == real.shape and (changed := seen != real).any():
                _engine.correct("changed_prices", 0 if changed.all() else int(changed.argmax()))

    def describe(self) -> list[tuple[Json, list[Column]]]:
        """All that rbi needs to work the ledger out again, and the equity that it should find."""
        parts: list[tuple[Json, list[Column]]] = []
        if self._job["with_ledger"]:
            if self._job["with_orders"]:
                self._note_changed_prices()
            fees = _engine.finish()
            header = {"fees": len(fees), "corrections": _engine.corrections()}
            parts.append((header, [np.array([self._broker._equity[-1], *fees])]))
        orders = np.frombuffer(_engine.log(), "float64").reshape(-1, 9)
        return [*parts, ({"orders": len(orders), "idle_bars": self._idle_bars}, [orders])]
