"""From a source to a portfolio. The answers are a test server's, and none is a model's."""

import json

import pytest
from model_server import SPEC, fenced, says
from strategies import strategy
from universes import portfolio, ragged

pytestmark = pytest.mark.warm

RULE = portfolio("return top(monthly.ffill().pct_change(self.months))")
IDEA = ("run", "--text", "Hold the two strongest funds.", "--approve")


def spec(**fields):
    return json.dumps(json.loads(SPEC) | fields)


ROTATION = spec(kind="portfolio", instruments=[{"symbol": "AAA"}, {"symbol": "DDD"}])


def test_a_portfolio_waits_for_its_universe_and_is_then_written_repaired_and_revised(rbi, model):
    rbi.write("u.csv", ragged(1).to_csv())
    model.spec, model.code = ROTATION, fenced(RULE)
    stopped = rbi.error(*IDEA, expect=2)
    assert "a portfolio of AAA, DDD" in stopped and "pass --universe to rbi resume" in stopped
    assert len(model.requests) == 1

    model.script = [says(fenced(RULE.replace('"ME"', '"MS"')))]
    run = rbi.json("resume", "last", "--universe", "u.csv")
    assert [attempt["origin"] for attempt in run["attempts"]] == ["model", "repair"]
    assert run["results"][-1]["checks"]["lookahead"] == "pass"
    assert "rbi rerun" in rbi.error("resume", "last", "--cash", "5000", expect=2)

    model.code = fenced(RULE.replace("months = 3", "months = 6"))
    (revised,) = rbi.json("revise", "last", "Look back six months", "--approve")["results"]
    assert (revised["params"], revised["portfolio"]["instruments"]) == ({"months": 6}, 6)
    _, code, repair, revision = model.prompts
    assert "a row may use only bars up to its own date" in repair
    for prompt in (code, repair, revision):
        assert "weights(self, data) runs once" in prompt and "self.buy" not in prompt
        assert "symbols: AAA, " in prompt and "columns of each instrument: Value" in prompt


def test_a_filter_is_not_dropped_for_lack_of_its_series(rbi, model):
    closes = ragged(2)["Close"].unstack().ffill()
    rbi.write("spy.csv", closes["AAA"].rename("Close").to_csv())
    rbi.write("vix.csv", (closes.index.to_series().dt.month * 2.5).rename("Close").to_csv())
    model.spec = spec(instruments=[{"symbol": "SPY"}, {"symbol": "^VIX", "role": "read"}])
    model.code = fenced(strategy("self.target(float(self.data.VIX[-1] < 10))"))
    assert "pass --with VIX=FILE" in rbi.error(*IDEA, "--data", "spy.csv", expect=2)
    (result,) = rbi.json("resume", "last", "--with", "VIX=vix.csv")["results"]
    assert "Series that can be read: VIX" in model.prompts[-1]
    # It is in the market from January to March, in each of three years of 700 days.
    assert result["metrics"]["exposure_pct"] == pytest.approx(100 * 3 * 64 / 700, abs=1)


def test_a_rule_on_fundamentals_stops_on_prices_alone(rbi, model):
    model.spec = spec(kind="portfolio", columns=["book_to_market", "Close"])
    stopped = rbi.error(*IDEA, "--universe", "sample:SECTORS", expect=2)
    assert "needs book_to_market, but the data has only prices" in stopped


def test_a_batch_goes_on_once_it_is_given_the_universe(rbi, model):
    rbi.write("u.csv", ragged(1).to_csv())
    rbi.write("ideas.txt", "Hold the two strongest funds.\n")
    model.spec, model.code = ROTATION, fenced(RULE)
    assert "is a portfolio" in rbi("batch", "ideas.txt", "--approve", "--json").stdout
    rbi("batch", "ideas.txt", "--approve", "--universe", "u.csv", expect=0)
    (run,) = rbi.json("list")["runs"]
    assert run["results"][0]["portfolio"]["instruments"] == 6 and len(model.requests) == 2
