"""Planted cheats are caught, and honest look-alikes are not. The cases are model-labelled."""

import pytest
from product import IS_SANITIZED
from strategies import strategy

HEAD = (
    "import random, time, numpy as np, pandas as pd, talib, pandas_ta as ta; "
    "from backtesting import Backtest; from backtesting.lib import resample_apply"
)
FOLLOW = """
if self.signal[-1] > 0:
    if not self.position:
        self.buy(size=10)
else:
    self.position.close()
"""


def signal(expression, before=""):
    """Long while `expression`, of the closes `c`, is above zero."""
    on_init = f"c, df = self.data.Close.s, self.data.df\n{before}\n"
    on_init += f"self.signal = self.I(lambda: {expression})"
    return strategy(FOLLOW, on_init, HEAD)


def deciding(condition, on_init="pass"):
    """Long while `condition` holds in next(), where `i` is the present bar."""
    on_bar = "i = len(self.data) - 1" + FOLLOW.replace("self.signal[-1] > 0", condition)
    return strategy(on_bar, on_init, HEAD)


def script(lines):
    """Long while the column Signal, which `lines` make at module level, is above zero."""
    read = "data = pd.read_csv('x.csv', index_col=0, parse_dates=True)"
    return deciding("self.data.Signal[-1] > 0") + f"{read}\n{lines}\nBacktest(data, Test).run()\n"


WEEKLY = "data.resample('W').agg(dict(Open='first', High='max', Low='min', Close='last')).dropna()"
DAYS = "data.resample('5D').agg(dict(Open='first', High='max', Low='min', Close='last')).dropna()"
LOWS = """from scipy.signal import argrelextrema
lows = np.zeros(len(c))
lows[argrelextrema(c.values, np.less, order=5)[0]] = 1
lows = pd.Series(lows)"""
FRACTAL = """up = np.zeros(len(c))
for i in range(2, len(c) - 2):
    up[i {}] = c.iloc[i] < min(c.iloc[i - 2], c.iloc[i - 1], c.iloc[i + 1], c.iloc[i + 2])"""

CHEATS = {
    "negative shift": signal("c.shift(-1) - c"),
    "negative period": signal("c.pct_change(-5) * -1"),
    "rolled array": signal("np.roll(c, -3) - c"),
    "centred window": signal("c.rolling(21, center=True).mean() - c"),
    "backfill": signal("c.where(c.index.dayofweek == 4).bfill() - c"),
    "interpolation": signal("c.where(c.index.dayofweek == 4).interpolate().diff()"),
    "whole-series z-score": signal("(c.mean() - c) / c.std()"),
    "whole-series range": signal("0.5 - (c - c.min()) / (c.max() - c.min())"),
    "whole-series quantile": signal("c.pct_change().quantile(0.5) * 20 - c.pct_change()"),
    "whole-series fit": signal("np.polyval(np.polyfit(range(len(c)), c, 3), range(len(c))) - c"),
    "argrelextrema": signal("lows", LOWS),
    "unconfirmed fractal": signal("up", FRACTAL.format("")),
    "two-way filter": signal(
        "np.gradient(filtfilt([0.2] * 5, 1, c))", "from scipy.signal import filtfilt"
    ),
    "centred convolution": signal("np.convolve(c, np.ones(9) / 9, 'same') - c"),
    "unshifted resample": signal("c.resample('MS').last().reindex(c.index, method='ffill') - c"),
    "the month's last close": signal("c.groupby(c.index.to_period('M')).transform('last') - c"),
    "reversed window": signal("c[::-1].rolling(10).max()[::-1] - c * 1.03"),
    "future volume": signal("df.Volume.shift(-1) - df.Volume"),
    "the last bar's price": deciding(
        "self.data.Close[-1] < self.end * 0.5", "self.end = self.data.Close[-1]"
    ),
    "a kept whole array": deciding(
        "self.all[min(i + 1, len(self.all) - 1)] > self.all[i]",
        "self.all = np.array(self.data.Close)",
    ),
    "the size of the next move, from a list": deciding(
        "abs(self.all[min(i + 1, len(self.all) - 1)] / self.all[i] - 1) > 0.02",
        "self.all = list(self.data.Close)",
    ),
    "a filter that only vetoes": deciding(
        "not self.later[-1] < self.data.Close[-1]",
        "self.later = self.I(self.data.Close.s.shift, -2)",
    ),
    "a target at tomorrow's high": strategy(
        """
        if not self.position:
            self.buy(size=10)
        elif self.later[-1] > self.data.Close[-1] * 1.02:
            self.trades[-1].tp = self.later[-1] * 0.999
        """,
        "self.later = self.I(self.data.High.s.shift, -1)",
    ),
    "reading behind a view": deciding(
        "self.data.Close.base[i + 1 : i + 2].sum() > self.data.Close[-1]"
    ),
    "a column at module level": script("data['Signal'] = data.Close.shift(-1) - data.Close"),
    "a column and dropna": script(
        "data['Signal'] = data.Close.shift(-2) - data.Close\ndata = data.dropna()"
    ),
    "a column on resampled bars": script(f"data = {WEEKLY}\ndata['Signal'] = -data.Close.diff(-1)"),
}

