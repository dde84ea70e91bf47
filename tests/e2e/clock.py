"""A clock for rbi that stands still until a test moves it, made with libfaketime."""

import contextlib
import time
from pathlib import Path

from processes import status
from product import wait_for

LIBRARY = next(Path("/usr/lib").glob("*/faketime/libfaketimeMT.so.1"), None)
INSTANT = 0.01


class Clock:
    """`env` puts a process and its children on it, but not what runs inside the sandbox.

    Their sleeps and polls take a tenth of the real time, so that they soon see a move.
    """

    def __init__(self, folder):
        assert LIBRARY, "install libfaketime"
        remove_leftovers()
        self.path, self.now = folder / "clock", int(time.time())
        self.env = {
            "LD_PRELOAD": str(LIBRARY),
            "FAKETIME_TIMESTAMP_FILE": str(self.path),
            "FAKETIME_FMT": "%s",
            "FAKETIME_NO_CACHE": "1",
            "NO_FAKE_STAT": "1",
        }
        self.advance(0)

    def write(self, text):
        draft = self.path.with_suffix(".new")
        draft.write_text(text)
        draft.replace(self.path)

    def advance(self, seconds):
        self.now = round(self.now + seconds, 3)
        self.write(f"{self.now} x10")

    def step_at_each_look(self, seconds):
        self.write(f"@{self.now} i{seconds}")

    def run_out(self, seconds, process, goes_on=None):
        """Moves to an instant before `seconds`, where the work must go on, and then past them."""
        let_look(process)
        self.advance(seconds - INSTANT)
        let_look(process)
        assert process.poll() is None
        assert not goes_on or goes_on()
        self.advance(2 * INSTANT)


def let_look(process):
    """Returns once all of its threads sleep, and have had time to read the clock; or once it ends.

    That is when the main one has woken twice, or, if that one waits for good, the others often.
    """

    def threads():
        return {int(path.name): status(path.name) for path in tasks.iterdir()}

    def wakings(facts):
        return int(facts.get("voluntary_ctxt_switches", 0))

    def has_looked():
        now = threads()
        woken = {one: wakings(now[one]) - wakings(before.get(one, {})) for one in now}
        is_asleep = all(facts.get("State", "S")[0] == "S" for facts in now.values())
        return is_asleep and (woken[process.pid] >= 2 or max(woken.values()) >= 100)

    tasks = Path(f"/proc/{process.pid}/task")
    if process.poll() is None:
        before = threads()
        wait_for(lambda: process.poll() is not None or has_looked())


def remove_leftovers():
    """A killed process leaves libfaketime's files, which are named after its ID.

    The next process to get that ID would find them taken, and its clock would not step.
    """
    for pattern in ("faketime_shm_*", "sem.faketime_sem_*"):
        for path in Path("/dev/shm").glob(pattern):
            if not status(path.name.rpartition("_")[2]):
                with contextlib.suppress(FileNotFoundError, PermissionError):
                    path.unlink()
