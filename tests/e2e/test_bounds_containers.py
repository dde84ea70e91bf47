"""The limits on a price file that must be unpacked."""

import gzip

import pytest
from bounds import BAD_INPUT, BARS, HEADER, assert_explains, limit
from price_files import zipped

pytestmark = pytest.mark.plain

UNPACKED = limit("`RBI_UNPACKED_MIB`")
PARTS = limit("files, sheets or tables in it")
DEPTH = limit("nested archives")
GOOD = "\n".join([HEADER, *BARS]).encode()
MIB = 2**20


def outcome(rbi, content, *flags, **options):
    finished = rbi("data", "show", rbi.write("a", content), *flags, "--json", **options)
    return finished.message if finished.code == BAD_INPUT else finished.json["bars"]


def test_a_bomb_stops_at_the_limit(rbi):
    bomb = gzip.compress(b"[[") + gzip.compress(b"\n" * MIB) * (UNPACKED // MIB)
    assert_explains(outcome(rbi, bomb), f"limit of {UNPACKED // MIB} MiB")


@pytest.mark.parametrize(
    "pack", [gzip.compress, lambda text: zipped({"a.gz": gzip.compress(text)})]
)
def test_the_limit_is_exact_and_can_be_set(rbi, pack):
    small = {"RBI_UNPACKED_MIB": "1"}
    assert outcome(rbi, pack(GOOD.ljust(MIB, b"\n")), env=small) == 2
    assert_explains(outcome(rbi, pack(GOOD.ljust(MIB + 1, b"\n")), env=small), "limit of 1 MiB")


def test_standard_input_has_the_same_limit(rbi):
    options = {"stdin": "\n" * (MIB + 1), "env": {"RBI_UNPACKED_MIB": "1"}, "expect": BAD_INPUT}
    assert_explains(rbi.error("data", "show", "-", **options), "larger than the limit of 1")


def test_the_files_in_an_archive(rbi):
    files = {str(number): GOOD for number in range(PARTS)}
    assert outcome(rbi, zipped(files), "--sheet=7") == 2
    assert_explains(outcome(rbi, zipped(files | {"more": ""})), f"limit of {PARTS:,} files")


def test_packing_within_packing(rbi):
    content = GOOD
    for _ in range(DEPTH):
        content = gzip.compress(content)
    assert outcome(rbi, content) == 2
    assert_explains(outcome(rbi, gzip.compress(content)), f"limit of {DEPTH} times")
