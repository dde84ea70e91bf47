"""Whole scripts, as models and people write them, through --code."""

import csv
import subprocess
from pathlib import Path

import backtesting.test
import pandas as pd
import pytest
from strategies import FINAL_EQUITY, SMA_CROSS

pytestmark = pytest.mark.warm

CLASS = SMA_CROSS + "\nimport pandas as pd\nfrom backtesting import Backtest\n"
RUN = """
bt = Backtest(data, SmaCross, cash=10000, commission=0.002, exclusive_orders=True)
stats = bt.run()
print(stats['Return [%]'], stats._strategy)
bt.plot()
"""
RENAME = "data = data.rename(columns={c: c.title() for c in ['open', 'high', 'low', 'close']})\n"
SAMPLE = ("--data", "sample:GOOG")
READ = "data = pd.read_csv('/home/someone/prices.csv'"

DRIVERS = {
    "lower case, cleaned and indexed": f"""{READ})
data.columns = data.columns.str.strip().str.lower()
data = data.drop(columns=[c for c in data.columns if 'unnamed' in c])
{RENAME}data['Date'] = pd.to_datetime(data['datetime'])
data.set_index('Date', inplace=True)""",
    "times never indexed": f"{READ})\n{RENAME}",
    "index by position": f"{READ}, index_col=0, parse_dates=True)",
    "adjusted close": f"{READ}, index_col='Date')\ndata['Close'] = data['Adj Close']",
    "named by position, in another order": f"""{READ}, skiprows=2)
data.columns = ['Date', 'Close', 'High', 'Low', 'Open', 'Volume']""",
    "no header": f"""{READ}, header=None, index_col=0,
names=['Time', 'Low', 'High', 'Open', 'Close'])""",
    "spaces and a trailing comma": f"""{READ}).drop(columns=['Unnamed: 6'])
data = data.rename(columns={{
' open': 'Open', ' high': 'High', ' low': 'Low', ' close': 'Close'}})""",
    "epoch times": f"{READ})\n{RENAME}data.index = pd.to_datetime(data['timestamp'], unit='ms')",
    "epoch times as numbers": f"""{READ})
assert data['timestamp'][0] // 86400 == 12649  # days from 1970 to 19 August 2004
data.index = pd.to_datetime(data['timestamp'], unit='s')""",
    "epoch times that are divided": f"""{READ})
data.index = pd.to_datetime(data.time.astype(int) / 1000, unit='s')""",
    "epoch times as a last resort": f"""{READ})
try: data.index = pd.to_datetime(data['time'])
except ValueError: data.index = pd.to_datetime(data['time'], unit='ms')""",
    "times as text": f"{READ})\ndata.index = pd.to_datetime(data['Gmt time'].str.strip())",
    "times in the script's own format": f"""{READ})
data['Gmt time'] = data['Gmt time'].str.replace('.000', '')
data.index = pd.to_datetime(data['Gmt time'], format='%d.%m.%Y %H:%M:%S')""",
    "columns that are only dropped": """import yfinance as yf
data = yf.Ticker('AAPL').history().drop(columns=['Dividends', 'Stock Splits'])""",
    "the library's sample": "from backtesting.test import EURUSD as data",
    "yfinance": """import yfinance as yf
data = yf.download('AAPL', start='2020-01-01')
data.columns = data.columns.droplevel(1)""",
}


@pytest.mark.parametrize("name", DRIVERS)
def test_a_script_gets_the_bars_in_its_own_shape(rbi, name):
    result = rbi.run_code(CLASS + DRIVERS[name] + RUN, *SAMPLE)["results"][0]
    assert result["metrics"]["equity_final"] == pytest.approx(FINAL_EQUITY)
    assert (result["start"], result["metrics"]["trades"]) == ("2004-08-19T00:00:00Z", 94)
    assert "tested_sha256" not in result


