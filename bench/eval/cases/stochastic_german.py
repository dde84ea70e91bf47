import talib
from backtesting import Strategy
from backtesting.lib import crossover


class StochasticGerman(Strategy):
    period = 14
    smoothing = 3
    low = 30
    high = 75
    units = 100

    def init(self) -> None:
        self.k, self.d = self.I(
            talib.STOCH,
            self.data.High,
            self.data.Low,
            self.data.Close,
            fastk_period=self.period,
            slowk_period=self.smoothing,
            slowd_period=self.smoothing,
        )

    def next(self) -> None:
        if self.position:
            if self.k[-1] > self.high:
                self.position.close()
        elif crossover(self.k, self.d) and self.k[-1] < self.low:
            self.buy(size=self.units)
