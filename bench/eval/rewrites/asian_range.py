from backtesting import Strategy


class AsianRange(Strategy):
    units = 50_000

    def init(self) -> None:
        bars = self.data.df
        days, hours = bars.index.date, bars.index.hour
        top = bars["High"].where(hours < 7).groupby(days).cummax().groupby(days).ffill()
        bottom = bars["Low"].where(hours < 7).groupby(days).cummin().groupby(days).ffill()
        side = (bars["Close"] > top).astype(int) - (bars["Close"] < bottom).astype(int)
        self.side = self.I(lambda: side.where((hours >= 7) & (hours <= 12), 0))

    def next(self) -> None:
        if self.position:
            if self.data.index[-1].hour >= 19:
                self.position.close()
        elif self.side[-1] > 0:
            self.buy(size=self.units)
        elif self.side[-1] < 0:
            self.sell(size=self.units)
