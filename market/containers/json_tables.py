"""The tables in a JSON document, however deep an API has wrapped them."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from cells import Row, Table

Path = tuple[str, ...]

TIME_KEY = re.compile(r"\d+$|\d+[-/.]\d+")  # or a row's number
NAMES_KEYS = ("columns", "column_names", "fields", "header", "headers")
LETTERS = {"o": "open", "h": "high", "l": "low", "c": "close"}
BLANKS = re.compile(r"\s*")


def is_nested(value: Any) -> bool:
    return isinstance(value, list | dict)


def leaves(value: Any, path: Path = ()) -> Iterator[tuple[Path, Any]]:
    """What an object holds, through any objects within it, and lists of only one object."""
    if isinstance(value, list) and len(value) == 1 and isinstance(value[0], dict):
        value = value[0]
    if not isinstance(value, dict):
        yield path, value
        return
    for key, inner in value.items():
        if is_nested(inner):
            yield from leaves(inner, (*path, key))
        else:
            yield (*path, key), inner


def name_columns(paths: list[Path]) -> list[str]:
    """Each has its own key, or where that is not enough, as for bid.o and ask.o, the one before."""
    counts = Counter(path[-1] for path in paths)
    return [
        path[-1]
        if counts[path[-1]] == 1 or len(path) == 1
        else f"{path[-2]} {LETTERS.get(path[-1], path[-1])}"
        for path in paths
    ]


def from_records(records: list[Any], keys: list[str] | None = None) -> Iterator[Row]:
    def cells(record: Any) -> dict[Path, Any]:
        return {path: cell for path, cell in leaves(record) if path and not is_nested(cell)}

    paths = list({path: None for record in records for path in cells(record)})
    yield [""] * bool(keys) + name_columns(paths)
    for number, record in enumerate(records):
        yield ([keys[number]] if keys else []) + list(map(cells(record).get, paths))


def from_arrays(rows: list[Any], parent: dict[str, Any], name: str) -> Iterator[Row]:
    names = next((parent[key] for key in NAMES_KEYS if isinstance(parent.get(key), list)), None)
    index = parent.get("index")
    if names and isinstance(index, list) and len(index) == len(rows):
        names, rows = ["", *names], [[key, *row] for key, row in zip(index, rows, strict=True)]
    if names:
        yield [
            each.get("name") if isinstance(each, dict) else
            tuple(each) if isinstance(each, list) else each
            for each in names
        ]  # fmt: skip
    elif name and len(rows[0]) == 2 and str(rows[0][0])[:1].isdigit():
        yield ["time", name]
    yield from rows


def from_columns(document: dict[str, Any]) -> Iterator[Table]:
    """Lists of one length, or objects with a key for each row, side by side."""
    if len(document) > 1 and all(is_keyed(column, is_flat=True) for column in document.values()):
        keys = {key: None for column in document.values() for key in column}
        rows = [[key, *(column.get(key) for column in document.values())] for key in keys]
        yield "", [["", *document], *rows]
        return
    lists = {
        path: value
        for path, value in leaves(document)
        if isinstance(value, list) and len(value) > 1 and not any(map(is_nested, value))
    }
    length = max(map(len, lists.values()), default=0)
    columns = {path: value for path, value in lists.items() if len(value) == length}
    if len(columns) > 1 and any(len(path) == 1 for path in columns):
        yield "", [name_columns(list(columns)), *zip(*columns.values(), strict=True)]


def is_keyed(value: Any, is_flat: bool = False) -> bool:
    """Whether it is an object with a key for each row."""
    return (
        isinstance(value, dict)
        and len(value) > 1
        and all(map(TIME_KEY.match, value))
        and not (is_flat and any(map(is_nested, value.values())))
    )


def holds_rows(record: Any) -> bool:
    return any(isinstance(cell, list) and len(cell) > 1 for _, cell in leaves(record))


def find_in_list(items: list[Any], path: Path, parent: dict[str, Any]) -> Iterator[Table]:
    if items and all(isinstance(item, list) for item in items):
        if not any(is_nested(cell) for cell in items[0]):
            yield "/".join(path), from_arrays(items, parent, "".join(path[-1:]))
            return
    elif len(items) > 1 and all(isinstance(item, dict) for item in items):
        yield "/".join(path), from_records(items)
        if len(items) > 100 or not holds_rows(items[0]):
            return
    for number, item in enumerate(items, 1):
        label = item.get("symbol") or item.get("ticker") if isinstance(item, dict) else None
        yield from find(item, (*path, str(label or number)) if len(items) > 1 else path, {})


def find(value: Any, path: Path, parent: dict[str, Any]) -> Iterator[Table]:
    if isinstance(value, list):
        yield from find_in_list(value, path, parent)
    elif is_keyed(value, is_flat=True):
        yield "/".join(path), [["time", "".join(path[-1:]) or "value"], *value.items()]
    elif is_keyed(value) and all(isinstance(row, dict) for row in value.values()):
        yield "/".join(path), from_records(list(value.values()), list(value))
    elif isinstance(value, dict):
        tables = [("/".join(path), rows) for _, rows in from_columns(value)]
        yield from tables
        for key, inner in value.items():
            if not tables or (isinstance(inner, list) and inner and is_nested(inner[0])):
                yield from find(inner, (*path, key), value)


def parse(text: str) -> list[Any]:
    """One document, or one on each line. Numbers keep their spelling."""
    decoder = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=str)
    documents, at = [], 0
    while (blanks := BLANKS.match(text, at)) and blanks.end() < len(text):
        document, at = decoder.raw_decode(text, blanks.end())
        documents.append(document)
    return documents


def read(data: bytes) -> list[Table]:
    documents = parse(data.decode(json.detect_encoding(data), errors="replace"))
    return list(find(documents[0] if len(documents) == 1 else documents, (), {}))
