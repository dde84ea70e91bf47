from backtesting import Strategy


class PercentBracket(Strategy):
    jump = 0.03
    stop = 0.04
    target = 0.08
    units = 100

    def init(self) -> None:
        pass

    def next(self) -> None:
        close = self.data.Close[-1]
        if (
            len(self.data) > 1
            and not self.position
            and close > self.data.Close[-2] * (1 + self.jump)
        ):
            self.buy(size=self.units, sl=close * (1 - self.stop), tp=close * (1 + self.target))
