from backtesting import Strategy


class MondayDip(Strategy):
    units = 100

    def init(self) -> None:
        pass

    def next(self) -> None:
        day, closes = self.data.index[-1].weekday(), self.data.Close
        if self.position:
            if day in (3, 4):
                self.position.close()
        elif day == 0 and len(closes) > 1 and closes[-1] < closes[-2]:
            self.buy(size=self.units)
