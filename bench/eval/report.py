"""The report, as a JSON document and as text that is made from it."""

from collections.abc import Iterable
from typing import Any

from evaluation import Line
from runs import Json
from score import Grade, Score

# Each step, its words, and the lowest grade that has passed it.
STEPS = {
    "code": ("gave code", Grade.REJECTED),
    "gate": ("pass the gate", Grade.CRASHED),
    "run": ("run", Grade.NO_TRADES),
    "trade": ("trade", Grade.WRONG),
    "match": ("trade as the reference does", Grade.RIGHT),
}
COUNTS = ("requests", "prompt_tokens", "completion_tokens", "reasoning_tokens")
LONGEST_REASON = 160


def describe_score(score: Score | None) -> Json | None:
    return {"grade": score.grade.name.lower(), "reason": score.reason or None} if score else None


def describe_line(line: Line) -> Json:
    has_run = line.run and "run" in line.run.document
    return {
        "case": line.case.name,
        "topics": line.case.topics,
        "control": line.control and line.control.label,
        "expected": line.control and line.control.expected.name.lower(),
        "surprise": line.is_surprise,
        "unavailable": line.outage,
        "before_repair": describe_score(line.first),
        "after_repair": describe_score(line.final),
        "repairs": max(len(line.run.attempts) - 1, 0) if line.run else 0,
        "usage": {name: line.usage.get(name) for name in COUNTS},
        "dir": str(line.run.folder) if line.run and has_run else None,
    }


def count_steps(scores: list[Score | None]) -> dict[str, int]:
    grades = [score.grade for score in scores if score]
    return {step: sum(grade >= least for grade in grades) for step, (_, least) in STEPS.items()}


def distinct(values: Iterable[Any]) -> list[Any]:
    return sorted({value for value in values if value is not None})


def total(counts: Iterable[int | None]) -> int | None:
    """A count that the server never gave is unknown, and not 0."""
    known = [count for count in counts if count is not None]
    return sum(known) if known else None


def describe_model(lines: list[Line], configured: str, repairs: int) -> Json:
    requests = [line.run.first_request() for line in lines if line.run and line.usage]
    return {
        "configured": configured,
        "answered": distinct(line.usage.get("answered") for line in lines),
        "temperature": distinct(request.get("temperature") for request in requests),
        "max_tokens": distinct(request.get("max_tokens") for request in requests),
        "repairs": repairs,
    }


def build(lines: list[Line], answers: list[str], model: Json | None, cases_in_set: int) -> Json:
    return {
        "answers": answers,
        "model": model,
        "cases_in_set": cases_in_set,
        "cases": len({line.case.name for line in lines}),
        "scored": sum(not line.outage for line in lines),
        "unavailable": sum(bool(line.outage) for line in lines),
        "surprises": sum(line.is_surprise for line in lines),
        "before_repair": count_steps([line.first for line in lines]),
        "after_repair": count_steps([line.final for line in lines]),
        "usage": {name: total(line.usage.get(name) for line in lines) for name in COUNTS},
        "lines": [describe_line(line) for line in lines],
    }


def printable(text: str) -> str:
    """A reason can quote the model's code, which must not reach the terminal as escapes."""
    return "".join(character if character.isprintable() else "?" for character in text)


def number(count: int | None) -> str:
    return "unknown" if count is None else f"{count:,}"


def table(rows: list[list[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]


def grade_of(line: Json, when: str = "after_repair") -> str:
    return str(line[when]["grade"]).replace("_", " ") if line[when] else "unavailable"


def reason_of(line: Json) -> str:
    scores = [line["after_repair"], line["before_repair"]]
    if line["unavailable"] or scores[0]["reason"]:
        return str(line["unavailable"] or scores[0]["reason"])[:LONGEST_REASON]
    return f"at first: {scores[1]['reason']}"[:LONGEST_REASON] if scores[1]["reason"] else ""


def model_text(report: Json) -> list[str]:
    model, usage = report["model"], report["usage"]
    rows = [["case", "before repair", "after", "repairs", "tokens", "why"]]
    for line in report["lines"]:
        tokens = total([line["usage"]["prompt_tokens"], line["usage"]["completion_tokens"]])
        grades = [grade_of(line, "before_repair"), grade_of(line)]
        rows.append([line["case"], *grades, str(line["repairs"]), number(tokens), reason_of(line)])
    steps = [[f"of {report['scored']} scored", "before repair", "after"]]
    for step, (words, _) in STEPS.items():
        steps.append([words, str(report["before_repair"][step]), str(report["after_repair"][step])])
    answered, temperature, max_tokens = (
        ", ".join(map(str, model[name])) or "none"
        for name in ("answered", "temperature", "max_tokens")
    )
    return [
        f"Model: {model['configured']}; answered as: {answered}",
        f"Temperature {temperature}, max_tokens {max_tokens}, up to {model['repairs']} repairs",
        "",
        *table(rows),
        "",
        *table(steps),
        "",
        f"Requests: {usage['requests'] or 0}. Tokens: {number(usage['prompt_tokens'])} in, "
        f"{number(usage['completion_tokens'])} out; of those, reasoning: "
        f"{number(usage['reasoning_tokens'])}.",
    ]


def controls_text(report: Json) -> list[str]:
    rows = [["case", "control", "expected", "scored", "why"]]
    for line in report["lines"]:
        scored = grade_of(line) + (" (SURPRISE)" if line["surprise"] else "")
        rows.append([line["case"], line["control"], line["expected"], scored, reason_of(line)])
    return [
        f"No model was called. These answers test the scorer: {', '.join(report['answers'])}.",
        "",
        *table(rows),
        "",
        f"{report['scored'] - report['surprises']} of {report['scored']} scored as expected; "
        f"{report['after_repair']['match']} trade as the reference does.",
    ]


def as_text(report: Json) -> str:
    lines = model_text(report) if report["model"] else controls_text(report)
    if report["cases"] < report["cases_in_set"]:
        lines.append(f"This is a subset: {report['cases']} of {report['cases_in_set']} cases.")
    if report["unavailable"]:
        lines.append(
            f"Incomplete: {report['unavailable']} unavailable, and counted as neither right nor "
            "wrong. Give the same command to go on."
        )
    return "".join(printable(line) + "\n" for line in lines)
