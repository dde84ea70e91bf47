import talib
from backtesting import Strategy
from backtesting.lib import crossover


class MacdSignal(Strategy):
    fast = 12
    slow = 26
    smoothing = 9
    units = 150

    def init(self) -> None:
        self.macd, self.signal, _ = self.I(
            talib.MACD, self.data.Close, self.fast, self.slow, self.smoothing
        )

    def next(self) -> None:
        if self.position:
            if crossover(self.signal, self.macd):
                self.position.close()
        elif crossover(self.macd, self.signal) and self.macd[-1] < 0:
            self.buy(size=self.units)
