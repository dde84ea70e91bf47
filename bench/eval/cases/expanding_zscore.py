from backtesting import Strategy


class ExpandingZscore(Strategy):
    least = 60
    threshold = -1.5
    hold = 4
    units = 100

    def init(self) -> None:
        returns = self.data.Close.s.pct_change()
        history = returns.expanding(self.least)
        self.score = self.I(lambda: (returns - history.mean()) / history.std())

    def next(self) -> None:
        if self.position:
            if len(self.data) - self.trades[0].entry_bar >= self.hold:
                self.position.close()
        elif self.score[-1] < self.threshold:
            self.buy(size=self.units)
