"""The broker's rules, on a few bars that can be worked out by hand, and on real prices."""

import csv
import datetime
from pathlib import Path

import pytest
from backtesting.test import GOOG
from strategies import strategy

pytestmark = pytest.mark.warm

QUIET = (100, 101, 99, 100)
HIGHER = (105, 106, 104, 105)
FREE = ("--commission", "0")


def run(rbi, code, *options, bars=None):
    """Returns the result, with its trades as (entry bar, exit bar, size, entry, exit)."""
    data = "sample:GOOG"
    if bars:
        days = (datetime.date(2023, 1, 2) + datetime.timedelta(n) for n in range(len(bars)))
        rows = (
            f"{day},{','.join(map(str, bar))},100\n" for day, bar in zip(days, bars, strict=True)
        )
        data = rbi.write("bars.csv", "Date,Open,High,Low,Close,Volume\n" + "".join(rows))
    made = rbi.run_code(code, "--data", data, *options)
    result = made["results"][-1]
    [path] = Path(made["dir"]).rglob("results/*/trades.csv")
    rows = list(csv.DictReader(path.read_text().splitlines()))
    names = ("entry_bar", "exit_bar", "size", "entry_price", "exit_price")
    assert result["checks"]["audit"] == "pass"
    assert result["checks"]["lookahead"] != "fail"
    return result | {
        "trades": [tuple(float(row[name]) for name in names) for row in rows],
        "profit": sum(float(row["profit"]) for row in rows),
        "corrected": {entry["kind"]: entry["count"] for entry in result["corrections"]},
        "run": made["run"],
    }


def on_bars(*steps, head=""):
    """Each step is the number of a bar and what next() does after it."""
    return strategy(
        "\n".join(f"if len(self.data) == {bar + 1}: {do}" for bar, do in steps), head=head
    )


def script(code, call="Backtest", **settings):
    head = "import pandas as pd\nfrom backtesting import Backtest\n"
    head += "from backtesting.lib import FractionalBacktest\n" * (call != "Backtest")
    options = ", ".join(f"{name}={value}" for name, value in settings.items())
    bars = "pd.read_csv('x.csv', index_col=0, parse_dates=True)"
    return f"{head}{code}\n{call}({bars}, Test, {options}).run()\n"


# The order, the bar that it meets, the trade as (entry, exit bar, exit), and the correction.
ENTRY_BARS = [
    ("buy(size=1, limit=98, sl=95, tp=104)", (100, 100, 90, 91), (98, 3, 95), "entry_bar_stop"),
    (
        "sell(size=1, limit=102, sl=104, tp=90)",
        (100, 110, 100, 109),
        (102, 3, 104),
        "entry_bar_stop",
    ),
    # The bar cannot tell whether its low came after the entry, so it did.
    ("buy(size=1, stop=102, sl=97, tp=103)", (100, 104, 96, 100), (102, 3, 97), "entry_bar_stop"),
    # Nor whether its high did, so it did not. The next bar opens above the target.
    ("buy(size=1, limit=98, tp=103)", (100, 104, 97, 99), (98, 4, 105), None),
    # But a close above the target surely came after the entry.
    ("buy(size=1, limit=98, tp=103)", (100, 104, 97, 104), (98, 3, 103), "entry_bar_target"),
    # It opens below both the limit and the stop-loss.
    ("buy(size=1, limit=98, sl=95)", (90, 91, 89, 90), (90, 3, 90), "entry_bar_stop"),
    # It opens above the stop, so 102 never trades.
    ("buy(size=1, stop=102, limit=110)", (104, 106, 103, 105), (104, 5, 105), "untraded_price"),
]


@pytest.mark.parametrize(("order", "bar", "trade", "kind"), ENTRY_BARS)
def test_the_bar_of_an_entry(rbi, order, bar, trade, kind):
    bars = [QUIET] * 3 + [bar, HIGHER, HIGHER]
    result = run(rbi, on_bars((2, f"self.{order}")), *FREE, bars=bars)
    entry, exit_bar, exit_price = trade
    assert result["trades"] == [(3, exit_bar, 1 if "buy" in order else -1, entry, exit_price)]
    assert result["corrected"] == ({kind: 1} if kind else {})


