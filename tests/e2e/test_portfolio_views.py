"""A portfolio, and several backtests as one, in the terminal, the report and the exports."""

import io
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from product import Rbi
from strategies import strategy
from universes import portfolio, ragged, weights_of
from visit import OVERFLOW, number

pytestmark = pytest.mark.warm

FORMULA, MARKUP = "=1+1", "<b id=hit>"
LONG_SHORT = portfolio(
    "change = monthly.pct_change(self.months, fill_method=None)\n"
    "return (top(change, 4) - top(-change, 2) / 2).iloc[self.months :]"
)
VERDICT = ["verdict", "lookahead", "audit"]


def read_csv(text):
    return pd.read_csv(io.StringIO(text), index_col=0, parse_dates=True)


@pytest.fixture(scope="module")
def held(tmp_path_factory):
    """14 instruments, held at 150% gross on an account that allows 125%."""
    rbi = Rbi(tmp_path_factory.mktemp("held"))
    table = ragged(1, count=14).rename(index={"AAA": FORMULA, "DDD": MARKUP})
    rbi.write("all.csv", table.to_csv())
    run = rbi.run_code(LONG_SHORT, "--universe=all.csv", "--margin=0.8", "--param=months=2")
    asked = weights_of(LONG_SHORT.replace("months = 3", "months = 2"), table)
    days = table.index.levels[0]
    asked = asked[asked.index <= days[-1]]
    asked.index = days[days.searchsorted(asked.index, "right") - 1]
    return rbi, run["results"][0], asked.div((0.8 * asked.abs().sum(axis=1)).clip(1), axis=0)


def test_the_weights_are_exported_as_a_table_and_as_a_script(held):
    rbi, _, expected = held
    table = read_csv(rbi("export", "last", "--format=weights").stdout).drop(columns=VERDICT)
    assert f"'{FORMULA}" in table
    assert f",'{FORMULA}," in rbi("export", "last", "--format=trades").stdout
    rbi("export", "last", "--format=script", "--output=mine-alone.py", expect=0)
    printed = subprocess.check_output([sys.executable, "mine-alone.py"], cwd=rbi.folder, text=True)
    for found in (table.rename(columns={f"'{FORMULA}": FORMULA}), read_csv(printed)):
        assert list(found.index.tz_localize(None)) == list(expected.index)
        np.testing.assert_allclose(found[expected.columns], expected, atol=1e-15)
    row = read_csv(rbi("export").stdout).iloc[0]
    assert (row.instruments, row.rebalances) == (14, len(expected))


def test_the_terminal_names_the_benchmark_and_the_best_and_worst_instruments(held):
    rbi, result, _ = held
    text = rbi("show", "last").stdout
    ranked = sorted(result["instruments"], key=lambda own: own["profit"])
    assert "Equal weights" in text
    assert "Buy and hold" not in text
    for label, own in (("Best", ranked[-1]), ("Worst", ranked[0])):
        assert f"{label:16}{own['symbol']} {own['profit']:+,.0f}" in text


def test_the_report_shows_weights_profits_and_symbols_as_text(held, chromium):
    rbi, result, expected = held
    page = chromium
    page.open(Path(rbi.json("report", "last")["report"]).as_uri(), width=390)
    assert page.each("#price, #hit") == []
    assert "Equal weights" in page.text("#equity .readout")

    readout = dict(page.each("#weights .readout span:has(.weight)", "[...e.children].slice(1)"
                             ".map(part => part.textContent.trim())"))  # fmt: skip
    shown = {name: 0 if text == "\N{EN DASH}" else number(text) for name, text in readout.items()}
    last = 100 * expected.iloc[-1]
    others = last.drop([name for name in shown if name in last])
    assert len(others) == 4
    sums = {"Others, long": others.clip(0).sum(), "Others, short": others.clip(None, 0).sum()}
    assert shown == pytest.approx(last.drop(others.index).to_dict() | sums, abs=0.06)

    ranked = sorted(result["instruments"], key=lambda own: -own["profit"])
    assert page.each("#instruments .symbol") == [own["symbol"] for own in ranked[:12]]
    page.click("#instruments th button", "Symbol")
    assert set(page.each("#instruments .symbol")[:2]) == {FORMULA, MARKUP}
    trades = read_csv(rbi("export", "last", "--format=trades").stdout)
    page.click("#trades th button", "Profit")
    best = trades.nlargest(12, "profit").symbol.str.removeprefix("'")
    assert page.each("#trades .symbol") == list(best)
    assert (page.problems, page.each("html", OVERFLOW)) == ([], [0])


