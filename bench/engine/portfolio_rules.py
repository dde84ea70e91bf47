"""The portfolios that rbi and bt both run."""

from typing import Any

import pandas as pd
from rbi import Portfolio


class Rotation(Portfolio):  # type: ignore[misc]
    def weights(self, data: Any) -> pd.DataFrame:
        gain = data.Close.resample("ME").last().pct_change(12)
        return (gain.rank(axis=1, ascending=False, method="first") <= 3) / 3


class Trend(Portfolio):  # type: ignore[misc]
    def weights(self, data: Any) -> pd.DataFrame:
        monthly = data.Close.resample("ME").last()
        return (monthly > monthly.rolling(10).mean()) / monthly.shape[1]


class LongShort(Portfolio):  # type: ignore[misc]
    def weights(self, data: Any) -> pd.DataFrame:
        monthly = data.Close.resample("ME").last()
        rank = (monthly.shift(1) / monthly.shift(12)).rank(axis=1, pct=True, method="first")
        long, short = rank > 0.9, rank <= 0.1
        return (long.div(long.sum(axis=1), axis=0) - short.div(short.sum(axis=1), axis=0)) / 2


class Daily(Portfolio):  # type: ignore[misc]
    def weights(self, data: Any) -> pd.DataFrame:
        return data.Close.notna() / data.Close.shape[1]
