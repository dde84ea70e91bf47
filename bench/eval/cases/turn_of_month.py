from backtesting import Strategy


class TurnOfMonth(Strategy):
    first_day = 25
    exit_bar = 3
    units = 100

    def init(self) -> None:
        self.month = 0
        self.bars_in_month = 0

    def next(self) -> None:
        today = self.data.index[-1]
        self.bars_in_month = self.bars_in_month + 1 if today.month == self.month else 1
        self.month = today.month
        if self.position:
            if self.bars_in_month == self.exit_bar:
                self.position.close()
        elif today.day >= self.first_day:
            self.buy(size=self.units)
