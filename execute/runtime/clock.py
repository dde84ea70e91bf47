"""The bars' times as the code expects them: on the market's own clock, with a zone or without.

rbi holds them in UTC where their zone is known, and otherwise as dates or as they were written.
"""

import ast
import functools
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import pytz

_SPEAKS_OF_ZONES = re.compile(r"\btz|astimezone|localize|\butc|\bunit\s*=", re.IGNORECASE)
_HOUR = 3600 * 10**9
_ZONE_NAME = re.compile(r"[A-Z][a-zA-Z]+/[A-Za-z/_-]+|UTC|utc|GMT|EST|CET|EET|[+-]\d\d:\d\d")


@dataclass
class _Usage:
    """What the code does with zones."""

    zones: list[str]  # all that it names
    localized: str | None = None  # it gives plain times this one; "" if that is not told
    stamped: str = ""  # it puts this one on the bars' times, whatever they had
    converts: bool = False  # it needs times that have a zone
    makes: bool = False  # it makes times with a zone, of these or to compare with them
    looks: bool = False  # it asks whether they have one
    tries: bool = False  # it is ready for localizing to fail
    counts_epochs: bool = False  # so its file is in UTC


def _is_zone(name: object) -> bool:
    if not isinstance(name, str) or not _ZONE_NAME.fullmatch(name):
        return False
    try:
        pd.Timestamp(0, tz=name)
    except (KeyError, ValueError):
        return False
    return True


def _expand(node: ast.AST, values: dict[str, ast.AST]) -> Iterator[ast.AST]:
    """Its parts, and those of what was assigned to the names among them."""
    pending, unseen = [node], dict(values)
    while pending:
        for part in ast.walk(pending.pop()):
            yield part
            if _name_of(part) in unseen:
                pending.append(unseen.pop(_name_of(part)))


def _name_of(node: ast.AST) -> str:
    return getattr(node, "id", None) or getattr(node, "attr", "")


def _zone_in(parts: Iterator[ast.AST]) -> str:
    """The zone in `"UTC"`, `ZoneInfo(NAME)`, `timezone.utc` or `self.zone`, or else ""."""
    for part in parts:
        if isinstance(part, ast.Constant) and _is_zone(part.value):
            return str(part.value)
        if getattr(part, "attr", "").upper() == "UTC":
            return "UTC"
    return ""


def _is_of_bars(parts: Iterator[ast.AST]) -> bool:
    """Whether a time comes from the index, and is not one that the code has put together."""
    names = set(map(_name_of, parts))
    return "index" in names and not names & {"combine", "date", "datetime", "normalize"}


def _localizes(node: ast.AST) -> ast.AST | None:
    """What names the zone, if `node` gives one to plain times."""
    match node:
        case (
            ast.Call(func=ast.Attribute(attr="tz_localize"), args=[zone, *_])
            | ast.Call(
                func=ast.Attribute(attr="tz_localize"), keywords=[ast.keyword("tz", zone), *_]
            )
            | ast.Call(func=ast.Attribute(attr="localize", value=zone))
        ):
            return None if isinstance(zone, ast.Constant) and zone.value is None else zone
    return None


@functools.cache
def _read_usage(source: str) -> _Usage:
    nodes = list(ast.walk(ast.parse(source))) if _SPEAKS_OF_ZONES.search(source) else []
    texts = [node.value for node in nodes if isinstance(node, ast.Constant)]
    usage = _Usage([str(text) for text in dict.fromkeys(texts) if _is_zone(text)])
    values: dict[str, ast.AST] = {
        _name_of(target): node.value
        for node in nodes
        if isinstance(node, ast.Assign)
        for target in node.targets
    }
    values.pop("", None)
    for node in nodes:
        match node:
            case ast.Attribute(attr="tz" | "tzinfo" | "tzname" | "utcoffset"):
                usage.looks = True
            case ast.Attribute(attr="tz_convert" | "astimezone"):
                usage.converts = True
            case ast.keyword("utc" | "tz" | "tzinfo"):
                usage.makes = True
            case ast.Try():
                usage.tries |= any(map(_localizes, ast.walk(node)))
            case ast.Call(func=ast.Attribute(attr="to_datetime")):
                usage.counts_epochs |= any(keyword.arg == "unit" for keyword in node.keywords)
            case ast.Call(
                func=ast.Attribute(time, "replace"), keywords=[ast.keyword("tzinfo", put)]
            ):
                if _is_of_bars(_expand(time, values)):
                    usage.stamped = _zone_in(_expand(put, values))
        if usage.localized is None and (zone := _localizes(node)):
            usage.localized = _zone_in(_expand(zone, values))
    return usage


@functools.cache
def _let_localizing_convert() -> None:
    """Code that was written for plain times then reaches the true ones, where it would fail."""

    def patch(kind: Any, name: str, convert: Any) -> None:
        localize = getattr(kind, name)

        def either(first: Any, *more: Any, **options: Any) -> Any:
            other = more[0] if more else options.get("tz")
            time, zone = (other, first) if name == "localize" else (first, other)
            is_done = zone is not None and getattr(time, "tzinfo", None) is not None
            return convert(time, zone) if is_done else localize(first, *more, **options)

        setattr(kind, name, either)

    for kind in (pd.Timestamp, pd.arrays.DatetimeArray):
        patch(kind, "tz_localize", lambda time, zone: time.tz_convert(zone))
    for kind in (type(pytz.utc), pytz.tzinfo.StaticTzInfo, pytz.tzinfo.DstTzInfo):
        patch(kind, "localize", lambda time, zone: time.astimezone(zone))


