"""What goes in and out. In execute/harness/, job.c writes the job, and reply.c reads the reply."""

import json
import mmap
import os
import struct
from collections.abc import Callable, Iterable, Iterator
from typing import Any, TextIO

import numpy as np
import numpy.typing as npt
import pandas as pd

INPUT_FD = 0
RESULT_FD = 3
BARS_FD = 5
FLOW_PREFIX = "rbi:"  # as in market/flow_columns.h
NUMBER = struct.Struct("q")

Json = dict[str, Any]
Column = npt.NDArray[Any]
Bars = tuple[pd.DataFrame, dict[str, Column]]  # with the columns that are for the broker alone


def read_job() -> Json:
    with open(INPUT_FD, "rb", closefd=False) as text:
        job: Json = json.load(text)
    replace_with_nothing(INPUT_FD)
    return job


def _unpack_bars(form: Json, read: Callable[[int, int], bytes]) -> Bars:
    """The times, then each column. `read` takes a size and an offset."""
    times = np.empty(form["count"], "datetime64[ns]")
    table = np.empty((len(form["columns"]), form["count"]))
    for number, row in enumerate((times, *table)):
        row[:] = np.frombuffer(read(row.nbytes, number * row.nbytes), row.dtype)
    shown = [name for name in form["columns"] if not name.startswith(FLOW_PREFIX)]
    hidden = [name.removeprefix(FLOW_PREFIX) for name in form["columns"][len(shown) :]]
    flows = dict(zip(hidden, table[len(shown) :].copy(), strict=True))
    table[len(shown) :] = 0  # a strategy can reach all of the table
    index = pd.DatetimeIndex(times, copy=False)
    return pd.DataFrame(table[: len(shown)].T, index, shown, copy=False), flows


def read_bars(form: Json) -> Bars:
    """Other children may be reading the file too."""
    bars = _unpack_bars(form, lambda size, offset: os.pread(BARS_FD, size, offset))
    if "symbols" not in form:
        os.close(BARS_FD)
    return bars


def read_fields(form: Json) -> dict[str, Column]:
    """A universe's follow the bars, each as symbol by time. They are read as they are used."""
    with open(BARS_FD, "rb") as file:
        whole = np.frombuffer(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_COPY))
    values = whole[(1 + len(form["columns"])) * form["count"] :]
    shape = len(form["fields"]), len(form["symbols"]), form["count"]
    return dict(zip(form["fields"], values.reshape(shape), strict=True))


def read_cuts(form: Json) -> Iterator[tuple[int, Bars]]:
    """In a chain, a socket takes the file's place. Each cut is its last real bar, then the bars."""
    with open(BARS_FD, "rb") as link:
        while last_bar := link.read(NUMBER.size):
            yield NUMBER.unpack(last_bar)[0], _unpack_bars(form, lambda size, _: link.read(size))


def open_output() -> TextIO:
    """Many strategies print on every bar, and each write wakes rbi."""
    return open(1, "w", buffering=2**16, encoding="utf-8", errors="surrogateescape", closefd=False)


def replace_with_nothing(*fds: int) -> None:
    with open(os.devnull, "r+b") as nothing:
        for fd in fds:
            os.dup2(nothing.fileno(), fd)


def _pack_reply(header: Json, columns: Iterable[Column]) -> Iterator[bytes]:
    line = json.dumps(header, allow_nan=False, ensure_ascii=False).replace("\\u0000", "\\u0020")
    yield line.encode(errors="replace") + b"\n"
    for column in columns:
        yield column.tobytes()


def write_reply(header: Json, columns: Iterable[Column] = ()) -> None:
    with open(RESULT_FD, "wb", closefd=False) as result:
        result.writelines(_pack_reply(header, columns))


def answer_cut(header: Json, columns: Iterable[Column]) -> None:
    """The reply's size, then the reply."""
    pieces = list(_pack_reply(header, columns))
    with open(BARS_FD, "wb", closefd=False) as link:
        link.write(b"".join([NUMBER.pack(sum(map(len, pieces))), *pieces]))
