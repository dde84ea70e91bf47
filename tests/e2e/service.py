"""`rbi serve` on a free loopback port, and a client of it."""

import http.client
import json
import signal
import uuid
from dataclasses import dataclass
from datetime import UTC, datetime
from urllib.parse import urlsplit

from processes import stop_server
from product import wait_for

API = "/api/v1"


@dataclass
class Answer:
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)

    @property
    def code(self):
        return self.json["error"]["code"]

    @property
    def message(self):
        return self.json["error"]["message"]


def multipart(*parts):
    """The body and the header of a form. A part is (name, text) or (name, bytes, file name)."""
    boundary = uuid.uuid4().hex
    body = b""
    for name, value, *file in parts:
        extra = f'; filename="{file[0]}"' if file else ""
        head = f'--{boundary}\r\nContent-Disposition: form-data; name="{name}"{extra}\r\n\r\n'
        body += head.encode() + (value.encode() if isinstance(value, str) else value) + b"\r\n"
    kind = {"Content-Type": f"multipart/form-data; boundary={boundary}"}
    return body + f"--{boundary}--\r\n".encode(), kind


class Client:
    """Sends `headers` with each request. A body that is a dict or a list goes as JSON."""

    def __init__(self, service, headers=None, account=None):
        self.service = service
        self.headers = headers or {}
        self.account = account

    def send(self, method, path, body=None, headers=None):
        """The connection, and its response with the body still to read."""
        connection = self.service.connect()
        data = json.dumps(body) if isinstance(body, dict | list) else body
        connection.request(method, path, data, self.headers | (headers or {}))
        return connection, connection.getresponse()

    def request(self, method, path, body=None, headers=None, expect=None):
        connection, response = self.send(method, path, body, headers)
        answer = Answer(response.status, response.headers, response.read())
        connection.close()
        assert expect in (None, answer.status), (answer.status, answer.body)
        self.service.check(method, path, answer)
        return answer

    def get(self, path, **options):
        return self.request("GET", path, **options)

    def post(self, path, body=None, **options):
        return self.request("POST", path, body, **options)

    def put(self, path, body=None, **options):
        return self.request("PUT", path, body, **options)

    def delete(self, path, **options):
        return self.request("DELETE", path, **options)

    def submit(self, **fields):
        return self.post(f"{API}/runs", fields, expect=202).json["run"]

    def run(self, run):
        return self.get(f"{API}/runs/{run}", expect=200).json

    def runs(self, query=""):
        return self.get(f"{API}/runs?{query}", expect=200).json["runs"]

    def act(self, run, action, body=None, **options):
        return self.post(f"{API}/runs/{run}/{action}", body, **options)

    def events(self, run, headers=None):
        """Yields each event's data, with its "id" if it has one."""
        connection, response = self.send("GET", f"{API}/runs/{run}/events", headers=headers)
        try:
            assert response.headers["Content-Type"] == "text/event-stream", response.read()
            fields = {}
            for line in response:
                name, _, value = line.decode().rstrip("\n").partition(": ")
                fields[name] = value
                if not name and "data" in fields:
                    event = json.loads(fields["data"])
                    assert event["type"] == fields["event"]
                    yield event | ({"id": fields["id"]} if "id" in fields else {})
                    fields = {}
        finally:
            response.close()
            connection.close()

    def wait(self, run):
        """The run, once it is neither queued nor running."""

        def at_rest():
            document = self.run(run)
            return document["status"] not in ("queued", "running") and document

        return wait_for(at_rest, 120)

    def checked(self, schedule):
        """The schedule, once the check that is due has been made."""

        def at_rest():
            document = self.get(f"{API}/schedules/{schedule}", expect=200).json
            return datetime.fromisoformat(document["due"]) > datetime.now(UTC) and document

        return wait_for(at_rest, 120)


class Service:
    """Use it in a `with` block, which fails unless the server stops cleanly and logged only JSON.

    `check(method, path, answer)` is shown every answer.
    """

    def __init__(self, rbi, *flags, check=None, tls=None):
        self.rbi = rbi
        self.flags = flags
        self.check = check or (lambda *exchange: None)
        self.tls = tls
        self.log_path = rbi.folder / "serve.log"
        self.listen = "127.0.0.1:0"
        self.anonymous = Client(self)

    def start(self):
        arguments = ("serve", "--listen", self.listen, "--json", *self.flags)
        with self.log_path.open("ab") as log:
            self.process = self.rbi.start(*arguments, stderr=log, stdin=None)
        lines = []
        for line in self.process.stdout:
            lines.append(line)
            if line == b"}\n":
                break
        ready = json.loads(b"".join(lines))
        assert "url" in ready, ready
        self.url, self.link = ready["url"], ready["sign_in"]
        if self.listen.endswith(":0"):
            self.listen = urlsplit(self.url).netloc
        return self

    def stop(self, how=signal.SIGTERM):
        return stop_server(self.process, how)

    __enter__ = start

    def __exit__(self, kind, *exception):
        status = self.stop()
        if kind is None:
            assert status == 0, self.log_path.read_text()[-4000:]
            assert self.log()[-1]["event"] == "stopped"

    def log(self):
        lines = self.log_path.read_text().split("\n")[:-1]
        stray = [line for line in lines if not line.startswith("{")]
        assert not stray, "\n".join(stray)
        return [json.loads(line) for line in lines]

    def connect(self):
        if self.tls:
            return http.client.HTTPSConnection(self.listen, timeout=120, context=self.tls)
        return http.client.HTTPConnection(self.listen, timeout=120)

    def client(self, account=None, **limits):
        """A client with a new token, of a new account unless one is named."""
        account = account or f"trader-{uuid.uuid4().hex[:8]}"
        token = self.rbi.json("token", "create", account)["token"]
        if limits:
            self.rbi("account", "set", account, *(f"{k}={v}" for k, v in limits.items()), expect=0)
        return Client(self, {"Authorization": f"Bearer {token}"}, account)

    def new_link(self, account="local"):
        return self.rbi.json("token", "link", account)["sign_in"]

    def browser(self, client):
        """A client with the cookie and the CSRF token that `client` gets by signing in."""
        answer = client.post(f"{API}/session", expect=201)
        cookie = answer.headers["Set-Cookie"].partition(";")[0]
        headers = {"Cookie": cookie, "X-CSRF-Token": answer.json["csrf_token"]}
        return Client(self, headers, answer.json["account"])
