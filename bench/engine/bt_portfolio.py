"""Runs a class of portfolio_rules.py on bt, in its own environment: CLOSES CLASS."""

import importlib
import json
import sys
import time
import types

import bt
import pandas as pd

CAPITAL = 100  # with a million, bt can stop with "Potentially infinite loop"


def main(path: str, name: str) -> None:
    vars(sys.modules.setdefault("rbi", types.ModuleType("rbi")))["Portfolio"] = object
    closes = pd.read_csv(path, index_col=0, parse_dates=True, float_precision="round_trip")
    rule = getattr(importlib.import_module("portfolio_rules"), name)()
    weights = rule.weights(types.SimpleNamespace(Close=closes)).dropna(how="all")
    bars = closes.index.searchsorted(weights.index, "right")  # each row trades on the next
    weights = weights[bars < len(closes)].set_axis(closes.index[bars[bars < len(closes)]])

    started = time.perf_counter()
    strategy = bt.Strategy(name, [bt.algos.WeighTarget(weights), bt.algos.Rebalance()])
    test = bt.Backtest(strategy, closes, initial_capital=CAPITAL, integer_positions=False)
    test.run()
    seconds = time.perf_counter() - started
    growth = test.strategy.values.loc[closes.index] / CAPITAL
    print(json.dumps({"seconds": seconds, "growth": growth.tolist()}))


if __name__ == "__main__":
    main(*sys.argv[1:])
