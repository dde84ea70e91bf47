"""A lean next() over many indicators."""

import talib
from backtesting import Strategy


class Tested(Strategy):
    fast = 20
    slow = 100

    def init(self) -> None:
        high, low, close = self.data.High, self.data.Low, self.data.Close
        self.fast_line = self.I(talib.EMA, close, self.fast)
        self.slow_line = self.I(talib.EMA, close, self.slow)
        self.rsi = self.I(talib.RSI, close, 14)
        self.adx = self.I(talib.ADX, high, low, close, 14)
        self.atr = self.I(talib.ATR, high, low, close, 14)
        self.volume = self.I(talib.SMA, self.data.Volume, 20)
        self.top = self.I(talib.MAX, high, 48)
        self.bottom = self.I(talib.MIN, low, 48)

    def next(self) -> None:
        price = self.data.Close[-1]
        if self.position:
            if price < self.bottom[-2] or self.rsi[-1] > 85:
                self.position.close()
        elif (
            self.fast_line[-1] > self.slow_line[-1]
            and self.adx[-1] > 20
            and price > self.top[-2] - 0.1 * self.atr[-1]
            and self.data.Volume[-1] > self.volume[-1]
        ):
            self.buy()
