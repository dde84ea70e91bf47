"""Stands in for tqdm and its submodules. It draws nothing, since nobody watches a run's output."""

from collections.abc import Iterable, Iterator, Sized
from typing import Any, Self

import pandas as pd

__path__: list[str] = []


class tqdm:
    def __init__(
        self,
        iterable: Iterable[Any] = (),
        desc: str = "",
        total: float | None = None,
        *unused: object,
        initial: float = 0,
        **options: object,
    ) -> None:
        self.iterable, self.desc, self.n = iterable, desc, initial
        self.total = len(iterable) if total is None and isinstance(iterable, Sized) else total

    def __iter__(self) -> Iterator[Any]:
        for item in self.iterable:
            yield item
            self.n += 1

    def __len__(self) -> int:
        return int(self.total or 0)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *unused: object) -> None:
        pass

    def update(self, n: float = 1) -> None:
        self.n += n

    def _draw_nothing(self, *unused: object, **options: object) -> None:
        pass

    clear = close = refresh = reset = _draw_nothing
    set_description = set_description_str = set_postfix = set_postfix_str = _draw_nothing

    @staticmethod
    def write(s: str, end: str = "\n", **options: object) -> None:
        print(s, end=end)

    @staticmethod
    def pandas(**options: object) -> None:
        groups = pd.api.typing.SeriesGroupBy, pd.api.typing.DataFrameGroupBy
        for kind in (pd.Series, pd.DataFrame, pd.api.typing.Rolling, *groups):
            kind.progress_apply = kind.apply
        pd.Series.progress_map = pd.Series.map


def trange(*bounds: int, **options: Any) -> tqdm:
    return tqdm(range(*bounds), **options)


tqdm_notebook = tqdm
