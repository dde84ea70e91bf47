"""Headless Chromium, driven over its DevTools pipe."""

import fcntl
import json
import os
import select
import shutil
import subprocess
import tempfile
import time

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-features=BackForwardCache",
    "--remote-debugging-pipe",
]
TWO_FRAMES = "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))"
# The share of a canvas that is painted on.
INK = """(data => data.filter((value, i) => i % 4 == 3 && value).length / (data.length / 4))(
    e.getContext("2d").getImageData(0, 0, e.width, e.height).data)"""
PATIENCE = 240  # seconds
# A key acts on a button, a dialog or the focus only if it comes with its code and its text.
KEYS = {"Tab": (9, ""), "Enter": (13, "\r"), "Escape": (27, ""), " ": (32, " ")}


class Browser:
    """One tab. `problems` and `requests` hold what the page has logged and asked for."""

    def __init__(self):
        self._profile = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        (its_input, self._input), (self._output, its_output) = os.pipe(), os.pipe()
        ends = [fcntl.fcntl(end, fcntl.F_DUPFD, 10) for end in (its_input, its_output)]
        flags = [*FLAGS, f"--user-data-dir={self._profile.name}"]
        flags += ["--no-sandbox"] if os.geteuid() == 0 else []
        # Chromium takes its pipes as descriptors 3 and 4.
        command = ["bash", "-c", f'exec "$@" 3<&{ends[0]} 4>&{ends[1]}', "-", CHROMIUM, *flags]
        self._process = subprocess.Popen(
            [*command, "about:blank"], pass_fds=ends, stderr=subprocess.DEVNULL
        )
        for end in (its_input, its_output, *ends):
            os.close(end)
        self._buffer, self._count, self._session, self._is_loaded = b"", 0, {}, False
        self.problems, self.requests = [], []
        tab = self.call("Target.createTarget", url="about:blank")
        self._session = self.call("Target.attachToTarget", flatten=True, **tab)
        for domain in ("Page", "Runtime", "Log", "Network"):
            self.call(f"{domain}.enable")

    def __enter__(self):
        return self

    def __exit__(self, *unused):
        os.close(self._input)  # which ends it
        try:
            self._process.wait(30)
        finally:
            self._process.kill()
            os.close(self._output)
            self._profile.cleanup()

    def _receive(self):
        while b"\0" not in self._buffer:
            assert select.select([self._output], [], [], PATIENCE)[0], "Chromium does not answer"
            chunk = os.read(self._output, 1 << 20)
            assert chunk, "Chromium has ended"
            self._buffer += chunk
        text, self._buffer = self._buffer.split(b"\0", 1)
        message = json.loads(text)
        match message.get("method"):
            case "Runtime.exceptionThrown" | "Runtime.consoleAPICalled" | "Log.entryAdded":
                self.problems.append(message["params"])
            case "Network.requestWillBeSent":
                self.requests.append(message["params"]["request"]["url"])
            case "Page.loadEventFired":
                self._is_loaded = True
        return message

    def _ask(self, method, **params):
        self._count += 1
        request = {"id": self._count, "method": method, "params": params} | self._session
        os.write(self._input, json.dumps(request).encode() + b"\0")
        while (message := self._receive()).get("id") != self._count:
            pass
        return message

    def call(self, method, **params):
        message = self._ask(method, **params)
        assert "error" not in message, message
        return message["result"]

    def resize(self, width, height=900):
        size = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.call("Emulation.setDeviceMetricsOverride", **size)

    def open(self, url, width=1280, height=900, theme="light"):
        self.resize(width, height)
        scheme = {"name": "prefers-color-scheme", "value": theme}
        # With no graphics card, a spinner would take a whole core.
        motion = {"name": "prefers-reduced-motion", "value": "reduce"}
        self.call("Emulation.setEmulatedMedia", features=[scheme, motion])
        self.problems, self.requests, self._is_loaded = [], [], False
        self.call("Page.navigate", url=url)
        while not self._is_loaded:
            self._receive()
        self.settle()

    def leave(self):
        """Ends the page's requests. Going there from the page itself keeps its process."""
        self._is_loaded = False
        self._ask("Runtime.evaluate", expression="location.assign('about:blank')")
        while not self._is_loaded:
            self._receive()

    def evaluate(self, expression):
        reply = self.call(
            "Runtime.evaluate", expression=expression, returnByValue=True, awaitPromise=True
        )
        assert "exceptionDetails" not in reply, reply
        return reply["result"].get("value")

    def settle(self):
        # This fails if the page is being left, and then there is nothing to wait for.
        self._ask("Runtime.evaluate", expression=TWO_FRAMES, awaitPromise=True)

    def wait(self, selector, text="", seconds=120):
        """Waits, even across a change of page, until a visible element matches and holds `text`."""
        found = f"""[...document.querySelectorAll({json.dumps(selector)})].some(
            e => e.checkVisibility() && e.textContent.includes({json.dumps(text)}))"""
        deadline = time.monotonic() + seconds
        while True:
            reply = self._ask("Runtime.evaluate", expression=found)
            if reply.get("result", {}).get("result", {}).get("value"):
                return
            assert time.monotonic() < deadline, (self.each("body", "e.innerText"), self.problems)
            time.sleep(0.02)

    def each(self, selector, expression="e.textContent"):
        """The value of `expression` for each element `e` that matches."""
        found = f"[...document.querySelectorAll({json.dumps(selector)})]"
        return self.evaluate(f"{found}.map(e => {expression})")

    def text(self, selector):
        return self.each(selector)[0]

    def mouse(self, kind, x, y, **more):
        self.call("Input.dispatchMouseEvent", type=f"mouse{kind}", x=x, y=y, **more)
        self.settle()

    def middle(self, selector, text=None):
        """Scrolls to the first element that matches and has that text, and returns its middle."""
        index = 0 if text is None else self.each(selector).index(text)
        element = f"document.querySelectorAll({json.dumps(selector)})[{index}]"
        self.evaluate(f"{element}.scrollIntoView({{block: 'center', inline: 'center'}})")
        self.settle()
        box = self.evaluate(f"{element}.getBoundingClientRect().toJSON()")
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def click(self, selector, text=None):
        self.wait(selector, text or "")
        place = self.middle(selector, text)
        for kind in ("Pressed", "Released"):
            self.mouse(kind, *place, button="left", clickCount=1)

    def press(self, key):
        code, text = KEYS.get(key, (0, ""))
        event = {"key": key, "windowsVirtualKeyCode": code}
        self.call("Input.dispatchKeyEvent", type="keyDown", text=text, **event)
        self.call("Input.dispatchKeyEvent", type="keyUp", **event)
        self.settle()

    def write(self, text):
        """Types into whatever has the focus."""
        self.call("Input.insertText", text=text)

    def fill(self, selector, text):
        self.wait(selector)
        self.each(selector, "(e.focus(), e.select())")
        self.write(text)

    def select(self, selector, value):
        events = (
            "['input', 'change'].map(name => e.dispatchEvent(new Event(name, {bubbles: true})))"
        )
        self.each(selector, f"(e.value = {json.dumps(value)}, {events})")

    def drop(self, selector, path):
        x, y = self.middle(selector)
        data = {"items": [], "files": [str(path)], "dragOperationsMask": 1}
        for kind in ("dragEnter", "dragOver", "drop"):
            self.call("Input.dispatchDragEvent", type=kind, x=x, y=y, data=data)

    def choose_file(self, selector, path):
        expression = f"document.querySelector({json.dumps(selector)})"
        element = self.call("Runtime.evaluate", expression=expression)["result"]
        self.call("DOM.setFileInputFiles", files=[str(path)], objectId=element["objectId"])
