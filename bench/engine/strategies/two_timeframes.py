"""Dips on these bars, in the trend of four-hour ones."""

import talib
from backtesting import Strategy
from backtesting.lib import crossover, resample_apply


class Tested(Strategy):
    def init(self) -> None:
        self.rsi = self.I(talib.RSI, self.data.Close, 14)
        self.slow_rsi = resample_apply("4h", talib.RSI, self.data.Close, 14)
        self.slow_trend = resample_apply("4h", talib.EMA, self.data.Close, 50)

    def next(self) -> None:
        is_rising = self.data.Close[-1] > self.slow_trend[-1] and self.slow_rsi[-1] > 50
        if is_rising and not self.position and crossover(self.rsi, 40):
            self.buy(size=0.9)
        elif self.position and (not is_rising or crossover(70, self.rsi)):
            self.position.close()
