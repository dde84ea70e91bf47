"""The reference engine: backtesting.py itself, watched but unchanged."""

import warnings
from collections.abc import Callable
from typing import Any

import extensions
import numpy as np
import pandas as pd
import watch
from backtesting import Backtest
from failure import UsageError
from hints import ON_THE_LIBRARY
from settings import for_library
from shapes import PRICES
from wire import Column, Json

FRACTIONAL_UNIT = 1e-8  # as in broker/terms.h


def prepare(source: str) -> None:
    if used := extensions.used_in(source):
        raise UsageError(f"backtesting.py has no {used[0]}\nleave out {ON_THE_LIBRARY}")


def _in_small_units(frame: pd.DataFrame, unit: float) -> pd.DataFrame:
    """As backtesting.lib.FractionalBacktest does, which would also rescale the indicators."""
    scaled = {name: frame[name] * unit for name in PRICES}
    return frame.assign(**scaled, Volume=frame["Volume"] / unit)


class Engine:
    """Trades leave in whole units, and orders and series as the strategy had them."""

    fallback = own_seconds = None

    def __init__(self, job: Json, frame: pd.DataFrame, *unused: object) -> None:
        self._job, self._frame = job, frame
        self._watcher = watch.Watch(job.get("last_bar"))
        self._book: tuple[Json, list[Column]] | None = None

    @property
    def warmup(self) -> int | None:
        return self._watcher.warmup

    def run(
        self, cls: type, parameters: Json, settings: Json, on_start: Callable[[Any], None]
    ) -> None:
        is_fractional = settings.get("fractional")
        self._unit = settings.get("fractional_unit", FRACTIONAL_UNIT) if is_fractional else 1
        frame = _in_small_units(self._frame, self._unit) if is_fractional else self._frame
        self._watcher.on_start, self._watcher.on_last_bar = on_start, self._take_book
        with warnings.catch_warnings(action="ignore"):  # the script's own Backtest() has given them
            backtest = Backtest(frame, cls, **for_library(settings))
        self._stats = backtest.run(**parameters)

    def _trade_row(self, trade: Any) -> list[float]:
        """An open trade has no exit yet, so its entry stands in."""
        is_open, unit = trade.exit_bar is None, self._unit
        bars = trade.entry_bar, trade.entry_bar if is_open else trade.exit_bar
        prices = trade.entry_price, trade.entry_price if is_open else trade.exit_price
        return [*bars, trade.size * unit, *(p / unit for p in prices), trade._commissions]

    def _take_book(self) -> None:
        """The account after the last bar's next(), before the library closes what is open."""
        broker, unit = self._watcher.strategy._broker, self._unit
        held = [
            [*self._trade_row(t), (t.sl or 0) / unit, (t.tp or 0) / unit] for t in broker.trades
        ]
        pending = [watch.row_of(-1, watch.kind_of(order), order) for order in broker.orders]
        equity = broker._equity[-1]
        counts = {"settled": len(broker.closed_trades), "held": len(held), "pending": len(pending)}
        numbers = ([broker._cash if np.isnan(equity) else equity], held, pending)
        self._book = counts, [np.array(rows, "float64") for rows in numbers]

    def describe(self) -> list[tuple[Json, list[Column]]]:
        watcher, job = self._watcher, self._job
        broker = watcher.strategy._broker
        parts: list[tuple[Json, list[Column]]] = []
        if job["with_ledger"]:
            trades = [self._trade_row(trade) for trade in (*broker.closed_trades, *broker.trades)]
            counts = {"trades": len(broker.closed_trades), "open_trades": len(broker.trades)}
            equity = self._stats["_equity_curve"]["Equity"]
            parts.append((counts, [np.array(trades, "float64"), np.asarray(equity, "float64")]))
        if job["with_ledger"] and job["with_orders"]:
            ruined = {"settled": len(broker.closed_trades), "held": 0, "pending": 0}, [np.zeros(1)]
            parts += [self._book or ruined, (watcher.count_orders(), [])]
        if job["with_orders"]:
            count = len(watcher.orders) // watch.ORDER.size
            parts.append(({"orders": count}, [np.frombuffer(watcher.orders, "float64")]))
        return parts
