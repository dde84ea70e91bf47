"""The engines agree to the last bit on trades, equity, orders and all that a strategy can print.

RBI_TEST_SEEDS sets how many order sequences are tried.
"""

import json
import os
import random
from pathlib import Path

import engine_pair
import pytest
from product import IS_SANITIZED, ROOT
from strategies import strategy

HERE = Path(__file__).parent
RANDOM_ORDERS = (HERE / "random_orders.py").read_text()
SEEDS = int(os.environ.get("RBI_TEST_SEEDS", 40 if IS_SANITIZED else 80))

OPTIONS = {
    "cash": ["300", "10_000", "10_000.0", "1e6"],
    "commission": [
        "0",
        ".002",
        "-.001",
        "(1, .001)",
        "(40, 0)",
        "lambda size, price: abs(size) / 9",
    ],
    "spread": ["0", "0", ".001"],
    "margin": ["1", "1", ".5", ".02"],
    "trade_on_close": ["False", "True"],
    "hedging": ["False", "True"],
    "exclusive_orders": ["False", "False", "True"],
    "finalize_trades": ["False", "True"],
}


def driver(name, options=""):
    return f"\nimport rbi\nrbi.run(rbi.backtest(rbi.bars(like='test'), {name}, {options}))\n"


def test_seeded_order_sequences(pair):
    results, used = [], set()
    for seed in range(SEEDS):
        choose = random.Random(seed).choice
        options = [f"{name}={choose(values)}" for name, values in OPTIONS.items()]
        used.update(options)
        code = RANDOM_ORDERS + driver("RandomOrders", ", ".join(options))
        settings = {"fractional": seed % 8 == 7}
        results.append(pair.agree(code, 200, seed, params={"seed": seed}, settings=settings))

    assert used == {f"{name}={value}" for name, values in OPTIONS.items() for value in values}
    assert not any(result["fallback"] for result in results)
    finished = [result for result in results if result["status"] == "done"]
    assert len(finished) > 0.7 * SEEDS  # the rest trip the library's own assertions, on both
    assert sum(result["trades"] for result in finished) > 5 * SEEDS
    assert any(result["cancelled"] > 10 for result in finished)
    assert any(result["open_trades"] for result in finished)
    assert any(result["numbers"][1].endswith("0" * 16) for result in finished)  # ruin


def test_a_sweeps_point_skips_the_librarys_constructor_and_trades_the_same(pair):
    changed = {"cash": 5000, "spread": 0.001, "commission": 0.002, "margin": 0.5}
    flags = {"trade_on_close": True, "hedging": True, "exclusive_orders": True}
    for settings in ({}, changed | flags | {"finalize_trades": False}):
        job = {"params": {"seed": 5}, "settings": settings}
        usual, quiet = (pair.agree(RANDOM_ORDERS, 200, is_quiet=q, **job) for q in (False, True))
        assert usual["trades"] > 0
        assert quiet["numbers"] == usual["numbers"]


@pytest.mark.parametrize("last_bar", [1, 5, 60, 199, 500])
def test_a_check_stops_at_the_same_bar(pair, last_bar):
    result = pair.agree(
        RANDOM_ORDERS, 200, params={"seed": 5}, with_ledger=False, last_bar=last_bar
    )
    assert result["status"] == "done"


def test_a_size_at_the_edge_of_the_cash_is_cancelled_by_both_or_neither(pair):
    on_bar = """
        units = int(self.equity * 2 / self.data.Close[-1]) + len(self.data) % 3 - 1
        if self.position:
            self.position.close()
        else:
            self.buy(size=units if len(self.data) % 7 < 4 else 1 / units)
    """
    options = "cash=5000, margin=.5, commission=0, trade_on_close=True"
    result = pair.agree(strategy(on_bar) + driver("Test", options), 1000)
    assert result["cancelled"] > 50
    assert result["trades"] > 50


def test_more_units_than_a_double_can_count(pair):
    on_bar = "self.buy(size=2**51 + 1)\nprint(self.position.size, repr(self.equity))"
    result = pair.agree(strategy(on_bar) + driver("Test", "cash=1e20"), 20)
    assert f"{5 * (2**51 + 1)} " in result["output"]


def test_the_benchmarks_strategies(pair):
    paths = sorted((ROOT / "bench/engine/strategies").glob("*.py"))
    assert len(paths) >= 10
    for path in paths:
        result = pair.agree(path.read_text(), 1500)
        assert (path.name, result["status"], result["fallback"]) == (path.name, "done", None)


def test_the_strategies_of_the_librarys_own_tests():
    with engine_pair.start(HERE / "library_suite.py") as process:
        report = json.loads(process.communicate()[0].splitlines()[-1])
    assert (report["differing"], report["fallbacks"]) == ([], [])
    assert report["native"] >= 50
