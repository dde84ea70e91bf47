import talib
from backtesting import Strategy


class TrailingStop(Strategy):
    period = 20
    atr_period = 14
    atrs = 2.5
    units = 100

    def init(self) -> None:
        self.highest = self.I(talib.MAX, self.data.Close, self.period)
        self.atr = self.I(
            talib.ATR, self.data.High, self.data.Low, self.data.Close, self.atr_period
        )

    def next(self) -> None:
        level = self.data.Close[-1] - self.atrs * self.atr[-1]
        if self.position:
            self.trades[0].sl = max(self.trades[0].sl, level)
        elif self.data.Close[-1] > self.highest[-2]:
            self.buy(size=self.units, sl=level)
