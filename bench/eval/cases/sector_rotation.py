from typing import Any

import pandas as pd
from rbi import Portfolio


class SectorRotation(Portfolio):
    months = 6
    top = 3

    def weights(self, data: Any) -> pd.DataFrame:
        monthly = data.Close.resample("ME").last()
        gain = monthly.pct_change(self.months, fill_method=None)
        return (gain.rank(axis=1, ascending=False) <= self.top) / self.top
