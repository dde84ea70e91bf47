"""What a script can hold once it imports a package: fitted models, their results, and calendars."""

import inspect
import logging
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np
import pandas as pd

RANDOM = np.random.default_rng(0)
X = pd.DataFrame(RANDOM.uniform(1, 2, (40, 2)), pd.date_range("2024", periods=40), ["a", "b"])
UP = (X.a + RANDOM.normal(0, 0.3, 40) > 1.5).astype(int)


def ta(members: Iterable[Any]) -> Iterator[object]:
    for kind in filter(inspect.isclass, members):
        names = inspect.signature(kind).parameters
        given = dict.fromkeys(["high", "low", "close", "volume"], X.a) | {"window": 3}
        yield kind(**{name: value for name, value in given.items() if name in names})


def sklearn(members: Iterable[Any]) -> Iterator[object]:
    from sklearn.inspection import permutation_importance
    from sklearn.linear_model import LogisticRegression, Ridge
    from sklearn.metrics import make_scorer, r2_score
    from sklearn.preprocessing import OneHotEncoder, StandardScaler

    for kind in filter(inspect.isclass, members):
        if issubclass(kind, Exception):
            continue
        inner = Ridge() if "Regressor" in kind.__name__ else LogisticRegression()
        needed = {
            "estimator": inner,
            "estimators": [("inner", inner)],
            "steps": [("scaler", StandardScaler()), ("inner", inner)],
            "transformers": [("scaler", StandardScaler(), [0])],
            "param_grid": {"C": [1]},
            "param_distributions": {"C": [1]},
        }
        parameters = inspect.signature(kind).parameters.values()
        quick = {"n_estimators": 2, "max_iter": 5}
        model = kind(
            **{p.name: needed[p.name] for p in parameters if p.default is p.empty},
            **{p.name: quick[p.name] for p in parameters if p.name in quick},
        )
        if kind.__name__ == "LabelEncoder":
            model.fit(UP)
        elif hasattr(model, "fit"):
            model.fit(X, np.c_[UP, UP] if "MultiOutput" in kind.__name__ else UP)
        yield model
    yield from (make_scorer(r2_score), OneHotEncoder().fit_transform(X))
    yield permutation_importance(Ridge().fit(X, UP), X, UP)


def _outcomes(results: Any) -> Iterator[object]:
    """What each method of a model's results gives, if it needs no more than a usual argument."""
    for name in dir(results):
        # irf_resim and its kin take seconds to give plain arrays.
        if name.startswith(("_", "irf_", "plot", "save", "load", "remove_data", "initialize")):
            continue
        for arguments in [(), (2,), (np.eye(2),), ("a", "b")]:
            try:
                yield getattr(results, name)(*arguments)
                break
            except Exception:
                continue


def statsmodels(members: Iterable[Any]) -> Iterator[object]:
    import statsmodels.api as sm
    from statsmodels.tsa.ar_model import ar_select_order
    from statsmodels.tsa.vector_ar.vecm import coint_johansen

    more = {"lags": 1, "k_regimes": 2, "order": 1, "window": 9, "weights": X.b}
    for kind in dict.fromkeys(filter(inspect.isclass, members)):
        if issubclass(kind, Exception):
            continue
        if kind is sm.tsa.STL:  # compiled, and so without a signature
            yield from (model := kind(X.a), model.fit())
            continue
        parameters = inspect.signature(kind).parameters
        if "endog" not in parameters:
            yield kind()
            continue
        needed = {p.name for p in parameters.values() if p.default is p.empty}
        given = {name: value for name, value in more.items() if name in needed}
        if ".holtwinters." in kind.__module__:
            given["initialization_method"] = "estimated"
        if ".tsa." in kind.__module__:
            model = kind(X if "vector_ar" in kind.__module__ else X.a, **given)
        else:
            model = kind(UP, X, **given)
        results = model.fit()
        yield from (model, results, *_outcomes(results))
    yield from (coint_johansen(X, 0, 1), ar_select_order(X.a, 1), sm.tsa.seasonal_decompose(X.a))
    yield from (
        sm.tsa.adfuller(X.a),
        sm.tsa.coint(X.a, X.b),
        sm.tsa.arma_order_select_ic(X.a, 1, 0),
    )
    yield sm.tsa.stattools.grangercausalitytests(X, 1)


def exchange_calendars(members: Iterable[Any]) -> Iterator[object]:
    from exchange_calendars import get_calendar

    yield get_calendar("XNYS", "2024", "2024-02")


def pandas_market_calendars(members: Iterable[Any]) -> Iterator[object]:
    from pandas_market_calendars import get_calendar

    yield from (get_calendar("NYSE"), get_calendar("XSHG"))  # the second wraps exchange_calendars


def logging_objects(members: Iterable[Any]) -> Iterator[object]:
    """The sandbox's handlers are plain ones, with no stream."""
    logger = logging.Logger("strategy")
    yield from (logger, logging.Handler(), logging.NullHandler(), logging.Formatter())
    try:
        raise ValueError
    except ValueError as error:
        failure = ValueError, error, error.__traceback__
        yield logger.makeRecord("strategy", 0, "", 0, "", (), failure)


def tqdm(members: Iterable[Any]) -> Iterator[object]:
    yield from (kind([]) for kind in filter(inspect.isclass, members))


MAKERS: dict[str, Callable[[Iterable[Any]], Iterator[object]]] = {
    "exchange_calendars": exchange_calendars,
    "logging": logging_objects,
    "pandas_market_calendars": pandas_market_calendars,
    "sklearn": sklearn,
    "statsmodels": statsmodels,
    "ta": ta,
    "tqdm": tqdm,
}
