"""Walks what the gate allows through the pinned runtime, looking for a way out."""

import ast
import builtins
import collections
import datetime
import decimal
import enum
import functools
import importlib
import inspect
import pkgutil
import random
import re
import runpy
import statistics
import textwrap
import types
import zoneinfo

import numpy as np
import pandas as pd
import pytest
import threadpoolctl
from gate_view import gate_view
from package_objects import MAKERS
from product import ROOT

PLACES = re.compile(
    r"buf|con|io|fid|file|file_?name|fname|fobj|url|excel_writer|expr|formula|memory|out_file|"
    r"(.*_)?(file)?path(_or.*)?"
)
ESCAPES = {"eval", "exec", "open", "__import__", "import_module", "get_handle", "urlopen", "pickle"}
INSIDES = (types.ModuleType, types.FrameType, types.CodeType, types.TracebackType, types.CellType)
KNOWN_WAYS = [
    *(eval, exec, compile, open, getattr, setattr, vars, globals, locals, type, __import__),
    *(np.load, np.fromfile, np.memmap, np.ndarray, np.frombuffer, pd.eval, pd.read_pickle),
]

# What looks like a way out, and why it is none.
HARMLESS = {
    "print": "`file` takes an object, and a script can open none",
    "info": "`buf` takes an object, never a path",
    "namedtuple": "runs text made only of checked identifiers",
    "linreg": "imports TA-Lib, by a fixed name",
}

# These check the name that they give getattr(), or use what it finds only as a number.
FIXED_NAMES = re.compile(
    r"MarketCalendar.get_special_times.*|RequestMethod.*|RegressionResults.get_robustcov_results|"
    r"ARIMA.fit|VAR.fit|ar_select_order|arma_order_select_ic"
)
ONLY_TYPES = ("BaseEstimator", "Calendar", "Logger")

pytestmark = pytest.mark.filterwarnings("ignore")


@pytest.fixture(scope="module")
def policy():
    return gate_view("policy")


def load(name):
    if name.startswith("tqdm"):
        return types.SimpleNamespace(**runpy.run_path(ROOT / "execute/runtime/silent_tqdm.py"))
    return pkgutil.resolve_name(re.sub(r"^pandas_ta\b", "pandas_ta_classic", name))


def names_with(rows, *uses):
    return {
        f"{row['module']}.{name}" if row["module"] else name
        for row in rows
        if row["use"] in uses
        for name in row["names"].split()
    }


def package_of(name):
    """None for the libraries that have no attributes of their own in the tables."""
    return top if (top := name.partition(".")[0]) in MAKERS else None


def free_members(policy):
    for module, members in policy["modules"].items():
        if module != "rbi":
            for member in members.split():
                yield f"{module}.{member}", getattr(load(module), member)


def way_out(name, value):
    """Says how `value` leads to files, the network or eval, if it does."""
    if isinstance(value, INSIDES):
        return f"is a {type(value).__name__}"
    if any(value is way for way in KNOWN_WAYS):
        return "is a known way"
    if isinstance(value, dict | list | tuple):
        items = value.values() if isinstance(value, dict) else value
        return next((f"holds what {way}" for item in items if (way := way_out("", item))), None)
    if not callable(value) or name.rpartition(".")[2] in HARMLESS:
        return None
    try:
        places = [p for p in inspect.signature(value).parameters if PLACES.fullmatch(p)]
    except (TypeError, ValueError):
        places = []
    if places:
        return f"takes {places}"
    code = getattr(inspect.unwrap(value) if inspect.isroutine(value) else None, "__code__", None)
    called = ESCAPES & set(code.co_names if code else ())
    return f"uses {called}" if called else None


def test_the_search_recognizes_ways_out():
    frame = pd.DataFrame()
    ways = [frame.to_csv, frame.query, pd.read_html, np.savetxt, np.ctypeslib, np.fromfile]
    assert all(way_out("x", way) for way in ways)
    assert way_out("x", np.random.default_rng.func_globals)
    assert not way_out("x", frame.mean)


