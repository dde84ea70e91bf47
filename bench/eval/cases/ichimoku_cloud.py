import numpy as np
import pandas as pd
from backtesting import Strategy


def midpoint(bars: pd.DataFrame, period: int) -> pd.Series:
    return (bars["High"].rolling(period).max() + bars["Low"].rolling(period).min()) / 2


class IchimokuCloud(Strategy):
    conversion = 9
    base = 26
    span = 52
    displacement = 26
    units = 100

    def init(self) -> None:
        bars = self.data.df
        span_a = (midpoint(bars, self.conversion) + midpoint(bars, self.base)) / 2
        top = np.maximum(span_a, midpoint(bars, self.span))
        self.top = self.I(lambda: top.shift(self.displacement))

    def next(self) -> None:
        close = self.data.Close[-1]
        if self.position:
            if close < self.top[-1]:
                self.position.close()
        elif close > self.top[-1]:
            self.buy(size=self.units)
