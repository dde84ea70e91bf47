"""The portfolio that rbi and vectorbt both sweep."""

from typing import Any

import pandas as pd
from rbi import Portfolio


class Momentum(Portfolio):  # type: ignore[misc]
    months = 12
    top = 10

    def weights(self, data: Any) -> pd.DataFrame:
        gain = data.Close.resample("ME").last().pct_change(self.months)
        return (gain.rank(axis=1, ascending=False, method="first") <= self.top) / self.top
