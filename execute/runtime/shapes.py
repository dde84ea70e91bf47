"""The run's bars in the shape of the file that a script was written for.

The file is not there to look at, so its column names are read off the script's own strings. The
likeliest shape comes first, and the caller tries each until the script's driver gets through.
"""

import ast
import itertools
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

PRICES = ["Open", "High", "Low", "Close"]
STANDARD = [*PRICES, "Volume"]
TIME = "time"
TIME_NAME = re.compile(r"((open|local|gmt)[ _]?)?(date|time|date[ _]?time|timestamp)|ts|unix")
DROPS_LAST_COLUMN = re.compile(r"iloc\[:,\s*:-1\]|columns\[:?-1\]")
ADJUSTED = re.compile(r"adj(usted)?[ _.]?close\W*", re.IGNORECASE)
UNNAMED = r"unnamed: [1-9]\d*"
NANOSECONDS = {"s": 10**9, "ms": 10**6, "us": 10**3, "ns": 1}
MOST_SHAPES = 24


def role_of(name: object) -> str | None:
    """Which of the run's columns a file's column of this name would hold."""
    plain = str(name).strip(" <>").lower()
    if TIME_NAME.fullmatch(plain):
        return TIME
    if ADJUSTED.fullmatch(plain):
        return "Close"
    aliases = {"vol": "Volume", "tick_volume": "Volume"}
    return plain.title() if plain.title() in STANDARD else aliases.get(plain)


def own_index(frame: pd.DataFrame) -> pd.DatetimeIndex | None:
    """Many scripts never put the times in the index."""
    if isinstance(frame.index, pd.DatetimeIndex):
        return frame.index
    if isinstance(frame.index, pd.PeriodIndex):
        return frame.index.to_timestamp()
    if frame.index.inferred_type == "datetime":  # pandas keeps several offsets as objects
        return pd.to_datetime(frame.index, utc=True)
    for _, column in frame.items():
        if pd.api.types.is_datetime64_any_dtype(column) and column.is_unique:
            return pd.DatetimeIndex(column)
    return None


