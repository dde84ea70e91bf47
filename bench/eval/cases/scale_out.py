import talib
from backtesting import Strategy
from backtesting.lib import crossover


class ScaleOut(Strategy):
    period = 30
    gain = 0.04
    units = 200

    def init(self) -> None:
        self.average = self.I(talib.SMA, self.data.Close, self.period)

    def next(self) -> None:
        close = self.data.Close[-1]
        if not self.position:
            if crossover(self.data.Close, self.average):
                self.buy(size=self.units)
        elif close < self.average[-1]:
            self.position.close()
        elif self.position.size == self.units and close >= self.trades[0].entry_price * (
            1 + self.gain
        ):
            self.position.close(0.5)
