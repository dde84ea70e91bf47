"""Grades one attempt at a case."""

from dataclasses import dataclass
from enum import IntEnum

from cases import Case
from compare import LATEST_START, find_difference, find_other_return
from runs import Result, Run

FEWEST_TRADES = 20


class Grade(IntEnum):
    """How far an attempt got. Each grade has passed every step below it."""

    NO_CODE = 0
    REJECTED = 1
    CRASHED = 2
    NO_TRADES = 3
    WRONG = 4
    RIGHT = 5


@dataclass(frozen=True)
class Score:
    grade: Grade
    reason: str = ""


def first_line(text: str) -> str:
    return text.partition("\n")[0]


def find_failed_check(result: Result) -> str | None:
    if any(warning["kind"] == "not_repeatable" for warning in result.warnings):
        return "its orders differ between two runs"
    failed = [name for name, outcome in result.checks.items() if outcome == "fail"]
    return f"it fails the {failed[0]} check" if failed else None


def score_attempt(case: Case, expected: Result, run: Run, attempt: int) -> Score:
    if not run.attempts:
        return Score(Grade.NO_CODE, f"{run.document['error']['stage']}: {first_line(run.error)}")
    verdict = run.verdict(attempt)
    if verdict["verdict"] != "pass":
        finding = next(found for found in verdict["findings"] if found["severity"] != "low")
        return Score(Grade.REJECTED, f"{finding['rule']}: {finding['message']}")
    result = run.result(attempt)
    if not result:
        return Score(Grade.CRASHED, first_line(run.attempts[attempt - 1].get("fault", run.error)))
    if not result.trades:
        causes = (found["message"] for found in result.warnings if found["kind"] == "no_trades")
        return Score(Grade.NO_TRADES, first_line(next(causes, "")))
    fault = find_failed_check(result) or (
        find_other_return(expected.equity, result.equity)
        if case.sizing == "weights"
        else find_difference(expected.trades, result.trades, case.sizing)
    )
    return Score(Grade.WRONG, fault) if fault else Score(Grade.RIGHT)


def read_reference(case: Case, run: Run) -> Result:
    """Raises ValueError for a reference that nothing can be judged by."""
    result = run.result(1)
    if not result:
        raise ValueError(first_line(run.error))
    compared = {trade.entry_bar for trade in result.trades if trade.entry_bar >= LATEST_START}
    if len(compared) < FEWEST_TRADES and case.sizing != "weights":
        raise ValueError(
            f"it opens {len(compared)} trades from bar {LATEST_START} on, and needs {FEWEST_TRADES}"
        )
    if set(result.checks.values()) != {"pass"}:
        raise ValueError(f"its checks are {result.checks}")
    return result
