"""The cases: NAME.toml describes a strategy or names its source, NAME.py is the reference's code,
and a source's NAME.json is the reference's spec."""

# A case is a reference, cases/NAME.py, and NAME.toml beside it:
#
#     data = "sample:GOOG"
#     flags = ["--with", "VIX=vix.csv"]       # if it needs any
#     terms = { bar = "1h", margin = "0.5" }  # the reference's flags, if not 1d and 1
#     sizing = "units"            # or "equity"; or "weights", which makes the data a universe
#     topics = ["cross"]
#     description = "Daily bars, long only. Buy 100 shares when ..."
#
#     [[mutants]]                 # a change to the reference that must be scored wrong
#     fault = "a period off by one"
#     old = "slow = 30"
#     new = "slow = 31"
#
# A source has `source = "FILE"` for its description, the reference's spec as NAME.json, and:
#
#     [expected]                  # a list gives several right values; "none" is an empty field
#     instruments = { traded = ["SPX|GSPC"], read = ["VIX"] }
#     leverage = [1, "none"]
#     claims = { cagr_pct = 4.7, max_drawdown_pct = -19.3 }
#
# A mutant with `fields` changes the spec, and must fail exactly those; its `grade` is the code's,
# and "right" if left out. Try a case with `make eval-controls EVAL_FLAGS=NAME`. A reference must
# pass the gate and both checks, and on one instrument open 20 trades from bar 400 on.

import re
import tomllib
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from compare import WARM_UP_BARS
from fields import FIELDS

SIZINGS = ("units", "equity", "weights")
TERMS = {"bar": "1d", "margin": "1"}
# Flags beat a spec and a script's own Backtest(...), so every answer has the reference's account.
ACCOUNT = {
    "cash": "1000000",
    "commission": "0.001",
    "spread": "0",
    "slippage": "0",
    "borrow-rate": "0",
}
# rbi looks for no data where some is named, so only a case's own words could name a provider.
FETCHED = re.compile(r"(^|=)(?!sample:)[a-z][\w-]+:", re.IGNORECASE)


class UsageError(Exception):
    """The message gives the cause, and the next step on a second line."""


@dataclass(frozen=True)
class Answer:
    spec: str
    code: str

    def __str__(self) -> str:
        blocks = {"json": self.spec, "python": self.code}
        return "\n".join(f"```{name}\n{text}```\n" for name, text in blocks.items() if text)


@dataclass(frozen=True)
class Mutant:
    fault: str
    answer: Answer
    grade: str
    fields: tuple[str, ...]  # of the spec, which it gets wrong


@dataclass(frozen=True)
class Case:
    name: str
    file_name: str
    text: str
    data: str
    flags: tuple[str, ...]
    terms: dict[str, str | bool]
    account: dict[str, str]
    sizing: str
    warm_up: int
    topics: tuple[str, ...]
    expected: dict[str, Any] | None  # of the spec; only a source has it
    reference: Answer
    mutants: tuple[Mutant, ...]
    rewrite: str | None

    @property
    def is_testable(self) -> bool:
        return bool((self.expected or {}).get("testable", True))

    def test_flags(self, with_terms: bool) -> list[str]:
        """Without the terms, rbi takes the bars, the zone and the leverage from the spec."""
        settings = self.account | (self.terms if with_terms else {})
        data = ["--universe" if self.sizing == "weights" else "--data", self.data]
        named = [f"--{key}" if own is True else f"--{key}={own}" for key, own in settings.items()]
        return [*data, *self.flags, *named]


def replace_once(text: str, old: str, new: str) -> str:
    if text.count(old) != 1:
        raise ValueError(f"{old!r} is in the reference {text.count(old)} times, and not once")
    return text.replace(old, new)


def read_mutant(row: dict[str, Any], reference: Answer) -> Mutant:
    if "fields" not in row:
        code = replace_once(reference.code, row["old"], row["new"])
        return Mutant(row["fault"], Answer(reference.spec, code), "wrong", ())
    answer = Answer(replace_once(reference.spec, row["old"], row["new"]), reference.code)
    return Mutant(row["fault"], answer, row.get("grade", "right"), tuple(row["fields"]))


def check(case: Case) -> Case:
    if case.sizing not in SIZINGS:
        raise ValueError(f"sizing is not one of {', '.join(SIZINGS)}")
    if unknown := set(case.expected or {}) - set(FIELDS):
        raise ValueError(f"{min(unknown)} is not a field that is scored")
    if fetched := [word for word in case.test_flags(with_terms=True) if FETCHED.search(word)]:
        raise ValueError(f"{fetched[0]} would be fetched, and a case's prices must never change")
    return case


def read_case(path: Path) -> Case:
    rewrite = path.parent.parent / "rewrites" / f"{path.stem}.py"
    try:
        given = tomllib.loads(path.read_text("utf-8"))
        source = path.parent.parent / "sources" / given["source"] if "source" in given else None
        expected = given["expected"] if source else None
        reference = Answer(
            path.with_suffix(".json").read_text("utf-8") if source else "",
            path.with_suffix(".py").read_text("utf-8"),
        )
        case = Case(
            name=path.stem,
            file_name=source.name if source else "description.txt",
            text=source.read_text("utf-8") if source else given["description"],
            data=given["data"],
            flags=tuple(given.get("flags", [])),
            terms=TERMS | given.get("terms", {}),
            account=ACCOUNT | given.get("account", {}),
            sizing=given["sizing"],
            warm_up=given.get("warm_up", WARM_UP_BARS),
            topics=tuple(given.get("topics", [])),
            expected=expected,
            reference=reference,
            mutants=tuple(read_mutant(row, reference) for row in given.get("mutants", [])),
            rewrite=rewrite.read_text("utf-8") if rewrite.exists() else None,
        )
        return check(case)
    except (OSError, KeyError, ValueError) as error:
        cause = f"{error} is missing" if isinstance(error, KeyError) else error
        raise UsageError(f"{path}: {cause}\nbench/eval/cases.py gives a case's form") from error


def select(cases: list[Case], patterns: list[str]) -> list[Case]:
    """The cases whose name or topic fits one of the shell patterns; all, if there is none."""
    chosen = set()
    for pattern in patterns or ["*"]:
        found = {
            case.name
            for case in cases
            if any(fnmatchcase(word, pattern) for word in (case.name, *case.topics))
        }
        if not found:
            raise UsageError(f"no case or topic is called {pattern!r}\n--list shows them")
        chosen |= found
    return [case for case in cases if case.name in chosen]


def read_cases(folder: Path) -> list[Case]:
    paths = sorted(folder.glob("*.toml"))
    if not paths:
        raise UsageError(f"{folder} holds no NAME.toml\nbench/eval/cases.py gives a case's form")
    return [read_case(path) for path in paths]
