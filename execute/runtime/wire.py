"""What goes in and out. execute/python.c writes the job, and execute/reply.c reads the reply."""

import json
import os
import sys
from collections.abc import Iterable
from typing import Any

import numpy as np
import numpy.typing as npt
import pandas as pd

INPUT_FD = 0
RESULT_FD = 3
WORD = 8

Json = dict[str, Any]
Column = npt.NDArray[Any]


def read_job() -> Json:
    size = int.from_bytes(os.read(INPUT_FD, WORD), sys.byteorder)
    job: Json = json.loads(os.read(INPUT_FD, size))
    return job


def read_bars(form: Json) -> pd.DataFrame:
    """They follow the job: the times, then each column."""
    times = np.empty(form["count"], "datetime64[ns]")
    table = np.empty((len(form["columns"]), form["count"]))
    for row in (times, *table):
        os.readv(INPUT_FD, [row.view("uint8").data])
    return pd.DataFrame(table.T, pd.DatetimeIndex(times, copy=False), form["columns"], copy=False)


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
