import talib
from backtesting import Strategy
from backtesting.lib import crossover


class SmaCross(Strategy):
    fast = 10
    slow = 30
    units = 100

    def init(self) -> None:
        self.fast_average = self.I(talib.SMA, self.data.Close, self.fast)
        self.slow_average = self.I(talib.SMA, self.data.Close, self.slow)

    def next(self) -> None:
        if self.position:
            if crossover(self.slow_average, self.fast_average):
                self.position.close()
        elif crossover(self.fast_average, self.slow_average):
            self.buy(size=self.units)
