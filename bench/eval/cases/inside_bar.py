from backtesting import Strategy


class InsideBar(Strategy):
    units = 100

    def init(self) -> None:
        pass

    def next(self) -> None:
        for order in self.orders:
            order.cancel()
        high, low = self.data.High, self.data.Low
        if self.position:
            if self.data.Close[-1] < low[-2]:
                self.position.close()
        elif len(high) > 1 and high[-1] < high[-2] and low[-1] > low[-2]:
            self.buy(size=self.units, stop=high[-1])