def test_the_script_of_a_strategy_holds_its_other_series_and_its_calendar(rbi):
    table = ragged(4, count=1, days=120).xs("AAA", level="Symbol")
    rbi.write("prices.csv", table.drop(columns="Value").to_csv())
    rbi.write("mood.csv", table.Value.to_csv())
    code = strategy(
        "if self.data.MOOD[-1] > self.data.MOOD[-2] and sessions_left(self.data.index[-1]) > 5:"
        " self.position.close(); self.buy(size=10)",
        "pass",
        "from rbi import sessions_left",
    )
    flags = ["--data=prices.csv", "--with=MOOD=mood.csv", "--calendar=24/5"]
    result = rbi.run_code(code, *flags)["results"][0]
    rbi("export", "last", "--format=script", "--output=alone.py", expect=0)
    printed = subprocess.check_output([sys.executable, "alone.py"], cwd=rbi.folder, text=True)
    assert result["metrics"]["trades"] > 10
    assert f"# Trades {result['metrics']['trades']} " in " ".join(printed.split())


def test_several_data_end_in_one_table_with_the_account_split_between_them(rbi):
    table = ragged(2, count=3).drop(columns="Value")
    symbols = ["AAA", "BBB", "CCC"]  # the second starts late, and the third ends early
    for symbol in symbols:
        rbi.write(f"{symbol}.csv", table.xs(symbol, level="Symbol").to_csv())
    code = rbi.write("mine.py", strategy("if not self.position: self.buy(size=0.5)"))
    rbi("run", "--code", code, "--approve", "--data=sample:GOOG", expect=0)
    flags = [f"--data={symbol}.csv" for symbol in symbols]
    text = rbi("rerun", "last", *flags, "--cash-rate=3%", expect=0).stdout
    assert len(text.splitlines()) < 15

    def pool(curves):
        return (
            pd.concat([own / own.iloc[0] for own in curves], axis=1).ffill().fillna(1).mean(axis=1)
        )

    exports = [rbi("export", "last", "--format=equity", f"--result={n}").stdout for n in (2, 3, 4)]
    curves = [read_csv(export).equity for export in exports]
    equity = pool(curves)
    days = [own.index.to_series().diff().dt.days.fillna(0) for own in curves]
    deposit = pool((1 + 0.03 * own / 365).cumprod() for own in days)
    holding = pool(table.Close.xs(symbol, level="Symbol") for symbol in symbols)
    excess = (equity.pct_change() - deposit.pct_change()).dropna()
    per_year = len(excess) / (equity.index[-1] - equity.index[0]).days * 365.25

    pooled = rbi.json("show", "last")["pooled"]
    metrics = pooled["metrics"]
    assert pooled["results"] == [2, 3, 4]
    sharpe = excess.mean() / excess.std() * per_year**0.5
    assert metrics.pop("sharpe_standard") == pytest.approx(sharpe, rel=0.002)
    assert metrics == pytest.approx({
        "return_pct": 100 * (equity.iloc[-1] - 1),
        "buy_hold_return_pct": 100 * (holding.iloc[-1] - 1),
        "max_drawdown_pct": 100 * (equity / equity.cummax() - 1).min(),
        "trades": 3,
    })  # fmt: skip
    line = next(line for line in text.splitlines() if "Pooled" in line)
    assert line.split()[0] == f"{metrics['return_pct']:+.2f}%"
    assert "BBB.csv" in rbi("show", "last", "--result=3").stdout