@dataclass(frozen=True)
class Shape:
    time_name: str
    spell: Callable[[str], str]  # "Open" as the file had it
    order: Sequence[str] | None  # where the script names the columns by position
    others: Sequence[str]  # columns that the script expects, and the bars lack
    is_raw: bool  # times as text, as in a file; or yfinance's two rows of names
    time_format: str | None  # of that text, where the script names one
    unread: Sequence[str]  # those of `others` that the script only drops
    is_newest_first: bool | None  # None for a script that never turns anything round
    epochs: dict[str, int]  # for columns of times that are numbers, the nanoseconds in one

    def check_order(self, frame: object) -> None:
        """Fails if the script has turned the bars round, and so needs them newest first."""
        may_turn = self.is_newest_first is False and isinstance(frame, pd.DataFrame)
        index = own_index(frame) if may_turn else None
        if index is not None and len(index) > 1 and index.is_monotonic_decreasing:
            raise ValueError("the script's bars run from the newest to the oldest")

    def _text(self, times: pd.DatetimeIndex) -> pd.Index:
        """A format that would lose the time of day is left to fail."""
        text = times.strftime(self.time_format) if self.time_format else None
        return text if text is not None and text.is_unique else times.astype(str)

    def _names(self, bars: pd.DataFrame) -> list[str]:
        if not self.order:
            names = [self.spell(name) if name in STANDARD else name for name in bars.columns]
            return [self.time_name, *names, *(name for name in self.others if name not in names)]
        names = [
            self.time_name if role_of(name) == TIME else self.spell(name.title())
            for name in self.order
        ]
        return list(dict.fromkeys(names if self.time_name in names else [self.time_name, *names]))

    def _column(self, bars: pd.DataFrame, name: str) -> Any:
        role = role_of(name)
        if role == TIME or name == self.time_name:
            step, is_utc = self.epochs.get(name), str(bars.index.tz or "UTC") == "UTC"
            if step and is_utc and not (bars.index.as_unit("ns").asi8 % step).any():
                return bars.index.as_unit("ns").asi8 // step
            return self._text(bars.index) if self.is_raw else bars.index
        if ADJUSTED.fullmatch(name):
            role = next(filter(ADJUSTED.fullmatch, bars.columns), role)
        if name in self.unread and name not in bars:
            return 0.0
        values = bars[role or name].to_numpy() if (role or name) in bars else np.nan
        # Scripts call dropna(), which a missing volume would leave with no rows.
        return 0.0 if role == "Volume" and np.isnan(values).all() else values

    def _frame(self, bars: pd.DataFrame, names: Sequence[str]) -> pd.DataFrame:
        return pd.DataFrame({name: self._column(bars, name) for name in names})

    def as_file(self, bars: pd.DataFrame, options: dict[str, Any]) -> pd.DataFrame:
        """What pandas.read_csv would return, given those of `options` that decide the shape."""
        bars = bars.iloc[::-1] if self.is_newest_first else bars
        names = list(options.get("names") or self._names(bars))
        wanted, index = options.get("usecols"), options.get("index_col")
        if isinstance(wanted, list | tuple | range) and "names" not in options:
            names = [name for i, name in enumerate(names) if name in wanted or i in wanted]
        frame = self._frame(bars.iloc[: options.get("nrows")], names)
        if options.get("header", 0) is None and "names" not in options:
            frame.columns = range(len(names))
        if isinstance(index, list | tuple):
            index = index[0]
        if index is None or index is False:
            return frame
        return frame.set_index(frame.columns[index] if isinstance(index, int) else index)

    def as_frame(self, bars: pd.DataFrame, like: str) -> pd.DataFrame:
        """What yfinance, or backtesting.test, would give: times in the index."""
        names = [name.title() for name in self.order or [] if role_of(name) != TIME]
        bars = bars.iloc[::-1] if self.is_newest_first else bars
        names = names or [*bars.columns, *self.others]
        name = "Datetime" if self.time_name == "Datetime" else "Date"
        is_same = names == bars.columns.tolist() == STANDARD and not np.isnan(bars.values).any()
        frame = bars.copy() if is_same else self._frame(bars, names)
        frame.index = bars.index.copy(name if like == "yfinance" else None, deep=True)
        if like == "yfinance" and self.is_raw:
            frame.columns = pd.MultiIndex.from_product(
                [frame.columns, [""]], names=["Price", "Ticker"]
            )
        return frame


def _strings(nodes: Iterable[ast.AST]) -> list[str]:
    found = [n for n in nodes if isinstance(n, ast.Constant) and isinstance(n.value, str)]
    found.sort(key=lambda constant: (constant.lineno, constant.col_offset))
    return [str(constant.value) for constant in found]


def _positional_order(nodes: Iterable[ast.AST]) -> list[str] | None:
    """The names in `frame.columns = [...]`, if they hold all four prices."""
    for node in nodes:
        match node:
            case ast.Assign(targets=[ast.Attribute(attr="columns")], value=ast.List() as value):
                if set(PRICES) <= set(map(role_of, _strings(ast.walk(value)))):
                    return _strings(ast.walk(value))
    return None


def _spellings(strings: Sequence[str]) -> list[Callable[[str], str]]:
    """Every script says "Close" in the end, so any other spelling in it is the file's."""
    known: dict[str, Callable[[str], str]] = {
        " close": lambda name: f" {name.lower()}",
        "<CLOSE>": lambda name: f"<{name.upper()}>",
        "CLOSE": str.upper,
        "close": str.lower,
    }
    seen = [spell for example, spell in known.items() if example in strings]
    return list(dict.fromkeys([*seen, str, str.lower]))


