"""What goes in and out. execute/job.c writes the job, and execute/reply.c reads the reply."""

import json
import os
from collections.abc import Iterable
from typing import Any, TextIO

import numpy as np
import numpy.typing as npt
import pandas as pd

INPUT_FD = 0
RESULT_FD = 3
BARS_FD = 5

Json = dict[str, Any]
Column = npt.NDArray[Any]


def read_job() -> Json:
    with open(INPUT_FD, "rb", closefd=False) as text:
        job: Json = json.load(text)
    replace_with_nothing(INPUT_FD)
    return job


def read_bars(form: Json) -> pd.DataFrame:
    """The times, then each column. Other children may be reading the file too."""
    times = np.empty(form["count"], "datetime64[ns]")
    table = np.empty((len(form["columns"]), form["count"]))
    for number, row in enumerate((times, *table)):
        row[:] = np.frombuffer(os.pread(BARS_FD, row.nbytes, number * row.nbytes), row.dtype)
    os.close(BARS_FD)
    return pd.DataFrame(table.T, pd.DatetimeIndex(times, copy=False), form["columns"], copy=False)


def open_output() -> TextIO:
    """Many strategies print on every bar, and each write wakes rbi."""
    return open(1, "w", buffering=2**16, encoding="utf-8", errors="surrogateescape", closefd=False)


def replace_with_nothing(*fds: int) -> None:
    with open(os.devnull, "r+b") as nothing:
        for fd in fds:
            os.dup2(nothing.fileno(), fd)


def write_reply(header: Json, columns: Iterable[Column] = ()) -> None:
    with open(RESULT_FD, "wb", closefd=False) as result:
        line = json.dumps(header, allow_nan=False, ensure_ascii=False).replace("\\u0000", "\\u0020")
        result.write(line.encode(errors="replace") + b"\n")
        for column in columns:
            result.write(column.tobytes())
