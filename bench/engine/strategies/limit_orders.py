"""Cancels and replaces a resting bid on every bar."""

import talib
from backtesting import Strategy


class Tested(Strategy):
    def init(self) -> None:
        self.upper, self.middle, self.lower = self.I(talib.BBANDS, self.data.Close, 40, 3, 3)

    def next(self) -> None:
        if self.position:
            if self.data.Close[-1] > self.middle[-1]:
                self.position.close()
            return
        for order in self.orders:
            order.cancel()
        self.buy(size=0.5, limit=min(self.lower[-1], self.data.Close[-1] * 0.999))