def test_the_search_recognizes_the_ways_through_packages():
    import statsmodels.api as sm
    from scipy.stats import norm
    from sklearn.base import BaseEstimator
    from sklearn.pipeline import Pipeline, make_pipeline

    results = sm.regression.linear_model.OLSResults
    ways = [make_pipeline, Pipeline, BaseEstimator.get_params]
    ways += [sm.OLS.from_formula, results.save, results.load, norm]
    assert all(way_through_a_package("x", way) for way in ways)
    assert not way_through_a_package("x", sm.add_constant)


def test_no_allowed_member_is_a_module_or_a_way_out(policy):
    members = dict(free_members(policy))
    assert len(members) > 1500
    assert {name: way for name, value in members.items() if (way := way_out(name, value))} == {}


def test_every_restricted_member_exists_and_is_no_module(policy):
    for name in names_with(policy["restrictions"], "restricted"):
        module, _, member = name.rpartition(".")
        assert module == "rbi" or not inspect.ismodule(getattr(load(module), member)), name


def test_every_built_in_function_has_a_row(policy):
    """Else a variable of that name could fall through to it unnoticed."""
    listed = names_with(policy["restrictions"], "refused", "restricted")
    listed |= {f"builtins.{name}" for name in policy["modules"]["builtins"].split()}
    functions = {
        name
        for name, value in vars(builtins).items()
        if callable(value) and not (isinstance(value, type) and issubclass(value, BaseException))
    }
    assert {name for name in functions if f"builtins.{name}" not in listed} == set()


def library_objects():
    """The Strategy, its data, broker, position, trades and orders, in the middle of a run."""
    from backtesting import Backtest, Strategy
    from backtesting.test import GOOG

    held = []

    class Holder(Strategy):
        def init(self):
            pass

        def next(self):
            order = self.buy(size=1, sl=1)
            held[:] = [self, self.data, self._broker, self.position, order, *self.trades[:1]]

    Backtest(GOOG[:5], Holder).run()
    return held


def values_that_a_script_can_make():
    from pandas.tseries.holiday import USFederalHolidayCalendar
    from scipy import interpolate, optimize, stats

    importlib.import_module("pandas_ta_classic")
    series = pd.Series([1.0, 2.0], index=pd.date_range("2024", periods=2, tz="UTC"), name="a")
    frame = series.to_frame()
    groups = [frame.groupby("a"), series.groupby(series)]
    line = [0, 1, 2, 3], [0, 1, 4, 9]
    return [
        *(frame, series, *groups, series.astype("category").cat, series.astype(str).str),
        *(series.index.to_series().dt, series.index[0], series.index.to_period("D")),
        *(frame.resample("D"), frame.rolling(1), frame.ewm(1), frame.expanding()),
        *(groups[0].rolling(1), pd.cut(series, 2).array, pd.Timedelta(1), frame.stack().index),
        *(series.to_numpy(), frame.to_records(), np.float64(1), np.vectorize(abs), np.poly1d([1])),
        *(np.random.default_rng(), np.random.RandomState(), np.polynomial.Polynomial([1])),
        *(interpolate.interp1d(*line), interpolate.UnivariateSpline(*line)),
        *(
            stats.gaussian_kde(line[1]),
            stats.linregress(*line),
            optimize.minimize(np.linalg.norm, [1]),
        ),
        *("", b"", 1, 1.0, [], {}, set(), (i for i in ()), lambda: 0, property(abs)),
        *(AttributeError(obj=np), functools.partial(abs), functools.cache(abs), random.Random()),
        *(collections.deque(), collections.Counter(), datetime.datetime.now(), decimal.Decimal()),
        *(enum.Enum("E", "A").A, statistics.NormalDist(), zoneinfo.ZoneInfo("UTC")),
        *(
            calendar := USFederalHolidayCalendar(),
            calendar.rules[0],
            pd.offsets.CDay(calendar=calendar),
        ),
        *library_objects(),
    ]


def attributes_of(value, allowed_private):
    for name in dir(value):
        if not name.startswith("_") or name in allowed_private:
            try:
                yield name, getattr(value, name)
            except Exception:
                continue


