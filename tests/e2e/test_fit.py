"""A source is tested on its own instrument, bars and account, or rbi says that it is not."""

import time
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from model_server import fenced, says
from sources import ABOVE_AVERAGE, GOOG, JOINED, departures, spec, trades
from strategies import BUY_ONCE, SMA_CROSS, strategy
from universes import portfolio, ragged

pytestmark = pytest.mark.warm

RUN = ("run", "--text", "Hold it when it is above its average.", "--approve")
SPY = trades("SPY")


def store(rbi, name, bars=GOOG, *flags):
    rbi.write("upload.csv", bars.to_csv(index_label="Date"))
    rbi.json("data", "add", name, "upload.csv", *flags)


def only_result(rbi, *arguments):
    (result,) = rbi.json(*arguments)["results"]
    return result


def test_a_missing_instrument_stops_before_code_is_paid_for_and_a_stand_in_is_called_one(
    rbi, model
):
    model.spec = spec(instruments=SPY, bar="1d")
    stopped = rbi.json(*RUN, expect=2)
    assert (stopped["error"]["stage"], len(model.requests)) == ("fit", 1)
    for words in (
        "trades SPY",
        "TIINGO_API_KEY, but rbi stores prices",
        "in daily bars or shorter",
        "pass --data to rbi resume",
    ):
        assert words in stopped["error"]["message"]

    result = only_result(rbi, "resume", "last", "--data", "sample:GOOG")
    assert ": on a proxy for SPY, " in result["verdict"]["sentence"]
    assert "sample:GOOG is a proxy" in result["verdict"]["reasons"][0]
    assert len(model.requests) == 2


@pytest.mark.parametrize(
    ("name", "kinds"),
    [("SPY_daily.csv", []), ("prices.csv", ["stand_in"]), ("spyg.csv", ["stand_in"])],
)
def test_a_file_is_the_instrument_if_its_name_shows_it(rbi, model, name, kinds):
    model.spec = spec(instruments=SPY)
    rbi.write(name, GOOG.to_csv(index_label="Date"))
    assert departures(only_result(rbi, *RUN, "--data", name)) == kinds


def test_only_a_source_that_names_nothing_gets_the_sample(rbi, model):
    result = only_result(rbi, "run", "--text", "Buy the average's cross. Exit on EOD.", "--approve")
    assert (result["data"], departures(result)) == ("sample:GOOG", [])
    assert "speaks of SPY" in rbi.error("run", "--text", "SPY: buy the cross.", expect=2)
    model.spec = "Hold SPY when it is above its 10-month average, and sell when it is below."
    assert "speaks of SPY" in rbi.error(*RUN, expect=2)


def test_ten_months_are_not_ten_days(rbi, model):
    store(rbi, "spy-daily")
    store(rbi, "spy-volatility", GOOG * 2)
    model.spec, model.code = spec(instruments=SPY, bar="1mo"), fenced(ABOVE_AVERAGE)
    waiting = rbi.json(*RUN[:-1], "--commission", 0, "--spread", 0, "--fractional", expect=4)
    screen = " ".join(rbi("approve", waiting["run"]).stderr.split())
    assert (
        "spy-daily, found by symbol" in screen
        and "monthly, as in the rules, resampled from daily" in screen
    )
    assert "The bars are monthly. Each is dated by the end" in model.prompts[1]

    # March 2013 has one day, and is no month. Each month is held from its open to the next one.
    months = GOOG.resample("ME").agg(JOINED)[:-1]
    is_held = (months.Close > months.Close.rolling(10).mean()).shift(1, fill_value=False)
    is_held.iloc[:11] = False  # the first order comes a bar after the first average
    growth = months.Open.shift(-1).fillna(months.Close) / months.Open
    result = only_result(rbi, "show", "last")
    assert (result["bars"], result["end"][:10]) == (len(months), "2013-02-28")
    assert result["metrics"]["return_pct"] == pytest.approx(100 * (growth[is_held].prod() - 1))
    assert rbi.json("rerun", "last")["results"][1]["data_sha256"] == result["data_sha256"]


def test_a_fifteen_minute_rule_gets_no_verdict_on_daily_bars_unless_the_user_insists(rbi, model):
    model.spec = spec(bar="15m")
    for flags in ([], ["--data", "sample:GOOG"]):
        assert "are 15-minute, and sample:GOOG has daily" in rbi.error(*RUN, *flags, expect=2)
    assert len(model.requests) == 2
    result = only_result(rbi, "resume", "last", "--bar", "1d")
    assert ": on daily bars, " in result["verdict"]["sentence"]


