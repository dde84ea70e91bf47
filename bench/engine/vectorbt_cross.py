"""strategies/average_cross.py as vectorbt signals. It runs in an environment of its own."""

import importlib
import itertools
import json
import time
from collections.abc import Sequence
from typing import Any

import pandas as pd


def simulate(vbt: Any, bars: pd.DataFrame, pairs: Sequence[tuple[int, int]]) -> Any:
    """Signals are filled at the next open, as backtesting.py fills them."""
    fast = vbt.MA.run(bars["close"], [pair[0] for pair in pairs], short_name="fast")
    slow = vbt.MA.run(bars["close"], [pair[1] for pair in pairs], short_name="slow")
    entries = fast.ma_crossed_above(slow).vbt.signals.fshift()
    exits = fast.ma_crossed_below(slow).vbt.signals.fshift()
    portfolio = vbt.Portfolio.from_signals(
        bars["close"], entries, exits, price=bars["open"], init_cash=1e6, fees=0.0002, freq="15min"
    )
    portfolio.sharpe_ratio()
    return portfolio


def main() -> None:
    bars = pd.read_csv("bars.csv", index_col=0, parse_dates=True, skipinitialspace=True)
    marks = [time.perf_counter()]
    vbt = importlib.import_module("vectorbt")
    trades = len(simulate(vbt, bars, [(20, 100)]).trades)
    marks.append(time.perf_counter())
    simulate(vbt, bars, [(20, 100)])
    marks.append(time.perf_counter())
    grid = list(itertools.product(range(5, 101, 5), range(110, 201, 10)))
    simulate(vbt, bars, grid)
    marks.append(time.perf_counter())
    simulate(vbt, bars, grid)
    marks.append(time.perf_counter())
    steps = ["import and first backtest", "second backtest", "first 200 points", "200 points again"]
    seconds = [end - start for start, end in itertools.pairwise(marks)]
    print(json.dumps({"trades": trades, "seconds": dict(zip(steps, seconds, strict=True))}))


if __name__ == "__main__":
    main()
