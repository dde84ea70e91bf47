from typing import Any

import pandas as pd
from rbi import Portfolio


class FxCarry(Portfolio):
    count = 2

    def weights(self, data: Any) -> pd.DataFrame:
        rate = data["Rate (%)"].resample("ME").last()
        long = rate.rank(axis=1, ascending=False) <= self.count
        short = rate.rank(axis=1) <= self.count
        return (long.astype(float) - short) / self.count