def test_a_rerun_on_bars_that_are_too_long_leaves_the_run_as_it_was(rbi, model):
    model.spec = spec(
        instruments=trades("EUR/USD", market="fx"), bar="4h", timezone="America/New_York"
    )
    result = only_result(rbi, *RUN)
    assert (result["data"], result["timezone"]) == ("sample:EURUSD", "America/New_York")
    assert "to rbi rerun" in rbi.error("rerun", "last", "--data", "sample:GOOG", expect=2)
    assert rbi.json("show", "last")["status"] == "done"


def test_risking_one_percent_risks_one_percent(rbi, model):
    prompt = (Path(__file__).parents[2] / "generate/prompts/library.txt").read_text()
    example = prompt.split("```python\n")[1].split("```")[0]
    model.spec, model.code = (
        spec(instruments=trades("EURUSD", market="fx"), bar="1h", leverage=30),
        fenced(example),
    )
    run = rbi.json(*RUN)
    (result,) = run["results"]
    assert (result["settings"]["margin"], result["orders"]["cancelled"]) == (
        pytest.approx(1 / 30),
        0,
    )
    assert "its leverage is 30" in model.prompts[1]
    made = pd.read_csv(Path(run["dir"], "results/1/trades.csv"))
    equity = pd.read_csv(Path(run["dir"], "results/1/equity.csv")).equity
    worst = (made.profit / equity[made.entry_bar - 1].to_numpy()).nsmallest(10).median()
    assert -0.0115 < worst < -0.0099  # a stop's loss, and the costs

    lower = rbi.json("rerun", "last", "--margin", 0.5)["results"][1]
    assert ": at a leverage of 2, " in lower["verdict"]["sentence"]


def test_orders_that_need_leverage_are_not_repaired_into_smaller_ones(rbi, model):
    model.code = fenced(strategy("self.buy(size=int(3 * self.equity / self.data.Close[-1]))"))
    result = only_result(rbi, *RUN)
    assert len(model.requests) == 2 and "pass --margin 0.3" in result["verdict"]["reasons"][0]


def test_a_flag_and_a_names_own_costs_come_before_the_sources(rbi, model):
    store(rbi, "spy", GOOG, "--slippage", "0.0003")
    costs = {"commission": 0.0005, "slippage": 0.002, "spread": 0.001}
    model.spec = spec(instruments=SPY, costs=costs)
    settings = only_result(rbi, *RUN, "--spread", "0.0001")["settings"]
    assert [settings[key] for key in ("market", *costs)] == ["stocks", 0.0005, 0.0003, 0.0001]


def test_a_source_picks_symbols_and_never_a_path_or_a_link(rbi, model, providers):
    path = rbi.write("spy.csv", GOOG.to_csv(index_label="Date"))
    for symbol in ("spy.csv", str(path), f"{providers.url}/x", "tiingo:../x:1d"):
        model.spec = spec(instruments=trades(symbol))
        assert rbi.json(*RUN, expect=2)["error"]["stage"] == "fit"
    model.spec = spec(costs={"cash_rate": str(path), "commission": -0.05})
    result = only_result(rbi, *RUN)
    assert "cash_rate" not in result["settings"] and result["settings"]["commission"] > 0
    assert not providers.asked


def test_providers_give_the_instrument_and_what_it_reads_and_an_outage_is_no_stand_in(
    rbi, model, providers
):
    closes = GOOG.Close.shift(12 * 364, "D")
    providers.put("alpaca", "GOOG", closes)
    providers.put("cboe", "VIX", closes * 0 + 20)
    model.spec = spec(instruments=[*trades("GOOG"), {"symbol": "^VIX", "role": "read"}], bar="1d")
    model.code = fenced(strategy("self.target(float(self.data.VIX[-1] < 30))"))
    providers.faults = dict.fromkeys(("TIINGO", "ALPACA"), ("down", 503))
    assert rbi.json(*RUN, expect=5)["error"]["stage"] == "fit"
    providers.faults = {}
    result = only_result(rbi, "resume", "last")
    assert (result["data"], result["sources"]["with"]) == ("alpaca:GOOG:1d", ["VIX=cboe:VIX:1d"])
    assert result["metrics"]["exposure_pct"] > 99

    store(rbi, "goog", GOOG[:500])
    assert rbi.json("rerun", "last")["results"][1]["data"] == "alpaca:GOOG:1d"


