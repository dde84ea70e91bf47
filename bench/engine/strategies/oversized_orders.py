"""Sizes by risk alone, so that the broker cancels most of its orders."""

import talib
from backtesting import Strategy


class Tested(Strategy):
    def init(self) -> None:
        self.trend = self.I(talib.EMA, self.data.Close, 50)
        self.low = self.I(talib.MIN, self.data.Low, 20)

    def next(self) -> None:
        price = self.data.Close[-1]
        if self.position:
            if price < self.trend[-1]:
                self.position.close()
        elif price > self.trend[-1] and price > self.low[-1]:
            size = round(self.equity * 0.02 / (price - self.low[-1]))
            if size > 0:
                self.buy(size=size, sl=self.low[-1])
