"""Bad prices do not become profit."""

import numpy as np
import pandas as pd
import pytest
from price_files import kinds
from strategies import strategy

pytestmark = pytest.mark.warm

PRICES = ["Open", "High", "Low", "Close"]
HOLD = strategy("if not self.position: self.buy()")
TARGET = strategy("if not self.position: self.buy(tp=2 * self.data.Close[-1])")
FREE = "--commission", 0, "--cash", 1e9


def sound_bars():
    """Row 30 is 2023-02-13, on line 32."""
    closes = pd.Series(100 + np.arange(60) / 2, pd.bdate_range("2023-01-02", periods=60))
    opens = closes - 0.5
    return pd.DataFrame(
        {"Open": opens, "High": closes + 1, "Low": opens - 1, "Close": closes, "Volume": 1000.0}
    )


# Holding buys at the third open, and ends at the last close.
SOUND_RETURN = (129.5 / 100.5 - 1) * 100


def scaled(rows, columns, factor):
    bars = sound_bars()
    bars.loc[bars.index[rows], columns] *= factor
    return bars


def split_by(ratio):
    return scaled(slice(30, None), PRICES, 1 / ratio)


def run_on(rbi, bars, *flags, code=HOLD, **options):
    bars.to_csv(rbi.folder / "bars.csv", index_label="Date")
    return rbi.run_code(code, "--data", "bars.csv", *FREE, *flags, **options)


def result_on(*arguments, **options):
    return run_on(*arguments, **options)["results"][0]


def reasons_of(result):
    return " ".join(result["verdict"]["reasons"])


@pytest.mark.parametrize(
    ("bars", "cause", "setting"),
    [
        (scaled(30, "High", 100), "the high of 2023-02-13 is 11600", "spikes"),
        (scaled(30, "Low", 0.1), "the low of 2023-02-13 is 11.35", "spikes"),
        (scaled(30, "Low", 0), "the low of 2023-02-13 is 0", "spikes"),
        (scaled(30, PRICES, 100), "the close of 2023-02-13 is 11500", "spikes"),
        (scaled(slice(30, 33), PRICES, 100), "as in a 1:100 split; there are 2", "splits"),
        (split_by(2), "from 114.5 to 57.25, as in a 2:1 split", "splits"),
        (split_by(20.6), "as in a 20:1 split", "splits"),
        (split_by(1 / 10), "as in a 1:10 split", "splits"),
    ],
    ids=[
        "high",
        "low",
        "zero",
        "whole bar",
        "pence for days",
        "split",
        "and a move",
        "reverse split",
    ],
)
def test_a_run_stops_at_the_line_and_looking_only_warns(rbi, bars, cause, setting):
    error = run_on(rbi, bars, expect=2)["error"]
    assert "bars.csv:32: " in error["message"]
    assert (cause in error["message"], error["setting"]) == (True, setting)
    warning = rbi.json("data", "show", "bars.csv")["warnings"][0]
    assert cause in warning["message"]


@pytest.mark.parametrize(
    ("columns", "flags", "count"),
    [
        ("High", ["--spikes", "repair"], 60),
        ("High", ["--bad-bars", "drop"], 59),
        (PRICES, ["--spikes", "repair"], 59),
    ],
)
def test_no_target_fills_at_a_spike_that_is_removed(rbi, columns, flags, count):
    result = result_on(rbi, scaled(30, columns, 100), *flags, code=TARGET)
    assert (result["bars"], result["metrics"]["return_pct"]) == (count, pytest.approx(SOUND_RETURN))


def test_what_the_user_calls_real_is_traded(rbi):
    kept = result_on(rbi, scaled(30, "High", 100), "--spikes", "keep", code=TARGET)
    assert (kept["metrics"]["trades"], kinds(kept)) == (2, [])
    crash = result_on(rbi, split_by(2), "--splits", "none")
    assert crash["metrics"]["return_pct"] == pytest.approx((129.5 / 2 / 100.5 - 1) * 100)
    assert "split" not in reasons_of(crash)


@pytest.mark.parametrize(
    ("ratio", "choice"), [(4, "all"), (1.25, "2023-02-13"), (1.1, "2001-01-02,2023-02-13=11:10")]
)
def test_a_split_that_is_adjusted_for_is_no_loss(rbi, ratio, choice):
    result = result_on(rbi, split_by(ratio), "--splits", choice)
    assert result["metrics"]["return_pct"] == pytest.approx(SOUND_RETURN)
    assert kinds(result) == ["adjusted_splits"]


