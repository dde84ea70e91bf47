"""Tries each layer of the sandbox from inside, for `rbi doctor`. Nothing outside is touched."""

import ctypes
import errno
import mmap
import os
import resource
import socket
import sys
from collections.abc import Callable

from wire import Json

CLONE_NEWUSER = 0x10000000
OWN_FOLDERS = {"dev", "lib", "lib64", "rbi", "tmp", "usr"}


def _is_refused(action: Callable[[], object]) -> bool:
    try:
        action()
    except (OSError, ValueError):
        return True
    return False


def _fork() -> None:
    if os.fork() == 0:
        os._exit(0)


def _files() -> bool:
    return set(os.listdir("/")) <= OWN_FOLDERS and _is_refused(lambda: os.mkdir("/probe"))


def _secrets() -> bool:
    inherited = [fd for fd in range(4, 64) if not _is_refused(lambda: os.fstat(fd))]  # noqa: B023
    return not os.environ and not inherited and not os.path.exists("/proc")


def _network() -> bool:
    return _is_refused(socket.socket)


def _processes() -> bool:
    return os.getppid() == 1 and _is_refused(_fork)


def _privilege() -> bool:
    """If this user were root outside, root's files would seem to be its own."""
    return os.getuid() not in (0, os.stat(sys.executable).st_uid)


def _system_calls() -> bool:
    libc = ctypes.CDLL(None, use_errno=True)
    return bool(libc.unshare(CLONE_NEWUSER) == -1 and ctypes.get_errno() == errno.EPERM)


def _limits() -> bool:
    memory, _ = resource.getrlimit(resource.RLIMIT_AS)
    return (
        memory != resource.RLIM_INFINITY
        and _is_refused(lambda: mmap.mmap(-1, memory, mmap.MAP_PRIVATE))
        and _is_refused(lambda: resource.setrlimit(resource.RLIMIT_CORE, (0, 0)))
    )


LAYERS = [
    ("files", _files, "the root is read-only, and holds only the runtime"),
    ("secrets", _secrets, "there is no environment, inherited descriptor or /proc"),
    ("network", _network, "no socket can be made"),
    ("processes", _processes, "no other process can be seen or started"),
    ("privilege", _privilege, "the user is not root, inside or outside"),
    ("seccomp", _system_calls, "a system call off the allowlist is refused"),
    ("limits", _limits, "memory is capped, and no limit can be changed"),
]


def _try(name: str, probe: Callable[[], bool], promise: str) -> Json:
    holds = probe()
    broken = f"it is not true here that {promise}\nrun no strategy on this machine, and report it"
    return {"name": name, "holds": holds, "message": promise if holds else broken}


def try_all() -> Json:
    return {"layers": [_try(*layer) for layer in LAYERS]}
