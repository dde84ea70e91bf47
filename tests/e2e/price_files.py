"""Price files to give rbi, and the bars that it makes of them."""

import io
import struct
import zipfile
from dataclasses import dataclass
from datetime import datetime, timedelta

from product import ROOT

SHAPES = ROOT / "tests/market/shapes"
HEADER = "Date,Open,High,Low,Close,Volume\n"
STANDARD = ("time", "Open", "High", "Low", "Close", "Volume")


def nanoseconds(moment):
    return (moment - datetime(1970, 1, 1)) // timedelta(microseconds=1) * 1000


def flat(times, prices="10,12,9,11,100", header=HEADER):
    """A file with the same prices at each of `times`."""
    return header + "".join(f"{time},{prices}\n" for time in times)


def zipped(members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def kinds(shown):
    return [warning["kind"] for warning in shown["warnings"]]


def decode_snapshot(data):
    """The columns by name, following docs/reference/data.md."""
    magic, version, width, count, names_size = struct.unpack_from("<8sIIQQ", data)
    assert magic == b"RBIBARS\0"
    start = {1: 32, 2: 96}[version]
    names = data[start : start + names_size].decode().split("\0")[:width]
    values = struct.unpack(f"<{count}q{count * width}d", data[start + names_size :])
    return {n: list(values[i * count : (i + 1) * count]) for i, n in enumerate(["time", *names])}


@dataclass
class Read:
    columns: dict
    warnings: list

    @property
    def rows(self):
        return list(zip(*(self.columns[name] for name in STANDARD), strict=True))


def read(rbi, content, *flags):
    """Every bar that rbi reads from a file with this content."""
    shown = rbi.json("data", "add", "read", rbi.write("prices.csv", content), *flags)
    [snapshot] = (rbi.home / "data/snapshots").iterdir()
    return Read(decode_snapshot(snapshot.read_bytes()), kinds(shown))


def show(rbi, content, *flags):
    return rbi.json("data", "show", rbi.write("prices.csv", content).name, *flags)


def refusal(rbi, content, *flags):
    """The cause and the next step that rbi gives for a file with this content."""
    message = rbi.error("data", "show", rbi.write("prices.csv", content).name, *flags, expect=2)
    cause, step = message.split("\n")
    return cause, step
