"""Quick ways through the plain case of what pandas and the library do to a frame of bars.

The check of every bar pays for these once a bar. Any other case is left to the library.
"""

import functools
import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from backtesting import Backtest, Strategy
from backtesting._util import _Array, _Data
from pandas._libs.internals import BlockPlacement
from pandas.core.internals import BlockManager
from pandas.core.internals.blocks import NumpyBlock
from shapes import PRICES, STANDARD

FLOAT = np.dtype("float64")
DEFAULT_CASH = 10_000
PLAIN_SETTINGS = {"cash", "spread", "commission", "margin"}
PLAIN_SETTINGS |= {"trade_on_close", "hedging", "exclusive_orders", "finalize_trades"}

_update_slowly = _Data._update


@functools.cache
def _labels(names: tuple[str, ...]) -> Any:
    return pd.Index(names).to_numpy()


def of_table(table: Any, names: Sequence[str], index: pd.Index) -> pd.DataFrame:
    """`table` has a row of floats for each name, and is not copied."""
    block = NumpyBlock(table, BlockPlacement(slice(len(names))), 2)
    columns = pd.Index._simple_new(_labels(tuple(names)).copy())
    manager = BlockManager((block,), [columns, index], verify_integrity=False)
    return pd.DataFrame._from_mgr(manager, manager.axes)


def floats(frame: pd.DataFrame, names: Sequence[str]) -> list[Any] | None:
    """Those columns, if each is there and is of float64, and all names differ."""
    labels = frame.columns.tolist()
    if set(map(type, labels)) != {str} or len(set(labels)) < len(labels):
        return None
    columns = []
    for name in names:
        column = frame._mgr.iget_values(labels.index(name)) if name in labels else None
        if type(column) is not np.ndarray or column.dtype is not FLOAT:
            return None
        columns.append(column)
    return columns


def _is_plain(frame: Any, cls: object, settings: dict[str, Any]) -> bool:
    if not (
        type(frame) is pd.DataFrame
        and type(frame.index) is pd.DatetimeIndex
        and len(frame) > 0
        and isinstance(cls, type)
        and issubclass(cls, Strategy)
        and settings.keys() <= PLAIN_SETTINGS
        and all(type(value) in (bool, int, float) for value in settings.values())
        and (columns := floats(frame, STANDARD))
    ):
        return False
    highest = [column.max() for column in columns[: len(PRICES)]]
    is_whole = not any(map(math.isnan, highest))
    cash = settings.get("cash", DEFAULT_CASH)
    return is_whole and float(highest[-1]) <= cash and frame.index.is_monotonic_increasing


def checked(frame: Any, cls: Any, settings: dict[str, Any]) -> pd.DataFrame:
    """The frame that Backtest() would test: sorted, with a volume. Fails or warns as that does."""
    if _is_plain(frame, cls, settings):
        return frame
    return Backtest(frame, cls, **settings)._data


def _update(data: Any) -> None:
    frame = data._Data__df
    names = frame.columns.tolist() if type(frame) is pd.DataFrame else [None]
    columns = None if frame._item_cache or names != STANDARD else floats(frame, names)
    if not columns:
        _update_slowly(data)
        return
    index = frame.index.copy()
    pairs = zip(names, columns, strict=True)
    arrays = {name: _Array(column, name=name, index=index) for name, column in pairs}
    data._Data__arrays = arrays | {"__index": index}


def install() -> None:
    _Data._update = _update
