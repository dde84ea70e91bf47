"""A Parquet file's table."""

import io
import re
from typing import Any

from cells import write_rows


def find_zone(fields: list[Any]) -> str:
    """The zone that the times name, as it follows a time in RFC 9557, or nothing."""
    zones = {field.type.tz for field in fields} - {None}
    zone = zones.pop() if len(zones) == 1 else ""
    return f"[{zone}]" if re.fullmatch(r"[A-Za-z_]+(/[A-Za-z_-]+)+", zone) else ""


def write(file: io.BytesIO, output: io.RawIOBase) -> None:
    from arro3.core import DataType
    from arro3.io import read_parquet, write_csv

    reader = read_parquet(file)
    fields = [reader.schema.field(i) for i in range(len(reader.schema))]
    flat = [i for i, field in enumerate(fields) if not DataType.is_nested(field.type)]
    # pandas stores its index last, and names one that had no name.
    flat.sort(key=lambda i: not fields[i].name.startswith("__index_level_"))
    write_rows([[re.sub(r"__index_level_\d+__", "", fields[i].name) for i in flat]], output)
    zoned = "%Y-%m-%dT%H:%M:%S%.f%:z" + find_zone([fields[i] for i in flat])
    for batch in reader:
        write_csv(batch.select(flat), output, header=False, timestamp_tz_format=zoned)
