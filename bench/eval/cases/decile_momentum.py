from typing import Any

import pandas as pd
from rbi import Portfolio


class DecileMomentum(Portfolio):
    months = 12
    skipped = 1
    count = 5

    def weights(self, data: Any) -> pd.DataFrame:
        monthly = data.Close.resample("ME").last()
        gain = monthly.shift(self.skipped) / monthly.shift(self.months) - 1
        long = gain.rank(axis=1, ascending=False) <= self.count
        short = gain.rank(axis=1) <= self.count
        return (long.astype(float) - short) / self.count
