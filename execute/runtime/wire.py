"""What goes in and out. In execute/harness/, job.c writes the job, and reply.c reads the reply."""

import json
import mmap
import os
import struct
from collections.abc import Callable, Iterable, Iterator
from typing import Any, BinaryIO, TextIO

import frames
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
Bars = tuple[pd.DataFrame, dict[str, Column]]  # with the broker's columns, or a universe's fields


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
    index = pd.DatetimeIndex._simple_new(pd.arrays.DatetimeArray._simple_new(times))
    return frames.of_table(table[: len(shown)], shown, index), flows


def _unpack_universe(form: Json, table: Column) -> Bars:
    """`table` has a row for the times, for each column, and for each field of each symbol."""
    bars, _ = _unpack_bars(form, lambda size, offset: table[offset // size].tobytes())
    shape = len(form["fields"]), len(form["symbols"]), form["count"]
    fields = table[1 + len(form["columns"]) :].reshape(shape)
    return bars, dict(zip(form["fields"], fields, strict=True))


def read_bars(form: Json) -> Bars:
    """Other children may be reading the file too. A universe is read as it is used."""
    with open(BARS_FD, "rb"):
        if "symbols" not in form:
            return _unpack_bars(form, lambda size, offset: os.pread(BARS_FD, size, offset))
        mapped = np.frombuffer(mmap.mmap(BARS_FD, 0, access=mmap.ACCESS_COPY))
        return _unpack_universe(form, mapped.reshape(-1, form["count"]))


def _read_growing(form: Json, link: BinaryIO) -> Iterator[tuple[Json, Bars]]:
    series = 1 + len(form["columns"]) + len(form["fields"]) * len(form["symbols"])
    table, shown = np.zeros((series, form["count"])), 0
    while start := link.read(2 * NUMBER.size):
        (last_bar,), (next_time,) = NUMBER.iter_unpack(start)
        new = table[:, shown : (shown := last_bar + 1)]
        new[:] = np.frombuffer(link.read(new.nbytes)).reshape(new.shape)
        cut = form | {"count": shown, "next_time": next_time}
        yield {"bars": cut}, _unpack_universe(cut, table[:, :shown].copy())


def read_cuts(form: Json) -> Iterator[tuple[Json, Bars]]:
    """In a chain, a socket takes the file's place. Each cut is its last real bar, then the bars; or
    for a universe the next bar's time, then the new rows. Yields changes to the job with them."""
    with open(BARS_FD, "rb") as link:
        if "symbols" in form:
            yield from _read_growing(form, link)
        while start := link.read(NUMBER.size):
            cut = {"last_bar": NUMBER.unpack(start)[0]}
            yield cut, _unpack_bars(form, lambda size, _: link.read(size))


def open_output() -> TextIO:
    """Many strategies print on every bar, and each write wakes rbi."""
    return open(1, "w", buffering=2**16, encoding="utf-8", errors="surrogateescape", closefd=False)


def replace_with_nothing(*fds: int) -> None:
    with open(os.devnull, "r+b") as nothing:
        for fd in fds:
            os.dup2(nothing.fileno(), fd)


def pack_reply(header: Json, columns: Iterable[Column]) -> Iterator[bytes]:
    line = json.dumps(header, allow_nan=False, ensure_ascii=False).replace("\\u0000", "\\u0020")
    yield line.encode(errors="replace") + b"\n"
    for column in columns:
        yield column.tobytes()


def write_reply(header: Json, columns: Iterable[Column] = ()) -> None:
    with open(RESULT_FD, "wb", closefd=False) as result:
        result.writelines(pack_reply(header, columns))


def answer_cut(header: Json, columns: Iterable[Column]) -> None:
    """The reply's size, then the reply."""
    pieces = list(pack_reply(header, columns))
    with open(BARS_FD, "wb", closefd=False) as link:
        link.write(b"".join([NUMBER.pack(sum(map(len, pieces))), *pieces]))
