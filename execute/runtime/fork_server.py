"""The warm parent, which forks a fresh child for each job. See sandbox/fork_server.h.

It never holds a job, a bar or a result, so a child finds nothing of another in its memory.
"""

import fcntl
import gc
import os
import signal
import socket
import struct
import sys
import traceback
from collections.abc import Callable
from typing import NoReturn

import _engine
import confine

MOST_FDS = 6
REPORT = struct.Struct("ii")


def _take_job(channel: socket.socket) -> None:
    """Puts the job's descriptors in place of the parent's."""
    _, fds, _, _ = socket.recv_fds(channel, 1, MOST_FDS)
    if not fds:
        os._exit(0)
    channel.detach()
    moved = [fcntl.fcntl(fd, fcntl.F_DUPFD, len(fds)) for fd in fds]
    for place, fd in enumerate(moved):
        os.dup2(fd, place)
    os.closerange(len(fds), max(*fds, *moved) + 1)


def _exit_status(work: Callable[[], None]) -> int:
    try:
        work()
    except SystemExit as stop:
        return stop.code if isinstance(stop.code, int) else int(stop.code is not None)
    except BaseException:
        traceback.print_exc()
        return 1
    return 0


def _be_child(channel: socket.socket, work: Callable[[], None]) -> NoReturn:
    def steps() -> None:
        _take_job(channel)
        confine.seal()
        work()

    status = 1
    try:
        status = _exit_status(steps)
        sys.stdout.flush()
        sys.stderr.flush()
    finally:
        os._exit(status)  # tearing the interpreter down takes longer than most backtests


def _state_of_tmp() -> tuple[object, ...]:
    status = os.stat("/tmp")
    return status.st_mtime_ns, status.st_size, status.st_nlink


def serve(work: Callable[[], None]) -> NoReturn:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # PID 1 gets only the signals that it handles
    channel = socket.socket(fileno=0)
    os.utime("/tmp", ns=(0, 0))  # so that any change shows, however soon it comes
    fresh = _state_of_tmp()
    gc.freeze()  # a collection in a child would copy every page of the parent
    _engine.tidy_heap()
    while True:
        pid = os.fork()
        if pid == 0:
            _be_child(channel, work)
        status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
        is_spent = _state_of_tmp() != fresh
        channel.send(REPORT.pack(128 - status if status < 0 else status, is_spent))
        if is_spent:
            os._exit(0)
