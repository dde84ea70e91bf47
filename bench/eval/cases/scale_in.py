import talib
from backtesting import Strategy


class ScaleIn(Strategy):
    rsi_period = 4
    oversold = 30
    recovered = 55
    most = 3
    units = 100

    def init(self) -> None:
        self.rsi = self.I(talib.RSI, self.data.Close, self.rsi_period)

    def next(self) -> None:
        steps = len(self.trades)
        if not steps:
            if self.rsi[-1] < self.oversold:
                self.buy(size=self.units)
        elif self.rsi[-1] > self.recovered:
            self.position.close()
        elif steps < self.most and self.data.Close[-1] < self.trades[-1].entry_price:
            self.buy(size=self.units * (steps + 1))
