"""The lightest case: two averages, long or flat."""

import talib
from backtesting import Strategy
from backtesting.lib import crossover


class Tested(Strategy):
    fast = 20
    slow = 100

    def init(self) -> None:
        self.fast_line = self.I(talib.SMA, self.data.Close, self.fast)
        self.slow_line = self.I(talib.SMA, self.data.Close, self.slow)

    def next(self) -> None:
        if crossover(self.fast_line, self.slow_line):
            self.buy()
        elif crossover(self.slow_line, self.fast_line):
            self.position.close()
