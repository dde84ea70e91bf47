"""Describes why a strategy stopped, in terms of its own lines."""

import errno
import linecache
import re
import traceback

import hints
from wire import Json

FILENAME = "strategy.py"
CELL_MARK = "# %% cell "  # as in verify/adapt/magics.h

# The names are those of sandbox/limits.c.
LIMIT_OF_ERRNO = {
    errno.ENOMEM: "memory_mib",
    errno.EFBIG: "file_size_mib",
    errno.ENOSPC: "tmp_size_mib",
    errno.EMFILE: "open_files",
}


class UsageError(Exception):
    """The user's flags do not fit the code. The text is the cause, a newline, and the next step."""


class TooManyOrders(BaseException):
    """It is no Exception, so that the script's own handlers let it pass."""

    def __str__(self) -> str:
        return f"the strategy went past the limit of {self.args[0]} orders"


def _root_cause(error: BaseException) -> BaseException:
    """The library wraps whatever an indicator raises in an error that says nothing."""
    if isinstance(error, RuntimeError) and error.__cause__ and str(error).startswith("Indicator"):
        return error.__cause__
    return error


def find_limit(error: BaseException) -> str | None:
    if isinstance(error, MemoryError) or "failed to map segment" in str(error):
        return "memory_mib"
    if isinstance(error, RuntimeError) and "can't start new thread" in str(error):
        return "threads"
    if isinstance(error, OSError) and error.errno:
        return LIMIT_OF_ERRNO.get(error.errno)
    return None


def _own_lines(error: BaseException) -> list[int]:
    if isinstance(error, SyntaxError) and error.filename == FILENAME:
        return [error.lineno or 0]
    steps = traceback.walk_tb(error.__traceback__)
    return [line for frame, line in steps if frame.f_code.co_filename == FILENAME]


def _in_notebook(line: int) -> str:
    """Where the line is in the notebook that the code came from, or ""."""
    lines = linecache.getlines(FILENAME)[:line]
    marks = [number for number, text in enumerate(lines) if text.startswith(CELL_MARK)]
    if marks[:1] != [0]:
        return ""
    cell = lines[marks[-1]].removeprefix(CELL_MARK).strip()[:9]
    return f" (cell {cell}, line {line - 1 - marks[-1]})"


def _print_traceback(error: BaseException) -> None:
    step = error.__traceback__
    while step and step.tb_frame.f_code.co_filename != FILENAME:
        step = step.tb_next
    text = "".join(traceback.format_exception(type(error), error, step))
    place = re.compile(rf'File "{FILENAME}", line (\d+)')
    print(place.sub(lambda found: found[0] + _in_notebook(int(found[1])), text), end="")


def describe(error: BaseException, is_quiet: bool = False) -> Json:
    if isinstance(error, UsageError):
        return {"status": "usage", "message": str(error)[:2000]}
    cause = _root_cause(error)
    if limit := find_limit(cause):
        return {"status": "limit", "limit": limit}
    if not is_quiet:
        _print_traceback(error)
    lines = _own_lines(cause) or _own_lines(error)
    message = f"{type(cause).__name__}: {cause}"[:2000].removesuffix(": ")
    return {
        "status": "raised",
        "message": message + _in_notebook(lines[-1] if lines else 0),
        "line": lines[-1] if lines else 0,
        "advice": hints.advice_for(message),
    }
