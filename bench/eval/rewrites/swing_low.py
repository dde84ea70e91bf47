import pandas as pd
from backtesting import Strategy


class SwingLow(Strategy):
    units = 100

    def init(self) -> None:
        low, high = self.data.Low.s, self.data.High.s
        others = (0, 1, 3, 4)
        lowest = pd.concat([low.shift(n) for n in others], axis=1).min(axis=1, skipna=False)
        highest = pd.concat([high.shift(n) for n in others], axis=1).max(axis=1, skipna=False)
        self.is_low = self.I(lambda: low.shift(2) < lowest)
        self.is_high = self.I(lambda: high.shift(2) > highest)

    def next(self) -> None:
        if self.is_low[-1] and not self.position:
            self.buy(size=self.units, sl=0.99 * self.data.Low[-3])
        elif self.is_high[-1] and self.position:
            self.position.close()
