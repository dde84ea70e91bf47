"""Runs the tests that come in backtesting.py's package. Each backtest that they make is first run
on both engines, and compared. Prints a line of JSON."""

import contextlib
import io
import json
import sys
import unittest

import engine_pair

engine_pair.load_harness()

import native  # noqa: E402
import watch  # noqa: E402
from backtesting import Backtest  # noqa: E402
from backtesting.test import _test  # noqa: E402

# These draw, or run the same two strategies many times over.
LEFT_OUT = ("TestPlot", "TestOptimize", "TestDocs", "test_MultiBacktest", "test_plot_heatmaps")

library_run = Backtest.run
report = {"native": 0, "fallbacks": [], "differing": []}


def observe(backtest, params, engine):
    Backtest.run = library_run
    prices = ["Open", "High", "Low", "Close"]  # rbi gives floats; a few of the tests do not
    backtest._data = backtest._data.astype(dict.fromkeys(prices, float))
    native.prepare()
    watcher = engine.Watch(None)
    try:
        equity = library_run(backtest, **params)["_equity_curve"]["Equity"]
    except Exception as error:
        return watcher.fallback, repr(error)
    broker = watcher.strategy._broker
    fields = ("size", "entry_bar", "exit_bar", "entry_price", "exit_price", "sl", "tp", "pl", "tag")
    trades = [[getattr(t, name) for name in fields] for t in broker.closed_trades + broker.trades]
    return watcher.fallback, repr((trades, list(map(float, equity)), bytes(watcher.orders)))


def compare_and_run(backtest, **params):
    (_, expected), (fallback, found) = (
        engine_pair.in_child(lambda: observe(backtest, params, engine))  # noqa: B023
        for engine in (watch, native)
    )
    name = backtest._strategy.__qualname__
    report["native"] += not fallback
    report["fallbacks"] += [name] if fallback else []
    report["differing"] += [name] if found != expected else []
    return library_run(backtest, **params)


Backtest.run = compare_and_run
for suite in unittest.defaultTestLoader.loadTestsFromModule(_test):
    for test in suite:
        if not any(part in test.id() for part in LEFT_OUT):
            with contextlib.redirect_stderr(io.StringIO()):
                test.run()
print(json.dumps(report), file=sys.__stdout__)
