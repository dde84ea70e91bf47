from typing import Any

import pandas as pd
from rbi import Portfolio


class WeeklyReversal(Portfolio):
    count = 5

    def weights(self, data: Any) -> pd.DataFrame:
        gain = data.Close.resample("W-FRI").last().pct_change()
        return (gain.rank(axis=1) <= self.count) / self.count
