"""Follows docs/guide/ in order, in one home, as at a terminal.

A `console` block holds commands, after `$ `, and some of the lines that each prints, in order. A
line of `...` marks a cut. A `text` block holds a message that the chat must have got. The model,
YouTube, the web page, the providers and the chat are loopback stand-ins, on the test's clock.

To see all that the commands print: build/tools/bin/python tests/e2e/guide.py
"""

import contextlib
import json
import math
import random
import re
import shutil
import tempfile
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from pathlib import Path

from clock import Clock
from loopback import Loopback
from messengers import Ntfy
from model_server import KEY, Model, fenced
from product import PLAIN, ROOT, WHOLE_CHECK, Rbi
from providers import Providers
from strategies import IDEA, SMA_CROSS
from terminal import Terminal
from youtube_server import YouTube

GUIDE = ROOT / "docs/guide"
ORDER = ["start", "paper", "verdict", "idea", "prices", "costs", "portfolio", "tune", "signals"]
TODAY = datetime(2026, 1, 5, 12, tzinfo=UTC)
ARTICLE = f"<html><title>Averages</title><article><p>{IDEA} {'It is a trend rule. ' * 30}</p>"
ANSWER = {
    "testable": True,
    "name": "Average cross (test server's answer)",
    "instruments": [{"symbol": "BTCUSDT", "market": "crypto", "role": "traded"}],
    "bar": "1d",
    "entry": ["Long when SMA(10) crosses above SMA(50)."],
    "exit": ["On the opposite cross."],
    "assumed": ["Simple averages of the close."],
}
CODE = SMA_CROSS.replace("slow = 20", "slow = 50").replace("self.sell()", "self.position.close()")


@dataclass
class Step:
    page: str
    command: str
    shown: list
    printed: str = ""
    status: int = 0


def steps_in(path):
    for kind, block in re.findall(r"^```(console|text)\n(.*?)^```", path.read_text(), re.M | re.S):
        if kind == "text":
            yield Step(path.stem, "", block.splitlines())
            continue
        for part in re.split(r"^\$ ", block, flags=re.M)[1:]:
            command, *shown = part.splitlines()
            yield Step(path.stem, command, shown)


def normal(line):
    """The line without its spacing, and without what differs each time: IDs and ports."""
    line = re.sub(r"\b[0-9a-f]{8}\b", "ID", " ".join(line.split()))
    return re.sub(r"127\.0\.0\.1:\d+", "127.0.0.1", line)


def missing_lines(step):
    printed = map(normal, step.printed.splitlines())
    shown = [line for line in step.shown if line.strip() not in ("", "...")]
    return [line for line in shown if normal(line) not in printed]


def made_up_coin():
    """Daily bars from 2023 until well after TODAY, with trends that turn."""
    chance, close, bars = random.Random(5), 20_000.0, {}
    for count in range(1300):
        start = close
        close *= math.exp(0.0015 * math.sin(count / 17) + 0.018 * (2 * chance.random() - 0.97))
        prices = start, max(start, close) * 1.004, min(start, close) * 0.996, close
        bars[date(2023, 1, 1) + timedelta(count)] = [round(price, 2) for price in prices]
    return bars


class Reader(contextlib.ExitStack):
    """Use it in a `with` block. `folder` stands for the clone, and holds the reader's own files."""

    def __init__(self, folder):
        super().__init__()
        self.rbi, self.clock = Rbi(folder), Clock(folder)
        self.clock.advance(TODAY.timestamp() - self.clock.now)
        self.model, self.chat = self.enter_context(Model()), self.enter_context(Ntfy())
        self.model.spec, self.model.code = json.dumps(ANSWER), fenced(CODE)
        providers, youtube = self.enter_context(Providers()), self.enter_context(YouTube(IDEA))
        site = self.enter_context(
            Loopback(lambda request: request.reply(ARTICLE, headers={"Content-Type": "text/html"}))
        )
        providers.put("binance", "BTCUSDT", made_up_coin())
        self.rbi.env |= {name: url for name, url in providers.env.items() if "RBI_" in name}
        self.rbi.env |= youtube.env | WHOLE_CHECK | self.clock.env | {"NO_COLOR": "1"}
        self.stand_ins = {
            "https://youtu.be/VIDEO_ID": youtube.link,
            "https://example.com/": f"{site.url}/",
            "https://ntfy.sh/your-secret-topic": self.chat.hook,
            "rbi serve": "rbi serve --listen 127.0.0.1:0",
        }
        for name in ("build", "examples"):
            (folder / name).symlink_to(PLAIN if name == "build" else ROOT / name)
        shutil.copy(ROOT / "examples/paper.pdf", folder / "my-paper.pdf")
        self.rbi.write("ideas.txt", f"{IDEA}\nexamples/sma_cross.py\n")

    def answers(self, command):
        """Each prompt, and what is typed at it."""
        if command == "rbi init":
            return {
                "Number or name": "4\n",
                "base URL": f"{self.model.url}/v1\n",
                "model's name": "test-server-model\n",
                "Key": f"{KEY}\n",
                "APCA_API_KEY_ID": "\n",
            }
        return {"Run this code?": "y\n", "Sign in with this link": "\x03"}

    def type(self, command):
        """What the command shows on a terminal, and its exit status."""
        answers = self.answers(command)
        for real, stand_in in self.stand_ins.items():
            command = command.replace(real, stand_in)
        assert "https://" not in command.replace("https://www.youtube.com/", ""), command
        options = {"cwd": self.rbi.folder, "env": self.rbi.env}
        with Terminal(["bash", "-c", command], **options) as terminal:
            while (is_running := terminal.process.poll() is None) or terminal.read(0):
                if is_running:
                    terminal.read(0.02)
                for prompt, keys in answers.items():
                    if prompt in terminal.screen[terminal.read_to :]:
                        terminal.answer(prompt, keys)
        return re.sub(r"\r?\x1b\[\d*K|\r+\n?", "\n", terminal.screen), terminal.process.returncode

    def follow(self, step):
        days = re.search(r"# (\d+) days later", step.command)
        self.clock.advance(86_400 * int(days[1]) if days else 1)
        if not step.command:
            step.printed = "\n".join(self.chat.posts)
        elif step.command.startswith("export PATH="):
            self.rbi.env["PATH"] = self.type(f'{step.command}; echo "$PATH"')[0].strip()
        else:
            step.printed, step.status = self.type(step.command)
        return step

    def follow_all(self):
        for page in ORDER:
            yield from map(self.follow, steps_in(GUIDE / f"{page}.md"))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(prefix="rbi-") as name, Reader(Path(name)) as reader:
        for done in reader.follow_all():
            print(f"$ {done.command}\n{done.printed}[exit {done.status}]", flush=True)
            for line in missing_lines(done):
                print(f"MISSING from {done.page}.md: {line}")
