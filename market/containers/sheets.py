"""The sheets of a workbook: xlsx, xlsb, xls or ods."""

import io
import re
from collections.abc import Iterator
from datetime import date, datetime
from typing import Any

from cells import Row, Table

ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d")
TEXT_DATE = re.compile(r"(\d\d?)[-/.](\d\d?)[-/.](\d{4}|\d\d)\b")


def swap_back(cell: Any) -> Any:
    if isinstance(cell, date):
        return cell.replace(month=cell.day, day=cell.month)
    if not isinstance(cell, str) or not (text := TEXT_DATE.match(cell)):
        return cell
    first, second, year = map(int, text.groups())
    if year < 100:
        year += 1900 if year >= 69 else 2000
    return f"{year}-{min(first, second):02}-{max(first, second):02}{cell[text.end() :]}"


def is_in_order(column: list[Any]) -> bool:
    days = [day[0] for cell in column if (day := ISO_DATE.match(str(cell)))]
    return sorted(days) in (days, days[::-1])


def mend_dates(column: list[Any]) -> list[Any]:
    """A spreadsheet that opens dates in the other order than its own turns 02/01 into the wrong
    day, and leaves 13/01 as text. The rows are then in order only with those days swapped back."""
    days = [cell.day for cell in column if isinstance(cell, date)]
    if not days or max(days) > 12:
        return column
    has_texts = any(TEXT_DATE.match(cell) for cell in column if isinstance(cell, str))
    mended = list(map(swap_back, column))
    return mended if has_texts and is_in_order(mended) else column


def read_rows(book: Any, name: str) -> Iterator[Row]:
    sheet = book.get_sheet_by_name(name)
    rows = sheet.to_python()
    yield from [[]] * (sheet.start[0] if rows else 0)
    for index in range(sheet.width if rows else 0):
        column = mend_dates([row[index] for row in rows])
        # The library gives a midnight as a date, which would then have no zone.
        has_times = any(isinstance(cell, datetime) for cell in column)
        for row, cell in zip(rows, column, strict=True):
            row[index] = f"{cell} 00:00" if has_times and type(cell) is date else cell
    yield from rows


def read(file: io.BytesIO) -> list[Table]:
    from python_calamine import CalamineWorkbook, SheetTypeEnum

    file.seek(0)
    book = CalamineWorkbook.from_filelike(file)
    return [
        (sheet.name, read_rows(book, sheet.name))
        for sheet in book.sheets_metadata
        if sheet.typ == SheetTypeEnum.WorkSheet
    ]
