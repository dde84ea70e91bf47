from backtesting import Strategy


class ScaleOut(Strategy):
    half = 100

    def init(self) -> None:
        self.lead = self.I(lambda: self.data.Close.s - self.data.Close.s.rolling(30).mean())

    def next(self) -> None:
        if self.lead[-1] < 0:
            for trade in self.trades:
                trade.close()
        elif len(self.trades) == 2 and self.data.Close[-1] / self.trades[0].entry_price >= 1.04:
            self.trades[0].close()
        elif not self.trades and self.lead[-2] < 0 < self.lead[-1]:
            self.buy(size=self.half)
            self.buy(size=self.half)
