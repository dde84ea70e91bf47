from backtesting import Strategy


class SwingLow(Strategy):
    margin = 0.01
    units = 100

    def init(self) -> None:
        pass

    def next(self) -> None:
        if len(self.data) < 5:
            return
        high, low = self.data.High[-5:], self.data.Low[-5:]
        if self.position:
            if high[2] > max(high[0], high[1], high[3], high[4]):
                self.position.close()
        elif low[2] < min(low[0], low[1], low[3], low[4]):
            self.buy(size=self.units, sl=low[2] * (1 - self.margin))