SKIPPED_STOP = [QUIET] * 3 + [(100, 100, 90, 91), HIGHER, HIGHER]
LIMIT_WITH_STOP = (2, "self.buy(size=1, limit=98, sl=95, tp=104)")


def test_the_reference_engine_keeps_the_librarys_faults_and_is_marked(rbi):
    result = run(rbi, on_bars(LIMIT_WITH_STOP), *FREE, "--engine", "reference", bars=SKIPPED_STOP)
    assert (result["profit"], result["rules"], result["corrections"]) == (7, "library", [])


def test_the_slower_loop_has_the_same_broker(rbi):
    code = on_bars((1, "self.kept = copy.copy(self.data)"), LIMIT_WITH_STOP, head="import copy")
    result = run(rbi, code, *FREE, bars=SKIPPED_STOP)
    assert "engine_fallback" in [warning["kind"] for warning in result["warnings"]]
    assert (result["profit"], result["rules"]) == (-3, "rbi")


def test_no_trade_on_real_prices_outlives_its_stop(rbi):
    on_bar = """
        for order in self.orders:
            if not order.is_contingent:
                order.cancel()
        if not self.position:
            price = self.data.Close[-1]
            self.buy(size=1, limit=price * 0.995, sl=price * 0.985, tp=price * 1.02)
    """
    result = run(rbi, strategy(on_bar), *FREE)
    expected, held = [], None
    rows = list(GOOG.itertuples())
    for i, bar in enumerate(rows[2:], 2):
        price, best = rows[i - 1].Close, bar.High
        if not held and bar.Low <= price * 0.995:
            held = i, min(bar.Open, price * 0.995), price * 0.985, price * 1.02
            best = bar.High if held[1] == bar.Open else bar.Close
        if held:
            entry_bar, entry, stop, target = held
            first = entry if entry_bar == i else bar.Open
            is_stopped = bar.Low <= stop and first < target
            if is_stopped or best >= target:
                expected.append(
                    (entry_bar, i, 1, entry, min(first, stop) if is_stopped else max(first, target))
                )
                held = None
    assert result["trades"][: len(expected)] == expected
    assert result["corrected"]["entry_bar_stop"] > 348


def test_the_last_trade_closes_where_buy_and_hold_does(rbi):
    bars = [QUIET] * 3 + [(89.68, 90, 86, 86.88)]
    result = run(rbi, on_bars((1, "self.buy()")), *FREE, bars=bars)
    assert result["trades"] == [(2, 3, 9_999, 100, 86.88)]
    assert result["metrics"]["return_pct"] == pytest.approx(
        result["buy_hold"]["return_pct"], abs=0.01
    )
    assert result["corrected"] == {"final_close": 1}


def test_a_fee_is_paid_once_for_each_fill(rbi):
    code = on_bars(
        (1, "self.buy(size=10)"), (3, "self.position.close(0.5)"), (6, "self.position.close()")
    )
    result = run(
        rbi, script(code, commission=(2, 0)), bars=[QUIET] * 5 + [(110, 111, 109, 110)] * 4
    )
    # Three fills at 2 each; 5 units gain nothing, and 5 gain 10.
    assert (result["costs"]["commission"], result["profit"]) == (6, 44)


def test_a_scripts_own_commission_is_charged(rbi):
    code = script(
        on_bars((1, "self.buy(size=10)")),
        commission="lambda size, price: max(1, abs(size) * price / 1010)",
    )
    result = run(rbi, code, bars=[QUIET] * 3 + [(202, 202, 202, 202)])
    assert (result["costs"]["commission"], result["profit"]) == (1 + 2, 1020 - 3)


