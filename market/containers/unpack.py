"""unpack.py MOST_BYTES [WANTED]: runs in the sandbox, with a container as standard input.

Writes the text of its parts, one after another, as the result. Prints one JSON object, with the
"parts" and any "problem", which market/containers/container.c reads.
"""

import bz2
import ctypes
import gzip
import io
import json
import lzma
import os
import re
import sys
import tarfile
import zipfile
from collections.abc import Callable
from pathlib import PurePosixPath
from typing import Any

import json_tables
import parquet_table
import sheets
from cells import Table, write_rows

LIB = "/rbi"
RESULT_FD = 3
MOST_PARTS = 4000
DEEPEST = 3
BLOCK = 1 << 20
LONGEST_NAME = 120

STREAMS: dict[bytes, Callable[..., Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ": lzma.open,
}
WORKBOOK_MEMBERS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}
JSON_START = re.compile(rb'[\xef\xbb\xbf\xff\xfe\s]*(\{\s*["}]|\[\s*[\[\]{])')


class Refusal(Exception):
    """Its argument is the problem's name."""


class Output(io.RawIOBase):
    """The result, and the list of the parts in it."""

    def __init__(self, most_bytes: int, wanted: str) -> None:
        self.most_bytes, self.room, self.wanted = most_bytes, most_bytes, wanted.casefold()
        self.parts: list[dict[str, Any]] = []
        self.file = os.fdopen(RESULT_FD, "wb")

    def may_want(self, name: str) -> bool:
        """A part answers to its whole name, or to its last, with or without the ending."""
        path = PurePosixPath(name.casefold())
        return self.wanted in ("", name.casefold(), path.name, path.stem)

    def begin(self, name: str, is_converted: bool) -> bool:
        """Lists a part, and says whether to write it."""
        if len(self.parts) == MOST_PARTS:
            raise Refusal("too_many")
        is_wanted = self.may_want(name)
        self.parts.append(
            {"name": shorten(name), "size": 0, "wanted": is_wanted, "converted": is_converted}
        )
        return is_wanted

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        self.room -= len(data)
        if self.room < 0:
            raise Refusal("too_large")
        self.parts[-1]["size"] += len(data)
        return self.file.write(data)


def shorten(name: str) -> str:
    return name.encode(errors="replace")[-LONGEST_NAME:].decode(errors="ignore").replace("\0", "")


def join(outer: str, inner: str) -> str:
    return f"{outer}/{inner}" if outer and inner else outer or inner


def is_litter(member: str) -> bool:
    return member.startswith("__MACOSX/") or PurePosixPath(member).name.startswith((".", "~$"))


def read_whole(head: bytes, stream: Any, output: Output) -> io.BytesIO:
    whole = io.BytesIO()
    block = head
    while block:
        if whole.tell() + len(block) > output.most_bytes:
            raise Refusal("too_large")
        whole.write(block)
        block = stream.read(BLOCK)
    whole.seek(0)
    return whole


def put_tables(tables: list[Table], name: str, output: Output) -> None:
    for inner, rows in tables:
        own = (inner or "top") if len(tables) > 1 else "" if name else inner
        if output.begin(join(name, own), True):
            write_rows(rows, output)


def unpack_zip(file: io.BytesIO, name: str, output: Output, depth: int) -> None:
    archive = zipfile.ZipFile(file)
    if WORKBOOK_MEMBERS.intersection(archive.namelist()):
        put_tables(sheets.read(file), name, output)
        return
    for member in archive.infolist():
        if member.flag_bits & 1:
            raise Refusal("encrypted")
        if not member.is_dir() and not is_litter(member.filename):
            unpack(archive.open(member), join(name, member.filename), output, depth + 1)


def unpack_tar(file: io.BytesIO, name: str, output: Output, depth: int) -> None:
    with tarfile.open(fileobj=file, mode="r:") as archive:
        for member in archive:
            if member.isfile() and not is_litter(member.name):
                unpack(archive.extractfile(member), join(name, member.name), output, depth + 1)


def unpack(stream: Any, name: str, output: Output, depth: int = 0) -> None:
    """Goes by the first bytes, as container.c does."""
    if depth > DEEPEST:
        raise Refusal("too_deep")
    head = stream.read(512)
    opener = next((opener for start, opener in STREAMS.items() if head.startswith(start)), None)
    if opener:
        unpack(opener(read_whole(head, stream, output)), name, output, depth + 1)
    elif head.startswith(b"PK\3\4"):
        unpack_zip(read_whole(head, stream, output), name, output, depth)
    elif head[257:262] == b"ustar":
        unpack_tar(read_whole(head, stream, output), name, output, depth)
    elif head.startswith(b"\xd0\xcf\x11\xe0"):
        put_tables(sheets.read(read_whole(head, stream, output)), name, output)
    elif JSON_START.match(head.replace(b"\0", b"")):
        put_tables(json_tables.read(read_whole(head, stream, output).getvalue()), name, output)
    elif head.startswith(b"PAR1"):
        if output.begin(name, True):
            parquet_table.write(read_whole(head, stream, output), output)
    elif output.begin(name, False):
        while head:
            output.write(head)
            head = stream.read(BLOCK)


def describe(error: BaseException, output: Output) -> dict[str, str]:
    if output.room < 0:  # a library may have put an error of its own in place of the refusal
        return {"problem": "too_large"}
    if isinstance(error, Refusal):
        return {"problem": str(error)}
    if isinstance(error, MemoryError):
        return {"problem": "memory"}
    if type(error).__name__ == "PasswordError":
        return {"problem": "encrypted"}
    return {"problem": "damaged", "cause": shorten(str(error)[:LONGEST_NAME])}


def main() -> None:
    sys.path.append(f"{LIB}/formats")
    ctypes.CDLL(f"{LIB}/seal.so").sandbox_seal()
    output = Output(int(sys.argv[1]), "".join(sys.argv[2:]))
    reply: dict[str, Any] = {"parts": output.parts}
    try:
        unpack(sys.stdin.buffer, "", output)
    except BaseException as error:  # a panic in Rust is no Exception
        reply |= describe(error, output)
    output.file.flush()
    print(json.dumps(reply, ensure_ascii=False, separators=(",", ":")))


if __name__ == "__main__":
    main()
