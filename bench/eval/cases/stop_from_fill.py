from backtesting import Strategy


class StopFromFill(Strategy):
    stop = 0.05
    target = 0.06
    units = 100

    def init(self) -> None:
        pass

    def next(self) -> None:
        closes = self.data.Close
        if self.position:
            trade = self.trades[0]
            if trade.sl is None:
                trade.sl = trade.entry_price * (1 - self.stop)
                trade.tp = trade.entry_price * (1 + self.target)
        elif len(closes) > 3 and closes[-1] < closes[-2] < closes[-3] < closes[-4]:
            self.buy(size=self.units)
