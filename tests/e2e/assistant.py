"""`rbi mcp`, and a client of it that sends whatever a test wants."""

import itertools
import json
import re
from dataclasses import dataclass

MARKED = r"<<<BEGIN UNTRUSTED (\w{32})>>>\n(.*)\n<<<END UNTRUSTED \1>>>\n\Z"


@dataclass
class Reply:
    text: str
    is_error: bool

    @property
    def untrusted(self):
        return re.search(MARKED, self.text, re.S)[2]

    @property
    def own(self):
        """What stands outside the marks."""
        return re.sub(MARKED, "", self.text, flags=re.S)

    @property
    def json(self):
        return json.loads(self.untrusted)


def reply_of(message):
    (content,) = message["result"]["content"]
    return Reply(content["text"], message["result"]["isError"])


class Assistant:
    """Use it in a `with` block, which fails unless rbi then ends cleanly."""

    def __init__(self, rbi, *flags):
        self.log = rbi.folder / "mcp.log"
        with self.log.open("ab") as log:
            self.process = rbi.start("mcp", *flags, stderr=log)
        self.ids = itertools.count(1)

    def __enter__(self):
        return self

    def __exit__(self, kind, *exception):
        try:
            if kind is None:
                self.process.communicate(timeout=60)
                assert self.process.returncode == 0, self.log.read_text()
        finally:
            with self.process:
                self.process.kill()

    def write(self, line):
        self.process.stdin.write(line.encode() + b"\n")
        self.process.stdin.flush()

    def read(self):
        return json.loads(self.process.stdout.readline())

    def send(self, method, **params):
        """Returns the request's ID."""
        number = next(self.ids)
        self.write(json.dumps({"jsonrpc": "2.0", "id": number, "method": method, "params": params}))
        return number

    def ask(self, method, **params):
        number = self.send(method, **params)
        answer = self.read()
        assert answer["id"] == number, answer
        return answer

    def start(self, tool, /, **arguments):
        return self.send("tools/call", name=tool, arguments=arguments)

    def once(self, tool, /, **arguments):
        return reply_of(self.ask("tools/call", name=tool, arguments=arguments))

    def attempt(self, tool, /, **arguments):
        """Follows rbi's advice until the work is over."""
        reply = self.once(tool, **arguments)
        while "still at it" in reply.own:
            reply = self.once(tool, **arguments)
        while "still being worked on" in reply.own:
            reply = self.once("get_run", run=reply.json["run"])
        return reply

    def __call__(self, tool, /, **arguments):
        reply = self.attempt(tool, **arguments)
        assert not reply.is_error, reply.text
        return reply

    def refusal(self, tool, /, **arguments):
        reply = self.attempt(tool, **arguments)
        assert reply.is_error, reply.text
        cause, _, step = reply.untrusted.partition("\n")
        assert cause and step, reply.text
        return reply.untrusted
