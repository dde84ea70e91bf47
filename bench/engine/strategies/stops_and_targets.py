"""Both sides, sized by risk, each with a stop-loss and a take-profit."""

import talib
from backtesting import Strategy


class Tested(Strategy):
    risk = 0.005

    def init(self) -> None:
        self.rsi = self.I(talib.RSI, self.data.Close, 14)
        self.trend = self.I(talib.SMA, self.data.Close, 200)
        self.atr = self.I(talib.ATR, self.data.High, self.data.Low, self.data.Close, 14)

    def next(self) -> None:
        if self.position:
            return
        price, distance = self.data.Close[-1], 4 * self.atr[-1]
        size = int(min(round(self.equity * self.risk / distance), 0.9 * self.equity / price))
        if size >= 1 and self.rsi[-1] < 35 and price > self.trend[-1]:
            self.buy(size=size, sl=price - distance, tp=price + 2 * distance)
        elif size >= 1 and self.rsi[-1] > 65 and price < self.trend[-1]:
            self.sell(size=size, sl=price + distance, tp=price - 2 * distance)
