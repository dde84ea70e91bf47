"""Each limit of the service, at the value in docs/reference/limits.md and just past it."""

import contextlib
import json
import os
import select
import socket
import ssl

import pytest
from bounds import assert_explains, limit, settings
from fleet import make_certificate, namespace
from product import wait_for
from served import HOSTILE, PRICES, serving
from service import API, Service, multipart

pytestmark = pytest.mark.plain

RUNS = f"{API}/runs"


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("bounds"), "--workers", "0") as service:
        yield service


@pytest.fixture
def client(service):
    return service.client()


BODY, VALUES = limit("a JSON body, or a form's fields"), limit("values in it")
STRAY, KEY = limit("a body where none is needed"), limit("an `Idempotency-Key`")
ITEMS, FILE_NAME = limit("items in a field's list"), limit("an uploaded file's name")


def test_the_parts_of_a_request(client):
    def refusal(body, status, **options):
        return client.post(RUNS, body, expect=status, **options).message

    def with_values(count):
        return {"many": [0] * (count - 1)}  # the list is one

    submission = {"code": HOSTILE, "data": ["sample:BTCUSD"] * ITEMS}
    body, key = json.dumps(submission).ljust(BODY), "k" * KEY
    run = client.post(RUNS, body, headers={"Idempotency-Key": key}, expect=202).json["run"]
    assert_explains(refusal(body + " ", 413), "1 MiB")
    assert_explains(refusal(body, 400, headers={"Idempotency-Key": key + "k"}), KEY)
    assert_explains(refusal(submission | {"data": ["sample:BTCUSD"] * (ITEMS + 1)}, 400), ITEMS)
    assert "no field" in refusal(with_values(VALUES), 400)
    assert_explains(refusal(with_values(VALUES + 1), 413), f"{VALUES} values")

    client.get(RUNS, body="{}".ljust(STRAY), expect=200)
    assert_explains(client.get(RUNS, body="{}".ljust(STRAY + 1), expect=413).message, "no body")
    assert [one["run"] for one in client.runs()] == [run]

    name = "a.py".rjust(FILE_NAME, "x")
    for given in ("y" + name[1:], "y" + name):
        form, headers = multipart(("file", HOSTILE.encode(), given))
        title = client.post(RUNS, form, headers=headers, expect=202).json["title"]
        assert title.startswith("y") == (len(given) == FILE_NAME)


SESSIONS = limit("an account's sessions")


def test_a_session_too_many_ends_the_oldest(service, client):
    browsers = [service.browser(client) for _ in range(SESSIONS)]
    browsers[0].get(RUNS, expect=200)
    browsers.append(service.browser(client))
    assert [browser.get(RUNS).status for browser in browsers] == [401] + [200] * SESSIONS


STREAMS = limit("an account's open streams")


def test_open_streams(service, client):
    path = f"{RUNS}/{client.submit(code=HOSTILE)}/events"
    with contextlib.ExitStack() as streams:
        for _ in range(STREAMS):
            connection, response = client.send("GET", path)
            streams.callback(connection.close)
            assert streams.enter_context(response).status == 200
        assert_explains(client.get(path, expect=429).message, "too many")
        client.submit(code=HOSTILE)


CONNECTIONS = limit("connections")


def test_connections_and_the_longest_settings(tmp_path):
    longest = {name: str(ends[1]) for name, ends in settings("RBI_SERVE_").items()}
    with serving(tmp_path, "--workers", "0", **longest) as service, contextlib.ExitStack() as stack:
        client = service.client()
        upload = stack.enter_context(contextlib.closing(service.connect()))
        upload.request(
            "PUT", f"{API}/data/mine", None, client.headers | {"Content-Length": len(PRICES)}
        )
        wait_for(lambda: list(service.rbi.home.glob("uploads/*/mine")))

        def check_health(connection):
            connection.request("GET", "/healthz")
            return connection.getresponse().read()

        def connect():
            connection = stack.enter_context(contextlib.closing(service.connect()))
            assert check_health(connection)
            return connection

        # It asks nothing: the server may note the end of a request after a later one's.
        idlest = stack.enter_context(contextlib.closing(service.connect()))
        idlest.connect()
        others = [connect() for _ in range(CONNECTIONS - 2)]
        assert not select.select([idlest.sock], [], [], 0)[0]
        connect()
        assert idlest.sock.recv(1) == b""
        assert all(map(check_health, others))

        for _ in range(CONNECTIONS):  # a flood that never finishes a request
            silent = stack.enter_context(socket.create_connection(upload.sock.getpeername()))
            silent.sendall(b"GET /")
        assert client.runs() == []
        upload.send(PRICES)
        assert upload.getresponse().status == 200


