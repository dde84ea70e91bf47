// Sources to start from. Only a script can be tested without a model.

export const IDEAS = {
  "Trend following":
    "Buy when the close is above the highest high of the previous 40 days. Keep a stop three " +
    "14-day average true ranges below the highest close since entry, and never lower it.",
  "Mean reversion":
    "Buy when the 2-day RSI is under 10 and the close is above its 200-day average. Sell when " +
    "the close rises above its 5-day average.",
};

export const SCRIPTS = {
  "A script": `import talib
from backtesting import Strategy
from backtesting.lib import crossover


class AverageCross(Strategy):
    fast = 10
    slow = 20

    def init(self):
        self.fast_average = self.I(talib.SMA, self.data.Close, self.fast)
        self.slow_average = self.I(talib.SMA, self.data.Close, self.slow)

    def next(self):
        if crossover(self.fast_average, self.slow_average):
            self.buy()
        elif crossover(self.slow_average, self.fast_average):
            self.position.close()
`,
  "A rotation": `from rbi import Portfolio


class Rotation(Portfolio):
    months = 12
    top = 3

    def weights(self, data):
        monthly = data.Close.resample("ME").last()
        rank = monthly.pct_change(self.months).rank(axis=1, ascending=False)
        return (rank <= self.top) / self.top
`,
};
