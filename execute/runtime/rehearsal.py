"""Does once, in the parent, what would otherwise slow every child, on either engine."""

from typing import Any

import derived
import numpy as np
import pandas as pd
import shapes
from backtesting import Backtest
from backtesting._util import _Data
from backtesting.lib import SignalStrategy
from clock import Clock
from pandas.core.tools import datetimes

SAMPLE = 'frame.columns = ["date", "open", "high", "low", "close"]'


def _skip_needless_cache() -> None:
    """to_datetime() boxes 10,000 times to see whether parsing them once each would pay. The times
    that rbi gives need no parsing."""
    should_cache = datetimes.should_cache

    def unless_parsed(values: Any) -> bool:
        return not pd.api.types.is_datetime64_any_dtype(values) and should_cache(values)

    datetimes.should_cache = unless_parsed


def _skip_needless_search() -> None:
    """numpy asks each Series for these, and pandas would look for them among its labels."""
    pd.Series._internal_names_set |= {"__array_interface__", "__array_struct__"}


def rehearse() -> None:
    _skip_needless_cache()
    _skip_needless_search()
    times = pd.DatetimeIndex(np.arange(3).astype("datetime64[ns]"))
    bars = pd.DataFrame({name: np.ones(3) for name in shapes.STANDARD}, times)
    frame = next(shapes.guess(SAMPLE)).as_file(bars, {})
    frame.columns = frame.columns.str.strip().str.lower()
    frame = frame.drop(columns=[]).rename(columns=str.title)
    frame["Date"] = pd.to_datetime(frame["Date"])
    frame = Backtest(frame.set_index("Date"), SignalStrategy)._data
    derived.columns_if_changed(frame, bars, Clock({}, SAMPLE))
    _Data(frame).Close.s.bfill().fillna(0)