@pytest.mark.parametrize(
    ("series", "phrase"),
    [("DGS2=b.csv", None), ("RATE=dgs2.csv", None), ("DGS10=b.csv", "with a proxy for DGS2")],
)
def test_another_series_than_the_sources_is_called_a_stand_in(rbi, model, series, phrase):
    model.spec = spec(instruments=[{"symbol": "DGS2", "role": "read"}])
    rbi.write(series.split("=")[1], GOOG.Close.to_csv(index_label="Date"))
    result = only_result(rbi, *RUN, "--data", "sample:GOOG", "--with", series)
    assert [found["phrase"] for found in result["fit"]["departures"]] == [phrase] * bool(phrase)


@pytest.mark.parametrize(("column", "kinds"), [("Open Interest", []), ("Turnover", ["stand_in"])])
def test_and_so_is_another_column(rbi, model, column, kinds):
    model.spec = spec(columns=["open_interest"])
    rbi.write("bars.csv", GOOG.assign(**{column: GOOG.Volume / 2}).to_csv(index_label="Date"))
    assert departures(only_result(rbi, *RUN, "--data", "bars.csv")) == kinds


def test_a_term_is_put_down_to_the_source_only_by_its_quote(rbi, model):
    quote = "when it is above"
    empty = {"costs": {"commission": None}, "period": {"from": None, "to": None}}
    model.spec = spec(bar="1d", leverage=2, quotes={"leverage": quote}, **empty)
    result = only_result(rbi, *RUN, "--data", "sample:GOOG")
    assert result["fit"]["choices"]["bars"] == "daily, as in the rules"
    assert result["fit"]["choices"]["leverage"] == f'2, read from "{quote}"'
    assert "costs" not in result["fit"]["choices"]
    assert not result.get("replication")


def test_a_portfolio_is_gathered_from_names_and_a_stored_universe(rbi, model):
    table = ragged(1)
    rbi.write("u.csv", table.to_csv())
    rbi.json("data", "add", "funds", "u.csv")
    store(rbi, "tlt_1d", table.xs("EEE", level="Symbol"))
    model.spec = spec(kind="portfolio", instruments=trades("AAA", "DDD", "TLT"), bar="1mo")
    model.code = fenced(portfolio('return (monthly[["AAA", "TLT"]] > 0) / 2'))
    result = only_result(rbi, *RUN)
    assert sorted(own["symbol"] for own in result["instruments"]) == ["AAA", "DDD", "TLT"]
    assert (result["bars"], departures(result)) == (32, [])

    other = rbi.json(
        "rerun", "last", "--universe", "funds", "--universe", "TLT=tlt_1d", "--symbol", "AAA,tlt_1d"
    )
    assert (
        "trades DDD, which the universe does not have"
        in other["results"][1]["verdict"]["reasons"][0]
    )


def test_a_wider_universe_is_not_the_sources(rbi, model):
    rbi.write("u.csv", ragged(1).to_csv())
    model.spec = spec(kind="Portfolio", instruments=trades("AAA", "DDD"))
    model.code = fenced(portfolio("return top(monthly)"))
    assert (
        "on a wider universe"
        in only_result(rbi, *RUN, "--universe", "u.csv")["verdict"]["sentence"]
    )
    assert departures(only_result(rbi, *RUN, "--universe", "u.csv", "--symbol", "AAA,DDD")) == []


def test_a_future_is_not_the_stock_of_the_same_symbol(rbi, model):
    rbi.write("u.csv", ragged(1).rename({"AAA": "ES"}).to_csv())
    rbi.json("data", "add", "members", "u.csv")
    model.spec = spec(instruments=trades("ES", market="futures"))
    assert "members was not added with the market futures" in rbi.error(*RUN, expect=2)


def test_a_fund_that_is_read_for_an_index_is_a_stand_in_and_a_sweep_says_so(rbi, model, providers):
    store(rbi, "spy")
    providers.put("tiingo", "QQQ", GOOG.Close)
    model.spec = spec(instruments=[*SPY, {"symbol": "NDX", "role": "read"}])
    assert "with a proxy for NDX" in only_result(rbi, *RUN)["verdict"]["sentence"]
    assert "with a proxy for NDX" in " ".join(
        rbi("sweep", "last", "--param", "fast=5,8").stdout.split()
    )


