"""Exchanges' holidays. The expected sessions come from exchange_calendars' own interface."""

from pathlib import Path

import exchange_calendars
import pandas as pd
import pytest
from price_files import flat, kinds, refusal, show
from strategies import strategy
from test_annual import HOLD, result_on, walk

pytestmark = pytest.mark.warm

MONTH_END = strategy(
    """
    if sessions_left(self.data.index[-1]) == 0: print(self.data.index[-1].date())
    """,
    "assert (sessions_left(self.data.index, 'week') < 5).all() and sessions()[-1].year > 2024",
    "from rbi import sessions, sessions_left",
)


def sessions_of(name, start, end):
    return exchange_calendars.get_calendar(name, start=start, end=end).sessions


@pytest.mark.parametrize("name", ["XNYS", "XLON", "XTKS", "XSHG", "XTAE"])
def test_an_exchange_is_known_by_its_holidays_and_one_lost_day_is_a_gap(rbi, name):
    days = sessions_of(name, "2000-01-01", "2026-06-30").strftime("%F")
    shown = show(rbi, flat(days))
    assert (shown["calendar"], shown["warnings"]) == (name, [])
    [warning] = show(rbi, flat(days.delete(3000)))["warnings"]
    assert f"1 gap, between {days[2999]} and {days[3001]}" in warning["message"]


def test_a_calendar_can_be_named(rbi):
    days = flat(["2024-07-02", "2024-07-03", "2024-07-05"])
    assert kinds(show(rbi, days, "--calendar", "nyse")) == []
    assert kinds(show(rbi, days, "--calendar", "XETR")) == ["gaps"]
    assert "XNYS XLON" in refusal(rbi, days, "--calendar", "wall street")[1]


def test_a_few_weeks_with_many_holidays_are_annualised_by_the_whole_year(rbi):
    days = sessions_of("XTKS", "2019-04-15", "2019-05-20")  # with the ten days of Golden Week
    closes = walk(len(days)).set_axis(days)
    result = result_on(rbi, HOLD, closes, "--cash", 1e9)
    per_year = len(sessions_of("XTKS", "2018-05-21", "2019-05-20"))
    growth = (1 + result["metrics"]["return_pct"] / 100) ** (per_year / (len(days) - 1))
    assert result["calendar"] == "XTKS"
    assert result["metrics"]["return_annual_pct"] == pytest.approx(100 * (growth - 1))


@pytest.mark.parametrize("end", ["2024-03-27", "2024-03-28"])
def test_the_last_session_of_a_month_is_known_on_that_day_and_not_before(rbi, end):
    """29 March was Good Friday."""
    rbi.write("days.csv", flat(sessions_of("XNYS", "2024-01-02", end).strftime("%F")))
    run = rbi.run_code(MONTH_END, "--data", "days.csv")
    printed = Path(run["dir"], "results/1/output.txt").read_text().split()
    assert printed == [day for day in ("2024-01-31", "2024-02-29", "2024-03-28") if day <= end]


def test_a_strategy_that_needs_sessions_stops_where_the_exchange_is_in_doubt(rbi):
    rbi.write("days.csv", flat(pd.bdate_range("2024-07-22", "2024-08-02").strftime("%F")))
    stopped = rbi.run_code(MONTH_END, "--data", "days.csv", expect=2)
    assert stopped["error"]["setting"] == "calendar"
    run = rbi.json("rerun", stopped["run"], "--calendar", "NYSE", "--approve")
    assert Path(run["dir"], "results/1/output.txt").read_text() == "2024-07-31\n"


def test_counting_the_bars_left_in_a_month_is_not_scheduled(rbi):
    on_init = """
        months = self.data.Close.s.groupby(self.data.index.to_period("M"))
        self.left = self.I(lambda: months.cumcount(ascending=False))
    """
    run = rbi.run_code(strategy("if self.left[-1] == 1: self.buy(size=1)", on_init))
    assert "end_of_data" in kinds(run["results"][0])
    assert "sessions_left()" in rbi.error("schedule", "add", run["run"], expect=2)
