"""Brings the libraries up, then seals the process. No untrusted code runs before seal()."""

import ctypes
import gc
import importlib
import importlib.machinery
import importlib.util
import os
import sys
import types
from collections.abc import Sequence
from typing import NoReturn

LIB = "/rbi"


def _no_plotting(*args: object, **kwargs: object) -> NoReturn:
    raise RuntimeError("there is no plotting in the sandbox")


def _leave_out_plotting() -> None:
    """backtesting.py imports bokeh only to plot, and that is half of its start-up time."""
    module = types.ModuleType("backtesting._plotting")
    for name in ("plot", "plot_heatmaps", "set_bokeh_output"):
        setattr(module, name, _no_plotting)
    sys.modules[module.__name__] = module


class _PandasTaAlias:
    """Serves `import pandas_ta` from pandas-ta-classic, the fork that runs on Python 3.11."""

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: types.ModuleType | None = None
    ) -> importlib.machinery.ModuleSpec | None:
        if name.partition(".")[0] != "pandas_ta":
            return None
        return importlib.machinery.ModuleSpec(name, self)  # type: ignore[arg-type]

    def create_module(self, spec: importlib.machinery.ModuleSpec) -> None:
        return None

    def exec_module(self, module: types.ModuleType) -> None:
        real_name = module.__name__.replace("pandas_ta", "pandas_ta_classic", 1)
        sys.modules[module.__name__] = importlib.import_module(real_name)


def load_libraries(more: Sequence[str]) -> None:
    os.environ.clear()
    # Set behind os.environ, where BLAS reads it. scipy loads its own copy of BLAS late.
    os.putenv("OPENBLAS_NUM_THREADS", "1")
    sys.path += [f"{LIB}/python", f"{LIB}/engine"]
    sys.meta_path.insert(0, _PandasTaAlias())
    _leave_out_plotting()
    gc.disable()  # importing makes little garbage, and looking for it takes a tenth of the time
    for name in ("backtesting", *more):
        importlib.import_module(name)
    gc.freeze()
    gc.enable()


def seal() -> None:
    ctypes.CDLL(f"{LIB}/seal.so").sandbox_seal()