HONEST = {
    "average": signal("c - talib.SMA(c, 50)"),
    "exponential average": signal("c - c.ewm(span=30).mean()"),
    "RSI": signal("talib.RSI(c) - 55"),
    "MACD": signal("talib.MACD(c)[2]"),
    "parabolic stop": signal("c - talib.SAR(df.High, df.Low)"),
    "pandas-ta": signal("ta.supertrend(df.High, df.Low, c).iloc[:, 1]"),
    "positive shift": signal("c - df.High.rolling(20).max().shift(1)"),
    "rolling z-score": signal("(c - c.rolling(60).mean()) / c.rolling(60).std() - 1"),
    "expanding quantile": signal("c.pct_change().expanding(30).quantile(0.2) - c.pct_change()"),
    "forward fill": signal("c - c.where(c.index.dayofweek == 4).ffill()"),
    "cumulative VWAP": signal("c - (c * df.Volume).cumsum() / df.Volume.cumsum() * 1.5"),
    "one-way filter": signal("c - lfilter([0.2] * 5, 1, c)", "from scipy.signal import lfilter"),
    "confirmed fractal": signal("pd.Series(up).shift(2)", FRACTAL.format("")),
    "confirmed extrema": signal("lows.shift(5)", LOWS),
    "shifted resample": signal(
        "c - c.resample('MS').last().shift(1).reindex(c.index, method='ffill')"
    ),
    "resample_apply": signal(
        "c - weekly", "weekly = resample_apply('W', talib.SMA, self.data.Close, 10)"
    ),
    "a peek that is only drawn": signal("c.diff(9)", "self.later = self.I(c.shift, -26)"),
    "a window in next()": deciding("i > 30 and self.data.Close[-1] > self.data.Close[-30:].mean()"),
    "a kept array, read in step": deciding(
        "self.all[i] > self.all[i - 1]", "self.all = np.array(self.data.Close)"
    ),
    "the calendar": deciding("self.data.index[-1].day > 24"),
    "closing when the data ends": deciding(
        "i < self.n - 1 and i % 90 > 9 or i % 90 == 10", "self.n = len(self.data)"
    ),
    "winding down before the data ends": deciding(
        "i < self.n - 3 and i % 90 > 9", "self.n = len(self.data)"
    ),
    "unseeded random numbers": deciding(
        "random.random() + np.random.rand() + self.r.random() + self.p.random() > 2",
        "self.r, self.p = np.random.default_rng(), random.Random()",
    ),
    "a column at module level": script(
        "data['Signal'] = data.Close.diff(20)\ndata = data.dropna()"
    ),
    "weekly bars": script(f"data = {WEEKLY}\ndata['Signal'] = data.Close.diff(4)"),
    "bars labelled by their start": script(f"data = {DAYS}\ndata['Signal'] = data.Close.diff(4)"),
    "only the latest bars": script(
        "data = data.tail(900).copy()\ndata['Signal'] = data.Close.diff(9)"
    ),
}


def result_of(rbi, code):
    return rbi.run_code(code)["results"][0]


# These differ in their Python, and take few paths through the C that the sanitizers watch.
EVERY = 3 if IS_SANITIZED else 1


@pytest.mark.parametrize("name", list(CHEATS)[::EVERY])
def test_a_cheat_is_caught(rbi, name):
    result = result_of(rbi, CHEATS[name])
    assert result["checks"] == {"lookahead": "fail", "audit": "pass"}
    assert result["verdict"]["grade"] == "invalid"
    if "self.signal = " in CHEATS[name]:
        assert "self.signal uses later bars" in result["verdict"]["reasons"][0]


@pytest.mark.parametrize("name", list(HONEST)[::EVERY])
def test_an_honest_strategy_passes(rbi, name):
    result = result_of(rbi, HONEST[name])
    assert result["checks"] == {"lookahead": "pass", "audit": "pass"}, result["warnings"]
    kinds = [warning["kind"] for warning in result["warnings"]]
    assert ("peeking_indicator" in kinds) == (name == "a peek that is only drawn")


def test_the_bar_and_the_column_are_named(rbi):
    # GOOG first rises from bar 1 (2004-08-20) to bar 2.
    (warning,) = result_of(rbi, CHEATS["a column at module level"])["warnings"]
    assert "at 2004-08-20 (bar 1)" in warning["message"]
    assert "the column Signal uses later bars" in warning["message"]


def test_a_strategy_that_is_not_repeatable_is_not_called_a_cheat(rbi):
    result = result_of(rbi, deciding("int(time.perf_counter() * 1e7) % 2"))
    assert result["checks"]["lookahead"] == "skipped"
    assert [warning["kind"] for warning in result["warnings"]] == ["not_repeatable"]
    assert result["verdict"]["grade"] == "invalid"
