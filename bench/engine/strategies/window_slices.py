"""Works out its levels from slices on every bar."""

import numpy as np
import talib
from backtesting import Strategy


class Tested(Strategy):
    window = 40

    def init(self) -> None:
        self.trend = self.I(talib.SMA, self.data.Close, 100)

    def next(self) -> None:
        price = self.data.Close[-1]
        ceiling = max(self.data.High[-self.window - 1 : -1])
        floor = self.data.Low[-self.window - 1 : -1].min()
        usual_volume = np.mean(self.data.Volume[-self.window :])
        if self.position:
            if price < floor:
                self.position.close()
        elif price > ceiling and price > self.trend[-1] and self.data.Volume[-1] > usual_volume:
            self.buy(size=0.9)
