from typing import Any

import numpy as np
import pandas as pd
from rbi import Portfolio


class TrendVolTarget(Portfolio):
    months = 12
    days = 60
    target = 0.1

    def weights(self, data: Any) -> pd.DataFrame:
        monthly = data.Close.resample("ME").last()
        risk = data.Close.pct_change().rolling(self.days).std().resample("ME").last() * 252**0.5
        return np.sign(monthly.pct_change(self.months)) * self.target / risk / 5
