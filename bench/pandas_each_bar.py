"""Works out its bands with pandas on every bar, as model-written strategies often do."""

import pandas as pd
from backtesting import Strategy


class Tested(Strategy):  # type: ignore[misc]
    window = 20

    def init(self) -> None:
        pass

    def next(self) -> None:
        closes = pd.Series(self.data.Close[-2 * self.window :]).rolling(self.window)
        middle, spread = closes.mean().iloc[-1], closes.std().iloc[-1]
        if self.position and self.data.Close[-1] > middle:
            self.position.close()
        elif not self.position and self.data.Close[-1] < middle - 2 * spread:
            self.buy()