RANGES = settings("RBI_SERVE_", "RBI_WORKER_") | {"--workers": limit("`--workers`")}
PEM = limit("a TLS certificate or key")


def test_a_server_starts_only_within_its_ranges(rbi):
    serve = ("serve", "--listen", "127.0.0.1:0")
    for name, (least, most) in RANGES.items():
        command = ("executor", *serve[1:]) if "WORKER" in name else serve
        for value in (least - 0.001, most + 0.001):
            flags = [f"{name}={value}"] if name.startswith("--") else []
            env = {name: str(value), "RBI_EXECUTOR_SECRET": "S" * 32}
            said = rbi.error(*command, *flags, env=env, expect=2)
            assert_explains(said, name, f"from {least} to {most}")

    tls = (*serve, "--tls-cert", "a.pem", "--tls-key", "a.pem")
    rbi.write("a.pem", "x" * PEM)
    assert "give PEM files that match" in rbi.error(*tls, expect=2)
    rbi.write("a.pem", "x" * (PEM + 1))
    assert_explains(rbi.error(*tls, expect=2), "limit of 1")


FROM_ONE = limit("connections from one address")


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can make a network for it")
def test_connections_from_one_address(rbi):
    certificate, key = make_certificate(rbi.folder)
    trust = ssl.create_default_context(cafile=certificate)
    trust.check_hostname = False
    flags = ("--tls-cert", certificate, "--tls-key", key, "--url", "https://rbi.test")
    rbi.env["RBI_SERVE_CLIENT_TIMEOUT"] = "600"
    service = Service(rbi, *flags, tls=trust)

    def check_health():
        connection, response = service.anonymous.send("GET", "/healthz", None, {"Host": "rbi.test"})
        stack.callback(connection.close)
        return response.read() and response.status

    with namespace(3, rbi.folder) as (address, _), contextlib.ExitStack() as stack:
        service.listen = f"{address}:8750"
        stack.enter_context(service)
        assert {check_health() for _ in range(FROM_ONE)} == {200}
        with pytest.raises(OSError):
            check_health()


DEATHS, EVENTS = limit("a server's crashes during one job"), limit("a run's streamed events")


def test_a_job_that_the_server_died_in_too_often_and_one_with_too_many_events(tmp_path):
    with serving(tmp_path) as service:
        client = service.client(concurrent_runs=0)
        runs = [client.submit(code=HOSTILE) for _ in range(4)]
        for run, deaths in zip(runs, (DEATHS - 1, DEATHS), strict=False):
            service.rbi.sql("UPDATE jobs SET tries = ? WHERE run = ?", deaths, run)
        for run, size in zip(runs[2:], (EVENTS - 1, EVENTS), strict=True):
            service.rbi.write(f"rbi-home/runs/{run}/.events", "")
            os.truncate(service.rbi.home / f"runs/{run}/.events", size)
        service.rbi("account", "set", client.account, "concurrent_runs=2", expect=0)

        ended = [client.wait(run) for run in runs]
        assert [run["status"] for run in ended] == ["rejected", "failed", "rejected", "rejected"]
        assert_explains(ended[1]["error"]["message"], f"died {DEATHS} times")
        journals = [(service.rbi.home / f"runs/{run}/.events").read_bytes() for run in runs[2:]]
        assert [journal.count(b'{"type"') for journal in journals] == [1, 0]


def test_refused_requests_do_not_stay_in_the_servers_memory(service, client):
    """It needs the plain build: the sanitized one holds on to what is freed."""

    def resident():
        metrics = operator.get("/metrics").body.decode()
        return float(metrics.partition("\nprocess_resident_memory_bytes ")[2].split()[0])

    operator = service.client("local")
    before = resident()
    for n in range(24):
        client.post(RUNS, {"text": f"a{n}{'a' * 10**6}://b"}, expect=400)
    assert resident() - before < 16e6
