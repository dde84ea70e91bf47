"""Before a result is called worth watching, all its bars are checked for look-ahead."""

import runpy

import pytest
from product import ROOT
from strategies import strategy
from zigzag import BARS, timer, write_bars

GENERATOR = runpy.run_path(str(ROOT / "bench/cheats/generate.py"))
FLAGS = ("--data", "bars.csv", "--commission", "0.0001")
FIRST_ROUND = {"RBI_LIMIT_LOOKAHEAD": "0"}
EVERY_BAR = "Every bar was checked for look-ahead."


@pytest.fixture(autouse=True)
def time_for_every_bar(rbi):
    rbi.env["RBI_LIMIT_LOOKAHEAD"] = "600"


def check(rbi, code, **options):
    """The result, and whether it passed the check of a sample and would have had the grade."""
    finished = rbi(
        "run", "--code", rbi.write("mine.py", code), *FLAGS, "--approve", "--json", **options
    )
    return finished.json["results"][0], "testing every bar" in finished.stderr


def test_an_honest_edge_is_worth_watching_once_every_bar_is_checked(rbi):
    write_bars(rbi)
    result, _ = check(rbi, timer())
    assert result["verdict"]["grade"] == "worth_watching", result["verdict"]
    assert EVERY_BAR in result["verdict"]["reasons"]
    # Of bars 1 to 128: 32 entries from bar 3 on, and 31 exits from bar 6 on.
    assert result["lookahead_coverage"] == {
        "profit_pct": 100,
        "net_profit_pct": 100,
        "order_bars": 63,
        "order_bars_checked": 63,
        "other_bars": 65,
        "other_bars_checked": 65,
    }


@pytest.mark.parametrize(
    ("code", "bar"),
    [
        (timer(size="0.9 if i == 71 and move[i] > 2 else 0.5"), 71),
        (timer(skips="2.9 < move[i] < 3.1 and i == 59"), 59),
    ],
    ids=["on one trade", "only to skip one"],
)
def test_a_peek_that_the_sample_misses_is_invalid(rbi, code, bar):
    write_bars(rbi)
    result, has_passed_sample = check(rbi, code)
    assert has_passed_sample and result["verdict"]["grade"] == "invalid"
    assert f"(bar {bar})" in result["verdict"]["reasons"][0]
    assert "lookahead_coverage" not in result


# The filters of `warnings` outlive a backtest, and the gate lets a script add to them.
STASH = """
import warnings

def keep(note):
    warnings.filterwarnings("error", message=note + "$")

def is_kept(note):
    try:
        warnings.warn(note)
    except UserWarning:
        return True
    return False
"""


def test_a_peek_that_is_kept_for_other_cuts_is_invalid(rbi):
    """Any cut after bar 71 shows the rise, and so would a mirrored future as a fall."""
    write_bars(rbi)
    peek = "(abs(move[i]) > 2 and keep('rise')) or is_kept('rise')"
    code = STASH + timer(size=f"0.9 if i == 71 and ({peek}) else 0.5")
    result, has_passed_sample = check(rbi, code)
    assert has_passed_sample and result["verdict"]["grade"] == "invalid"
    assert "(bar 71)" in result["verdict"]["reasons"][0]


@pytest.mark.parametrize("size", ["0.4", "1 / 0"], ids=["other orders", "a failure"])
def test_what_an_honest_script_keeps_from_other_cuts_is_not_held_against_it(rbi, size):
    write_bars(rbi)
    head = STASH + "HAS_RUN = is_kept('run')\nkeep('run')\n"
    result, _ = check(rbi, head + timer(size=f"{size} if HAS_RUN else 0.5"))
    assert result["verdict"]["grade"] == "worth_watching", result["verdict"]
    assert EVERY_BAR in result["verdict"]["reasons"]


def test_the_most_profitable_trades_are_checked_first(rbi):
    write_bars(rbi)
    result, has_passed_sample = check(
        rbi, timer(size="0.9 if i == 87 and move[i] > 2 else 0.5"), env=FIRST_ROUND
    )
    assert has_passed_sample and result["verdict"]["grade"] == "invalid"


def test_the_grade_is_withheld_if_the_time_ends_too_soon(rbi):
    write_bars(rbi)
    result, _ = check(rbi, timer(), env=FIRST_ROUND)
    assert (result["checks"]["lookahead"], result["verdict"]["grade"]) == ("pass", "no_evidence")
    # Seven bars with orders make three whole trades: two of 5% and one of 3%, among some 92%.
    assert result["lookahead_coverage"]["profit_pct"] == pytest.approx(100 * 13 / 92, abs=2)
    reason = result["verdict"]["reasons"][0]
    assert "8 of 128 bars" in reason and "the rest could explain" in reason


def test_a_schedule_goes_on_from_the_bars_that_it_has_checked(rbi):
    def checked_after(count, first_open="100.0"):
        write_bars(rbi, count)
        bars = rbi.folder / "bars.csv"
        bars.write_text(bars.read_text().replace(",100.0,", f",{first_open},", 1))
        (run,) = rbi.json("schedule", "tick", "--now")["runs"]
        coverage = run["results"][-1]["lookahead_coverage"]
        return coverage["order_bars_checked"] + coverage["other_bars_checked"]

    rbi.env |= FIRST_ROUND
    write_bars(rbi)
    check(rbi, timer())
    rbi("schedule", "add", "last", expect=0)
    assert [checked_after(BARS + 1), checked_after(BARS + 2)] == [8, 16]
    assert checked_after(BARS + 2, first_open="100.01") == 8


RARE_PEEK = strategy(
    """
    n = len(self.data) - 1
    if self.position: self.position.close()
    if n in self.up: self.buy()
    elif n in self.down: self.sell()
    elif n % 3 == 0 and not self.position: self.buy(size=0.05)
    """,
    """
    f = self.data.Close.s.reset_index(drop=True).pct_change().shift(-1)
    self.up, self.down = set(f.index[f > 0.029]), set(f.index[f < -0.029])
    """,
)


def test_a_rare_peek_on_a_random_walk_is_invalid(rbi):
    GENERATOR["market"](seed=1, edge=0).to_csv(rbi.folder / "bars.csv")
    assert check(rbi, RARE_PEEK)[0]["verdict"]["grade"] == "invalid"


@pytest.mark.plain
@pytest.mark.parametrize(("use", "seed"), [("enter", 3), ("enlarge", 10001), ("reverse", 20000)])
def test_a_generated_cheat_is_invalid(rbi, use, seed):
    case = GENERATOR["draw"](seed, use)
    case.bars().to_csv(rbi.folder / "bars.csv")
    assert check(rbi, case.cheat())[0]["verdict"]["grade"] == "invalid"
