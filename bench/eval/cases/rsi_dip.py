import talib
from backtesting import Strategy


class RsiDip(Strategy):
    rsi_period = 2
    oversold = 10
    trend = 100
    quick = 5
    units = 100

    def init(self) -> None:
        self.rsi = self.I(talib.RSI, self.data.Close, self.rsi_period)
        self.trend_average = self.I(talib.SMA, self.data.Close, self.trend)
        self.quick_average = self.I(talib.SMA, self.data.Close, self.quick)

    def next(self) -> None:
        close = self.data.Close[-1]
        if self.position:
            if close > self.quick_average[-1]:
                self.position.close()
        elif close > self.trend_average[-1] and self.rsi[-1] < self.oversold:
            self.buy(size=self.units)
