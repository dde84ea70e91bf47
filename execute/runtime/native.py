"""The native engine. The library still starts and ends the backtest; the bars between run in C."""

import functools
import time
from collections.abc import Iterable
from typing import Any, NoReturn

import _engine
import numpy as np
import watch
from backtesting import backtesting as library
from backtesting._stats import compute_stats
from backtesting._util import _indicator_warmup_nbars, _strategy_indicators, try_
from shapes import PRICES
from wire import Column


def _is_plain(number: object) -> bool:
    return type(number) in (float, np.float64) or (type(number) is int and abs(number) < 2**53)


def _prices(strategy: Any) -> tuple[Column, ...]:
    arrays = strategy._broker._data._Data__arrays
    return tuple(np.asarray(arrays.get(name)) for name in PRICES)


def _find_obstacle(strategy: Any, count: int) -> str | None:
    """Why the native engine could not promise the library's result."""
    broker = strategy._broker
    if any("__setattr__" in vars(cls) for cls in type(strategy).__mro__[:-1]):
        return "the strategy watches its own attributes"
    for name, prices in zip(PRICES, _prices(strategy), strict=True):
        if prices.shape != (count,):
            return "the strategy changed the number of its bars"
        if prices.dtype != np.dtype("float64") or not prices.flags.aligned:
            return f"the script made its {name} prices {prices.dtype}, and not float64"
    if not _is_plain(broker._spread) or not _is_plain(broker._leverage):
        return "the spread or the margin is not an ordinary number"
    return None


def _run_out_of_money() -> NoReturn:
    raise library._OutOfMoneyError


class Watch(watch.Watch):
    """Takes the bars from the library's loop, and leaves it only those that it cannot run."""

    def __init__(self, last_bar: int | None) -> None:
        super().__init__(last_bar)
        self._is_in_c = False

    def current_bar(self) -> int:
        return _engine.bar() if self._is_in_c else super().current_bar()

    def take_bars(self, bars: range) -> Iterable[int]:
        self.fallback = _find_obstacle(self.strategy, bars.stop)
        if self.fallback:
            return super().take_bars(bars)
        library.compute_stats = functools.partial(self._finish, len(self.strategy._indicators))
        stop = bars.stop if self.last_bar is None else min(bars.stop, self.last_bar + 1)
        try:
            self._run(bars.start, stop)
        except library._OutOfMoneyError:
            # The library ends a ruined backtest only from inside its own loop.
            self.strategy._broker.next = _run_out_of_money
            return [self.bar]
        return super().take_bars(range(max(self.bar + 1, bars.start), bars.stop))

    def _finish(self, indicator_count: int, **parts: Any) -> Any:
        """rbi works out its own statistics. The library's run only where they might fail, since an
        exported script would fail there too."""
        is_plain = len(self.strategy._indicators) == indicator_count and not self.fallback
        if is_plain and try_(lambda: _indicator_warmup_nbars(self.strategy)) is not None:
            return {"_equity_curve": {"Equity": parts["equity"]}}
        return compute_stats(**parts)

    def _run(self, start: int, stop: int) -> None:
        seconds_in_init = self.own_seconds = time.perf_counter() - self.started
        if start >= stop:
            return
        broker, data = self.strategy._broker, self.strategy._broker._data
        log = (self, self.orders, watch.MOST_ORDER_BYTES, watch.CANCELLATIONS_SHOWN)
        indicators = dict(_strategy_indicators(self.strategy))
        self._is_in_c = True
        try:
            prices = (data, _prices(self.strategy))
            _engine.run(self.strategy, prices, indicators, broker._equity, log, (start, stop))
        finally:
            self._is_in_c, self.bar = False, _engine.bar()
            cancelled, seconds_in_next, has_handed_over = _engine.tally()
            self.cancelled += cancelled
            self.own_seconds = seconds_in_init + seconds_in_next
            data._set_length(self.bar + 1)
            if has_handed_over:
                self.fallback, self.own_seconds = "the strategy copied its data or a trade", None


prepare = _engine.prepare
