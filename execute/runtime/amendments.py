"""Changes libraries as they are imported, where text that the gate cannot follow could make one
write a file, read a pickle or run code."""

import importlib.machinery
import sys
import types
from collections.abc import Callable, Sequence
from typing import Any, NoReturn


def _log_to_output(logging: Any) -> None:
    class Output(logging.Handler):  # type: ignore[misc]
        def __init__(self, *place: object, **options: object) -> None:
            super().__init__()

        def emit(self, record: Any) -> None:
            """Once only, though a script may log both to a file and to its terminal."""
            if not hasattr(record, "_is_shown"):
                record._is_shown = True
                try:
                    print(self.format(record), file=sys.stderr)
                except (TypeError, ValueError, KeyError):
                    self.handleError(record)

    logging.FileHandler = logging.StreamHandler = Output


def _cache_nothing(memory: Any) -> None:
    """A grid search can set a pipeline's `memory`, which is a folder of pickles."""
    start = memory.Memory.__init__
    memory.Memory.__init__ = lambda self, *place, **options: start(self, location=None)


def _run_no_formula(patsy_eval: Any) -> None:
    def refuse(*unused: object, **options: object) -> NoReturn:
        raise RuntimeError("a strategy cannot use formulas: give the model its columns")

    patsy_eval.EvalEnvironment.eval = refuse


def _transform_only_by_arithmetic(apply: Any) -> None:
    """The gate cannot tell a scaler's transform(x) from a frame's, which calls the method `x`."""
    transform = apply.Apply.transform_str_or_callable

    def checked(self: object, func: object) -> Any:
        if isinstance(func, str):
            names = sys.modules["pandas.core.groupby.base"].transform_kernel_allowlist
            if func not in names and not isinstance(vars(apply.np).get(func), apply.np.ufunc):
                raise ValueError(f"transform() cannot call {func!r}")
        return transform(self, func)

    apply.Apply.transform_str_or_callable = checked


AMENDMENTS: dict[str, Callable[[Any], None]] = {
    "joblib.memory": _cache_nothing,
    "logging": _log_to_output,
    "pandas.core.apply": _transform_only_by_arithmetic,
    "patsy.eval": _run_no_formula,
}


class _Loader(importlib.machinery.SourceFileLoader):
    def exec_module(self, module: types.ModuleType) -> None:
        super().exec_module(module)
        AMENDMENTS[self.name](module)


class Finder:
    def find_spec(
        self, name: str, path: Sequence[str] | None, target: types.ModuleType | None = None
    ) -> importlib.machinery.ModuleSpec | None:
        spec = importlib.machinery.PathFinder.find_spec(name, path) if name in AMENDMENTS else None
        if spec and spec.origin:
            spec.loader = _Loader(name, spec.origin)
        return spec
