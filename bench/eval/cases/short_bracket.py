import talib
from backtesting import Strategy


class ShortBracket(Strategy):
    rsi_period = 14
    atr_period = 14
    level = 60
    stop_atrs = 1.5
    target_atrs = 2.5
    hold = 24
    units = 100_000

    def init(self) -> None:
        self.rsi = self.I(talib.RSI, self.data.Close, self.rsi_period)
        self.atr = self.I(
            talib.ATR, self.data.High, self.data.Low, self.data.Close, self.atr_period
        )

    def next(self) -> None:
        close, atr = self.data.Close[-1], self.atr[-1]
        if self.position:
            if len(self.data) - self.trades[0].entry_bar >= self.hold:
                self.position.close()
        elif self.rsi[-2] > self.level > self.rsi[-1]:
            self.sell(
                size=self.units, sl=close + self.stop_atrs * atr, tp=close - self.target_atrs * atr
            )
