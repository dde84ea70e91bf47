from backtesting import Strategy


class VixFilter(Strategy):
    level = 20
    units = 100

    def init(self) -> None:
        pass

    def next(self) -> None:
        is_calm = self.data.VIX[-1] < self.level
        if is_calm and not self.position:
            self.buy(size=self.units)
        elif not is_calm:
            self.position.close()
