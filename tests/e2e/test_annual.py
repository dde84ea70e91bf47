"""Annual figures, time in market and holding, against arithmetic and pandas."""

from pathlib import Path

import backtesting.test
import numpy as np
import pandas as pd
import pytest
from strategies import SMA_CROSS, strategy

pytestmark = pytest.mark.warm

HOLD = strategy("if not self.position: self.buy()")


def result_on(rbi, code, closes, *flags, **columns):
    """Each bar opens at the close before."""
    opens = closes.shift().bfill()
    ends = {"High": np.maximum(opens, closes), "Low": np.minimum(opens, closes)}
    bars = pd.DataFrame({"Open": opens, **ends, "Close": closes, "Volume": 1000, **columns})
    bars.to_csv(rbi.folder / "bars.csv", index_label="Date")
    return rbi.run_code(code, "--data", "bars.csv", "--commission", 0, *flags)["results"][0]


def walk(count, drift=0.0):
    steps = np.random.default_rng(3).normal(drift, 0.01, count)
    return pd.Series(100 * np.exp(steps.cumsum()), pd.bdate_range("2010-01-04", periods=count))


@pytest.mark.parametrize(
    ("frequency", "per_year"),
    [("BME", 12), ("MS", 12), ("QS", 4), ("2W", 26), ("3D", 365.25 / 3), ("D", 365)],
)
def test_a_year_holds_as_many_bars_as_the_dates_show(rbi, frequency, per_year):
    times = pd.date_range("2014-09-01", periods=120, freq=frequency)
    closes = pd.Series(100 * 1.14 ** (np.arange(120) / per_year), times)
    metrics = result_on(rbi, HOLD, closes, "--cash", 1e9)["metrics"]
    expected = (1.14 ** (118 / 119) - 1) * 100  # it holds for 118 of the 119 steps
    assert metrics["return_annual_pct"] == pytest.approx(expected, abs=0.001)
    assert metrics["cagr_pct"] == pytest.approx(expected, abs=0.06)  # 26 fortnights are 364 days


@pytest.mark.parametrize("rate", [0, 0.05])
def test_the_standard_sharpe_ratio_is_that_of_pandas_after_the_warm_up(rbi, rate):
    run = rbi.run_code(SMA_CROSS, "--data", "sample:GOOG", "--cash-rate", rate)
    [result] = run["results"]
    times = backtesting.test.GOOG.index
    equity = pd.read_csv(Path(run["dir"], "results/1/equity.csv")).equity.set_axis(times)
    equity = equity.iloc[result["warmup_bars"] :]
    days = equity.index.to_series().diff().dt.days
    excess = (equity.pct_change() - rate * days / 365).dropna()
    metrics, growth = result["metrics"], equity.iloc[-1] / equity.iloc[0]
    assert metrics["sharpe_standard"] == pytest.approx(excess.mean() / excess.std() * 252**0.5)
    assert metrics["sharpe_standard"] == result["luck"]["sharpe"]["annual"]
    assert metrics["return_annual_pct"] == pytest.approx(100 * growth ** (252 / len(excess)) - 100)
    assert metrics["cagr_pct"] == pytest.approx(100 * growth ** (365.25 / days.sum()) - 100)


def test_a_loss_on_the_first_day_is_in_the_annual_return(rbi):
    times = pd.date_range("2024-01-01", periods=24 * 40, freq="h")
    closes = pd.Series(np.r_[100, 100, 100, np.linspace(80, 90, len(times) - 3)], times)
    metrics = result_on(rbi, HOLD, closes)["metrics"]
    assert metrics["return_pct"] == pytest.approx(-10, abs=0.01)
    expected = (0.9 ** (365 * 24 / (len(times) - 1)) - 1) * 100
    assert metrics["return_annual_pct"] == pytest.approx(expected, abs=0.05)


@pytest.mark.parametrize(
    "orders",
    [
        "self.buy(size=1) if len(self.data) % 4 == 2 else self.position.close()",
        "if len(self.data) % 4 == 2: self.buy(size=1, at='close'); self.position.close()",
    ],
)
def test_a_trade_of_one_bar_is_in_the_market_for_one_bar(rbi, orders):
    metrics = result_on(rbi, strategy(orders), walk(100))["metrics"]
    assert (metrics["trades"], metrics["exposure_pct"]) == (25, 25)


@pytest.mark.parametrize("size", [0.9999, 0.3])
def test_holding_the_instrument_is_not_beyond_the_market(rbi, size):
    code = strategy(f"if not self.position: self.buy(size={size})")
    dividends = np.where(np.arange(1500) % 60 == 59, 2.0, 0)
    closes = walk(1500, drift=0.001)
    luck = result_on(rbi, code, closes, "--cash-rate", 0.03, Dividend=dividends)["luck"]
    assert luck["sharpe"]["probability"] > 0.95
    assert luck["beyond_market"]["probability"] is None


def test_buying_and_holding_gets_the_dividends_too(rbi):
    closes, dividends = walk(100), np.where(np.arange(100) == 80, 2.0, 0)
    code = strategy("if not self.position: self.buy(size=self.lot)") + "\n    lot = 1\n"
    result = result_on(rbi, code, closes, Dividend=dividends)
    holdout = rbi.json("sweep", "last", "--param", "lot=1,2")["sweep"]["holdout"]
    final = closes.iloc[-1] * (1 + 2 / closes.iloc[80])  # the dividend buys more units
    for figures, first in ((result, 0), (holdout, 69)):
        expected = pytest.approx((final / closes.iloc[first] - 1) * 100)
        assert figures["metrics"]["buy_hold_return_pct"] == expected
        assert figures["buy_hold"]["return_pct"] == expected
