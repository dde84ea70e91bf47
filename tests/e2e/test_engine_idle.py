"""The native engine skips Python on a bar where next() would do nothing. Whatever it skips, all
that is printed, raised and traded must be as on the reference engine."""

import importlib
import os
import random
import textwrap

import numpy as np
import pandas as pd
import pytest
import talib.abstract
from engine_pair import LIB, make_bars
from strategies import strategy

BARS = 200  # the engine looks 64 ahead
SEEDS = int(os.environ.get("RBI_TEST_SEEDS", "12"))
HEAD = """
import math, warnings
import numpy as np, pandas as pd, talib
from backtesting.lib import cross, crossover
warnings.simplefilter("always")
LEVEL, LEVELS = 100, {"top": 101.0}

def above(value, level):
    for step in range(3, 0, -1):
        if value > level + step:
            return step
    return 0
"""
INIT = """
self.a = self.I(talib.SMA, self.data.Close, 3)
self.b = self.I(lambda: self.data.Open, name="b")
self.flag = self.I(lambda: self.data.Close > self.data.Open)
self.gappy = self.I(lambda: np.where(np.arange(len(self.data)) % 4 == 3, np.nan, self.data.Low))
self.plain, self.listed, self.side, self.stop = np.array(self.data.High), [1, 2.5], "long", None
self.data.df["extra"] = self.data.df.Close * 2
"""
C = "self.data.Close"

# Each is false on some bars, which need no Python, and true on the others.
FOLLOWED = f"""
{C}[-1] > self.a[-1] >= self.b[-2] - 1; self.data["extra"][-1] / 2 < self.b[-1] * 0.999
crossover(self.a, self.b); cross({C}, LEVEL); crossover(self.a[-1], 1) or self.flag
self.flag[-1] & ~True if False else self.flag[-1] | (self.a[-1] < 0); np.isnan(self.gappy[-1])
not self.gappy[-1] + 1 > 0; math.isnan(self.gappy[-1]) or pd.isna(self.gappy[-2])
len(self.data) % 7 == 0; -len(self.a) // 4 % 3 == 1; self.plain[len(self.data) - 1] > {C}[-1] + 1
max({C}[-5:-1]) < {C}[-1]; {C}[-9:].min() == {C}[-1]; np.std(self.b[-5:]) > self.b[-9:].std()
np.mean(self.data.Volume[-99:]) < self.data.Volume[-1]; self.plain[2 : len(self.data)].sum() > 4e3
max(self.gappy[-1], {C}[-1], 1) > self.a[-1]; min({C}[-1], self.gappy[-1]) < self.a[-1] - 1
abs({C}[-1] - self.b[-1]) > 1; int({C}[-1]) != round({C}[-1]); float(len(self.data)) / 8 > 7
self.data.index[-1].hour < 5; self.data.index[-2].weekday() == 2 + self.data.index[0].minute
above({C}[-1], self.a[-1] - 1); {C}[-1] > LEVELS["top"] - self.listed[-1] * len(self.listed)
self.stop is None and self.side == "long" and self.flag[-1]; hasattr(self, "no") or self.flag[-1]
self.position and self.position.pl > 0; self.equity < 1e6; self.trades and self.trades[0].pl_pct < 0
{C}.s.iloc[-1] > self.a.s.iloc[-5:].max(); self.data.df.extra.values[-1] > 2 * self.a[-1]
self.data.df["Low"].iloc[-3:].mean() > {C}[-1]; np.sum(self.b.s.iloc[-3:]) > 3 * {C}[-1]
pd.Series({C}).rolling(4).mean().iloc[-1] > {C}[-1]; {C}.s.rolling(window=5).std().iloc[-2] > 1
self.data.df.High.ewm(span=9, adjust=False).mean().iloc[-1] > self.data.High[-1]
talib.SMA({C}, 5)[-1] > {C}[-1]; crossover(talib.EMA({C}, timeperiod=4), self.a)
talib.ATR(self.data.High, self.data.Low, {C}, 3)[-1] > 2
"""
# Each fails, warns, or has a value that a careless reading would get wrong.
TRICKY = f"""
1 / (len(self.data) % 5) > 9; {C}[-1] / ({C}[-1] - self.b[-1]) > 99; {C}[-1] * 1e307 < 0
{C}[-30] < 0; {C}[len(self.data)] < 0; {C}[-1.0] < 0; {C}[:0].max() < 0; self.gappy[-2:].max() < 0
round({C}[-3:].max()) < 0; int(self.gappy[-1]) < 0; self.flag[-1] + self.flag[-2] == 2
self.flag[-1] is True; {C}[-1] < self.stop; self.side < 1; self.plain and False; self.no; no
self.position.no; 2**53 + len(self.data) % 2 == 2**53; len(self.data) // -4 % 2; {C}.s[-1] < 0
pd.Series({C})[-1] < 0; {C}.s.iloc[-4:].std() > 1; {C}.s and False; self.data.df.size > 200
{C}.s.rolling(3, center=True).mean().iloc[-1] > 0; talib.MACD({C})[0][-1] > 0; {C}.rolling(3).sum()
talib.SMA({C}, 0)[-1] < 0; talib.SMA(self.gappy, 2)[-1] > 0; talib.SMA(self.a, 2)[-1] > {C}[-1]
talib.SMA({C}, 2 + len(self.data) % 5)[-1] > {C}[-1]; above(1); round({C}.s.values[-3:].max()) < 0
self.data.df["no"].iloc[-1]; max(2**53 - 1, self.a[-1]) + 2 + len(self.data) % 2 == 2**53
"""