def test_an_order_that_misses_only_by_a_gap_is_trimmed(rbi):
    code = on_bars((1, "self.buy(size=int(self.equity / self.data.Close[-1]))"))
    result = run(rbi, code, "--cash", "10000", bars=[QUIET] * 2 + [HIGHER] * 2)
    assert result["trades"][0][2] == 95  # 10,000 / (105 * 1.001)
    assert (result["orders"]["trimmed"], result["orders"]["cancelled"]) == (1, 0)


VOLATILITY_TARGET = strategy(
    """
    if self.data.index[-1].month != self.data.index[-2].month:
        units = int(0.25 / self.vol[-1] * self.equity / self.data.Close[-1])
        self.position.close()
        (self.buy if self.momentum[-1] > 0 else self.sell)(size=units)
    """,
    """
    close = self.data.Close.s
    self.momentum = self.I(lambda: close.pct_change(252))
    self.vol = self.I(lambda: close.pct_change().ewm(com=60).std() * 252**0.5)
    """,
)


def test_cancelled_orders_come_first_in_the_verdict_with_the_leverage_that_fills_them(rbi):
    result = run(rbi, VOLATILITY_TARGET, *FREE)
    assert [result["orders"][name] for name in ("placed", "filled", "cancelled")] == [91, 60, 30]
    assert "this is not the strategy as written" in result["verdict"]["sentence"]
    assert "leverage of up to 1.25, so pass --margin 0.79" in result["verdict"]["reasons"][0]

    again = rbi.json("rerun", result["run"], "--margin", "0.79")["results"][-1]
    assert (again["orders"]["cancelled"], again["metrics"]["trades"]) == (0, 90)
    assert again["metrics"]["return_pct"] == pytest.approx(42.5, abs=0.05)  # 42.7 to the last open


def test_buying_with_what_is_left_when_nothing_is_left_is_the_strategy_as_written(rbi):
    result = run(rbi, strategy("self.buy()"), *FREE, bars=[QUIET] * 30)
    assert result["orders"]["cancelled"] == 27
    assert result["orders"]["as_written"]


@pytest.mark.parametrize(
    ("on_bar", "flags"),
    [
        ('self.buy(at="close"); self.position.close()', ()),
        ('self.target(1, at="close"); self.target(0)', ()),
    ],
)
def test_buy_the_close_and_sell_the_open(rbi, on_bar, flags):
    result = run(rbi, strategy(on_bar), *FREE, "--fractional", *flags)
    nights = (GOOG.Open / GOOG.Close.shift())[2:]
    assert result["metrics"]["return_pct"] == pytest.approx((nights.prod() - 1) * 100)
    assert result["metrics"]["trades"] == len(nights)


def test_trade_on_close_fills_at_the_close_just_seen(rbi):
    bars = [QUIET, (100, 103, 99, 102), HIGHER, (105, 108, 104, 107), QUIET]
    code = on_bars((1, "self.buy(size=1)"), (3, "self.position.close()"))
    assert run(rbi, code, "--trade-on-close", bars=bars)["trades"] == [(1, 3, 1, 102, 107)]


def test_a_target_trades_only_the_difference(rbi):
    code = on_bars((1, "self.target(0.6)"), (2, "self.target(0.6)"), (3, "self.target(-0.5)"))
    bars = [QUIET] * 3 + [(200, 200, 200, 200)] * 3
    result = run(rbi, code, *FREE, "--cash", "10000", bars=bars)
    # 60 units double, to an equity of 16,000. 60% of that is 48 units, and half is 40.
    assert result["trades"] == [(2, 3, 12, 100, 200), (2, 4, 48, 100, 200), (4, 5, -40, 200, 200)]


def test_the_library_refuses_by_name_what_it_cannot_do(rbi):
    for on_bar, name in (('self.buy(at="close")', "buy(at="), ("self.target(1)", "self.target()")):
        path = rbi.write("mine.py", strategy(on_bar))
        arguments = "run", "--code", path, "--approve", "--engine", "reference"
        assert f"backtesting.py has no {name}" in rbi.error(*arguments, expect=2)
    result = run(rbi, strategy("self.target(1)"), bars=[QUIET] * 4)
    assert "cannot repeat" in rbi.error("export", result["run"], "--format", "script", expect=2)


