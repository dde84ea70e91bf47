"""The bars that a script made of the run's bars, by resampling or dropping rows."""

import numpy as np
import pandas as pd
from clock import Clock
from shapes import PRICES, STANDARD
from wire import Column


def _own_index(frame: pd.DataFrame) -> pd.DatetimeIndex | None:
    """Many scripts never put the times in the index."""
    if isinstance(frame.index, pd.DatetimeIndex):
        return frame.index
    if isinstance(frame.index, pd.PeriodIndex):
        return frame.index.to_timestamp()
    if frame.index.inferred_type == "datetime":  # pandas keeps several offsets as objects
        return pd.to_datetime(frame.index, utc=True)
    for _, column in frame.items():
        if pd.api.types.is_datetime64_any_dtype(column) and column.is_unique:
            return pd.DatetimeIndex(column)
    return None


def _times(frame: pd.DataFrame, bars: pd.DataFrame, clock: Clock) -> pd.DatetimeIndex:
    if (index := _own_index(frame)) is not None:
        return clock.own_times(index, frame["Open"], bars)
    if pd.api.types.is_integer_dtype(frame.index) and frame.index.max() < len(bars):
        for rows in (frame.index.to_numpy(), np.arange(len(bars))[-len(frame) :]):
            if np.array_equal(bars["Close"].to_numpy()[rows], frame["Close"]):
                return bars.index[rows]
    if len(frame) == len(bars):
        return bars.index
    raise ValueError("the script's bars have lost their times; keep them as the frame's index")


def columns_if_changed(frame: pd.DataFrame, bars: pd.DataFrame, clock: Clock) -> list[Column]:
    """The times, then OHLCV; or nothing if times and prices are still the run's own."""
    times = _times(frame, bars, clock).as_unit("ns").asi8
    pairs = [(times, bars.index.asi8), *((frame[name], bars[name]) for name in PRICES)]
    if all(np.array_equal(*pair) for pair in pairs):
        return []
    return [times, *(frame[name].to_numpy("float64") for name in STANDARD)]