def test_derived_columns_and_resampling_give_the_plain_librarys_trades(rbi):
    script = f"""{CLASS}
class Filtered(SmaCross):
    def next(self):
        if self.data.Range[-1] > 20:
            super().next()

def main():
    {READ}, index_col='Date', parse_dates=True)
    data = data.resample('W').agg(dict(Open='first', High='max', Low='min', Close='last')).dropna()
    data['Range'] = data.High - data.Low
    bt = Backtest(data, Filtered, cash=5e4, commission=(1, 0.001), trade_on_close=True,
                  margin=0.8, exclusive_orders=True, finalize_trades=False)
    return bt.run(fast=4)

if __name__ == '__main__':
    stats = main()
"""
    backtesting.test.GOOG.to_csv(rbi.folder / "goog.csv", index_label="Date")
    names = {"__name__": "__main__"}
    with pytest.warns(UserWarning, match="remain open"):
        exec(script.replace("/home/someone/prices.csv", str(rbi.folder / "goog.csv")), names)
    expected = names["stats"]

    run = rbi.run_code(script, *SAMPLE, "--engine", "reference")
    result = run["results"][0]
    with open(f"{run['dir']}/results/1/trades.csv") as file:
        trades = [(pd.Timestamp(r["exit_time"][:-1]), int(r["size"])) for r in csv.DictReader(file)]
    assert len(trades) > 10
    assert trades == list(zip(expected._trades.ExitTime, expected._trades.Size, strict=True))
    assert result["metrics"]["sharpe"] == pytest.approx(expected["Sharpe Ratio"])
    assert result["bars"] == len(expected._equity_curve)
    assert [warning["kind"] for warning in result["warnings"]] == ["bars_changed"]
    assert result["checks"] == {"lookahead": "pass", "audit": "pass"}

    native = rbi.json("rerun", "last", "--engine", "native")["results"][1]
    assert (native["bars"], native["checks"]) == (result["bars"], result["checks"])
    assert native["metrics"]["trades"] == len(trades)
    assert rbi.json("show", run["run"], "--provenance")["provenance"]["intact"]


@pytest.mark.parametrize("price", ["data.Low * 0.9", "data.Open.shift(1); data = data.dropna()"])
def test_a_script_that_changes_the_prices_is_called_out(rbi, price):
    run = rbi.run_code(f"{CLASS}{READ}, index_col=0)\ndata['Open'] = {price}{RUN}", *SAMPLE)
    assert run["results"][0]["checks"]["audit"] == "fail"
    proxy, changed, *_ = run["results"][0]["verdict"]["reasons"]
    assert "proxy" in proxy
    assert "changed the prices" in changed


def test_flags_beat_the_script_which_beats_the_defaults(rbi):
    script = f"{CLASS}{READ})\nBacktest(data, SmaCross, cash=5000, margin=0.5).run(fast=3, slow=9)"
    result = rbi.run_code(script, *SAMPLE, "--cash", 7000, "--param", "slow=12")["results"][0]
    assert result["settings"] == dict(cash=7000, commission=0.001, finalize_trades=True, margin=0.5)
    assert result["params"] == {"fast": 3, "slow": 12}


def test_a_command_line_has_its_defaults(rbi):
    script = f"""{CLASS}import argparse, sys
from pathlib import Path
def options():
    parser = argparse.ArgumentParser(description='A test')
    parser.add_argument('file', nargs='?', type=Path, default='prices.csv')
    parser.add_argument('-c', '--start-cash', type=float, default='5e3', help='in dollars')
    parser.add_argument('--optimize', action='store_true')
    parser.add_argument('--no-close', dest='close', action='store_false')
    return parser.parse_args()
def main(args):
    print(f"{{args.start_cash}} {{sys.argv}}")
    file = args.file
    bt = Backtest(pd.read_csv(file), SmaCross, cash=args.start_cash, trade_on_close=args.close)
    if args.optimize:
        bt.optimize(fast=[1, 2])
    bt.run(fast=int(sys.argv[1]) if len(sys.argv) > 1 else 7)
main(options())
"""
    result = rbi.run_code(script, *SAMPLE)["results"][0]
    assert (result["settings"]["cash"], result["settings"]["trade_on_close"]) == (5000, True)
    assert result["params"]["fast"] == 7


@pytest.mark.parametrize(("name", "cash"), [(None, 1000), ("Later", 2000), ("Unused", 1000)])
def test_strategy_chooses_among_a_scripts_classes(rbi, name, cash):
    script = f"""{CLASS}{READ})
class Unused(SmaCross): pass
first = Backtest(data, SmaCross, cash=1000).run()
print(first['# Trades'])
class Later(SmaCross): pass
print(Backtest(data, Later, cash=2000).run())
"""
    result = rbi.run_code(script, *SAMPLE, *(["--strategy", name] if name else []))["results"][0]
    assert (result["strategy"], result["settings"]["cash"]) == (name or "SmaCross", cash)


def test_the_changes_are_recorded_as_a_diff_and_shown_at_approval(rbi):
    run = rbi.json("run", "--code", rbi.write("s.py", f"{CLASS}{READ}){RUN}"), *SAMPLE, expect=4)
    screen = rbi("approve", run["run"], expect=0).stderr
    assert "-bt.plot()" in screen
    assert "+data = rbi.bars()" in screen

    attempt = Path(run["dir"], "attempts/1")
    command = ["patch", "--silent", "-o", "-", attempt / "original.py", attempt / "adapt.diff"]
    assert subprocess.check_output(command) == (attempt / "strategy.py").read_bytes()
    assert rbi.json("verify", "s.py")["findings"] == run["findings"]
    assert len(rbi.json("rerun", run["run"])["results"]) == 2


