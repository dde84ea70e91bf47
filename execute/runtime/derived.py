"""The bars that a script made of the run's bars, by resampling or dropping rows."""

import re

import numpy as np
import pandas as pd
from clock import Clock
from failure import UsageError
from frames import floats
from hints import mention
from shapes import PRICES, STANDARD, own_index
from wire import Column, Json

READS_COLUMN = re.compile(r"""self\.data(?:\.df)?(?:\.|\[["'])(\w+)""")
PER_UNIT = ("fee_per_unit", "spread_points", "slippage_points")


def _times(frame: pd.DataFrame, bars: pd.DataFrame, clock: Clock) -> pd.DatetimeIndex:
    if (index := own_index(frame)) is not None:
        return clock.own_times(index, frame, bars)
    if pd.api.types.is_integer_dtype(frame.index) and frame.index.max() < len(bars):
        for rows in (frame.index.to_numpy(), np.arange(len(bars))[-len(frame) :]):
            closes, own = bars["Close"].to_numpy()[rows], frame["Close"].to_numpy()
            if np.allclose(closes * own[0], own * closes[0], rtol=1e-12, atol=0):
                return bars.index[rows]
    if len(frame) == len(bars):
        return bars.index
    known = bars[PRICES].drop_duplicates(keep=False)
    rows = pd.MultiIndex.from_frame(known).get_indexer(pd.MultiIndex.from_frame(frame[PRICES]))
    if (rows >= 0).all():
        return known.index[rows]
    raise ValueError("the script's bars have lost their times; keep them as the frame's index")


def columns_if_changed(frame: pd.DataFrame, bars: pd.DataFrame, clock: Clock) -> list[Column]:
    """The times, then OHLCV; or nothing if times and prices are still the run's own."""
    times = _times(frame, bars, clock).as_unit("ns").asi8
    prices = (floats(one, PRICES) or [one[name] for name in PRICES] for one in (frame, bars))
    if np.array_equal(times, bars.index.asi8) and all(map(np.array_equal, *prices)):
        return []
    return [times, *(frame[name].to_numpy("float64") for name in STANDARD)]


def with_series(
    frame: pd.DataFrame, bars: pd.DataFrame, own: list[Column], source: str
) -> pd.DataFrame:
    """Puts back the run's columns that the strategy reads and the script left out, as it does those
    of --with. A bar of its own making gets the value from before its time."""
    read, kept = READS_COLUMN.findall(source), frame.columns.get_level_values(0).tolist()
    lost = [name for name in bars.columns.tolist() if name in read and name not in kept]
    if not lost:
        return frame
    rows = np.arange(len(bars))
    if own:
        rows = np.searchsorted(bars.index.asi8, own[0])
        at = np.minimum(rows, len(bars) - 1)
        is_same = (bars.index.asi8[at] == own[0]) & (bars["Close"].to_numpy()[at] == own[4])
        rows = np.where(is_same, rows, rows - 1)
    return frame.assign(**{name: np.append(bars[name], np.nan)[rows] for name in lost})


def check_amounts(frame: pd.DataFrame, bars: pd.DataFrame, settings: Json, job: Json) -> None:
    """Money for each unit is in the given prices, and would be wrong beside any others."""
    pays = job["native"] and np.any(job.get("beside", {}).get("dividend", 0))
    charges = any(settings.get(name) for name in PER_UNIT)
    if (pays or charges) and not frame["Close"].isin(bars["Close"]).all():
        amounts = "the data's dividends" if pays else "costs in points or for each unit"
        raise UsageError(
            f"the script rescales the prices, so {amounts} would be counted wrongly\n"
            f"remove that step: rbi adjusts prices itself, and to trade parts of a unit, "
            f"{mention('set', 'fractional')}"
        )
