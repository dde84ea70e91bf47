"""What a strategy may know ahead: the days on which its exchange trades."""

import functools
from typing import Any

import numpy as np
import pandas as pd

_PERIODS = {"week": "W", "month": "M", "quarter": "Q", "year": "Y"}


class Exchange:
    """`form` has the calendar's "name", and its "days" from the "first": "1" for each session."""

    def __init__(self, form: dict[str, Any] | None) -> None:
        self._form = form or {"name": "", "first": 0, "days": ""}
        self._left: dict[tuple[int, str], int] = {}

    @functools.cached_property
    def _days(self) -> Any:
        is_open = np.frombuffer(self._form["days"].encode(), "S1") == b"1"
        return self._form["first"] + np.flatnonzero(is_open)

    def sessions(self) -> pd.DatetimeIndex:
        """The dates of all sessions, from a year before the bars to two years after."""
        if not self._form["name"]:
            raise LookupError("the bars do not follow any exchange's calendar")
        return pd.DatetimeIndex(self._days.astype("datetime64[D]")).as_unit("ns")

    def sessions_left(self, when: Any, period: str = "month") -> Any:
        """How many sessions follow `when` in its period: a number, or an array for an index."""
        if period not in _PERIODS:
            raise ValueError(f"the period must be one of: {', '.join(_PERIODS)}")
        if np.ndim(when) > 0:
            return self._count(pd.DatetimeIndex(when), period)
        key = pd.Timestamp(when).toordinal(), period
        if key not in self._left:
            self._left[key] = int(self._count(pd.DatetimeIndex([when]), period)[0])
        return self._left[key]

    def _count(self, times: pd.DatetimeIndex, period: str) -> Any:
        times = times.tz_localize(None)
        ends = times.to_period(_PERIODS[period]).end_time
        days, last_days = (t.to_numpy().astype("datetime64[D]").astype(int) for t in (times, ends))
        first, name = self._form["first"], self._form["name"] or "the exchange"
        unknown = (days < first) | (last_days >= first + len(self._form["days"]))
        if unknown.any():
            raise LookupError(f"the calendar of {name} does not cover {times[unknown][0]:%Y-%m-%d}")
        return self._days.searchsorted(last_days, "right") - self._days.searchsorted(days, "right")
