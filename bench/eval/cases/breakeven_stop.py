import talib
from backtesting import Strategy
from backtesting.lib import crossover


class BreakevenStop(Strategy):
    fast = 5
    slow = 20
    stop = 0.94
    target = 1.12
    trigger = 1.04
    units = 100

    def init(self) -> None:
        self.fast_average = self.I(talib.SMA, self.data.Close, self.fast)
        self.slow_average = self.I(talib.SMA, self.data.Close, self.slow)
        self.signal_close = 0.0

    def next(self) -> None:
        close = self.data.Close[-1]
        if self.position:
            if close > self.trigger * self.signal_close:
                self.trades[0].sl = self.trades[0].entry_price
        elif crossover(self.fast_average, self.slow_average):
            self.signal_close = close
            self.buy(size=self.units, sl=self.stop * close, tp=self.target * close)
