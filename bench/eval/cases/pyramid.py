import talib
from backtesting import Strategy


class Pyramid(Strategy):
    entry_days = 20
    exit_days = 10
    step = 0.03
    most = 3
    units = 100

    def init(self) -> None:
        self.highest = self.I(talib.MAX, self.data.High, self.entry_days)
        self.lowest = self.I(talib.MIN, self.data.Low, self.exit_days)

    def next(self) -> None:
        close = self.data.Close[-1]
        if not self.position:
            if close > self.highest[-2]:
                self.buy(size=self.units)
        elif close < self.lowest[-2]:
            self.position.close()
        elif len(self.trades) < self.most and close >= self.trades[-1].entry_price * (
            1 + self.step
        ):
            self.buy(size=self.units)
