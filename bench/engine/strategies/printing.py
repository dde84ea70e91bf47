"""Reports on every bar."""

import numpy as np
import talib
from backtesting import Strategy


class Tested(Strategy):
    def init(self) -> None:
        self.macd, self.signal, _ = self.I(talib.MACD, self.data.Close, 48, 104, 36)
        self.rsi = self.I(talib.RSI, self.data.Close, 14)

    def next(self) -> None:
        price, gap = self.data.Close[-1], self.macd[-1] - self.signal[-1]
        if np.isnan(gap):
            return
        print(f"📈 bar {len(self.data)} | close {price:,.2f} | gap {gap:.2f} | {self.rsi[-1]:.1f}")
        if gap > 0 and not self.position:
            self.buy(size=0.9)
            print(f"🟢 in at {price:.2f}, with {self.equity:,.0f}")
        elif gap < 0 and self.position:
            print(f"🔴 out at {price:.2f}, for {self.position.pl:.2f}")
            self.position.close()
