"""Runs a script up to the point where it would run its backtest. See verify/adapt/adapt.h."""

import contextlib
import functools
import io
import itertools
import sys
import types
import warnings
from dataclasses import dataclass, field, replace
from typing import Any

import failure
import frames
import pandas as pd
import shapes
import strategy as classes
from clock import Clock
from exchange import Exchange
from settings import FLAGS
from wire import Json


@dataclass
class Setup:
    """What the script asks for."""

    frame: pd.DataFrame
    cls: type
    settings: Json = field(default_factory=dict)
    params: Json = field(default_factory=dict)
    clock: Clock | None = None  # with which the script made its frame; None if that is the run's


class _HandOver(BaseException):
    """Ends the script. It is no Exception, so that the script's own handlers let it pass."""


class _Driver:
    """The functions of the module `rbi`."""

    def __init__(
        self, bars: pd.DataFrame, shape: shapes.Shape, clock: Clock, wanted: str | None
    ) -> None:
        self._bars, self._shape, self._clock, self._wanted = bars, shape, clock, wanted
        self.setups: list[Setup] = []
        self.chosen: Setup | None = None
        self.has_run = False  # what follows a run may need its results, which it never gets

    def bars(self, *unused: object, like: str = "file", **options: Any) -> pd.DataFrame:
        bars = self._clock.show(self._bars, like)
        if like == "file":
            return self._shape.as_file(bars, options)
        return self._shape.as_frame(bars, like)

    def backtest(self, data: pd.DataFrame, strategy: type, **settings: Any) -> int:
        """Returns only a number, which gives the script no way to the class or the settings."""
        self._shape.check_order(data)
        frames.checked(data, strategy, settings)  # fails here, on the script's line, if it is wrong
        settings |= {name: bool(settings[name]) for name in FLAGS if name in settings}
        self.setups.append(Setup(data.copy(deep=False), strategy, settings, clock=self._clock))
        return len(self.setups)

    def backtest_fractional(self, data: pd.DataFrame, strategy: type, **settings: Any) -> int:
        """In place of backtesting.lib.FractionalBacktest."""
        own = {"fractional": True}
        if "satoshi" in settings:
            own["fractional_unit"] = 1 / settings.pop("satoshi")
        if "fractional_unit" in settings:
            own["fractional_unit"] = settings.pop("fractional_unit")
        with warnings.catch_warnings(action="ignore"):  # that one unit costs more than the cash
            number = self.backtest(data, strategy, **settings)
        self.setups[-1].settings |= own
        return number

    def run(self, number: int, /, **params: Any) -> None:
        setup, self.has_run = self.setups[number - 1], True
        if self.chosen is None and self._wanted in (None, setup.cls.__name__):
            self.chosen, setup.params = setup, params
        if self.chosen:
            raise _HandOver


def _try_shape(code: types.CodeType, driver: _Driver) -> BaseException | None:
    for name in ("bars", "backtest", "backtest_fractional", "run"):
        setattr(sys.modules["rbi"], name, getattr(driver, name))
    try:
        exec(code, vars(classes.new_module()))
    except (_HandOver, Exception) as error:
        if failure.find_limit(error):
            raise
        if not driver.has_run:
            return error
    return None


@functools.cache
def _guess_shapes(source: str) -> list[shapes.Shape]:
    return list(shapes.guess(source))


def _drive(source: str, bars: pd.DataFrame, clocks: list[Clock], wanted: str | None) -> _Driver:
    """Only the output of the shape that works, or else of the likeliest, is passed on."""
    code = classes.compile_code(source)
    failures = []
    for clock, shape in itertools.product(clocks, _guess_shapes(source)):
        driver, output = _Driver(bars, shape, clock, wanted), io.StringIO()
        with contextlib.redirect_stdout(output), contextlib.redirect_stderr(output):
            error = _try_shape(code, driver)
        if not error and driver.setups:
            print(output.getvalue(), end="")
            return driver
        failures.append((output.getvalue(), error))
    printed, error = failures[0]
    print(printed, end="")
    if error:
        raise error
    return driver


def _provide_module(form: Json) -> None:
    exchange = Exchange(form.get("exchange"))
    sys.modules["rbi"] = module = types.ModuleType("rbi")
    vars(module).update(sessions=exchange.sessions, sessions_left=exchange.sessions_left)
    vars(module)["Portfolio"] = classes.Portfolio


def load_portfolio(source: str, form: Json, wanted: str | None) -> type:
    if "rbi.backtest" in source:
        raise failure.UsageError(classes.NEEDS_OTHER_DATA[classes.Portfolio])
    _provide_module(form)
    exec(classes.compile_code(source), vars(classes.new_module()))
    return classes.choose_class(wanted, classes.Portfolio)


def load(source: str, bars: pd.DataFrame, form: Json, wanted: str | None) -> Setup:
    """`form` describes the bars."""
    clocks = list(Clock.guesses(form.get("clock", {}), source))
    _provide_module(form)
    if "rbi.backtest" not in source:
        exec(classes.compile_code(source), vars(classes.new_module()))
        return Setup(clocks[0].show(bars), classes.choose_class(wanted))
    driver = _drive(source, bars, clocks, wanted)
    if driver.chosen:
        return driver.chosen
    if not driver.setups:
        return Setup(clocks[0].show(bars), classes.choose_class(wanted))
    first = driver.setups[0]
    return replace(first, cls=classes.choose_class(wanted) if wanted else first.cls, params={})
