"""Runs the strategy's file, and finds the class and the parameters to test."""

import ast
import difflib
import functools
import inspect
import linecache
import numbers
import sys
import types
from typing import Any

import definitions
from backtesting import Strategy
from failure import FILENAME, UsageError
from hints import mention
from wire import Json


class Portfolio:
    """Its method weights(data) returns a DataFrame of time by symbol."""


# By the class that the data calls for, what to say if the code has only the other.
NEEDS_OTHER_DATA: dict[type, str] = {
    Strategy: "the code is a Portfolio, which trades several instruments\n"
    f"{mention('set', 'universe')} with their prices, or sample:SECTORS to try it",
    Portfolio: "the code is a Strategy, which trades one instrument\n"
    f"{mention('set', 'data')} for each instrument, or write it as a Portfolio",
}


def new_module() -> types.ModuleType:
    """As `__main__`, so that a script's guarded driver runs too."""
    module = types.ModuleType("__main__")
    sys.modules["__main__"] = module
    return module


@functools.cache
def compile_code(code: str) -> types.CodeType:
    linecache.cache[FILENAME] = (len(code), None, code.splitlines(keepends=True), FILENAME)
    definitions.note(script := ast.parse(code, FILENAME))
    return compile(script, FILENAME, "exec", dont_inherit=True)


def defined_classes(base: type) -> dict[str, type]:
    """Those of the newest module, with any that were defined inside a function."""
    found: dict[str, type] = {}
    pending: list[type] = [base]
    while pending:
        children: list[type] = pending.pop(0).__subclasses__()
        for child in children:
            pending.append(child)
            if child.__module__ == "__main__":
                found[child.__name__] = child
    return found


def choose_class(name: str | None, base: type = Strategy) -> type:
    classes = defined_classes(base)
    if not classes and any(map(defined_classes, NEEDS_OTHER_DATA)):
        raise UsageError(NEEDS_OTHER_DATA[base])
    if not classes:
        module = "backtesting" if base is Strategy else "rbi"
        raise LookupError(f"the code defines no subclass of {module}.{base.__name__}")
    if name in classes:
        return classes[name]
    leaves = [cls for cls in classes.values() if not cls.__subclasses__()]
    whole = [cls for cls in leaves if not inspect.isabstract(cls)] or leaves
    if name is None and len(whole) == 1:
        return whole[0]
    cause = f"the code has no strategy named {name}" if name else "the code has several strategies"
    raise UsageError(f"{cause}\n{mention('set', 'strategy')} with one of: {', '.join(classes)}")


def _is_parameter(name: str, value: object) -> bool:
    return not name.startswith("_") and not callable(value) and not hasattr(value, "__get__")


def default_parameters(cls: type) -> Json:
    values: Json = {}
    for base in reversed(cls.__mro__):
        values |= vars(base)
    return {name: value for name, value in values.items() if _is_parameter(name, value)}


def _fit(name: str, value: Any, default: object) -> Any:
    """The command line has no types, so the default decides what a value means."""
    if isinstance(default, str):
        return str(value)
    if isinstance(default, bool) and value not in (True, False):
        raise UsageError(f"the parameter {name} cannot be {value}\ngive true or false")
    if isinstance(default, numbers.Real) and isinstance(value, str | list):
        raise UsageError(f"the parameter {name} cannot be {value}\ngive a number, as in {default}")
    if isinstance(default, int) and isinstance(value, float) and value.is_integer():
        return int(value)
    return value


def check_parameters(cls: type, given: Json, defaults: Json) -> Json:
    for name in given:
        if name not in defaults:
            known = f"it has: {', '.join(defaults)}" if defaults else "it has no class attributes"
            near = difflib.get_close_matches(name, defaults, 1)
            guess = f"; did you mean {near[0]}?" if near else ""
            raise UsageError(f"{cls.__name__} has no parameter named {name}{guess}\n{known}")
    return {name: _fit(name, value, defaults[name]) for name, value in given.items()}
