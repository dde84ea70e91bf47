import numpy as np
from backtesting import Strategy


def bodies(
    opens: np.ndarray, highs: np.ndarray, lows: np.ndarray, closes: np.ndarray
) -> np.ndarray:
    ha_closes = (opens + highs + lows + closes) / 4
    ha_opens = np.full(len(opens), (opens[0] + closes[0]) / 2)
    for i in range(1, len(opens)):
        ha_opens[i] = (ha_opens[i - 1] + ha_closes[i - 1]) / 2
    return ha_closes - ha_opens


class HeikinAshi(Strategy):
    greens = 3
    reds = 2
    units = 100

    def init(self) -> None:
        self.body = self.I(bodies, self.data.Open, self.data.High, self.data.Low, self.data.Close)

    def next(self) -> None:
        if self.position:
            if max(self.body[-self.reds :]) < 0:
                self.position.close()
        elif len(self.data) >= self.greens and min(self.body[-self.greens :]) > 0:
            self.buy(size=self.units)
