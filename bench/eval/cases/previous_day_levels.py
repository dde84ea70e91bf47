import pandas as pd
from backtesting import Strategy


def previous_day_high(prices: pd.Series) -> pd.Series:
    days = prices.index.normalize()
    return prices.groupby(days).max().shift(1).reindex(days)


class PreviousDayLevels(Strategy):
    hold = 12
    units = 100_000

    def init(self) -> None:
        self.high = self.I(previous_day_high, self.data.High.s)
        self.low = self.I(lambda: -previous_day_high(-self.data.Low.s))

    def next(self) -> None:
        close = self.data.Close[-1]
        if self.position:
            if len(self.data) - self.trades[0].entry_bar >= self.hold:
                self.position.close()
        elif close > self.high[-1]:
            self.buy(size=self.units)
        elif close < self.low[-1]:
            self.sell(size=self.units)
