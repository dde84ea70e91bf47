import pandas as pd
from backtesting import Strategy


def wilder(values: pd.Series, period: int) -> pd.Series:
    return values.ewm(alpha=1 / period, adjust=False).mean()


def rsi(closes: pd.Series, period: int) -> pd.Series:
    change = closes.diff()
    return 100 * wilder(change.clip(lower=0), period) / wilder(change.abs(), period)


class WeeklyFilter(Strategy):
    units = 100

    def init(self) -> None:
        self.rsi = self.I(rsi, self.data.Close.s, 3)
        self.weekly = []

    def next(self) -> None:
        times = self.data.index
        if len(times) > 1 and times[-1].isocalendar()[1] != times[-2].isocalendar()[1]:
            self.weekly.append(self.data.Close[-2])
        is_up = len(self.weekly) >= 10 and self.weekly[-1] > sum(self.weekly[-10:]) / 10
        if self.position and self.rsi[-1] > 70:
            self.position.close()
        if not self.position and is_up and self.rsi[-1] < 30:
            self.buy(size=self.units)
