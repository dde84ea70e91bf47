"""The audit, the reasons for no trades, the broker's flags, and advice on common mistakes."""

import warnings

import backtesting.test
import pytest
from backtesting import Backtest
from backtesting.lib import FractionalBacktest
from strategies import BUY_ONCE, SMA_CROSS, strategy

pytestmark = pytest.mark.warm

HEAD = "import numpy as np, talib, pandas_ta as ta; from backtesting import Backtest"

LIBRARY = ("--engine", "reference")


def with_settings(code, settings):
    return f"{code}\nBacktest(data, Test, {settings}).run()\n"


def test_the_librarys_impossible_fill_is_named_with_its_bar_and_setting(rbi):
    rows = ["40,41,39,40"] * 3 + ["50,51,49,50"] * 3
    rbi.write(
        "gap.csv",
        "Date,Open,High,Low,Close\n"
        + "".join(f"2024-01-0{i + 1},{row}\n" for i, row in enumerate(rows)),
    )
    code = strategy("if len(self.data) == 3: self.buy(size=1, stop=43)", head=HEAD)
    run = rbi.run_code(with_settings(code, "trade_on_close=True"), "--data", "gap.csv", *LIBRARY)
    result = run["results"][0]
    assert (result["checks"]["audit"], result["verdict"]["grade"]) == ("fail", "invalid")
    reason = result["verdict"]["reasons"][0]
    assert "filled at 43 on 2024-01-04 (bar 3), when prices ran only from 49 to 51" in reason
    assert "trade_on_close=True" in reason


BUSY = """
price, bar = self.data.Close[-1], len(self.data)
if bar % 7 == 0:
    self.sell(size=0.2, tp=price * 0.97)
if bar % 5 == 0:
    self.buy(size=0.2, limit=price * 0.99)
if bar % 11 == 0:
    self.position.close(0.5)
"""


@pytest.mark.parametrize(
    "settings",
    [
        "trade_on_close=1, hedging=True",
        "spread=0.002, margin=0.5, finalize_trades=False",
        "commission=(5, 0.001), trade_on_close=True",
        "commission=lambda size, price: 3 + abs(size) * 0.01",
        "commission=-0.0005, exclusive_orders=True",
        "margin=0.02",
    ],
)
def test_every_broker_setting_passes_the_audit(rbi, settings):
    result = rbi.run_code(with_settings(strategy(BUSY, head=HEAD), settings))["results"][0]
    assert result["checks"] == {"lookahead": "pass", "audit": "pass"}, result["warnings"]


def test_a_strategy_that_lowers_the_prices_that_it_pays_gains_nothing(rbi):
    """The gate follows plain assignments, so the array goes through a list."""
    on_init = "max([self.data.Open], key=len)[:9] *= 0.5"
    honest = rbi.run_code(BUY_ONCE)["results"][0]
    code = BUY_ONCE.replace("pass", on_init, 1)
    own, librarys = rbi.json("rerun", rbi.run_code(code)["run"], *LIBRARY)["results"]
    assert own["metrics"]["equity_final"] == honest["metrics"]["equity_final"]
    assert "changed_prices" in [correction["kind"] for correction in own["corrections"]]
    assert librarys["checks"]["audit"] == "fail"


@pytest.mark.parametrize(
    ("code", "flags", "cause", "words"),
    [
        (strategy(), [], "no_orders", "no order was placed"),
        (strategy("self.buy(size=10**7)"), [], "cancelled", "cancelled for lack of cash"),
        (BUY_ONCE, ["--cash", 50], "price_exceeds_cash", "pass --fractional"),
        (strategy("self.buy(limit=1)"), [], "unfilled", "never reached"),
        (
            strategy(on_init="self.a = self.I(talib.SMA, self.data.Close, 2140)", head=HEAD),
            [],
            "warmup",
            "took 2139 of the 2148 bars",
        ),
        (
            strategy(on_init="self.a = self.I(talib.SMA, self.data.Close, 3000)", head=HEAD),
            [],
            "nan_indicator",
            "self.a is all NaN",
        ),
    ],
)
def test_no_trades_has_its_cause(rbi, code, flags, cause, words):
    result = rbi.run_code(code, *flags)["results"][0]
    (warning,) = result["warnings"]
    assert (warning["kind"], warning["cause"]) == ("no_trades", cause)
    assert words in result["verdict"]["reasons"][0]


def test_mostly_cancelled_orders_are_warned_of(rbi):
    code = strategy("self.buy(size=1 if len(self.data) == 9 else 10**7)")
    (warning,) = rbi.run_code(code)["results"][0]["warnings"]
    assert warning["message"].startswith("2145 of its 2147 orders were cancelled")  # 1 came last


@pytest.mark.parametrize(
    ("flags", "library", "settings"),
    [
        (["--fractional", "--cash", 50], FractionalBacktest, {"cash": 50}),
        (["--spread", 0.001, "--margin", 0.9], Backtest, {"spread": 0.001, "margin": 0.9}),
    ],
)
def test_broker_flags_mean_what_they_do_in_the_library(rbi, flags, library, settings):
    names = {}
    exec(SMA_CROSS, names)
    defaults = {"cash": 1e6, "commission": 0.001, "finalize_trades": True, "exclusive_orders": True}
    with warnings.catch_warnings(action="ignore"):
        stats = library(backtesting.test.GOOG, names["SmaCross"], **defaults | settings).run()
    flags = ["--exclusive-orders", "--commission", 0.001, *LIBRARY, *flags]
    result = rbi.run_code(SMA_CROSS, *flags)["results"][0]
    assert result["metrics"]["equity_final"] == pytest.approx(stats["Equity Final [$]"], rel=1e-12)
    assert result["metrics"]["commissions"] == pytest.approx(stats["Commissions [$]"])
    assert (result["checks"], result["warnings"]) == ({"lookahead": "pass", "audit": "pass"}, [])


@pytest.mark.parametrize(
    ("on_init", "on_bar", "advice"),
    [
        ("pass", "self.buy(size=self.equity / 333)", "units = int("),
        ("self.I(lambda: 5)", "pass", "an array as long as the data"),
        ("self.I(talib.ATR, self.data.Close, 14)", "pass", "timeperiod=14"),
        ("self.I(talib.SMA(self.data.Close, 5))", "pass", "give self.I the function"),
        ("a, b = self.I(talib.MACD, self.data.Close)", "pass", "MACD and BBANDS have three"),
        ("x = self.data.Close; x.rolling(5)", "pass", "self.data.Close.s"),
        ("pass", "x = self.data.Close; x.iloc[-1]", "x[-1]"),
        ("pass", "self.position.entry_price", "self.trades[-1].entry_price"),
        ("pass", "self.position.sl", "self.trades[-1].sl"),
        ("pass", "self.buy(tp=0.02)", "prices, not distances"),
        ("pass", "self.data.close", "spelt so"),
    ],
)
def test_a_common_mistake_gets_the_right_spelling(rbi, on_init, on_bar, advice):
    assert advice in rbi.run_code(strategy(on_bar, on_init, HEAD), expect=1)["error"]["message"]


def test_a_strategy_cannot_move_the_start_of_buy_and_hold(rbi):
    on_bar = "if len(self.data) == 2100: max([self.x], key=len)[:2090] = np.nan"
    code = strategy(on_bar, "self.x = self.I(np.array, self.data.Close)", HEAD)
    result = rbi.run_code(code)["results"][0]
    assert result["metrics"]["buy_hold_return_pct"] == pytest.approx((806.19 / 100.34 - 1) * 100)
