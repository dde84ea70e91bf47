"""The child's side of sandbox/rewind.h. After the first mark, nothing may make a system call."""

import contextlib
import ctypes
import importlib
import io
import re
import sys
import warnings
from typing import Any

import confine
import numpy as np

LONGEST_QUESTION = 2**14


class _Nowhere(io.FileIO):
    def write(self, data: Any, /) -> int:
        return len(data)


def silence() -> None:
    nowhere = io.BufferedWriter(_Nowhere(1, "w", closefd=False))
    sys.stdout = sys.stderr = io.TextIOWrapper(nowhere, "utf-8", "surrogateescape")
    warnings.formatwarning = lambda *parts, **more: ""  # which would read the source


def import_indicators(source: str) -> None:
    """pandas_ta imports each one when it is first used."""
    if "pandas_ta_classic" in sys.modules:
        loader = importlib.import_module("pandas_ta_classic._indicator_loader")
        for name in sorted(loader._INDICATOR_TO_CATEGORY.keys() & re.findall(r"\w+", source)):
            with contextlib.suppress(ImportError):
                loader._find_indicator_func(name)


def wait(room: int) -> bytes:
    """Returns once for each question. `room` is how much memory an answer may need."""
    np._core.multiarray._set_madvise_hugepage(False)  # type: ignore[attr-defined]
    question = ctypes.create_string_buffer(LONGEST_QUESTION)
    confine.parent().heap_prepare_to_rewind(ctypes.c_size_t(room))
    confine.parent().mark(question, ctypes.c_size_t(LONGEST_QUESTION))
    return question.value


def answer(reply: bytes) -> None:
    confine.parent().mark(reply, ctypes.c_size_t(len(reply)))
