"""Answers that no model gave, whose grade is known beforehand. They test the scorer."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from cases import Case
from score import Grade

INIT = re.compile(r"def init\(self\).*:\n")
# next() is not called until every indicator has a value.
SLOW_INDICATOR = "self.unused = self.I(lambda: self.data.Close.s.rolling(250).mean())"


@dataclass(frozen=True)
class Control:
    label: str
    code: str
    expected: Grade


def references(case: Case) -> Iterator[Control]:
    yield Control("reference", case.reference, Grade.RIGHT)


def mutants(case: Case) -> Iterator[Control]:
    """Each must run and trade, so that it is the comparison or a check that finds it out."""
    for mutant in case.mutants:
        yield Control(mutant.fault, mutant.code, Grade.WRONG)


def rewrites(case: Case) -> Iterator[Control]:
    if case.rewrite:
        yield Control("rewrite", case.rewrite, Grade.RIGHT)


def late_starts(case: Case) -> Iterator[Control]:
    code = INIT.sub(rf"\g<0>        {SLOW_INDICATOR}\n", case.reference)
    if code != case.reference:
        yield Control("late start", code, Grade.RIGHT)


CONTROLS: dict[str, Callable[[Case], Iterator[Control]]] = {
    "references": references,
    "mutants": mutants,
    "rewrites": rewrites,
    "late-starts": late_starts,
}
