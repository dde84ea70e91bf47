import talib
from backtesting import Strategy


class BollingerFade(Strategy):
    period = 20
    width = 2.0
    units = 100

    def init(self) -> None:
        self.upper, self.middle, self.lower = self.I(
            talib.BBANDS, self.data.Close, self.period, self.width, self.width
        )

    def next(self) -> None:
        close = self.data.Close[-1]
        if self.position.is_long:
            if close > self.middle[-1]:
                self.position.close()
        elif self.position.is_short:
            if close < self.middle[-1]:
                self.position.close()
        elif close < self.lower[-1]:
            self.buy(size=self.units)
        elif close > self.upper[-1]:
            self.sell(size=self.units)
