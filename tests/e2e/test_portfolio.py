"""Portfolios: what they see, how their weights are traded, and what is said of mistakes."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from product import ROOT
from strategies import SMA_CROSS
from universes import account, portfolio, ragged, weights_of

pytestmark = pytest.mark.warm

ROTATION = portfolio("return top(monthly.pct_change(self.months, fill_method=None))")
LONG_SHORT = portfolio(
    """
    change = close.ffill().pct_change(5).where(close.notna())
    return (top(-change) - top(change)).resample("W").last() * 1.2
    """
)
DAILY = portfolio("return close.notna().div(close.notna().sum(axis=1), axis=0) * 0.9")
ALL_COSTS = {
    "commission": 0.001,
    "slippage": 0.0005,
    "spread": 0.0004,
    "fee_per_unit": 0.01,
    "fee_per_order": 2,
    "borrow_rate": 0.05,
    "cash_rate": 0.02,
}
RATES = [("AUDUSD", 3), ("CHFUSD", -2)]
FREE = ("--commission", "0")


def equity_of(run):
    path = Path(run["dir"]) / f"results/{run['results'][-1]['number']}/equity.csv"
    return pd.read_csv(path)["equity"].to_numpy()


def kinds(result):
    return {warning["kind"] for warning in result["warnings"]}


@pytest.mark.parametrize(
    ("seed", "code", "terms", "on_close", "has_opens"),
    [
        (1, ROTATION, {"commission": 0.001}, False, True),
        (2, ROTATION, ALL_COSTS, True, True),
        (3, LONG_SHORT, ALL_COSTS, False, True),
        (4, LONG_SHORT, ALL_COSTS, False, False),
        (5, DAILY, ALL_COSTS | {"fee_per_order": 0}, False, True),
    ],
    ids=["rotation", "on the close", "long-short", "closes alone", "daily"],
)
def test_the_equity_is_that_of_plain_arithmetic(rbi, seed, code, terms, on_close, has_opens):
    table = ragged(seed)
    closes = table["Close"].unstack()
    opens = table["Open"].unstack() if has_opens else closes
    rbi.write("u.csv", (table if has_opens else closes).to_csv())
    flags = [f"--{name.replace('_', '-')}={value}" for name, value in terms.items()]
    flags += ["--trade-on-close"] * on_close
    run = rbi.run_code(code, "--universe", "u.csv", "--margin", "0.2", *flags)

    equity, profits = account(weights_of(code, table), opens, closes, on_close, **terms)
    (result,) = run["results"]
    assert equity_of(run) == pytest.approx(equity, rel=1e-11)
    assert {i["symbol"]: i["profit"] for i in result["instruments"]} == pytest.approx(profits)
    assert result["checks"] == {"lookahead": "pass", "audit": "pass"}
    assert result["orders"]["as_written"]
    trades = pd.read_csv(Path(run["dir"]) / "results/1/trades.csv")
    gain = equity[-1] - 1e6 - result["costs"]["interest"]
    assert trades["profit"].sum() == pytest.approx(gain)


SMALL = """\
Date,AAA,BBB,CCC
2024-01-29,100,50,
2024-01-30,100,50,
2024-01-31,100,50,
2024-02-01,100,,
2024-02-02,110,40,
2024-02-05,120,30,
2024-02-06,120,,10
2024-02-07,130,,20
2024-02-08,140,,30
"""


def holding(row, when="2024-01-31"):
    return portfolio(f'return pd.DataFrame([{row}], pd.to_datetime(["{when}"]))')


def test_an_order_waits_for_a_real_price_and_a_delisted_holding_is_closed_and_counted(rbi):
    rbi.write("u.csv", SMALL)
    code = holding({"AAA": 0.5, "BBB": 0.4})
    run = rbi.run_code(code, "--universe", "u.csv", "--cash", "1000", *FREE)
    # 5 AAA at 100. A day later the equity is 1,050, so 10.5 BBB at 40, which end at 30.
    assert equity_of(run)[3:] == pytest.approx([1000, 1050, 995, 995, 1045, 1095])
    (result,) = run["results"]
    assert [i["profit"] for i in result["instruments"]] == pytest.approx([200, -105, 0])
    assert [i["delisted"] for i in result["instruments"]] == [False, True, False]
    assert result["portfolio"]["delisted"] == 1 and "delisted" in kinds(result)
    assert len({i["data_sha256"] for i in result["instruments"]}) == 3


def test_a_weight_for_a_later_listing_stays_in_cash_and_is_named(rbi):
    rbi.write("u.csv", SMALL)
    code = holding({"AAA": 0.5, "CCC": 0.5}, "2024-01-29")
    (result,) = rbi.run_code(code, "--universe", "u.csv", *FREE)["results"]
    assert result["metrics"]["return_pct"] == pytest.approx(20)  # half of AAA's 40%
    assert "unpriced_weights" in kinds(result)


@pytest.mark.parametrize(
    ("kept", "margin", "gain"),
    # A is sold at 110, a day late. B goes from 100 to 110 meanwhile, and then to 121.
    [(1, "1", 0.21), (0.6, "1", 0.21), (1, "0.5", 0.31)],
    ids=["all waits", "a part is bought", "with leverage"],
)
def test_a_purchase_waits_for_the_sale_that_pays_for_it(rbi, kept, margin, gain):
    rows = ["100,100", "100,100", "100,100", ",100", "110,110", "110,121"]
    days = [f"2024-01-0{day},{row}\n" for day, row in zip((1, 2, 3, 4, 5, 8), rows, strict=True)]
    rbi.write("u.csv", "Date,A,B\n" + "".join(days))
    code = portfolio(f'return pd.DataFrame({{"A": [{kept}, 0], "B": [0, 1]}}, close.index[[0, 2]])')
    run = rbi.run_code(code, "--universe", "u.csv", "--margin", margin, *FREE)
    (result,) = run["results"]
    assert result["metrics"]["return_pct"] == pytest.approx(100 * gain)
    assert result["portfolio"]["max_gross_exposure_pct"] == pytest.approx(100 / float(margin))


def test_currency_pairs_earn_their_carry_beside_the_interest_on_all_the_cash(rbi):
    rows = [f"2024-0{month}-01,{pair},1,{rate}" for month in (1, 2, 3) for pair, rate in RATES]
    rbi.write("u.csv", "Date,Symbol,Close,Rate (%)\n" + "\n".join(rows))
    code = holding({"AUDUSD": 0.5, "CHFUSD": -0.5}, "2024-01-01")
    flags = ("--market", "fx", "--carry", "Rate (%)", "--cash-rate", "2%", "--spread", "0", *FREE)
    (result,) = rbi.run_code(code, "--universe", "u.csv", *flags)["results"]
    # It trades on 1 February, and holds for 29 days.
    start = 1e6 * (1 + 0.02 * 31 / 365)
    assert result["metrics"]["equity_final"] == pytest.approx(start * (1 + 0.045 * 29 / 365))
    assert "late_fills" in kinds(result)


def test_a_fixed_choice_of_winners_is_no_evidence(rbi):
    closes = ragged(12, 26, 1500)["Close"].unstack().drop(columns=["BBB", "CCC"])
    winners = closes.columns[:4]
    closes[winners] = closes[winners].mul(1.001 ** np.arange(1500), axis=0)
    rbi.write("u.csv", closes.to_csv())
    code = portfolio(f"return monthly[{list(winners)}].notna() / 4")
    (result,) = rbi.run_code(code, "--universe", "u.csv")["results"]
    assert result["luck"]["beyond_market"]["probability"] > 0.99
    assert result["verdict"]["grade"] == "no_evidence"
    assert "could be hindsight" in result["verdict"]["reasons"][0]


def test_weights_beyond_the_leverage_are_scaled_down_and_the_verdict_says_so_first(rbi):
    rbi.write("u.csv", SMALL)
    run = rbi.run_code(holding({"AAA": 2}), "--universe", "u.csv", *FREE)
    (cut,) = run["results"]
    assert cut["metrics"]["return_pct"] == pytest.approx(40)
    assert "not the strategy as written" in cut["verdict"]["sentence"]
    assert "pass --margin 0.5" in cut["verdict"]["reasons"][0]
    whole = rbi.json("rerun", "last", "--margin", "0.5")["results"][-1]
    assert whole["metrics"]["return_pct"] == pytest.approx(80) and whole["orders"]["as_written"]


def test_an_account_that_is_wiped_out_stays_at_zero(rbi):
    rbi.write("u.csv", SMALL)
    run = rbi.run_code(holding({"AAA": -6}), "--universe", "u.csv", "--margin", "0.1", *FREE)
    assert equity_of(run)[3:] == pytest.approx([1e6, 4e5, 0, 0, 0, 0])
    assert "ruin" in kinds(run["results"][0])


def test_futures_keep_their_own_multiplier_and_margin_and_tie_up_no_cash(rbi):
    for name, closes, multiplier in (("ES", (100, 100, 110), 50), ("NQ", (200, 200, 190), 20)):
        rows = [f"2024-01-0{day},{close}\n" for day, close in enumerate(closes, 1)]
        rbi.write("f.csv", "Date,Close\n" + "".join(rows))
        terms = ("--market", "futures", "--multiplier", multiplier, "--margin", "0.1")
        rbi("data", "add", name, "f.csv", *terms, expect=0)
    flags = ("--fee-per-unit", "2", "--spread", "0", "--borrow-rate", "0.365")
    code = holding({"ES": 3, "NQ": -2}, "2024-01-01")
    (result,) = rbi.run_code(code, "--universe", "ES", "--universe", "NQ", *flags)["results"]
    # 600 ES make 10 points of 50, and 500 NQ 10 points of 20. Each pays 2 in and 2 out.
    assert [i["profit"] for i in result["instruments"]] == pytest.approx([297_600, 98_000])
    assert result["costs"]["borrow"] == 0


def test_no_fill_comes_before_the_end_of_a_bar_that_the_row_may_use(rbi):
    hours = pd.date_range("2024-01-02", periods=8, freq="h", tz="UTC", name="Time")
    for name, start in (("AAA", hours), ("BBB", hours + pd.Timedelta("30min"))):
        opens = 100.0 + np.arange(8)
        bars = {"Open": opens, "High": opens + 1, "Low": opens, "Close": opens + 1}
        rbi.write(f"u/{name}.csv", pd.DataFrame(bars, start).to_csv())
    run = rbi.run_code(holding({"BBB": 1}, "2024-01-02 03:00"), "--universe", "u", *FREE)
    # AAA's bar of 03:00 ends at 04:00, so BBB opens too early at 03:30.
    trades = pd.read_csv(Path(run["dir"]) / "results/1/trades.csv")
    assert list(trades["entry_time"]) == ["2024-01-02T04:30:00Z"]


def test_month_ends_of_intraday_bars_are_known_at_the_end_of_that_day_on_the_markets_clock(rbi):
    closes = ragged(6, 3, 1500)["Close"].unstack().ffill().bfill()
    closes.index = pd.date_range("2024-01-20", periods=1500, freq="h", tz="Asia/Tokyo")
    rbi.write("u.csv", closes[["AAA"]].assign(BBB=closes.AAA[::-1].to_numpy()).to_csv())
    run = rbi.run_code(portfolio("return top(monthly, 1)"), "--universe", "u.csv")
    trades = pd.read_csv(Path(run["dir"]) / "results/1/trades.csv")
    assert trades["entry_time"][0] == "2024-01-31T15:00:00Z"  # midnight in Tokyo
    assert run["results"][0]["checks"]["lookahead"] == "pass"
    weekly = portfolio(
        'rows = top(close.resample("W").last().diff(), 1)\nreturn rows[rows.index.day > 9]'
    )
    assert (
        rbi.run_code(weekly, "--universe", "u.csv")["results"][0]["checks"]["lookahead"] == "pass"
    )


@pytest.mark.parametrize(
    ("code", "status", "words"),
    [
        (portfolio("return close.iloc[-1]"), 1, "must return a DataFrame of time by symbol"),
        (portfolio("return close.reset_index(drop=True)"), 1, "must be times, not integer"),
        (portfolio("return close / 0"), 1, "the weight of AAA at 2024-01-29"),
        (portfolio("return data.close"), 1, "data has no close"),
        (portfolio('return close[["SPY", "AAA"]]'), 2, "names SPY, but the universe has AAA"),
        (portfolio('return close.mul(data["VIX"], axis=0)'), 2, "pass --with VIX=FILE"),
        (portfolio("return top(data.Volume)"), 2, "reads Volume, but the data has only Close"),
        (SMA_CROSS, 2, "is a Strategy, which trades one instrument"),
    ],
    ids=[
        "a Series",
        "no times",
        "infinite",
        "misspelt",
        "symbol",
        "series",
        "volume",
        "a Strategy",
    ],
)
def test_a_mistake_is_named(rbi, code, status, words):
    rbi.write("u.csv", SMALL)
    failed = rbi.run_code(code, "--universe", "u.csv", expect=status)
    assert words in failed["error"]["message"]


def test_the_example_asks_for_a_universe_and_then_reruns_and_sweeps(rbi):
    example = ("run", "--code", ROOT / "examples/rotation.py", "--approve")
    assert "pass --universe" in rbi.error(*example, expect=2)
    (first,) = rbi.json("rerun", "last", "--universe", "sample:SECTORS")["results"]
    assert first["params"] == {"months": 12, "top": 3}
    assert first["portfolio"]["mean_holdings"] == pytest.approx(3, abs=0.1)
    run = rbi.json("sweep", "last", "--param", "top=2,3")
    points = run["sweep"]["points"]
    assert points[1]["whole"]["return_pct"] == pytest.approx(first["metrics"]["return_pct"])
    assert run["results"][-1]["params"] == first["params"] | run["sweep"]["chosen"]["params"]
    assert rbi.json("show", "last", "--provenance")["provenance"]["intact"]


def test_a_schedule_signals_a_month_end_on_its_last_session_and_no_sooner(rbi):
    table = ragged(7)
    closes = table["Close"].unstack()
    wanted = weights_of(ROTATION, table).loc["2017-04-30"]  # a Sunday

    def look(end):
        rbi.write("u.csv", closes.loc[:end].ffill(limit=3).to_csv())
        rbi("schedule", "tick", "--now", expect=0)
        return rbi.json("show", "last")["schedules"][0]["forward"]

    rbi.write("u.csv", closes.loc[:"2017-04-20"].ffill(limit=3).to_csv())
    rbi.run_code(ROTATION, "--universe", "u.csv")
    rbi("schedule", "add", "last", expect=0)
    assert look("2017-04-27")["signals"] == []

    friday = look("2017-04-28")
    (signal,) = friday["signals"]
    assert {k: v for k, v in signal["weights"].items() if v} == wanted[wanted > 0].to_dict()
    assert {order["symbol"] for order in friday["pending_orders"]} == set(signal["weights"])

    monday = look("2017-05-01")
    held = {trade["symbol"]: trade["weight"] for trade in monday["position"]["trades"]}
    assert held == pytest.approx(wanted[wanted > 0].to_dict(), abs=0.01)
    assert (monday["signal_count"], monday["pending_orders"], monday["changes"]) == (1, [], [])


def test_a_schedule_waits_for_every_instruments_bar_of_today(rbi):
    today = pd.Timestamp.now("UTC").tz_localize(None).normalize()
    closes = ragged(8, 2, 60)["Close"].unstack().ffill().bfill()[:40]
    closes.index = pd.date_range(end=today, periods=40, name="Date")
    rbi.write("u.csv", closes[:-2].to_csv())
    rbi.run_code(portfolio("return top(close.pct_change(), 1)"), "--universe", "u.csv")
    rbi.write("live.csv", closes[:-2].to_csv())
    rbi("schedule", "add", "last", "--data", "live.csv", expect=0)
    rbi.write("live.csv", closes.assign(BBB=closes.BBB[:-1]).to_csv())
    for expected in closes.index[-2:]:
        rbi("schedule", "tick", "--now", expect=0)
        forward = rbi.json("show", "last")["schedules"][0]["forward"]
        assert forward["signals"][-1]["time"] == f"{expected:%Y-%m-%d}T00:00:00Z"
        rbi.write("live.csv", closes.to_csv())
    assert forward["changes"] == []


def test_each_series_that_is_tried_is_a_trial(rbi):
    closes = ragged(9)["Close"].unstack().ffill()
    code = portfolio('return top(monthly).mul(data["X"].resample("ME").last().diff() > 0, axis=0)')
    for trials, name in enumerate(("AAA", "DDD"), 1):
        rbi.write(f"{name}.csv", closes[name].rename("Close").to_csv())
        rbi.write("u.csv", closes.to_csv())
        run = rbi.run_code(code, "--universe", "u.csv", "--with", f"X={name}.csv")
        assert run["results"][0]["trials"] == trials


def test_interest_on_the_cash_behind_futures_is_no_edge(rbi):
    rbi.write("u.csv", ragged(10)["Close"].unstack().to_csv())
    flags = ("--universe", "u.csv", "--market", "futures", "--margin", "0.2", *FREE)
    plain, paid = (
        rbi.run_code(ROTATION, *flags, "--cash-rate", rate)["results"][0]["luck"]["beyond_market"]
        for rate in ("0", "0.2")
    )
    assert paid["annual"] == pytest.approx(plain["annual"], abs=0.01)
