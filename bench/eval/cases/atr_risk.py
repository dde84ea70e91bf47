import talib
from backtesting import Strategy
from backtesting.lib import crossover


class AtrRisk(Strategy):
    period = 20
    atr_period = 14
    atrs = 2.0
    reward = 2.0
    risk = 0.005

    def init(self) -> None:
        self.average = self.I(talib.SMA, self.data.Close, self.period)
        self.atr = self.I(
            talib.ATR, self.data.High, self.data.Low, self.data.Close, self.atr_period
        )

    def next(self) -> None:
        if not self.position and crossover(self.data.Close, self.average):
            close, distance = self.data.Close[-1], self.atrs * self.atr[-1]
            units = int(self.equity * self.risk / distance)
            self.buy(size=units, sl=close - distance, tp=close + self.reward * distance)