def _without_zone(zoned: pd.DatetimeIndex) -> pd.DatetimeIndex:
    """The second time that an hour comes, its bars share its last second, and so stay in order."""
    times = zoned.tz_localize(None).asi8.copy()
    latest = np.maximum.accumulate(times)
    repeats = 1 + np.flatnonzero(times[1:] <= latest[:-1])
    hours = latest[repeats] // _HOUR
    places = 1 + np.arange(len(repeats)) - hours.searchsorted(hours)
    times[repeats] = np.maximum(latest[repeats], (hours + 1) * _HOUR - 10**9) + 1000 * places
    return pd.DatetimeIndex(times.view("datetime64[ns]"))


class Clock:
    """`form` has the bars' "zone", and whether they are "dated" and had offsets "written".

    With `is_second_guess`, a script gets times with a zone where it would get plain ones, and the
    other way round.
    """

    def __init__(self, form: dict[str, Any], source: str, is_second_guess: bool = False) -> None:
        self._usage = usage = _read_usage(source)
        self._is_written, self._is_second_guess = form.get("written"), is_second_guess
        self._is_utc = bool(form.get("zone")) and not form.get("dated")
        self._zone = form.get("zone") or [*usage.zones, "UTC"][0]
        self._shown_zone = self._zone

    @classmethod
    def guesses(cls, form: dict[str, Any], source: str) -> Iterator["Clock"]:
        yield cls(form, source)
        if form.get("zone"):
            yield cls(form, source, is_second_guess=True)

    def _show_dates(self, bars: pd.DataFrame, like: str) -> pd.DataFrame:
        """Or times whose zone is not known. They stay as they are, whatever zone they get."""
        usage, is_given = self._usage, self._is_written and like == "file"
        if self._is_written and (usage.looks or usage.tries):
            has_zone = True
        else:
            # On plain dates from a file, utc=True makes the zone that the script goes on to use.
            needs_zone = like != "file" if usage.makes else usage.converts
            has_zone = usage.localized is None and not usage.stamped and (is_given or needs_zone)
        if bool(has_zone) == self._is_second_guess:
            return bars
        return bars.set_axis(_localize(bars.index, self._zone), copy=False)

    def _choose(self, like: str) -> tuple[str, bool]:
        """The zone whose clock the code sees, and whether its times name that zone."""
        usage = self._usage
        is_epochs = usage.counts_epochs and like == "file"
        zone = usage.stamped or ("UTC" if is_epochs else self._zone)
        is_given = like == "yfinance" or (like == "file" and self._is_written and not is_epochs)
        needs_zone = usage.converts or usage.localized is not None
        # On a file of plain times, utc=True alone only labels them.
        is_label = like == "file" and not (self._is_written or needs_zone or usage.zones)
        asks = usage.looks and (self._is_written or zone == "UTC")
        has_zone = bool(is_given or needs_zone or asks or (usage.makes and not is_label))
        if not self._is_second_guess or not has_zone:
            return zone, has_zone != self._is_second_guess
        reads_as_utc = usage.makes or (usage.converts and usage.localized is None)
        return "UTC" if reads_as_utc else usage.localized or zone, False

    def show(self, bars: pd.DataFrame, like: str = "class") -> pd.DataFrame:
        """`bars` with the index that the code's own source of prices would have given."""
        if not self._is_utc:
            return self._show_dates(bars, like)
        self._shown_zone, has_zone = self._choose(like)
        if self._shown_zone == "UTC" and not has_zone:
            return bars
        if self._usage.localized is not None and not (self._usage.tries and self._is_written):
            _let_localizing_convert()
        zoned = bars.index.tz_localize("UTC").tz_convert(self._shown_zone)
        return bars.set_axis(zoned if has_zone else _without_zone(zoned), copy=False)

    def held_times(self, index: pd.DatetimeIndex) -> pd.DatetimeIndex:
        """Times that the code made from what show() gave it, as rbi holds times."""
        if self._is_utc:
            return (index if index.tz else _localize(index, self._shown_zone)).tz_convert(None)
        return index.tz_convert(self._zone).tz_localize(None) if index.tz else index

    def _readings(self, index: pd.DatetimeIndex, bars: pd.DataFrame) -> Iterator[pd.DatetimeIndex]:
        """The likeliest comes first."""
        zones = dict.fromkeys([self._shown_zone, *self._usage.zones, "UTC"])
        if not self._is_utc:
            yield from (index.tz_convert(zone).tz_localize(None) for zone in zones)
            return
        if index.tz:
            yield index.tz_convert(None)
        plain = index.tz_localize(None)
        for zone in zones:
            rows = _without_zone(bars.index.tz_localize("UTC").tz_convert(zone)).get_indexer(plain)
            yield bars.index[rows] if rows.min() >= 0 else _localize(plain, zone).tz_convert(None)

    def own_times(
        self, index: pd.DatetimeIndex, own: pd.DataFrame, bars: pd.DataFrame
    ) -> pd.DatetimeIndex:
        """The `index` of a script's `own` bars as rbi holds times. It may be on another clock."""
        if not index.tz and (not self._is_utc or {self._shown_zone, *self._usage.zones} == {"UTC"}):
            return index
        best, most = index, -1
        for times in self._readings(index, bars):
            rows = bars.index.searchsorted(times).clip(max=len(bars) - 1)
            agreeing = int((bars["Open"].to_numpy()[rows] == np.asarray(own["Open"])).sum())
            if agreeing > most:
                best, most = times, agreeing
            if most == len(index):
                break
        return best


def _localize(index: pd.DatetimeIndex, zone: str) -> pd.DatetimeIndex:
    in_summer = np.ones(len(index), bool)
    return index.tz_localize(zone, ambiguous=in_summer, nonexistent="shift_forward")
