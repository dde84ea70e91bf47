import talib
from backtesting import Strategy


class LimitShortExpiry(Strategy):
    rsi_period = 5
    atr_period = 10
    overbought = 75
    neutral = 50
    atrs = 0.5
    life = 3
    units = 100

    def init(self) -> None:
        self.rsi = self.I(talib.RSI, self.data.Close, self.rsi_period)
        self.atr = self.I(
            talib.ATR, self.data.High, self.data.Low, self.data.Close, self.atr_period
        )
        self.placed = 0

    def next(self) -> None:
        if self.position:
            if self.rsi[-1] < self.neutral:
                self.position.close()
            return
        if self.orders and len(self.data) - self.placed >= self.life:
            self.orders[0].cancel()
        if not self.orders and self.rsi[-1] > self.overbought:
            self.placed = len(self.data)
            self.sell(size=self.units, limit=self.data.Close[-1] + self.atrs * self.atr[-1])