@pytest.mark.parametrize(("words", "margin"), [("1:20", 0.05), ("up to 2x", 0.5), ("400%", 0.25)])
def test_leverage_is_read_as_traders_write_it(rbi, model, words, margin):
    model.spec = spec(instruments=trades("GOOG"), leverage=words)
    assert only_result(rbi, *RUN)["settings"]["margin"] == margin


def test_a_bar_size_in_words_counts_too(rbi, model):
    model.spec = spec(instruments=trades("GOOG"), bar=None, timeframe="the 15 minute chart")
    assert "bars are 15-minute" in rbi.error(*RUN, expect=2)
    model.spec = spec(instruments=trades("GOOG"), bar=None, timeframe="monthly, at the close")
    assert departures(only_result(rbi, *RUN)) == ["other_bars"]


def test_a_revision_to_other_bars_must_say_which(rbi, model):
    rbi.json(*RUN, "--data", "sample:GOOG")
    assert "does not say which bars" in rbi.error("revise", "last", "Use monthly bars", expect=5)


def test_what_was_assumed_and_left_out_is_printed_and_opens_the_verdict(rbi, model):
    model.spec = spec(left_out=["The earnings filter"], added=["An exit after 5 days"])
    screen = " ".join(rbi(*RUN, expect=0).stdout.split())
    assert ": with a part left out and with a rule of the model's own, " in screen
    assert "Assumed closing prices Left out The earnings filter" in screen


SCRIPT = f"""{SMA_CROSS}
import pandas as pd, yfinance as yf
from backtesting import Backtest
{{}}
Backtest(data, SmaCross).run()
"""


@pytest.mark.parametrize(
    ("loads", "cause"),
    [
        ("data = yf.download('SPY', interval='15m')", "trades SPY"),
        ("name = 'SPY'\ndef get(s): return yf.Ticker(s).history()\ndata = get(name)", "trades SPY"),
        ("for s in ['SPY', 'QQQ']: data = yf.download(s)", "does not show which"),
        (
            "data = pd.read_csv('upload.csv', index_col=0, parse_dates=True)",
            "reads the file upload.csv",
        ),
    ],
)
def test_a_script_that_names_its_data_waits_for_it(rbi, loads, cause):
    rbi.write("upload.csv", GOOG.to_csv(index_label="Date"))
    assert cause in rbi.run_code(SCRIPT.replace("{}", loads), expect=2)["error"]["message"]


def test_a_script_gets_its_symbol_and_dates_or_its_file_from_the_stored_names(rbi):
    store(rbi, "spy")
    download = "data = yf.download('SPY', '2006-01-01', end='2008-01-03')"
    (result,) = rbi.run_code(SCRIPT.replace("{}", download))["results"]
    assert (result["data"], result["start"][:10], result["end"][:10]) == (
        "spy",
        "2006-01-03",
        "2008-01-02",
    )
    read = "data = pd.read_csv('/home/someone/upload.csv', index_col=0, parse_dates=True)"
    assert rbi.run_code(SCRIPT.replace("{}", read))["results"][0]["data"] == "spy"
    other = rbi.run_code(SCRIPT.replace("{}", download), "--data", "sample:GOOG")["results"][0]
    assert departures(other) == ["stand_in"]


def test_a_batch_finds_each_sources_own_data_and_skips_it_the_next_time(rbi, model):
    rbi.write("ideas.txt", "Hold SPY above its average.\n")
    model.spec = spec(instruments=[*SPY, *trades("GOOG")], bar="1w")
    assert (
        "gave the prices of SPY"
        in rbi.json("batch", "ideas.txt", "--approve", expect=1)["sources"][0]["message"]
    )
    store(rbi, "spy")
    first = rbi.json("batch", "ideas.txt", "--approve")
    assert sorted(row["data"] for row in first["ranking"]) == ["sample:GOOG", "spy"]
    again = rbi.json("batch", "ideas.txt", "--approve")
    assert again["sources"][0]["skipped"] and len(again["ranking"]) == 2


