"""A program on a terminal of its own, and someone who types at it."""

import fcntl
import os
import pty
import select
import subprocess
import termios


class Terminal:
    """Use it in a `with` block. `screen` is all that has been shown."""

    def __init__(self, command, **options):
        self.keyboard, self.device = pty.openpty()
        self.screen = ""
        self.read_to = 0
        self.process = subprocess.Popen(
            command,
            **dict.fromkeys(("stdin", "stdout", "stderr"), self.device),
            start_new_session=True,
            preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0),
            **options,
        )

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.process.kill()
        self.process.wait()
        os.close(self.keyboard)
        os.close(self.device)

    def read(self, seconds):
        """Adds to the screen, and returns whether there was anything to add within that time."""
        if is_ready := bool(select.select([self.keyboard], [], [], seconds)[0]):
            self.screen += os.read(self.keyboard, 65536).decode(errors="replace")
        return is_ready

    def expect(self, text):
        """Waits for `text`, and returns what was shown before it since the last wait."""
        while (found := self.screen.find(text, self.read_to)) < 0:
            assert self.read(60), self.screen
        before, self.read_to = self.screen[self.read_to : found], found + len(text)
        return before

    def answer(self, prompt, keys):
        self.expect(prompt)
        os.write(self.keyboard, keys.encode())

    @property
    def echoes(self):
        return bool(termios.tcgetattr(self.device)[3] & termios.ECHO)
