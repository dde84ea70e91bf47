"""portfolio_momentum.py as vectorbt orders, in two ways. It runs in an environment of its own.

Both find the months' closes once and the ranks once for each look-back, and give each point's daily
equity and Sharpe ratio. A month's weights trade at the close of the next bar.
"""

import json
import sys
import time
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd
import vectorbt as vbt
from numpy.typing import NDArray

Array = NDArray[Any]
MONTHS, TOPS = range(1, 21), range(5, 51, 5)
CASH = 1e6


def simulate(closes: Array, weights: Array, rebalances: int) -> Any:
    """`weights` has a block of columns for each point."""
    points = weights.shape[1] // closes.shape[1]
    return vbt.Portfolio.from_orders(
        np.tile(closes, points),
        weights,
        size_type="targetpercent",
        group_by=np.repeat(np.arange(points), closes.shape[1]),
        cash_sharing=True,
        call_seq="auto",
        init_cash=CASH,
        max_orders=rebalances * weights.shape[1],
        fillna_close=False,
    )


def on_every_bar(closes: Array, bars: Array, weights: Array) -> Array:
    """The usual way, with NaN for no order. Two points a call is faster than one or ten."""
    equities = []
    for pair in np.hsplit(weights, len(TOPS) // 2):
        sizes = np.full((len(closes), pair.shape[1]), np.nan)
        sizes[bars] = pair
        equities.append(simulate(closes, sizes, len(bars)).value().to_numpy())
    return np.hstack(equities)


def on_rebalances(closes: Array, bars: Array, weights: Array) -> Array:
    """vectorbt sees only the bars that trade, and NumPy values the holdings between them."""
    portfolio = simulate(closes[bars], weights, len(bars))
    units = portfolio.assets().to_numpy().reshape(len(bars), len(TOPS), -1)
    cash = portfolio.cash().to_numpy()
    equity = np.full((len(closes), len(TOPS)), CASH)
    for row, (first, end) in enumerate(zip(bars, [*bars[1:], len(closes)], strict=True)):
        equity[first:end] = closes[first:end] @ units[row].T + cash[row]
    return equity


def sweep(
    closes: pd.DataFrame, months: Sequence[int], trade: Callable[..., Array]
) -> dict[str, Any]:
    started = time.perf_counter()
    prices, monthly = np.ascontiguousarray(closes), closes.resample("ME").last()
    bars = closes.index.searchsorted(monthly.index, "right")
    bars = bars[bars < len(closes)]
    equities = []
    for count in months:
        ranks = monthly.pct_change(count).rank(axis=1, ascending=False, method="first").to_numpy()
        weights = np.hstack([(ranks[: len(bars)] <= top) / top for top in TOPS])
        equities.append(trade(prices, bars, weights))
    equity = pd.DataFrame(np.hstack(equities))
    equity.pct_change().vbt.returns(freq="1D").sharpe_ratio()
    return {"seconds": time.perf_counter() - started, "growth": (equity.iloc[-1] / CASH).tolist()}


def measure(closes: pd.DataFrame, trade: Callable[..., Array], repeats: int) -> dict[str, Any]:
    """The median, once numba has compiled what it needs."""
    sweep(closes, MONTHS[:1], trade)
    sweeps = [sweep(closes, MONTHS, trade) for _ in range(repeats)]
    return sorted(sweeps, key=lambda one: one["seconds"])[repeats // 2]


def main(repeats: int) -> None:
    closes = pd.read_csv("closes.csv", index_col=0, parse_dates=True)
    ways = {
        "only the bars that trade": measure(closes, on_rebalances, repeats),
        "every bar": measure(closes, on_every_bar, 1),
    }
    print(json.dumps(ways))


if __name__ == "__main__":
    main(int(sys.argv[1]))