def test_a_script_may_keep_a_price_named_target(rbi):
    code = strategy(
        "if not hasattr(self, 'target'): self.target = 104; self.buy(size=1, tp=self.target)"
    )
    assert run(rbi, code, bars=[QUIET] * 3 + [HIGHER])["trades"] == [(2, 3, 1, 100, 105)]


COIN = [(40_000, 40_100, 39_900, 40_000)] * 4


@pytest.mark.parametrize(
    ("size", "units"),
    [
        ("size=1", 1),
        ("size=1.5", 1.5),
        ("units=0.125", 0.125),
        ("size=0.5", 1.25),  # half of the cash
        ("size=0.25 * self.equity / self.data.Close[-1]", 0.625),
        ("size=int(0.25 * self.equity / self.data.Close[-1] * 100) / 100", 0.62),
        ("size=round(5000 / self.data.Close[-1], 4)", 0.125),
        ("size=0.625 * self.data.Close[-1] / self.equity", 0.625),  # a quarter of the cash
    ],
)
def test_fractional_sizes_are_real_units_at_real_prices(rbi, size, units):
    code = on_bars((1, f"self.buy({size}, sl=30_000)"))
    result = run(rbi, code, *FREE, "--fractional", "--cash", "100000", bars=COIN)
    assert result["trades"] == [(2, 3, pytest.approx(units), 40_000, 40_000)]


def test_half_the_equity_is_invested_however_small_the_account(rbi):
    code = script(
        on_bars((1, "self.buy(size=0.5 * self.equity / self.data.Close[-1])")),
        "FractionalBacktest",
        cash=10_000,
    )
    assert run(rbi, code, bars=COIN)["trades"] == [(2, 3, 0.125, 40_000, 40_000)]


def test_the_librarys_trailing_stop_sees_no_later_bars(rbi):
    code = strategy(
        "super().next()\nif not self.position: self.buy()",
        "super().init()\nself.set_trailing_sl(2)",
    )
    code = code.replace("backtesting import Strategy", "backtesting.lib import TrailingStrategy")
    result = run(rbi, code.replace("(Strategy)", "(TrailingStrategy)"))
    assert result["checks"]["lookahead"] == "pass"
    assert result["corrected"]["trailing_stop"] > 0


def test_the_small_trades_of_a_target_are_not_separate_bets(rbi):
    code = strategy("self.target(-0.6 if self.data.index[-1].year == 2008 else 0.6)")
    result = run(rbi, code)
    assert len(result["trades"]) > 1000 and result["luck"]["trades"]["bets"] == 3
    assert result["verdict"]["grade"] == "no_evidence"
    assert "comes from one stretch" in result["verdict"]["sentence"]


@pytest.mark.parametrize("last", ["self.target(0)", "self.position.close()", "self.target(-1)"])
def test_an_order_pays_its_fee_once_however_many_trades_it_closes(rbi, last):
    steps = [(bar, f"self.target({bar / 10})") for bar in (1, 2, 3)]
    result = run(rbi, on_bars(*steps, (4, last)), "--fee-per-order", 5, bars=[QUIET] * 8)
    # Three purchases and a sale; the end covers the short.
    assert result["costs"]["commission"] == 5 * (4 + ("-1" in last))
    assert result["profit"] == pytest.approx(-result["costs"]["commission"])


def test_the_return_before_costs_is_that_of_a_run_without_them(rbi):
    code = strategy('self.buy(at="close"); self.position.close()')
    paying = rbi.run_code(code, "--fractional")["results"][0]
    # Each night's gap, from the second close on, at 99.9999...% of the equity.
    nights = (GOOG.Open.shift(-1) / GOOG.Close).iloc[1:].prod()
    assert paying["return_before_costs_pct"] == pytest.approx(100 * (nights - 1), rel=0.01)
    assert paying["verdict"]["sentence"].endswith("costs alone turn its profit into a loss.")
