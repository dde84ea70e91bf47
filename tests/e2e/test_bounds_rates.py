"""The limits on rates and dividends, at their values and just past them."""

from datetime import date, timedelta

import pytest
from bounds import BAD_INPUT, DONE, assert_explains, limit, prices

pytestmark = pytest.mark.plain

FUNDING, CASH_RATE = limit("a funding rate"), limit("`--cash-rate`")
CARRY = limit("a carry rate")
UNCOVERED = limit("a gap in rates") // 86400
STALE = limit("bars after the last cash rate, beyond its longest gap") // 86400
SPEC = limit("a cost flag's value")


def day(number):
    return date(2024, 1, 1) + timedelta(number)


def add(rbi, flag, rates, last_day=1):
    bars = prices(rbi, ["Date,Open,High,Low,Close", *(f"{day(i)},1,1,1,1" for i in (0, last_day))])
    rows = [f"{day(number)},{rate!r}\n" for number, rate in rates.items()]
    path = rbi.write("rates.csv", "Date,Rate (fraction)\n" + "".join(rows))
    return rbi("data", "add", "it", bars, flag, path, "--json")


def assert_is_limit(at, past, *words):
    assert (at.code, past.code) == (DONE, BAD_INPUT)
    assert_explains(past.message, *words)


def test_each_rate_in_a_file_has_a_range(rbi):
    for flag, ends in (("--funding", FUNDING), ("--cash-rate", CASH_RATE), ("--carry", CARRY)):
        for end in ends:
            assert_is_limit(add(rbi, flag, {0: end}), add(rbi, flag, {0: end * 1.001}), "Rate (%)")


def test_rates_must_cover_the_bars(rbi):
    for flag in ("--funding", "--cash-rate"):
        at, past = (add(rbi, flag, {days: 0}, days) for days in (UNCOVERED, UNCOVERED + 1))
        assert_is_limit(at, past, "no rate", "--from")
    at, past = (add(rbi, "--cash-rate", {0: 0, 7: 0}, 14 + days) for days in (STALE, STALE + 1))
    assert_is_limit(at, past, "ends at", "--to")


def test_a_setting_has_a_longest_value(rbi):
    at, past = (
        rbi("data", "add", "it", prices(rbi), "--spread", "0" * size, "--json")
        for size in (SPEC, SPEC + 1)
    )
    assert_is_limit(at, past, "--spread")
