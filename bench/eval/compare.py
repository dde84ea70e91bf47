"""What it means to trade as the reference does."""

import math
from collections import defaultdict
from dataclasses import dataclass
from itertools import pairwise, zip_longest

# Libraries seed an EMA or an RSI differently, and start on different bars. By this bar the seeds
# of the cases' indicators have faded to well under the tolerance on prices.
WARM_UP_BARS = 300
PRICE_TOLERANCE = 5e-5
# Enough for a size that sets the commission aside.
EQUITY_SIZE_TOLERANCE = 2e-3
# Of a portfolio's return on one bar. Enough for a trade that only makes up for a cost.
RETURN_TOLERANCE = 1e-4


@dataclass(frozen=True)
class Trade:
    entry_time: str
    exit_time: str
    entry_bar: int
    exit_bar: int
    size: float
    entry_price: float
    exit_price: float
    equity_before: float


@dataclass(frozen=True, order=True)
class Fill:
    bar: int
    action: str
    price: float
    time: str
    units: float
    units_per_equity: float

    def __str__(self) -> str:
        time = self.time.removesuffix("T00:00:00Z")
        return f"{self.action} {self.units:g} at {self.price:.6g} on {time}"


def latest_start(warm_up: int) -> int:
    """A trade from the warm-up may outlast it, and keep one side out of the next trade."""
    return warm_up * 4 // 3


def first_compared_bar(expected: list[Trade], actual: list[Trade], warm_up: int) -> int:
    """The first bar after the warm-up on which neither side is held up by an earlier trade."""
    for bar in range(warm_up, latest_start(warm_up) + 1):
        held = [trade for trade in expected + actual if trade.entry_bar < bar <= trade.exit_bar]
        # A strategy that is always in the market is never flat, but it does reverse.
        both_enter = all(any(t.entry_bar == bar for t in side) for side in (expected, actual))
        if not held or (both_enter and all(trade.exit_bar == bar for trade in held)):
            return bar
    return warm_up


def list_fills(trades: list[Trade], start: int) -> list[Fill]:
    """Fills at one price on one bar are summed, so it is no matter how a position is split."""
    parts: dict[tuple[int, str, float, str], list[Trade]] = defaultdict(list)
    for trade in trades:
        if trade.entry_bar >= start:
            opens, closes = ("buys", "sells") if trade.size > 0 else ("shorts", "covers")
            parts[trade.entry_bar, opens, trade.entry_price, trade.entry_time].append(trade)
            parts[trade.exit_bar, closes, trade.exit_price, trade.exit_time].append(trade)
    return sorted(
        Fill(
            *key,
            units=sum(abs(trade.size) for trade in group),
            units_per_equity=sum(abs(trade.size) / trade.equity_before for trade in group),
        )
        for key, group in parts.items()
    )


def is_same_size(expected: Fill, actual: Fill, sizing: str) -> bool:
    if sizing == "units":
        return expected.units == actual.units
    # Other trades in the warm-up leave another equity, so whole units round differently.
    one_unit = max(fill.units_per_equity / fill.units for fill in (expected, actual))
    allowed = one_unit + EQUITY_SIZE_TOLERANCE * expected.units_per_equity
    return abs(expected.units_per_equity - actual.units_per_equity) <= allowed


def is_same(expected: Fill, actual: Fill, sizing: str) -> bool:
    return (
        (expected.time, expected.action) == (actual.time, actual.action)
        and math.isclose(expected.price, actual.price, rel_tol=PRICE_TOLERANCE)
        and is_same_size(expected, actual, sizing)
    )


def without_crumbs(trades: list[Trade]) -> list[Trade]:
    """Calling target(1) on every bar spends what rounding left over, a share at a time."""
    return [
        trade
        for trade in trades
        if abs(trade.size) * trade.entry_price > EQUITY_SIZE_TOLERANCE * trade.equity_before
    ]


def find_difference(
    expected: list[Trade], actual: list[Trade], sizing: str, warm_up: int
) -> str | None:
    """The first fill that differs, in words."""
    if sizing == "equity":
        expected, actual = without_crumbs(expected), without_crumbs(actual)
    start = first_compared_bar(expected, actual, warm_up)
    for wanted, made in zip_longest(list_fills(expected, start), list_fills(actual, start)):
        if not made or (wanted and wanted.bar < made.bar):
            return f"only the reference {wanted}"
        if not wanted or made.bar < wanted.bar:
            return f"only this code {made}"
        if not is_same(wanted, made, sizing):
            return f"it {made}, and the reference {wanted}"
    return None


def find_other_return(
    expected: dict[str, float], actual: dict[str, float], warm_up: int
) -> str | None:
    """For a portfolio, whose rows of weights can differ and still hold the same."""
    for before, time in pairwise(list(expected)[latest_start(warm_up) :]):
        wanted, made = (curve[time] / (curve[before] or 1) - 1 for curve in (expected, actual))
        if abs(wanted - made) > RETURN_TOLERANCE:
            day = time.removesuffix("T00:00:00Z")
            return f"it returns {made:+.3%} on {day}, and the reference {wanted:+.3%}"
    return None
