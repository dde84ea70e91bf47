import numpy as np
from backtesting import Strategy


class AsianRange(Strategy):
    box_end = 6
    last_entry = 12
    exit_hour = 19
    units = 50_000

    def init(self) -> None:
        self.day = None
        self.top, self.bottom, self.has_traded = -np.inf, np.inf, False

    def next(self) -> None:
        now, close = self.data.index[-1], self.data.Close[-1]
        if now.date() != self.day:
            self.day = now.date()
            self.top, self.bottom, self.has_traded = -np.inf, np.inf, False
        if now.hour <= self.box_end:
            self.top = max(self.top, self.data.High[-1])
            self.bottom = min(self.bottom, self.data.Low[-1])
        elif now.hour <= self.last_entry and not self.has_traded:
            if close > self.top:
                self.has_traded = True
                self.buy(size=self.units)
            elif close < self.bottom:
                self.has_traded = True
                self.sell(size=self.units)
        elif now.hour == self.exit_hour:
            self.position.close()