def test_a_revision_starts_from_the_result_shown_and_its_spec_follows(rbi, model):
    model.spec = spec(instruments=SPY, bar="1d", parameters=[{"name": "fast", "value": 10}])
    store(rbi, "spy")
    store(rbi, "qqq", GOOG[:1500])
    rbi.json(*RUN)
    rbi.json("rerun", "last", "--param", "fast=5", "--cash", 50000)
    parent = rbi.json("rerun", "last", "--cash", 70000)["run"]
    changes = (
        '{"bar": "1w", "instruments": ["QQQ"], "exit": ["On the opposite signal", "A 2% stop"]}'
    )
    model.script = [says(f"```json\n{changes}\n```\n{fenced(SMA_CROSS)}")]
    run = rbi.json("revise", parent, "Weekly QQQ, with a stop", "--result", 2, "--approve")
    assert "    fast = 5" in model.prompts[-1] and "fast = 10" not in model.prompts[-1]
    (result,) = run["results"]
    assert (result["data"], result["sources"]["bar"], result["settings"]["cash"]) == (
        "qqq",
        "1w",
        50000,
    )
    assert "A 2% stop\n      from a revision" in Path(run["dir"], "spec.txt").read_text()


def test_a_schedule_keeps_the_bar_size_and_waits_for_a_whole_bar(rbi, model):
    rbi.write("spy.csv", GOOG[:"2012-06-30"].to_csv(index_label="Date"))
    model.spec, model.code = spec(instruments=SPY, bar="1mo"), fenced(ABOVE_AVERAGE)
    rbi.json(*RUN, "--data", "spy.csv")
    rbi.json("schedule", "add", "last", "--every", "1s")
    rbi.write("spy.csv", GOOG[:"2012-09-20"].to_csv(index_label="Date"))
    time.sleep(1)
    rbi.json("schedule", "tick")
    assert rbi.json("show", "last")["results"][-1]["end"][:10] == "2012-08-31"


def minutes(start, end, zone, keep):
    times = pd.date_range(start, end, freq="5min", tz=zone, inclusive="left")
    times = times[keep(times)]
    close = 100 + np.cumsum(np.random.default_rng(1).normal(0, 0.05, len(times))).round(2)
    columns = {
        "Open": close - 0.01,
        "High": close + 0.1,
        "Low": close - 0.1,
        "Close": close,
        "Volume": 7,
    }
    return pd.DataFrame(columns, times)


def in_session(times):
    return (times.weekday < 5) & (times.hour * 60 + times.minute >= 570) & (times.hour < 16)


SESSIONS = minutes("2024-03-04", "2024-03-15 13:00", "America/New_York", in_session)


@pytest.mark.parametrize(
    ("bars", "size", "expected"),
    [
        (SESSIONS, "1h", SESSIONS.resample("1h", offset="30min").agg(JOINED).dropna()[:-1]),
        (SESSIONS, "1d", SESSIONS.resample("1D").agg(JOINED).dropna()[:-1]),
        (
            SESSIONS[:"2024-03-14"],
            "daily",
            SESSIONS[:"2024-03-14"].resample("1D").agg(JOINED).dropna(),
        ),
        (GOOG, "1w", GOOG.resample("W").agg(JOINED)),
        (GOOG, "3mo", GOOG.resample("QE").agg(JOINED)[:-1]),
    ],
    ids=["hours from the open", "days", "a whole last day", "weeks", "quarters"],
)
def test_bars_are_joined_as_pandas_joins_them(rbi, bars, size, expected):
    rbi.write("p.csv", bars.to_csv(index_label="Date"))
    code = BUY_ONCE.replace("pass", "print(self.data.df.to_json(orient='values'))")
    run = rbi.run_code(code, "--data", "p.csv", "--bar", size)
    seen = pd.read_json(Path(run["dir"], "results/1/output.txt"))
    assert seen.to_numpy() == pytest.approx(expected.to_numpy())


def test_a_dividend_inside_a_month_goes_to_whoever_held_then(rbi):
    days = pd.bdate_range("2020-01-01", "2020-06-30")
    paid = np.where(days == "2020-03-16", 5.0, 0)
    price = 100 - paid.cumsum()
    bars = pd.DataFrame(
        {"Open": price, "High": price + 1, "Low": price - 1, "Close": price, "Dividend": paid}, days
    )
    rbi.write("p.csv", bars.to_csv(index_label="Date"))
    code = strategy("self.target(float(self.data.index[-1].month == 2))")
    (result,) = rbi.run_code(code, "--data", "p.csv", "--bar", "1mo", "--commission", 0)["results"]
    assert (result["metrics"]["trades"], result["metrics"]["return_pct"]) == (
        1,
        pytest.approx(0, abs=1e-9),
    )
