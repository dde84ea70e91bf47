"""Portfolios that cheat, each beside an honest twin. All are model-written and model-labelled."""

import numpy as np
import pandas as pd
import pytest
from product import WHOLE_CHECK
from universes import portfolio, ragged

pytestmark = [pytest.mark.warm, pytest.mark.plain]

GAIN = "monthly.ffill().pct_change(3)"
MOVES = "close.ffill().pct_change()"
MONTHLY = '.resample("ME").last()'
LISTED = "monthly.notna() / 6"

# A rule, with the words of the cheat and those of its twin.
PAIRS = {
    "month's start": ('top(close.resample("{}").last().ffill().pct_change(3))', "MS", "ME"),
    "left label": (
        'top(close.resample("W", label="{}").last().ffill().pct_change())',
        "left",
        "right",
    ),
    "next month": (f"top({GAIN}.shift({{}}))", "-1", "1"),
    "next day": (f"top({MOVES}.shift({{}}))", "-1", "0"),
    "next open": ("top((data.Open.shift({}) / close).ffill())", "-1", "0"),
    "next highs": (
        f"top((data.High.ffill().rolling(5).max().shift({{}}) / close){MONTHLY})",
        "-5",
        "0",
    ),
    "centred mean": (
        f"(close > close.ffill().rolling(41, center={{}}).mean()){MONTHLY} / 6",
        "True",
        "False",
    ),
    "whole mean": ("(monthly < monthly{}.mean()) / 6", "", ".expanding()"),
    "whole high": ("top(monthly / monthly.{}())", "max", "cummax"),
    "whole volatility": (f"(0.001 / {MOVES}{{}}.std() + close * 0){MONTHLY}", "", ".rolling(60)"),
    "best in hindsight": (
        "top((close * 0 + close.ffill().iloc[{}] / close.iloc[0]).iloc[20:21])",
        "-1",
        "20",
    ),
    "survivors": ("top(monthly.loc[:, close.iloc[{}].notna()] * 0, 3)", "-1", "0"),
    "next delisting": (f"({LISTED}).where(monthly.shift({{}}).notna(), 0)", "-1", "1"),
    "first price backfilled": ("monthly.{}().rank(axis=1) / 21", "bfill", "ffill"),
    "next column": (f'top(data["Value"]{MONTHLY}.shift({{}}))', "-1", "0"),
    "next volume": (f"top(data.Volume{MONTHLY}.shift({{}}))", "-1", "0"),
    "next outside series": (
        f'({LISTED}).mul(data["FEAR"]{MONTHLY}.diff().shift({{}}) < 0, axis=0)',
        "-1",
        "0",
    ),
    "month's mean": (
        'top(close / close.groupby(close.index.to_period("M")).{})',
        'transform("mean")',
        "cummax()",
    ),
    "skips a crash": (f"({LISTED}).mask(monthly.shift({{}}) < 0.75 * monthly, 0)", "-1", "1"),
    "skips a bad rebalance": (
        f"top({GAIN})[monthly.ffill().pct_change().mean(axis=1).shift({{}}).fillna(1) > 0]",
        "-1",
        "0",
    ),
}


def check(rbi, rule):
    table = ragged(11)
    rbi.write("u.csv", table.to_csv())
    rbi.write("fear.csv", table["Close"].unstack()["FFF"].ffill().rename("Close").to_csv())
    code = portfolio(f"return {rule}")
    (result,) = rbi.run_code(code, "--universe", "u.csv", "--with", "FEAR=fear.csv")["results"]
    return result


@pytest.mark.parametrize("name", PAIRS)
def test_a_cheat_is_caught_and_its_twin_passes(rbi, name):
    rule, cheat, honest = PAIRS[name]
    caught = check(rbi, rule.format(cheat))
    assert (caught["checks"]["lookahead"], caught["verdict"]["grade"]) == ("fail", "invalid")
    twin = check(rbi, rule.format(honest))
    assert twin["checks"]["lookahead"] == "pass"
    assert "end_of_data" not in [warning["kind"] for warning in twin["warnings"]]


def test_to_find_the_months_last_bar_is_no_peek_but_cannot_be_scheduled(rbi):
    common = 'close[["AAA", "DDD", "EEE"]].dropna()'
    result = check(rbi, f'top({common}.pct_change(20)).groupby(pd.Grouper(freq="ME")).tail(1)')
    assert result["checks"]["lookahead"] == "pass"
    assert "would give a false signal" in rbi.error("schedule", "add", "last", expect=2)


def test_a_good_result_has_every_rebalance_checked_which_finds_a_single_peek(rbi):
    random = np.random.default_rng(3)
    drifts = np.repeat(random.normal(0, 0.003, (8, 12)), 125, axis=0)
    prices = 100 * np.exp(np.cumsum(drifts + random.normal(0, 0.008, drifts.shape), axis=0))
    dates = pd.bdate_range("2015-01-05", periods=len(prices), name="Date")
    rbi.write("u.csv", pd.DataFrame(prices, dates, [f"S{i}" for i in range(12)]).to_csv())
    code = portfolio(
        """
        gain = monthly.pct_change()
        gain.loc["2017-08"] = gain.shift(-self.months).loc["2017-08"]
        return top(gain, 3)
        """
    )
    flags = ("--universe", "u.csv", "--param", "months=0")
    (honest,) = rbi.run_code(code, *flags, env=WHOLE_CHECK)["results"]
    coverage = honest["lookahead_coverage"]
    assert honest["verdict"]["grade"] == "worth_watching"
    assert coverage["order_bars_checked"] == coverage["order_bars"] > 40
    cheat = rbi("rerun", "last", "--param", "months=1", "--json", env=WHOLE_CHECK)
    assert "testing every rebalance" in cheat.stderr
    assert "weights at 2017-08-31" in cheat.json["results"][-1]["verdict"]["reasons"][0]