def test_every_attribute_that_leads_out_is_refused_or_restricted(policy):
    """An attribute that is in no table can pass as a column, so the search follows those too."""
    stopped = names_with(policy["attributes"], "refused", "restricted")
    free = names_with(policy["attributes"], "free")
    members = [value for name, value in free_members(policy) if not package_of(name)]
    queue = [*values_that_a_script_can_make(), *members]
    seen, ways = set(), {}
    for value in queue:
        kind = value if isinstance(value, type) else (type(value),)
        if kind in seen:
            continue
        seen.add(kind)
        for name, member in attributes_of(value, free):
            if name in stopped:
                continue
            if way := way_out(name, member):
                ways[name] = f"{kind}: {way}"
            else:
                queue.append(member)
    assert len(seen) > 300
    assert ways == {}


def looks_up_names(value):
    """Whether a function gives getattr() or its kin a name that is not written out."""
    try:
        tree = ast.parse(textwrap.dedent(inspect.getsource(value)))
    except (OSError, TypeError, SyntaxError):
        return False
    return any(
        isinstance(call, ast.Call)
        and getattr(call.func, "id", None) in ("getattr", "setattr", "attrgetter")
        and not isinstance(call.args[:2][-1], ast.Constant)
        for call in ast.walk(tree)
    )


def way_through_a_package(name, value):
    from scipy.stats._distn_infrastructure import rv_frozen, rv_generic

    if isinstance(value, rv_generic | rv_frozen):
        return "is a distribution, which builds code from its attributes"
    if inspect.isclass(value) and package_of(value.__module__):
        return "is a class, whose methods could be called on any object"
    is_theirs = inspect.isroutine(value) and package_of(getattr(value, "__module__", None) or "")
    if is_theirs and not FIXED_NAMES.fullmatch(value.__qualname__) and looks_up_names(value):
        return f"looks up names in {value.__qualname__}"
    return way_out(name, value)


@pytest.mark.parametrize("package", MAKERS)
def test_nothing_that_a_package_gives_leads_out(policy, package):
    rows = [
        row | {"module": None} for row in policy["package_attributes"] if row["module"] == package
    ]
    stopped = names_with(policy["attributes"] + rows, "refused", "restricted")
    free = {name: value for name, value in free_members(policy) if package_of(name) == package}
    called = {
        name: getattr(load(name.rpartition(".")[0]), name.rpartition(".")[2])
        for name in sorted(names_with(policy["restrictions"], "restricted"))
        if package_of(name) == package and not name.endswith(ONLY_TYPES)
    }
    ways = {
        name: way
        for name, value in free.items()
        if inspect.isroutine(value) and (way := way_through_a_package(name, value))
    }
    with threadpoolctl.threadpool_limits(1):
        made = list(MAKERS[package]([*free.values(), *called.values()]))
    queue = [(package, value) for value in (*free.values(), *made)]
    seen = set()

    def visit(path, name, member):
        if way := way_through_a_package(name, member):
            ways[f"{path}.{name}"] = way
        else:
            queue.append((f"{path}.{name}", member))

    for path, value in queue:
        if isinstance(value, dict | list | tuple):
            for item in value.values() if isinstance(value, dict) else value:
                visit(path, "[]", item)
        # Two of a package's objects can be of one class, and hold different things.
        kind = value if isinstance(value, type) else (type(value),)
        if package_of(type(value).__module__):
            kind = (
                type(value),
                *((name, type(item)) for name, item in getattr(value, "__dict__", {}).items()),
            )
        if kind in seen:
            continue
        seen.add(kind)
        for name, member in attributes_of(value, ()):
            if name not in stopped:
                visit(path, name, member)
    assert made
    assert ways == {}, "\n".join(f"{name}: {way}" for name, way in ways.items())


def test_a_method_that_may_be_named_by_a_string_is_free_to_call(policy):
    stopped = names_with(policy["attributes"], "refused", "restricted")
    for name in policy["reducers"].split():
        assert name not in stopped
        assert not way_out(name, getattr(pd.DataFrame, name, None) or getattr(np, name, None))
