"""The C extension in engine/."""

from typing import Any

from wire import Column

def prepare() -> None: ...
def run(
    strategy: Any,
    data: tuple[Any, tuple[Column, ...]],
    indicators: dict[str, Any],
    equity: Column,
    log: tuple[Any, bytearray, int, int],
    bars: tuple[int, int],
    /,
) -> None: ...
def bar() -> int: ...
def tally() -> tuple[int, float, bool]: ...
def tidy_heap() -> None: ...
