import talib
from backtesting import Strategy


class DonchianBreakout(Strategy):
    entry_days = 20
    exit_days = 10
    units = 100

    def init(self) -> None:
        self.highest = self.I(talib.MAX, self.data.High, self.entry_days)
        self.lowest = self.I(talib.MIN, self.data.Low, self.exit_days)

    def next(self) -> None:
        close = self.data.Close[-1]
        if self.position:
            if close < self.lowest[-2]:
                self.position.close()
        elif close > self.highest[-2]:
            self.buy(size=self.units)
