"""Rows of values as CSV text, with one line for each row, so that a line's number is the row's."""

import io
from collections.abc import Iterable
from typing import Any

Row = Iterable[Any]
Table = tuple[str, Iterable[Row]]  # its name, which may be empty, and its rows

PLAIN = str.maketrans("\r\n\0", "   ")


def spell(value: Any) -> str:
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    text = "" if value is None else str(value).translate(PLAIN)
    return '"' + text.replace('"', '""') + '"' if "," in text or '"' in text else text


def write_rows(rows: Iterable[Row], output: io.RawIOBase) -> None:
    for row in rows:
        output.write((",".join(map(spell, row)) + "\n").encode(errors="replace"))
