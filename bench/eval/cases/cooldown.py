import talib
from backtesting import Strategy


class Cooldown(Strategy):
    period = 20
    stop = 0.03
    target = 0.05
    pause = 5
    units = 100

    def init(self) -> None:
        self.average = self.I(talib.SMA, self.data.Close, self.period)

    def next(self) -> None:
        if self.closed_trades:
            last = self.closed_trades[-1]
            if last.exit_price < last.entry_price and len(self.data) - last.exit_bar <= self.pause:
                return
        close = self.data.Close[-1]
        if not self.position and close > self.average[-1]:
            self.buy(size=self.units, sl=close * (1 - self.stop), tp=close * (1 + self.target))