def expressions(text):
    return [part.strip() for part in text.replace("\n", ";").split(";") if part.strip()]


def agree(pair, on_bar, on_init="", bars=BARS, seed=3, **job):
    code = strategy(textwrap.dedent(on_bar), INIT + on_init, HEAD)
    result = pair.agree(code, bars, seed, **job)
    assert result["first_difference"] >= bars - 1, result["output"]
    return result


def reporting(test):
    return f"""
        try:
            if {test}:
                print(len(self.data))
        except Exception as error:
            print(repr(error))
    """


def test_the_usual_conditions_need_no_python_where_they_are_false(pair):
    for test in expressions(FOLLOWED):
        result = agree(pair, reporting(test), "self.buy(size=9)")
        assert result["idle_bars"] > 0 and result["output"], test
        assert "Error" not in result["output"], test


def test_what_fails_or_warns_is_left_to_python(pair):
    for test in expressions(TRICKY):
        assert agree(pair, reporting(test))["status"] == "done"


def test_an_indicator_of_all_bars_starts_as_that_of_fewer(monkeypatch):
    with monkeypatch.context() as patch:
        patch.syspath_prepend(LIB / "harness")
        causal = vars(importlib.import_module("causal"))
    bars = {name.lower(): column.to_numpy() * 1.1 for name, column in make_bars(300, 1).items()}
    makers = [talib.abstract.Function(name) for name in causal["INDICATORS"].split()]
    for kind, options in (("rolling", {"window": 9}), ("ewm", {"span": 9})):
        makers += [
            lambda part, k=kind, o=options, s=summary: getattr(
                getattr(pd.Series(part["close"]), k)(**o), s
            )().to_numpy()
            for summary in causal["WINDOWS"][kind][1]
        ]
    for make in makers:
        whole = make(bars)
        for count in range(1, 300, 7):
            part = make({name: values[:count] for name, values in bars.items()})
            assert np.array_equal(part, whole[:count], equal_nan=True), (make, count)


