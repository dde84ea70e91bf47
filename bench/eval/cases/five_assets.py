from typing import Any

import pandas as pd
from rbi import Portfolio


class FiveAssets(Portfolio):
    months = 10
    share = 0.2

    def weights(self, data: Any) -> pd.DataFrame:
        monthly = data.Close.resample("ME").last()
        return (monthly > monthly.rolling(self.months).mean()) * self.share
