"""Lets a sweep's points share all that the code does before it uses a parameter that they vary."""

import os
from collections.abc import Callable, Collection
from typing import Any

ACCESSORS = ("__getattribute__", "__setattr__", "__delattr__")


def can_be_seen(cls: type, base: type, names: Collection[str]) -> bool:
    """Not in a class that has other ways to its parameters."""
    ways = [way for way in (*ACCESSORS, "__init__", "_check_params") if hasattr(base, way)]
    return bool(names) and all(getattr(cls, way) is getattr(base, way) for way in ways)


def watch(base: type, names: Collection[str], action: Callable[[], None]) -> None:
    """Calls `action` before an instance's first use of those attributes, or of all at once as in
    vars(). The native engine makes such a use as soon as init() has returned."""

    def guard(accessor: str) -> Callable[..., Any]:
        def access(instance: object, name: str, *value: object) -> Any:
            is_of_all = name.startswith(("__", "_params")) and accessor == "__getattribute__"
            if name in names or is_of_all:
                for each in ACCESSORS:
                    delattr(base, each)
                try:
                    action()
                except Exception:
                    os._exit(1)  # the script might catch it; a fresh process will find the cause
            return getattr(object, accessor)(instance, name, *value)

        return access

    for accessor in ACCESSORS:
        setattr(base, accessor, guard(accessor))
