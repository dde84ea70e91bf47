"""A strategy's indicators and other series, for charts and the look-ahead check."""

import functools
import itertools
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pandas as pd
import tracing
from backtesting import backtesting as library
from shapes import STANDARD
from wire import Column, Json

# These are as in execute/harness/series.h.
MOST_SERIES = 64
MOST_SERIES_VALUES = 2**24


def _indicators(strategy: Any) -> Iterator[tuple[str, Any, Json]]:
    """During a backtest the attributes are views of the indicators, and share their options."""
    names = {id(v._opts): k for k, v in vars(strategy).items() if isinstance(v, library._Indicator)}
    for indicator in strategy._indicators:
        options = indicator._opts
        style = {key: bool(options[key]) for key in ("plot", "overlay", "scatter")}
        name = names.get(id(options))
        yield f"self.{name}" if name else str(indicator.name), indicator, style


def _other_series(strategy: Any, frame: pd.DataFrame) -> Iterator[tuple[str, Any, Json]]:
    """Columns and plain arrays can carry the future too."""
    hidden = {"plot": False, "overlay": False, "scatter": False}
    has_others = any(name not in STANDARD for name in frame.columns)  # difference() is slow
    for name in frame.columns.difference(STANDARD) if has_others else ():
        yield f"the column {name}", frame[name], hidden
    for name, value in vars(strategy).items():
        if isinstance(value, np.ndarray | pd.Series) and not isinstance(value, library._Indicator):
            yield f"self.{name}", value, hidden


def _list_series(strategy: Any, count: int) -> tuple[list[Json], list[Column]]:
    """Each numeric series that is as long as the bars, with how to draw it."""
    described, rows = [], []
    found = itertools.chain(_indicators(strategy), _other_series(strategy, strategy.data.df))
    for name, value, style in found:
        table = np.atleast_2d(np.asarray(value))
        if table.dtype.kind not in "biuf" or table.ndim != 2 or table.shape[1] != count:
            continue
        for i, row in enumerate(table[:MOST_SERIES]):
            described.append({"name": f"{name}[{i}]" if len(table) > 1 else name} | style)
            rows.append(row)
    most = min(MOST_SERIES, MOST_SERIES_VALUES // count)
    return described[:most], rows[:most]


def _plant(row: Column, bar: int, value: float | None) -> None:
    row.flags.writeable = True
    with np.errstate(all="ignore"):
        row[bar] = np.array(np.nan if value is None else value).astype(row.dtype)


class Series:
    def __init__(self, job: Json) -> None:
        self._job = job
        self._listed: tuple[list[Json], list[Column]] | None = None
        self._trace = 0

    def begin(self, strategy: Any) -> None:
        """Either engine calls this once init() has returned, before the first bar."""
        self._strategy = strategy
        if "planted" in self._job:
            self._listed = _list_series(strategy, len(strategy.data))
            vars(strategy)["next"] = functools.partial(self._next, strategy.next, self._listed[1])

    def _next(self, own_next: Callable[[], None], rows: list[Column]) -> None:
        if len(self._strategy.data) <= self._job["last_bar"]:
            return own_next()
        for row, bar, value in self._job["planted"]:
            _plant(rows[row], bar, value)
        self._trace = tracing.trace(own_next, self._strategy)

    def describe(self, count: int) -> tuple[Json, list[Column]]:
        self._strategy.data._set_length(count)
        described, rows = self._listed or _list_series(self._strategy, count)
        return {"series": described, "trace": self._trace}, [row.astype("float64") for row in rows]
