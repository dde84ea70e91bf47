import numpy as np
import pandas as pd
from backtesting import Strategy


def wilder(values: pd.Series, period: int) -> pd.Series:
    return values.ewm(alpha=1 / period, adjust=False).mean()


class AtrRisk(Strategy):
    risk = 0.005

    def init(self) -> None:
        bars = self.data.df
        before = bars["Close"].shift(1)
        true_range = np.maximum(bars["High"], before) - np.minimum(bars["Low"], before)
        self.r = self.I(lambda: 2 * wilder(true_range, 14))
        self.lead = self.I(lambda: bars["Close"] - bars["Close"].rolling(20).mean())

    def next(self) -> None:
        if self.trades or not self.lead[-2] <= 0 < self.lead[-1]:
            return
        price, r = self.data.Close[-1], self.r[-1]
        self.buy(
            size=int(self.risk * self.equity // r),
            sl=round(price - r, 3),
            tp=round(price + 2 * r, 3),
        )