def _only_dropped(nodes: Sequence[ast.AST]) -> list[str]:
    """Columns that the script names once, to drop them, so that their values cannot matter."""
    named = Counter([*_strings(nodes), *(n.attr for n in nodes if isinstance(n, ast.Attribute))])
    dropped: list[ast.AST] = []
    for node in nodes:
        match node:
            case ast.Call(func=ast.Attribute(attr="drop")):
                dropped += [*node.args[:1], *(k for k in node.keywords if k.arg == "columns")]
            case ast.Subscript(ctx=ast.Del()):
                dropped.append(node.slice)
    names = _strings(part for node in dropped for part in ast.walk(node))
    return [name for name in names if named[name] == 1 and role_of(name) is None]


def _time_format(nodes: Iterable[ast.AST]) -> str | None:
    for node in nodes:
        match node:
            case ast.keyword("format" | "date_format", ast.Constant(str(text))) if "%" in text:
                return text
    return None


def _epoch_of(times: ast.expr, step: int) -> tuple[str, int]:
    """The column that `times` is made of, and its step, where that of `times` is `step`."""
    match times:
        case ast.BinOp(column, ast.Div() | ast.FloorDiv(), ast.Constant(1000)):
            return _epoch_of(column, step // 1000)
        case ast.Call(func=ast.Attribute(column, "astype")) | ast.Attribute(column, "values"):
            return _epoch_of(column, step)
        case ast.Subscript(slice=ast.Constant(str(name))) | ast.Attribute(attr=name):
            return name, step
    return "", 0


def _epochs(nodes: Iterable[ast.AST]) -> dict[str, int]:
    """Without a unit, pandas would read numbers as 1970, so a column must always be given one."""
    steps: dict[str, int] = {}
    for node in nodes:
        match node:
            case ast.Call(ast.Attribute(attr="to_datetime" | "DatetimeIndex"), [times, *_]):
                given = {k.arg: getattr(k.value, "value", None) for k in node.keywords}
                unit = "" if "origin" in given else str(given.get("unit"))
                name, step = _epoch_of(times, NANOSECONDS.get(unit, 0))
                steps[name] = step if steps.get(name, step) == step else 0
            case ast.keyword("parse_dates"):
                return {}
    return {} if steps.get("index") == 0 else steps


def guess(code: str) -> Iterator[Shape]:
    nodes = list(ast.walk(ast.parse(code)))
    strings = list(dict.fromkeys(_strings(nodes)))
    named_index = [
        name
        for node in nodes
        if isinstance(node, ast.keyword) and node.arg in ("index_col", "parse_dates")
        for name in _strings(ast.walk(node))
    ]
    epochs = _epochs(nodes)
    times = [name for name in [*strings, *epochs] if role_of(name) == TIME or name == "Unnamed: 0"]
    times = list(dict.fromkeys([*named_index, *times])) or ["Date", "datetime"]

    others = [s for s in strings if ADJUSTED.fullmatch(s) or re.fullmatch(UNNAMED, s.lower())]
    if DROPS_LAST_COLUMN.search(code):
        others.append("Unnamed: 6")
    order, time_format = _positional_order(nodes), _time_format(nodes)
    dropped = [name for name in _only_dropped(nodes) if name not in others]
    texts = [node.value for node in nodes if isinstance(node, ast.Attribute) and node.attr == "str"]
    edits_text = any(name in times for text in texts for name in _strings(ast.walk(text)))
    choices = itertools.product(
        (order, None) if order else (None,),
        ([], dropped) if dropped else ([],),
        (edits_text, not edits_text),
        _spellings(strings),
        times,
        (False, True) if "[::-1]" in code else (None,),
    )
    for names, unread, is_raw, spell, time, is_turned in itertools.islice(choices, MOST_SHAPES):
        expected = [*others, *unread]
        yield Shape(time, spell, names, expected, is_raw, time_format, unread, is_turned, epochs)
