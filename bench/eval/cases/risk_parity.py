from typing import Any

import pandas as pd
from rbi import Portfolio


class RiskParity(Portfolio):
    days = 126

    def weights(self, data: Any) -> pd.DataFrame:
        calm = 1 / data.Close.pct_change().rolling(self.days).std().resample("QE").last()
        return calm.div(calm.sum(axis=1), axis=0)
