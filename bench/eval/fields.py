"""Scores a spec's fields against a case's expected values. What a source omits must be empty."""

import json
import math
import re
from collections.abc import Callable
from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import Any

Form = dict[str, Any]

SILENT = "none"  # TOML has no null
FRACTIONS = {"": 1, "%": 1e-2, "bp": 1e-4}
BAR_WORDS = {"daily": "1d", "weekly": "1w", "monthly": "1mo", "hourly": "1h", "60m": "1h"}
QUOTED_LISTS = ("entry", "exit", "sizing", "instruments", "claims")


@dataclass(frozen=True)
class SpecScore:
    faults: dict[str, str | None]  # by field; None where it is right
    quotes_found: int = 0
    quotes_given: int = 0

    @property
    def wrong(self) -> set[str]:
        return {name for name, fault in self.faults.items() if fault}


def plain(value: Any) -> str:
    return re.sub(r"[\W_]", "", str(value).lower())


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def amount(value: Any) -> tuple[float, str] | None:
    """0.0005, "5bp" and "0.05%" are one amount, and so are "1pips" and "1 pip"."""
    match = re.fullmatch(r"([\d.]+(?:e-?\d+)?) ?(%|bp|pip|point|)s?", str(value).lower())
    if not match or not re.fullmatch(r"\d*\.?\d+(e.*)?", match[1]):
        return None
    number, unit = float(match[1]), match[2]
    return (round(number * FRACTIONS[unit], 12), "") if unit in FRACTIONS else (number, unit)


def is_same_word(wanted: Any, given: Any) -> bool:
    return plain(wanted) == plain(given)


def is_same_bar(wanted: str, given: Any) -> bool:
    return wanted == BAR_WORDS.get(str(given).lower(), str(given).lower())


def is_same_amount(wanted: Any, given: Any) -> bool:
    return amount(wanted) == amount(given)


def is_same_costs(wanted: Form, given: Any) -> bool:
    def charged(costs: Form) -> Form:
        amounts = {key: amount(value) or value for key, value in costs.items() if value}
        idle = [("multiplier", (1, "")), *((key, (0, "")) for key in costs)]
        return dict(item for item in amounts.items() if item not in idle)

    return isinstance(given, dict) and charged(wanted) == charged(given)


def is_same_date(wanted: str, given: Any, default_month: str = "") -> bool:
    """To the month, or to the year if that is all that the case knows."""
    return f"{given}{default_month}".startswith(wanted)


def is_same_period(wanted: Form, given: Any) -> bool:
    return isinstance(given, dict) and all(
        is_same_date(wanted[end], given.get(end), month)
        for end, month in (("from", "-01"), ("to", "-12"))
    )


def is_silent(value: Any) -> bool:
    if isinstance(value, dict):
        return all(map(is_silent, value.values()))
    return value is None or value in ("", [])


def one_of(is_same: Callable[[Any, Any], bool]) -> Callable[[Any, Any], str | None]:
    def find_fault(expected: Any, given: Any) -> str | None:
        accepted = as_list(SILENT if expected is None else expected)
        if is_silent(given):
            is_right = SILENT in accepted
        else:
            is_right = any(is_same(wanted, given) for wanted in accepted if wanted != SILENT)
        shown = SILENT if is_silent(given) else json.dumps(given)
        return None if is_right else f"{shown}, for {json.dumps(accepted[0])}".replace('"', "")

    return find_fault


def list_faults(missing: list[str], extra: list[str]) -> str | None:
    parts = {"missing": missing, "extra": extra}
    return "; ".join(f"{word} {', '.join(items)}" for word, items in parts.items() if items) or None


def find_instrument_fault(expected: Form | None, given: list[Form] | None) -> str | None:
    """Each expected instrument is its spellings, parted by `|`, in which `*` is any letters."""
    wanted = [(role, each) for role, items in (expected or {}).items() for each in items]
    named = [(item["role"], item["symbol"]) for item in given or []]
    pairs = [
        ((role, spellings), (role, symbol))
        for role, spellings in wanted
        for own_role, symbol in named
        for spelling in spellings.split("|")
        if role == own_role
        and fnmatchcase(plain(symbol), "*".join(map(plain, spelling.split("*"))))
    ]
    met = {item for pair in pairs for item in pair}
    missing, extra = (
        [f"{name.partition('|')[0]} ({role})" for role, name in items if (role, name) not in met]
        for items in (wanted, named)
    )
    return list_faults(missing, extra)


def find_claim_fault(expected: dict[str, float] | None, given: list[Form] | None) -> str | None:
    wanted = set((expected or {}).items())
    made = {(claim["metric"], claim["value"]) for claim in given or []}
    missing, extra = (
        [
            f"{metric} {value:g}"
            for metric, value in sorted(these)
            if not any(metric == name and math.isclose(value, other) for name, other in those)
        ]
        for these, those in ((wanted, made), (made, wanted))
    )
    return list_faults(missing, extra)


def find_left_out_fault(expected: bool | None, given: Any) -> str | None:
    parts = [part for part in as_list(given) if plain(part) not in ("", "none", "nothing", "na")]
    if bool(parts) == bool(expected):
        return None
    return f"extra {parts[0]}" if parts else "nothing, though a part cannot be tested"


FAULT_FINDERS: dict[str, Callable[[Any, Any], str | None]] = {
    "kind": one_of(is_same_word),
    "instruments": find_instrument_fault,
    "bar": one_of(is_same_bar),
    "timezone": one_of(is_same_word),
    "leverage": one_of(is_same_amount),
    "costs": one_of(is_same_costs),
    "period": one_of(is_same_period),
    "published": one_of(is_same_date),
    "claims": find_claim_fault,
    "left_out": find_left_out_fault,
}
FIELDS = ("testable", *FAULT_FINDERS, "quotes")


def score_spec(expected: Form, form: Form | None, is_refused: bool) -> SpecScore:
    """`form` is the run's spec.json, in which rbi has marked each quote that it found."""
    absence = "it called the source untestable" if is_refused else "no spec in form"
    if not expected.get("testable", True):
        fault = "it made a strategy of it" if form else absence
        return SpecScore({"testable": None if is_refused else fault})
    if not form:
        return SpecScore(dict.fromkeys(FIELDS, absence))
    items = [item for key in QUOTED_LISTS for item in form.get(key, [])]
    supports = [item["support"] for item in (*items, *form.get("quotes", {}).values())]
    found, given = supports.count("quoted"), len(supports) - supports.count("none")
    faults = {
        name: find(expected.get(name), form.get(name)) for name, find in FAULT_FINDERS.items()
    }
    quotes = None if 0 < found == given else f"{found} of {given} found"
    return SpecScore({"testable": None, **faults, "quotes": quotes}, found, given)
