from backtesting import Strategy


class StochasticGerman(Strategy):
    units = 100

    def init(self) -> None:
        low, high = self.data.Low.s.rolling(14).min(), self.data.High.s.rolling(14).max()
        k = (100 * (self.data.Close.s - low) / (high - low)).rolling(3).mean()
        self.k = self.I(lambda: k)
        self.lead = self.I(lambda: k - k.rolling(3).mean())

    def next(self) -> None:
        if self.position and self.k[-1] > 75:
            self.position.close()
        elif not self.position and self.lead[-2] <= 0 < self.lead[-1] and self.k[-1] < 30:
            self.buy(size=self.units)
