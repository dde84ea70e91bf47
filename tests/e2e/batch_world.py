"""Stand-ins that tell a batch's sources apart. Each source holds a tag, such as TAG7X, which the
model's spec repeats, so every request can be traced to its source."""

import collections
import json
import math
import re
import threading
from urllib.parse import parse_qs, urlsplit

from model_server import SPEC, Model, asks_for_code, fenced, prompt_of, says
from strategies import strategy
from youtube_server import VIDEO_ID, YouTube, timed_text

IDLE = strategy()  # places no order, so it needs no look-ahead reruns
TOKENS = 150  # of each whole answer


def idea(number, remark=""):
    return f"Buy the dip that is known as TAG{number}X, and sell the rally. {remark}".strip()


def script(number, code=IDLE):
    return f"{code}# TAG{number}X\n"


def question_of(request):
    """Which source a request is about, and for what."""
    prompt = prompt_of(request)
    purpose = "code" if asks_for_code(request) else "spec"
    return int(re.search(r"TAG(\d+)X", prompt)[1]), "repair" if "Attempt " in prompt else purpose


def write_bars(rbi, count=40, name="bars.csv"):
    """A wave, which a follower of trends can ride."""
    closes = [100 + 5 * math.sin(i / 3) for i in range(count)]
    rows = (
        f"{2000 + i // 300}-{i % 300 // 25 + 1:02}-{i % 25 + 1:02},{c:.2f},106,94,{c:.2f},1\n"
        for i, c in enumerate(closes)
    )
    return rbi.write(name, "Date,Open,High,Low,Close,Volume\n" + "".join(rows)).name


class TaggedModel(Model):
    """`special[number, purpose]` answers that question. After `hold_after` requests it answers no
    more, and notes those questions in `held`."""

    def __init__(self):
        super().__init__()
        self.special = {}
        self.hold_after = math.inf
        self.held = []
        self.release = threading.Event()
        self.lock = threading.Lock()
        self.count = 0

    def answer(self, request):
        question = number, purpose = question_of(request)
        with self.lock:
            self.count += 1
            is_held = self.count > self.hold_after
        if is_held:
            self.held.append(question)
            self.release.wait(60)
        spec = json.dumps(json.loads(SPEC) | {"summary": f"It is TAG{number}X."})
        usual = says(spec if purpose == "spec" else fenced(script(number)))
        self.special.get(question, usual)(request)

    @property
    def asked(self):
        return collections.Counter(map(question_of, self.requests))


def video_id(number):
    return f"video{number:06}"


class Channel(YouTube):
    """Has a video for each number, whose captions are that number's idea."""

    def player(self, wanted):
        if not wanted.startswith("video"):
            return super().player(wanted)
        track = {"baseUrl": f"{self.url}/api/timedtext?v={wanted}", "languageCode": "en"}
        captions = {"playerCaptionsTracklistRenderer": {"captionTracks": [track]}}
        return super().player(VIDEO_ID) | {"captions": captions}

    def answer(self, request):
        url = urlsplit(request.path)
        if url.path != "/api/timedtext":
            return super().answer(request)
        number = int(parse_qs(url.query)["v"][0].removeprefix("video"))
        return request.reply(timed_text([(0, idea(number))]))
