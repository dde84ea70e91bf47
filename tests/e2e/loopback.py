"""A test server on loopback, the base of every stand-in for an outside service."""

import contextlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Request(BaseHTTPRequestHandler):
    """One request, with `command`, `path`, `headers` and `body`, and the means to answer it."""

    def do_GET(self):
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.requests.append(self)
        with contextlib.suppress(ConnectionError):
            self.server.answer(self)

    do_POST = do_GET

    def begin(self, status=200, headers=None):
        self.send_response(status)
        for name, value in (headers or {}).items():
            self.send_header(name, value)
        self.end_headers()

    def reply(self, body=b"", status=200, headers=None):
        if not isinstance(body, str | bytes):
            body = json.dumps(body)
        data = body.encode() if isinstance(body, str) else body
        self.begin(status, {"Content-Length": str(len(data))} | (headers or {}))
        self.wfile.write(data)

    def log_message(self, *arguments):
        pass


class Loopback(ThreadingHTTPServer):
    """Calls `answer(request)` for each request. Use it in a `with` block."""

    def __init__(self, answer=None, host="127.0.0.1"):
        super().__init__((host, 0), Request)
        if answer:
            self.answer = answer
        self.url = f"http://{host}:{self.server_port}"
        self.requests = []
        self.closing = threading.Event()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *exception):
        self.closing.set()
        self.shutdown()
        self.server_close()
