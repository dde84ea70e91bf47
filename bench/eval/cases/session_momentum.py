from backtesting import Strategy


class SessionMomentum(Strategy):
    entry_hour = 7
    exit_hour = 15
    lookback = 6
    units = 100_000

    def init(self) -> None:
        pass

    def next(self) -> None:
        hour, closes = self.data.index[-1].hour, self.data.Close
        if hour == self.exit_hour:
            self.position.close()
        elif hour == self.entry_hour and len(closes) > self.lookback:
            if closes[-1] > closes[-1 - self.lookback]:
                self.buy(size=self.units)
            elif closes[-1] < closes[-1 - self.lookback]:
                self.sell(size=self.units)
