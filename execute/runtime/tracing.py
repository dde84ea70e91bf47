"""What one call of next() did, to tell whether it read a value.

See execute/lookahead/series_reads.h.
"""

import contextlib
import io
import sys
import types
import zlib
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from failure import FILENAME


def _single_values(variables: Mapping[str, Any]) -> list[object]:
    """To hold a slice or a row is not yet to read all that is in it."""
    return [
        value.item() if isinstance(value, np.ndarray) else value
        for value in variables.values()
        if isinstance(value, int | float | np.number | np.bool_)
        or (isinstance(value, np.ndarray) and value.ndim == 0)
    ]


def trace(call: Callable[[], None], strategy: object) -> int:
    """Returns a hash of each branch that the script took, each number that it kept in a variable,
    and what it printed or raised."""
    digest = 0

    def note(*things: object) -> None:
        nonlocal digest
        digest = zlib.crc32(ascii(things).encode(), digest)

    def on_step(frame: types.FrameType, event: str, unused: object) -> Any:
        if frame.f_code.co_filename != FILENAME:
            return None
        frame.f_trace_opcodes = True
        note(frame.f_lasti, _single_values(frame.f_locals) if event == "return" else None)
        return on_step

    with contextlib.redirect_stdout(io.StringIO()) as printed:
        sys.settrace(on_step)
        try:
            call()
        except Exception as error:
            note(type(error).__name__)
        finally:
            sys.settrace(None)
    note(printed.getvalue(), _single_values(vars(strategy)))
    return digest
