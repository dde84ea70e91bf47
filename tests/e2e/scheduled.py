"""A market that grows, a strategy that it steers, and a receiver of webhooks."""

import base64
import hmac
import json
import time

from exchanges import HOUR, iso
from loopback import Loopback
from strategies import strategy

SECRET = "a-secret-of-the-tests"
START = 1_700_000_000 // HOUR * HOUR
IDLE, BUY, CLOSE, BID = range(4)

# The volume says what to do, so that a test knows every order in advance.
STEERED = strategy(
    """
    cue = self.data.Volume[-1]
    if cue == 1: self.buy(size=self.lot)
    if cue == 2: self.position.close()
    if cue == 3: self.buy(size=self.lot, limit=95, sl=90)
    """
).replace("(Strategy):\n", "(Strategy):\n    lot = 10\n\n")


def time_of(bar):
    return iso(START + bar * HOUR)


class Market:
    """Hourly bars, in a file and at a provider. Its first 60 end long 10 from bar 51, at 100."""

    def __init__(self, path, provider=None):
        self.path, self.provider, self.bars = path, provider, []
        cues = {10: BUY, 30: CLOSE, 50: BUY}
        self.grow(*[(100 + i % 2, cues.get(i, IDLE)) for i in range(60)])

    def grow(self, *bars, **options):
        """Each is a close and a cue, and opens at the close before."""
        for close, cue in bars:
            before = self.bars[-1][3] if self.bars else close
            self.bars.append([before, max(before, close), min(before, close), close, cue])
        self.publish(**options)

    def publish(self, first=0, tail=""):
        rows = [",".join(map(str, [time_of(i), *bar])) + "\n" for i, bar in enumerate(self.bars)]
        self.path.write_text("Time,Open,High,Low,Close,Volume\n" + "".join(rows[first:]) + tail)
        if self.provider:
            self.provider.bars = {START + i * HOUR: bar for i, bar in enumerate(self.bars)}


class Receiver(Loopback):
    """Answers with each of `faults` in turn, a status or a function, and then with 204."""

    def __init__(self):
        super().__init__()
        self.faults, self.accepted = [], []

    def answer(self, request):
        fault = self.faults.pop(0) if self.faults else None
        if callable(fault):
            return fault(request)
        if not fault:
            self.accepted.append(request)
        return request.reply(status=fault or 204, headers={"Location": self.url + "/moved"})

    def take(self, secret=SECRET):
        """The events that were accepted since the last call, with their signatures checked."""
        key = base64.b64decode(secret[6:]) if secret.startswith("whsec_") else secret.encode()
        requests, self.accepted = self.accepted, []
        for request in requests:
            name, stamp = request.headers["webhook-id"], request.headers["webhook-timestamp"]
            digest = hmac.digest(key, f"{name}.{stamp}.".encode() + request.body, "sha256")
            assert request.headers["webhook-signature"] == f"v1,{base64.b64encode(digest).decode()}"
            assert abs(int(stamp) - time.time()) < 300
            assert json.loads(request.body)["id"] == name
        return [json.loads(request.body) for request in requests]
