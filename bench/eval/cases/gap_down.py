from backtesting import Strategy


class GapDown(Strategy):
    gap = 0.01
    hold = 2
    units = 100

    def init(self) -> None:
        pass

    def next(self) -> None:
        opened, closes = self.data.Open[-1], self.data.Close
        if self.position:
            if len(self.data) - self.trades[0].entry_bar >= self.hold:
                self.position.close()
        elif len(closes) > 1 and opened < closes[-2] * (1 - self.gap) and closes[-1] > opened:
            self.buy(size=self.units)
