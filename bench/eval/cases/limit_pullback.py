import talib
from backtesting import Strategy


class LimitPullback(Strategy):
    period = 50
    discount = 0.02
    hold = 3
    units = 100

    def init(self) -> None:
        self.average = self.I(talib.SMA, self.data.Close, self.period)

    def next(self) -> None:
        for order in self.orders:
            order.cancel()
        close = self.data.Close[-1]
        if self.position:
            if len(self.data) - self.trades[0].entry_bar >= self.hold:
                self.position.close()
        elif close > self.average[-1]:
            self.buy(size=self.units, limit=close * (1 - self.discount))
