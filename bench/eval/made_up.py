"""Seeded files for the cases on several instruments. The symbols are real, and the prices not."""

import functools
import math
import random
from collections.abc import Callable
from datetime import date, timedelta

DAYS = [day for n in range(4400) if (day := date(2008, 1, 1) + timedelta(n)).weekday() < 5]
SPELL = 130  # bars with one drift


def walk(name: str, swing: float) -> list[float]:
    chance, price, prices = random.Random(name), 100.0, []
    drifts = [chance.gauss(0.0001, swing / 12) for _ in range(len(DAYS) // SPELL + 1)]
    for bar in range(len(DAYS)):
        prices.append(price := price * math.exp(chance.gauss(drifts[bar // SPELL], swing)))
    return prices


def wander(name: str, mean: float, swing: float) -> list[float]:
    chance, gap, values = random.Random(name), 0.0, []
    for _ in DAYS:
        values.append(mean + (gap := 0.97 * gap + chance.gauss(0, swing)))
    return values


def wide(columns: dict[str, list[float]]) -> list[str]:
    rows = zip(DAYS, *columns.values(), strict=True)
    lines = [",".join([str(day), *(f"{value:.4f}" for value in row)]) for day, *row in rows]
    return [",".join(["Date", *columns]), *lines]


def funds(*symbols: str) -> list[str]:
    swings = {"BIL": 0.0002, "AGG": 0.003, "IEF": 0.004}
    return wide({symbol: walk(symbol, swings.get(symbol, 0.011)) for symbol in symbols})


def pair() -> list[str]:
    first = walk("KO", 0.011)
    ratios = wander("PEP", 1.5, 0.012)
    return wide({"KO": first, "PEP": [a * b for a, b in zip(first, ratios, strict=True)]})


def currencies() -> list[str]:
    lines = ["Date,Symbol,Close,Rate (%)"]
    for base in ("AUD", "CAD", "CHF", "EUR", "GBP", "NZD"):
        rows = zip(DAYS, walk(base, 0.005), wander(f"{base} rate", 0.5, 0.4), strict=True)
        lines += [f"{day},{base}USD,{close / 100:.5f},{rate:.4f}" for day, close, rate in rows]
    return lines


FILES: dict[str, Callable[[], list[str]]] = {
    "five.csv": lambda: funds("SPY", "EFA", "IEF", "VNQ", "GSG"),
    "dual.csv": lambda: funds("SPY", "EFA", "AGG", "BIL"),
    "stocks.csv": lambda: funds(*(f"S{number:02}" for number in range(50))),
    "pair.csv": pair,
    "currencies.csv": currencies,
    "spy.csv": lambda: wide({"Close": walk("SPY", 0.011)}),
    "vix.csv": lambda: wide({"Close": wander("VIX", 20, 1)}),
}


@functools.cache
def _text(name: str) -> str:
    return "\n".join(FILES[name]()) + "\n"


def files_for(flags: list[str]) -> dict[str, str]:
    names = [flag.rpartition("=")[2] for flag in flags]
    return {name: _text(name) for name in names if name in FILES}
