"""Holds several trades, looks at each on every bar, and scales out."""

import talib
from backtesting import Strategy
from backtesting.lib import crossover


class Tested(Strategy):
    def init(self) -> None:
        self.rsi = self.I(talib.RSI, self.data.Close, 14)
        self.trend = self.I(talib.SMA, self.data.Close, 300)

    def next(self) -> None:
        for trade in self.trades:
            if trade.pl_pct < -0.02 or len(self.data) - trade.entry_bar > 500:
                trade.close()
            elif trade.pl_pct > 0.03:
                trade.close(0.5)
        if (
            len(self.trades) < 4
            and self.data.Close[-1] > self.trend[-1]
            and crossover(self.rsi, 45)
        ):
            self.buy(size=0.2)