def test_a_date_answers_for_its_own_jump_alone(rbi):
    bars = split_by(4)
    bars.loc["2023-03-06":, PRICES] /= 2
    assert (
        "on 2023-03-06" in run_on(rbi, bars, "--splits", "2023-02-13", expect=2)["error"]["message"]
    )
    result = result_on(rbi, bars, "--splits", "2023-03-06=1:1,all")
    assert result["metrics"]["return_pct"] == pytest.approx((129.5 / 2 / 100.5 - 1) * 100)


def test_a_unit_that_changes_inside_a_bar_or_on_high_volume_stops_too(rbi):
    bars = split_by(1 / 100)
    bars.loc["2023-02-13", ["Open", "Low"]] /= 100
    bars.loc["2023-02-13", "Volume"] *= 10
    assert "from 114.5 to 11500" in run_on(rbi, bars, expect=2)["error"]["message"]
    result = result_on(rbi, bars, "--splits", "all")
    assert result["metrics"]["return_pct"] == pytest.approx(SOUND_RETURN, abs=0.001)  # whole units
    last = scaled(59, ["High", "Close"], 100)
    assert "bars.csv:61: the close" in run_on(rbi, last, expect=2)["error"]["message"]


def test_a_date_without_a_jump_is_refused(rbi):
    error = run_on(rbi, split_by(2), "--splits", "2023-02-14", expect=2)["error"]
    assert "bars.csv:33: the price does not jump as in a split on 2023-02-14" in error["message"]


def test_a_name_keeps_the_choice(rbi):
    split_by(2).to_csv(rbi.folder / "bars.csv", index_label="Date")
    rbi.json("data", "add", "mine", "bars.csv", "--splits", "all")
    [result] = rbi.run_code(HOLD, "--data", "mine", *FREE)["results"]
    assert result["metrics"]["return_pct"] == pytest.approx(SOUND_RETURN)


def crash_on_news():
    bars = split_by(2)
    bars.loc[bars.index[30], "Volume"] *= 20
    return bars


@pytest.mark.parametrize(
    ("bars", "flags", "named"),
    [
        (split_by(1.25), [], "-20% as in a 5:4 split"),
        (crash_on_news(), [], "-50% as in a 2:1 split"),
        (split_by(2).assign(AdjClose=sound_bars().Close / 2), ["--prices", "raw"], "2:1 split"),
    ],
    ids=["small", "news", "raw prices"],
)
def test_a_likely_split_in_a_trade_is_named_in_the_verdict(rbi, bars, flags, named):
    reasons = reasons_of(result_on(rbi, bars, *flags))
    assert "A trade was open on 2023-02-13" in reasons
    assert named in reasons


def test_one_that_no_trade_spans_is_not(rbi):
    code = strategy("if len(self.data) == 30: self.buy()")  # fills at the open after the jump
    assert "split" not in reasons_of(result_on(rbi, split_by(1.25), code=code))


def test_a_price_that_halves_and_doubles_by_its_ticks_does_not_stop_a_run(rbi):
    bars = sound_bars()
    bars[PRICES] = np.tile([[0.01], [0.01], [0.02]], (20, 4))
    assert "likely_split" not in kinds(result_on(rbi, bars))


def test_a_column_that_is_empty_over_much_of_the_test_is_named(rbi):
    bars = sound_bars().assign(Sentiment=[np.nan] * 36 + [1] * 24, RSI=[np.nan] * 5 + [50] * 55)
    reasons = reasons_of(result_on(rbi, bars))
    assert 'The column "Sentiment" is empty on 60% of the bars.' in reasons
    assert "RSI" not in reasons


def test_on_closes_alone_a_stop_fills_at_a_close_and_the_verdict_says_so(rbi):
    closes = pd.Series([100, 100, 101, 99, 93, 94], pd.bdate_range("2024-01-08", periods=6))
    code = strategy("if len(self.data) == 2: self.buy(size=1, sl=95)")
    result = result_on(rbi, pd.DataFrame(dict.fromkeys(PRICES, closes)), code=code)
    assert result["metrics"]["equity_final"] == 1e9 + 93 - 101
    assert "It cannot show whether a stop, a limit or a target was touched" in reasons_of(result)
