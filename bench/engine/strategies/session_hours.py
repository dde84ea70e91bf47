"""Reads the time on every bar, and enters with a stop order."""

import talib
from backtesting import Strategy


class Tested(Strategy):
    def init(self) -> None:
        self.top = self.I(talib.MAX, self.data.High, 16)
        self.bottom = self.I(talib.MIN, self.data.Low, 16)

    def next(self) -> None:
        now = self.data.index[-1]
        if now.hour == 8 and now.minute == 0 and now.weekday() < 5:
            self.buy(size=0.9, stop=self.top[-1] * 1.001, sl=self.bottom[-1])
        elif now.hour == 20:
            for order in self.orders:
                if not order.is_contingent:
                    order.cancel()
            self.position.close()