@pytest.mark.parametrize(
    "change",
    [
        "self.listed[0] += 1",
        "self.listed = [len(self.data) % 4]",
        "self.a = 0",
        "self.plain[:] -= 1",
        f"{C}[-3:] = 1",
        "self.data.extra = self.plain",
        "self.next = lambda: print('other')",
        "LEVELS['top'] -= 1",
    ],
)
def test_what_a_busy_bar_changes_is_seen_on_the_next(pair, change):
    on_bar = f"""
        low, high = self.listed[0] % 3, LEVELS["top"]
        high += self.plain[5] - self.data.extra[-1] / 2 + talib.SMA({C}, 4)[-1] - self.a[-1]
        self.stop = None
        if len(self.data) > 20 and (len(self.data) % 9 == low or high < 96):
            print(len(self.data), high)
            self.stop = 1
            {change}
    """
    code = strategy(textwrap.dedent(on_bar), INIT, HEAD)
    reference, native = pair.run(code, BARS, 3)
    assert native["output"] == reference["output"] != ""
    assert native["idle_bars"] > 0


def test_a_variable_that_only_some_bars_set_keeps_its_value_on_the_others(pair):
    on_bar = """
        level = 17
        if len(self.data) % 17:
            level = 0
        if level:
            print(len(self.data))
    """
    assert agree(pair, on_bar)["output"].split() == list(map(str, range(17, BARS, 17)))


def test_a_print_is_skipped_only_where_nobody_reads_it(pair):
    on_bar = f'print(f"{{len(self.data)}}: {{{C}[-1]:,.2f}}", self.side)'
    assert agree(pair, on_bar)["idle_bars"] == 0
    code = strategy(on_bar, INIT, HEAD)
    assert pair.run(code, BARS, is_quiet=True)[1]["idle_bars"] == BARS - 3
    for fault in ("{self.side:.2f}", f"{{{C}[-1]:d}}", "{self.stop:.2f}"):
        code = strategy(f'print(f"{fault}")', INIT, HEAD)
        assert pair.run(code, BARS, is_quiet=True)[1]["status"] != "done"


@pytest.mark.parametrize("seed", range(SEEDS))
def test_random_conditions_trade_alike(pair, seed):
    draw = random.Random(seed)
    numbers = (
        f"{C}[-1]; self.a[-2]; self.gappy[-1]; self.b[-4:].max(); len(self.data); LEVEL; 0; 2.5"
    )

    def number(depth):
        if depth == 0:
            return draw.choice(expressions(numbers))
        form = draw.choice(["({} + {})", "({} - {})", "({} * {})", "({} / {})", "max({}, {})"])
        return form.format(number(depth - 1), number(draw.randrange(depth)))

    def condition():
        own = f"{number(2)} {draw.choice(['<', '>=', '==', '!='])} {number(2)}"
        return f"({draw.choice(expressions(FOLLOWED))}) {draw.choice(['and', 'and not'])} {own}"

    on_bar = f"""
        try:
            for trade in self.trades:
                if trade.pl < 0 and {condition()}:
                    trade.close()
                    break
            else:
                if {condition()}:
                    self.buy(size=1)
                elif self.position and {condition()}:
                    self.position.close()
        except ZeroDivisionError as error:
            print(error)
    """
    assert agree(pair, on_bar, bars=300, seed=seed)["status"] == "done"

    def rare():
        return f"{condition()} and {condition()} and -level < {number(1)}"

    on_bar = f"""
        try:
            level, wanted = {number(1)}, self.position or self.flag[-1] & self.flag[-2]
            if not self.trades and not wanted:
                level = min(int(self.equity) % 7, {C}[-1] - 99)
            for trade in self.trades:
                if {C}[-1] > trade.entry_price + 3 or len(self.data) - trade.entry_bar == 40:
                    trade.close()
                    return
            if self.position.is_long and {rare()} or self.equity > 1e6 + 9:
                print(len(self.data), level)
            elif not wanted and {rare()}:
                self.buy(size=1, limit={C}[-1] - 1, sl={C}[-1] - 6)
        except ZeroDivisionError as error:
            print(error)
    """
    pair.agree(strategy(textwrap.dedent(on_bar), INIT, HEAD), 600, seed)