@pytest.mark.parametrize(("line", "expect"), [("data['x'] = 1 / 0", 1), ("eval('1')", 3)])
@pytest.mark.parametrize("before", ["", "<think>\nHm.\n</think>\nHere:\n\n```python\n"])
def test_line_numbers_are_those_of_the_users_file(rbi, before, line, expect):
    text = f"{before}{CLASS}{READ},\n    sep=';',\n)\n{line}{RUN}" + (
        "```\nDone." if before else ""
    )
    number = text.splitlines().index(line) + 1
    run = rbi.run_code(text.replace("\n", "\r\n"), *SAMPLE, expect=expect)
    if expect == 3:
        assert [finding["line"] for finding in run["findings"]] == [number]
    else:
        assert f"at line {number}: ZeroDivisionError" in run["error"]["message"]
        assert f"line {number}" in Path(run["dir"], "attempts/1/output.txt").read_text()


@pytest.mark.parametrize(
    "ending", ["self.I(talib.SMA, self", "if crossover(a, b):", "print('Bu", "x ="]
)
def test_a_script_that_is_cut_off_is_named_as_such(rbi, ending):
    verdict = rbi.json("verify", rbi.write("s.py", f"{SMA_CROSS}        {ending}"), expect=3)
    assert "cut off" in verdict["findings"][-1]["message"]


def test_a_fence_in_a_docstring_does_not_make_a_script_a_chat_answer(rbi):
    script = f'"""Use:\n```python\nrun()\n```\n"""\nimport helpers\n{SMA_CROSS}'
    assert rbi.json("verify", rbi.write("s.py", script), expect=3)["findings"][0]["line"] == 6


def test_a_chat_answer_keeps_the_block_that_runs_it(rbi):
    blocks = [CLASS, f"{READ})\n", RUN.replace("run()", "run(fast=5)"), "bt.optimize(slow=[9])\n"]
    answer = "".join(f"Next:\n\n```python\n{block}```\n" for block in blocks)
    result = rbi.run_code(answer, *SAMPLE)["results"][0]
    assert (result["params"]["fast"], result["settings"]["cash"]) == (5, 10000)


def test_what_adapting_leaves_out_is_warned_of(rbi):
    path = rbi.write("s.py", f"{CLASS}Backtest(data, SmaCross).optimize(fast=[5, 6])")
    for flags, kinds in [([], ["data_replaced"]), (["--data", "sample:EURUSD"], [])]:
        run = rbi.json("run", "--code", path, *flags, expect=4)
        assert [warning["kind"] for warning in run["warnings"]] == [*kinds, "optimize_dropped"]


def test_a_notebooks_other_commands_are_refused_with_what_to_do(rbi):
    verdict = rbi.json("verify", rbi.write("s.py", f"!ls\n{SMA_CROSS}"), expect=3)
    assert "notebook's command" in verdict["findings"][0]["message"]


def test_unused_imports_and_saving_are_shown_as_removed_and_never_run(rbi):
    removed = ["import os", "stats._trades.to_csv('trades.csv')"]
    path = rbi.write("s.py", f"{CLASS}{removed[0]}\n{READ}){RUN}{removed[1]}\n")
    screen = rbi("verify", path).stdout
    assert all(f"  -{line}\n" in screen for line in removed)
    result = rbi.json("run", "--code", path, *SAMPLE, "--approve")["results"][0]
    assert result["metrics"]["equity_final"] == pytest.approx(FINAL_EQUITY)


FAMILY = f"""{SMA_CROSS}
from backtesting.lib import TrailingStrategy
class Stops: width = 2
class Child(SmaCross, Stops, TrailingStrategy): period = 3
class Other(SmaCross): level = 1
Child.added = 4
"""


@pytest.mark.parametrize("name", ["period", "fast", "width", "added"])
def test_an_inherited_parameter_is_accepted(rbi, name):
    path = rbi.write("s.py", FAMILY)
    rbi("run", "--code", path, "--strategy", "Child", "--param", f"{name}=5", expect=4)


@pytest.mark.parametrize(
    ("name", "words"),
    [("widht", "widht; did you mean width?\n"), ("level", "level\n"), ("next", "next\n")],
)
def test_a_wrong_parameter_is_refused_before_approval(rbi, name, words):
    flags = "--strategy", "Child", "--param", f"{name}=5"
    run = rbi.json("run", "--code", rbi.write("s.py", FAMILY), *flags, expect=2)
    assert f"Child has no parameter named {words}" in run["error"]["message"]
    assert run["error"]["stage"] == "verify"
    assert "did you mean slow?" in rbi.error("rerun", "last", "--param", "slwo=9", expect=2)
    rbi("rerun", "last", "--param", "slow=9", expect=4)


def test_an_error_on_the_way_to_the_run_is_not_swallowed(rbi):
    script = f"{CLASS}{READ})\nbt = Backtest(data, SmaCross)\nbt.run(fast={{}}['best'])"
    assert "KeyError" in rbi.run_code(script, *SAMPLE, expect=1)["error"]["message"]
