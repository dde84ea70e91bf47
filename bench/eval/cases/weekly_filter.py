import pandas as pd
import talib
from backtesting import Strategy
from backtesting.lib import resample_apply


def lead_over_average(closes: pd.Series, period: int) -> pd.Series:
    return closes - closes.rolling(period).mean()


class WeeklyFilter(Strategy):
    weeks = 10
    rsi_period = 3
    oversold = 30
    overbought = 70
    units = 100

    def init(self) -> None:
        self.rsi = self.I(talib.RSI, self.data.Close, self.rsi_period)
        self.lead = resample_apply("W", lead_over_average, self.data.Close, self.weeks)

    def next(self) -> None:
        if self.position:
            if self.rsi[-1] > self.overbought:
                self.position.close()
        elif self.lead[-1] > 0 and self.rsi[-1] < self.oversold:
            self.buy(size=self.units)
