"""Moves its stop-loss on every bar."""

import talib
from backtesting import Strategy


class Tested(Strategy):
    def init(self) -> None:
        self.top = self.I(talib.MAX, self.data.High, 96)
        self.atr = self.I(talib.ATR, self.data.High, self.data.Low, self.data.Close, 20)

    def next(self) -> None:
        stop = self.data.Close[-1] - 6 * self.atr[-1]
        for trade in self.trades:
            trade.sl = max(trade.sl, stop)
        if not self.position and self.data.Close[-1] > self.top[-2]:
            self.buy(size=0.9, sl=stop)
