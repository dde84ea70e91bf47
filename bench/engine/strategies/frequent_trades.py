"""Reverses every few bars."""

import talib
from backtesting import Strategy


class Tested(Strategy):
    def init(self) -> None:
        self.rsi = self.I(talib.RSI, self.data.Close, 3)

    def next(self) -> None:
        if self.rsi[-1] < 25 and not self.position.is_long:
            self.position.close()
            self.buy(size=1)
        elif self.rsi[-1] > 75 and not self.position.is_short:
            self.position.close()
            self.sell(size=1)
