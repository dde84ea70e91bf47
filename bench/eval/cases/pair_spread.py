from typing import Any

import pandas as pd
from rbi import Portfolio


class PairSpread(Portfolio):
    days = 60
    entry = 2

    def weights(self, data: Any) -> pd.DataFrame:
        ratio = data.Close.KO / data.Close.PEP
        score = (ratio - ratio.rolling(self.days).mean()) / ratio.rolling(self.days).std()
        side = (score * 0).where(score * score.shift() < 0)
        side = side.mask(score > self.entry, -1).mask(score < -self.entry, 1).ffill().fillna(0)
        side = side[side != side.shift()]
        return pd.DataFrame({"KO": side / 2, "PEP": -side / 2})
