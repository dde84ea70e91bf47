"""The cases: NAME.toml describes a strategy, and NAME.py beside it is its reference."""

import tomllib
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

SIZINGS = ("units", "equity", "weights")


class UsageError(Exception):
    """The message gives the cause, and the next step on a second line."""


@dataclass(frozen=True)
class Mutant:
    fault: str
    code: str


@dataclass(frozen=True)
class Case:
    name: str
    description: str
    data: str
    flags: tuple[str, ...]
    sizing: str
    topics: tuple[str, ...]
    reference: str
    mutants: tuple[Mutant, ...]
    rewrite: str | None

    @property
    def data_flags(self) -> list[str]:
        return ["--universe" if self.sizing == "weights" else "--data", self.data, *self.flags]


def replace_once(code: str, old: str, new: str) -> str:
    if code.count(old) != 1:
        raise ValueError(f"{old!r} is in the reference {code.count(old)} times, and not once")
    return code.replace(old, new)


def read_case(path: Path) -> Case:
    rewrite = path.parent.parent / "rewrites" / f"{path.stem}.py"
    try:
        fields = tomllib.loads(path.read_text("utf-8"))
        reference = path.with_suffix(".py").read_text("utf-8")
        if fields["sizing"] not in SIZINGS:
            raise ValueError(f"sizing is not one of {', '.join(SIZINGS)}")
        return Case(
            name=path.stem,
            description=fields["description"],
            data=fields["data"],
            flags=tuple(fields.get("flags", [])),
            sizing=fields["sizing"],
            topics=tuple(fields.get("topics", [])),
            reference=reference,
            mutants=tuple(
                Mutant(row["fault"], replace_once(reference, row["old"], row["new"]))
                for row in fields.get("mutants", [])
            ),
            rewrite=rewrite.read_text("utf-8") if rewrite.exists() else None,
        )
    except (OSError, KeyError, ValueError) as error:
        cause = f"{error} is missing" if isinstance(error, KeyError) else error
        raise UsageError(f"{path}: {cause}\ndocs/evaluation.md gives a case's form") from error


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
        raise UsageError(f"{folder} holds no NAME.toml\ndocs/evaluation.md gives a case's form")
    return [read_case(path) for path in paths]
