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

    def column(dtype: str) -> Column:
        values = np.empty(form["count"], dtype)
        os.readv(INPUT_FD, [values.view("uint8").data])
        return values

    index = pd.DatetimeIndex(column("datetime64[ns]"), copy=False)
    return pd.DataFrame({name: column("float64") for name in form["columns"]}, index, copy=False)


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
