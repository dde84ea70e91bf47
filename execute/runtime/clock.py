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

_SPEAKS_OF_ZONES = re.compile(r"\btz|astimezone|localize|\butc", re.IGNORECASE)
_ZONE_NAME = re.compile(r"[A-Z][a-zA-Z]+/[A-Za-z/_-]+|UTC|utc|GMT|EST|CET|EET|[+-]\d\d:\d\d")


@dataclass
class _Usage:
    """What the code does with zones."""

    zones: list[str]  # all that it names
    assumed: str | None = None  # it takes plain times to be in this one; "" if that is not told
    converts: bool = False  # it needs times that have a zone
    makes: bool = False  # it makes times with a zone, of these or to compare with them
    looks: bool = False  # it asks whether they have one


def _is_zone(name: object) -> bool:
    if not isinstance(name, str) or not _ZONE_NAME.fullmatch(name):
        return False
    try:
        pd.Timestamp(0, tz=name)
    except (KeyError, ValueError):
        return False
    return True


def _zone_in(node: ast.AST, values: dict[str, ast.AST]) -> str:
    """The zone in `"UTC"`, `ZoneInfo(NAME)`, `timezone.utc` or `self.zone`, or else ""."""
    for part in ast.walk(node):
        name = getattr(part, "id", None) or getattr(part, "attr", "")
        if isinstance(part, ast.Constant) and _is_zone(part.value):
            return str(part.value)
        if name in values:
            others = {other: value for other, value in values.items() if other != name}
            if zone := _zone_in(values[name], others):
                return zone
        elif name.upper() == "UTC":
            return "UTC"
    return ""


def _assumption(node: ast.AST) -> ast.AST | None:
    """What names the zone, where `node` gives one to a plain time of the bars."""
    match node:
        case ast.Call(func=ast.Attribute(value=ast.Call(args=[ast.Constant(), *_]))):
            return None  # to a date of the code's own
        case (
            ast.Call(func=ast.Attribute(attr="tz_localize"), args=[zone, *_])
            | ast.Call(
                func=ast.Attribute(attr="tz_localize"), keywords=[ast.keyword("tz", zone), *_]
            )
            | ast.Call(func=ast.Attribute(attr="replace"), keywords=[ast.keyword("tzinfo", zone)])
        ):
            return None if isinstance(zone, ast.Constant) and zone.value is None else zone
        case ast.Call(func=ast.Attribute(attr="localize", value=zone), args=[time, *_]):
            is_own = isinstance(time, ast.Call) and isinstance([*time.args, 0][0], ast.Constant)
            return None if is_own else zone
    return None


@functools.cache
def _read_usage(source: str) -> _Usage:
    nodes = list(ast.walk(ast.parse(source))) if _SPEAKS_OF_ZONES.search(source) else []
    texts = [node.value for node in nodes if isinstance(node, ast.Constant)]
    usage = _Usage([str(text) for text in dict.fromkeys(texts) if _is_zone(text)])
    values: dict[str, ast.AST] = {
        getattr(target, "id", None) or getattr(target, "attr", ""): node.value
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
        if usage.assumed is None and (zone := _assumption(node)):
            usage.assumed = _zone_in(zone, values)
    return usage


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
        self._plain_zone = self._zone

    @classmethod
    def guesses(cls, form: dict[str, Any], source: str) -> Iterator["Clock"]:
        yield cls(form, source)
        if form.get("zone"):
            yield cls(form, source, is_second_guess=True)

    def _has_zone(self, like: str) -> bool:
        usage = self._usage
        could_have = self._is_written or (self._is_utc and self._zone == "UTC")
        is_given = {"file": self._is_written, "yfinance": self._is_utc}.get(like)
        if usage.looks and (is_given or could_have):
            return True
        if usage.assumed is not None:
            return False
        return bool(
            is_given or usage.converts or (usage.makes and (self._is_utc or like != "file"))
        )

    def show(self, bars: pd.DataFrame, like: str = "class") -> pd.DataFrame:
        """`bars` with the index that the code's own source of prices would have given."""
        has_zone = self._has_zone(like) != self._is_second_guess
        if not self._is_utc:
            return (
                bars.set_axis(_localize(bars.index, self._zone), copy=False) if has_zone else bars
            )
        self._plain_zone = self._zone if has_zone else self._usage.assumed or self._zone
        if self._plain_zone == "UTC" and not has_zone:
            return bars
        zoned = bars.index.tz_localize("UTC").tz_convert(self._plain_zone)
        plain = None if has_zone else zoned.tz_localize(None)
        # Without their zone, the bars of an hour that comes twice would be shuffled.
        is_plain = plain is not None and bool((np.diff(plain.asi8) > 0).all())
        return bars.set_axis(plain if is_plain else zoned, copy=False)

    def _read_back(self, index: pd.DatetimeIndex, zone: str) -> pd.DatetimeIndex:
        if self._is_utc:
            return (index if index.tz else _localize(index, zone)).tz_convert(None)
        return index.tz_convert(zone).tz_localize(None) if index.tz else index

    def own_times(
        self, index: pd.DatetimeIndex, opens: Any, bars: pd.DataFrame
    ) -> pd.DatetimeIndex:
        """A script's own `index` as rbi holds times. It may have moved them to another clock."""

        def count_agreeing(times: pd.DatetimeIndex) -> int:
            rows = bars.index.searchsorted(times).clip(max=len(bars) - 1)
            return int((bars["Open"].to_numpy()[rows] == np.asarray(opens)).sum())

        if not self._is_utc and not index.tz:
            return index
        zones = dict.fromkeys([self._plain_zone, *self._usage.zones, "UTC"])
        return max((self._read_back(index, zone) for zone in zones), key=count_agreeing)


def _localize(index: pd.DatetimeIndex, zone: str) -> pd.DatetimeIndex:
    in_summer = np.ones(len(index), bool)
    return index.tz_localize(zone, ambiguous=in_summer, nonexistent="shift_forward")
