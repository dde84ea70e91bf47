"""Brings the libraries up, then forks sealed children. No untrusted code runs before that."""

import ctypes
import functools
import gc
import importlib
import importlib.machinery
import importlib.util
import os
import sys
import traceback
import types
from collections.abc import Callable, Sequence
from typing import NoReturn

import amendments

LIB = "/rbi"


@functools.cache
def parent() -> ctypes.PyDLL:
    return ctypes.PyDLL(f"{LIB}/engine/parent.so")


def _no_plotting(*args: object, **kwargs: object) -> NoReturn:
    raise RuntimeError("there is no plotting in the sandbox")


def _leave_out_plotting() -> None:
    """backtesting.py imports bokeh only to plot, and that is half of its start-up time."""
    module = types.ModuleType("backtesting._plotting")
    for name in ("plot", "plot_heatmaps", "set_bokeh_output"):
        setattr(module, name, _no_plotting)
    sys.modules[module.__name__] = module


def _keep_joblib_serial() -> None:
    """As JOBLIB_MULTIPROCESSING=0 would, but a strategy has no environment. Any n_jobs means 1."""
    module = types.ModuleType("joblib._multiprocessing_helpers")
    vars(module).update(mp=None, assert_spawning=None)
    sys.modules[module.__name__] = module


def _real_name(name: str) -> str | None:
    """pandas-ta-classic is the fork of pandas_ta that runs on Python 3.11."""
    package, dot, rest = name.partition(".")
    return {"pandas_ta": f"pandas_ta_classic{dot}{rest}", "tqdm": "silent_tqdm"}.get(package)


class _Aliases:
    def find_spec(
        self, name: str, path: Sequence[str] | None, target: types.ModuleType | None = None
    ) -> importlib.machinery.ModuleSpec | None:
        if not _real_name(name):
            return None
        return importlib.machinery.ModuleSpec(name, self)  # type: ignore[arg-type]

    def create_module(self, spec: importlib.machinery.ModuleSpec) -> None:
        return None

    def exec_module(self, module: types.ModuleType) -> None:
        sys.modules[module.__name__] = importlib.import_module(_real_name(module.__name__) or "")


def load_libraries(more: Sequence[str]) -> None:
    os.environ.clear()
    # Set behind os.environ, where BLAS and OpenMP read them. Both may be loaded late.
    os.putenv("OPENBLAS_NUM_THREADS", "1")
    os.putenv("OMP_NUM_THREADS", "1")
    sys.path += [f"{LIB}/python", f"{LIB}/engine"]
    sys.meta_path.insert(0, amendments.Finder())
    _leave_out_plotting()
    _keep_joblib_serial()
    gc.disable()  # importing makes little garbage, and looking for it takes a tenth of the time
    importlib.import_module("backtesting")  # before there is a tqdm for it to find
    sys.meta_path.insert(0, _Aliases())
    for name in more:
        importlib.import_module(name)
    gc.freeze()
    gc.enable()


def _exit_status(work: Callable[[], None]) -> int:
    try:
        work()
    except SystemExit as stop:
        return stop.code if isinstance(stop.code, int) else int(stop.code is not None)
    except BaseException:
        traceback.print_exc()
        return 1
    return 0


def serve(work: Callable[[], None]) -> NoReturn:
    """Does `work` in a fresh, sealed child for each job. See parent/serve.c."""
    gc.freeze()  # a collection in a child would copy every page of the parent
    parent().serve()
    status = 1
    try:
        status = _exit_status(work)
        sys.stdout.flush()
        sys.stderr.flush()
    finally:
        os._exit(status)  # tearing the interpreter down takes longer than most backtests
