import numpy as np
from backtesting import Strategy


class LimitPullback(Strategy):
    units = 100

    def init(self) -> None:
        self.evenings_held = 0

    def next(self) -> None:
        if self.position:
            self.evenings_held += 1
            if self.evenings_held == 3:
                self.sell(size=self.units)
            return
        self.evenings_held = 0
        if self.orders:
            self.orders[0].cancel()
        closes = self.data.Close[-50:]
        if len(closes) == 50 and closes[-1] > np.mean(closes):
            self.buy(size=self.units, limit=0.98 * closes[-1])
