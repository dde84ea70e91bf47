import talib
from backtesting import Strategy


class BreakdownShort(Strategy):
    period = 15
    hold = 5
    units = 100

    def init(self) -> None:
        self.lowest = self.I(talib.MIN, self.data.Close, self.period)

    def next(self) -> None:
        if self.position:
            if len(self.data) - self.trades[0].entry_bar >= self.hold:
                self.position.close()
        elif self.data.Close[-1] < self.lowest[-2]:
            self.sell(size=self.units)
