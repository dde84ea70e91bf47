"""A portfolio's weights, as plain numbers. docs/reference/orders.md has the rules."""

import functools
import re
import time
from collections.abc import Callable, Iterable
from typing import Any

import driver
import numpy as np
import pandas as pd
from clock import Clock
from failure import UsageError
from hints import mention
from shapes import PRICES, STANDARD
from wire import Column, Json

MOST_LISTED = 12
LARGEST_WEIGHT = 1e6  # as in execute/harness/weights.c
WEEKS_ENDS = (4, 5, 6)
ENDS_PERIODS = re.compile(r"\d*(W|[BCS]*[MQY]E)(-|$)")


def _list(names: Iterable[object]) -> str:
    texts = [str(name)[:30] for name in names]
    more = f" and {len(texts) - MOST_LISTED} more" if len(texts) > MOST_LISTED else ""
    return ", ".join(texts[:MOST_LISTED]) + more


class Data:
    """What weights() is given."""

    def __init__(self, bars: pd.DataFrame, symbols: list[str], fields: dict[str, Column]) -> None:
        self.index, self.symbols = bars.index, pd.Index(symbols)
        self._tables: dict[str, Any] = {name: bars[name] for name in bars if name not in STANDARD}
        for name, values in fields.items():
            self._tables[name] = pd.DataFrame(values.T, self.index, self.symbols, copy=False)

    def __len__(self) -> int:
        return len(self.index)

    def __contains__(self, name: object) -> bool:
        return name in PRICES or name in self._tables

    def __getitem__(self, name: str) -> Any:
        if name in PRICES and name not in self._tables:
            self._tables[name] = self._tables["Close"].copy()
        if name in self._tables:
            return self._tables[name]
        if not isinstance(name, str) or name in self.symbols or name in map(str.lower, STANDARD):
            raise LookupError(f"data has no {name!r}; write data.Close, or data.Close[SYMBOL]")
        series = "" if name in STANDARD else f"{mention('set', 'with', f'{name}=FILE')}, or "
        raise UsageError(
            f"the code reads {name}, but the data has only {_list(self._tables)}\n"
            f"{series}give the universe such a column"
        )

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or (name not in self and name.islower()):
            raise AttributeError(f"data has no {name}; it has Open, High, Low, Close and Volume")
        return self[name]


def _lack(symbols: Iterable[object], data: Data) -> UsageError:
    return UsageError(
        f"the code names {_list(symbols)}, but the universe has {_list(data.symbols)}\n"
        f"{mention('set', 'universe')} with those instruments, under those symbols"
    )


def _ask(portfolio: Any, data: Data) -> pd.DataFrame:
    try:
        weights = portfolio.weights(data)
    except KeyError as error:
        named = re.findall(r"'([A-Z^][A-Z0-9.=^_-]*)'", str(error))
        if unknown := [symbol for symbol in named if symbol not in data.symbols]:
            raise _lack(unknown, data) from error
        raise
    if not isinstance(weights, pd.DataFrame):
        kind = type(weights).__name__
        raise TypeError(f"weights() must return a DataFrame of time by symbol, not a {kind}")
    if not weights.columns.is_unique:
        raise ValueError("weights() returned a symbol twice")
    if weights.columns.equals(data.symbols):
        return weights
    if unknown := [symbol for symbol in weights.columns if symbol not in data.symbols]:
        if all(isinstance(symbol, str) and symbol.isupper() for symbol in unknown):
            raise _lack(unknown, data)
        raise ValueError(f"the columns of weights() must be symbols, not {_list(unknown)}")
    return weights.reindex(columns=data.symbols)


def _stamps(index: pd.Index, bars: pd.DatetimeIndex) -> pd.DatetimeIndex:
    """A period, or a day that stands for one, is known only at its end."""
    if isinstance(index, pd.PeriodIndex):
        return index.end_time
    if len(index) > 0 and index.inferred_type not in ("datetime64", "datetime", "date"):
        raise TypeError(f"the rows of weights() must be times, not {index.inferred_type} values")
    stamps = pd.DatetimeIndex(index)
    if stamps.hasnans:
        raise ValueError("a row of weights() has no time")
    if bars.is_normalized or not stamps.is_normalized:
        return stamps
    is_of_days = (
        index.inferred_type == "date"
        or ENDS_PERIODS.match(stamps.freqstr or "")
        or stamps.is_month_end.all()
        or any((stamps.dayofweek == day).all() for day in WEEKS_ENDS)
    )
    return stamps.tz_localize(None) + pd.Timedelta(days=1, nanoseconds=-1) if is_of_days else stamps


def _rebalances(weights: pd.DataFrame, data: Data, stamps: Column, times: Column) -> list[Column]:
    """For each bar, the last row that may use it and no later one. `times` has one more, before
    which a row must be."""
    values = weights.to_numpy("float64", na_value=np.nan)
    rows = np.flatnonzero(~np.isnan(values).all(axis=1) & (stamps < times[-1]))
    rows = rows[np.argsort(stamps[rows], kind="stable")]
    bars = times.searchsorted(stamps[rows], "right") - 1
    is_last = np.diff(bars, append=len(times)) > 0
    values = np.ascontiguousarray(values[rows[is_last]])
    values[np.isnan(values)] = 0
    if values.size and max(values.max(), -values.min()) > LARGEST_WEIGHT:
        row, column = np.argwhere(abs(values) > LARGEST_WEIGHT)[0]
        when = weights.index[rows[is_last][row]]
        raise ValueError(f"the weight of {data.symbols[column]} at {when} is infinite, or nearly")
    return [bars[is_last].astype("float64"), values]


@functools.cache
def _quicken_pct_change() -> None:
    """pandas makes a Series of each column, only to see whether to warn of a gap."""
    pct_change = pd.DataFrame.pct_change

    def without_gaps(frame: pd.DataFrame, periods: Any = 1, *more: Any, **options: Any) -> Any:
        is_plain = not (more or options or frame.empty) and frame._mgr.is_single_block
        if is_plain and frame.values.dtype == np.float64:
            lacks = np.isnan(frame.values)
            if not (lacks[-1].any() or (lacks[1:] > lacks[:-1]).any()):
                return pct_change(frame.ffill(), periods, fill_method=None)
        return pct_change(frame, periods, *more, **options)

    pd.DataFrame.pct_change = without_gaps


def run(
    job: Json, bars: pd.DataFrame, set_up: Callable[[Any], None]
) -> tuple[type, Json, list[Column]]:
    """`set_up` gives the portfolio its parameters. Returns its class, and the reply."""
    form, source = job["bars"], job["code"]
    clock = Clock(form["clock"], source)
    data = Data(clock.show(bars), form["symbols"], job["beside"])
    if job.get("is_quiet"):  # its warnings would name this file
        _quicken_pct_change()
    cls = driver.load_portfolio(source, form, job["strategy"])

    started = time.perf_counter()
    set_up(portfolio := cls())
    weights = _ask(portfolio, data)
    seconds = time.perf_counter() - started

    stamps = clock.held_times(_stamps(weights.index, data.index)).as_unit("ns").asi8
    times = np.append(bars.index.asi8, form["next_time"])[: job.get("last_bar", len(bars)) + 2]
    columns = _rebalances(weights, data, stamps, times)
    header = {"rebalances": len(columns[0]), "own_seconds": seconds}
    return cls, header | {"seconds": time.perf_counter() - started}, columns
