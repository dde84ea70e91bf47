"""The C extension in engine/. A process runs one backtest."""

from typing import Any

from wire import Column, Json

class Order:
    size: float
    limit: float | None
    stop: float | None
    sl: float | None
    tp: float | None
    tag: object

class Trade:
    size: float
    entry_price: float
    exit_price: float | None
    entry_bar: int
    exit_bar: int | None
    pl: float
    tag: object

class Position:
    size: float

class Account:
    trades: tuple[Trade, ...]
    _i: int

Timeline = tuple[int, Column, Column]  # the count, the times and the opens

def prepare() -> None: ...
def reset() -> None:
    """Forgets the last backtest, so that another can follow."""

def methods(strategy: type, /) -> tuple[Any, Any, Any]:
    """buy, sell and target, as methods for that class."""

def move_flow(
    given: Timeline, values: Column, is_rate: bool, own: Timeline, moved: Column, /
) -> None: ...
def open(
    count: int,
    times: Column,
    prices: tuple[Column, ...],
    flows: tuple[Column | None, ...],
    equity: Column,
    settings: Json,
    position: Position,
    /,
) -> None:
    """The flows are the dividends, the funding and the cash rate."""

def start(first_bar: int, /) -> None: ...
def step() -> bool:
    """Takes the account through a bar. Returns False once it is wiped out."""

def run(
    strategy: Any,
    data: tuple[Any, tuple[Column, ...]],
    indicators: dict[str, Any],
    bars: tuple[int, int],
    is_quiet: bool,
    /,
) -> tuple[float, int, int]:
    """Returns the seconds in next(), the bars that needed no Python, and whether it stopped because
    the data was copied."""

def correct(kind: str, bar: int, /) -> None: ...
def finish() -> list[float]:
    """Returns what the script's commission charged."""

def corrections() -> Json:
    """The count and first bar of each kind."""

def log() -> bytes: ...
