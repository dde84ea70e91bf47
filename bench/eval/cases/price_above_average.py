import talib
from backtesting import Strategy


class PriceAboveAverage(Strategy):
    period = 50
    share = 0.6

    def init(self) -> None:
        self.average = self.I(talib.SMA, self.data.Close, self.period)

    def next(self) -> None:
        close = self.data.Close[-1]
        if self.position:
            if close < self.average[-1]:
                self.position.close()
        elif close > self.average[-1]:
            self.buy(size=int(self.share * self.equity / close))
