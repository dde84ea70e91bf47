from typing import Any

import pandas as pd
from rbi import Portfolio


class DualMomentum(Portfolio):
    months = 12

    def weights(self, data: Any) -> pd.DataFrame:
        monthly = data.Close.resample("ME").last()
        gain = monthly.pct_change(self.months).dropna()
        in_stocks, at_home = gain.SPY > gain.BIL, gain.SPY >= gain.EFA
        held = {"SPY": in_stocks & at_home, "EFA": in_stocks & ~at_home, "AGG": ~in_stocks}
        return pd.DataFrame(held).astype(float)
