import talib
from backtesting import Strategy


class VolumeBreakout(Strategy):
    days = 10
    volume_days = 5
    surge = 1.2
    period = 10
    units = 100

    def init(self) -> None:
        self.highest = self.I(talib.MAX, self.data.Close, self.days)
        self.usual = self.I(lambda: self.data.Volume.s.rolling(self.volume_days).mean())
        self.average = self.I(talib.EMA, self.data.Close, self.period)

    def next(self) -> None:
        close = self.data.Close[-1]
        if self.position:
            if close < self.average[-1]:
                self.position.close()
        elif close > self.highest[-2] and self.data.Volume[-1] > self.surge * self.usual[-2]:
            self.buy(size=self.units)
