"""A strategy with a bug that rbi catches: shift(-1) reads tomorrow's close."""

from backtesting import Strategy


class LookAhead(Strategy):
    def init(self) -> None:
        self.tomorrow = self.I(lambda: self.data.Close.s.shift(-1))

    def next(self) -> None:
        if self.tomorrow[-1] <= self.data.Close[-1]:
            self.position.close()
        elif not self.position:
            self.buy()
