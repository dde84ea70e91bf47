"""Measures how well the configured model writes strategies. See docs/develop/testing.md."""

import argparse
import json
import sys
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path

import report
from cases import Case, UsageError, read_cases, select
from controls import CONTROLS, Control
from evaluation import Evaluation, Line, folder_for_model
from runs import EXIT_UNAVAILABLE, Json, Rbi, UnavailableError

HERE = Path(__file__).resolve().parent
BUILD = HERE.parents[1] / "build"
EXIT_SURPRISE, EXIT_USAGE, EXIT_INTERRUPTED = 1, 2, 130
MOST_JOBS, MOST_REPAIRS = 64, 20


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="eval", description=__doc__)
    add = parser.add_argument
    add("patterns", nargs="*", metavar="CASE", help="a name or a topic, with * and ?; default all")
    add("--list", action="store_true", help="list the cases, and run nothing")
    add("--jobs", type=int, default=1, metavar="N", help="cases at once; default 1")
    add("--repairs", type=int, default=3, metavar="N", help="as for rbi run; default 3")
    add("--label", default="", help="a new label asks the model afresh")
    add("--control", action="append", choices=[*CONTROLS, "all"], help="call no model")
    add("--json", action="store_true", help="print the report as JSON")
    add("--cases", type=Path, default=HERE / "cases", metavar="DIR", help="other cases")
    add("--out", type=Path, default=BUILD / "eval", metavar="DIR", help="default build/eval")
    add("--rbi", type=Path, default=BUILD / "bin/rbi", metavar="FILE", help="another build")
    return parser.parse_intermixed_args()


def take_all(
    evaluation: Evaluation, tasks: list[tuple[Case, Control | None]], jobs: int
) -> list[Line]:
    pool = ThreadPoolExecutor(jobs)
    try:
        futures = [pool.submit(evaluation.take, *task) for task in tasks]
        for done, future in enumerate(as_completed(futures), 1):
            line = report.describe_line(future.result())
            print(f"{done}/{len(tasks)} {line['case']}: {report.grade_of(line)}", file=sys.stderr)
        return [future.result() for future in futures]
    finally:
        pool.shutdown(cancel_futures=True)


def evaluate(options: argparse.Namespace, cases: list[Case], in_set: int) -> tuple[Json, Path]:
    """Returns the report, and the folder that it belongs in."""
    rbi, out = Rbi(options.rbi.resolve()), options.out.resolve()
    tasks: list[tuple[Case, Control | None]]
    if options.control:
        kinds = [kind for kind in CONTROLS if {kind, "all"} & set(options.control)]
        tasks = [(case, each) for case in cases for kind in kinds for each in CONTROLS[kind](case)]
        if not tasks:
            raise UsageError("these cases have no such control\nchoose others, or name no case")
        folder = out / "without-a-model"
        lines = take_all(Evaluation(rbi, out, folder, 0), tasks, options.jobs)
        return report.build(lines, kinds, None, in_set), folder

    model = rbi.describe_model(out / "doctor")
    folder = folder_for_model(out, model, options.label)
    tasks = [(case, None) for case in cases]
    lines = take_all(Evaluation(rbi, out, folder, options.repairs), tasks, options.jobs)
    described = report.describe_model(lines, model, options.repairs)
    return report.build(lines, ["model"], described, in_set), folder


def run(options: argparse.Namespace) -> int:
    if not (1 <= options.jobs <= MOST_JOBS and 0 <= options.repairs <= MOST_REPAIRS):
        raise UsageError(
            f"a number is out of range\ngive 1 to {MOST_JOBS} jobs, and 0 to {MOST_REPAIRS} repairs"
        )
    every_case = read_cases(options.cases)
    cases = select(every_case, options.patterns)
    if options.list:
        listed = [{"case": c.name, "data": c.data, "topics": c.topics} for c in cases]
        rows = report.table([[c.name, c.data, ", ".join(c.topics)] for c in cases])
        print(json.dumps({"cases": listed}, indent=2) if options.json else "\n".join(rows))
        return 0

    document, folder = evaluate(options, cases, len(every_case))
    forms = {"json": json.dumps(document, indent=2) + "\n", "txt": report.as_text(document)}
    for suffix, text in forms.items():
        (folder / f"report.{suffix}").write_text(text, "utf-8")
    print(forms["json" if options.json else "txt"], end="", flush=True)
    print(f"report.txt and report.json are in {folder}", file=sys.stderr)
    if document["surprises"]:
        return EXIT_SURPRISE
    return EXIT_UNAVAILABLE if document["unavailable"] else 0


def main() -> int:
    options = parse_options()
    try:
        return run(options)
    except UsageError as error:
        status, message = EXIT_USAGE, str(error)
    except UnavailableError as error:
        status, message = EXIT_UNAVAILABLE, str(error)
    except OSError as error:
        status, message = EXIT_UNAVAILABLE, f"{error}\ncheck --rbi, --out and the disk's space"
    except KeyboardInterrupt:
        status, message = EXIT_INTERRUPTED, "interrupted\ngive the same command to go on"
    print("eval:", "\n      ".join(map(report.printable, message.split("\n"))), file=sys.stderr)
    if options.json:
        print(json.dumps({"error": {"stage": "eval", "message": message}}))
    return status


if __name__ == "__main__":
    sys.exit(main())
