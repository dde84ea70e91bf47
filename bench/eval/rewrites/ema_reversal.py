from backtesting import Strategy


class EmaReversal(Strategy):
    units = 200

    def init(self) -> None:
        closes = self.data.Close.s
        self.gap = self.I(lambda: closes.ewm(span=12).mean() - closes.ewm(span=26).mean())

    def next(self) -> None:
        if len(self.data) < 2 or (self.gap[-1] > 0) == (self.gap[-2] > 0):
            return
        change = (self.units if self.gap[-1] > 0 else -self.units) - self.position.size
        if change > 0:
            self.buy(size=change)
        elif change < 0:
            self.sell(size=-change)
