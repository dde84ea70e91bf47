import talib
from backtesting import Strategy
from backtesting.lib import crossover


class EmaReversal(Strategy):
    fast = 12
    slow = 26
    units = 200

    def init(self) -> None:
        self.fast_average = self.I(talib.EMA, self.data.Close, self.fast)
        self.slow_average = self.I(talib.EMA, self.data.Close, self.slow)

    def next(self) -> None:
        if crossover(self.fast_average, self.slow_average):
            self.position.close()
            self.buy(size=self.units)
        elif crossover(self.slow_average, self.fast_average):
            self.position.close()
            self.sell(size=self.units)
