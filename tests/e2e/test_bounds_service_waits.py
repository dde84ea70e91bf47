"""Each limit of the service on a wait or a life, on a clock that the test moves."""

import contextlib
import fcntl
import os
import signal
import socket
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from bounds import assert_explains, is_open, is_refusing, limit
from clock import Clock, let_look
from exchanges import HOUR, Binance
from price_files import flat
from processes import descendants
from product import wait_for
from served import HOSTILE, PRICES, serving
from service import API, Client
from strategies import strategy

pytestmark = pytest.mark.plain

RUNS = f"{API}/runs"


class Provider(Binance):
    """Has any symbol, and answers nothing while `may_answer` is not set."""

    def __init__(self):
        super().__init__(range(1_704_067_200, 1_704_067_200 + 5 * HOUR, HOUR))
        self.may_answer = threading.Event()

    def serve(self, path, query, headers):
        self.may_answer.wait(120)
        return super().serve(path, query | {"symbol": "BTCUSDT"}, headers)


@pytest.fixture
def service(tmp_path):
    clock = Clock(tmp_path)
    # So that the server's own limits come first. An empty setting is the default.
    settings = {"RBI_LLM_STALL": "86400", "RBI_LLM_TIMEOUT": "86400", "RBI_SERVE_GRACE": ""}
    with Provider() as provider:
        settings |= clock.env | {"RBI_BINANCE_URL": provider.url}
        with serving(tmp_path, "--workers", "1", **settings) as service:
            service.clock, service.provider = clock, provider
            service.run_out = lambda seconds, check: clock.run_out(seconds, service.process, check)
            try:
                yield service
            finally:
                clock.step_at_each_look(1)  # or its grace would never end


LINK, SESSION = limit("a sign-in link's life"), limit("a session's life")
KEY = limit("the life of that key")


def test_a_link_a_key_and_a_session_each_expire(service):
    def repeat():
        headers = {"Idempotency-Key": "once"}
        return client.post(RUNS, {"code": HOSTILE}, headers=headers, expect=202).json["run"]

    client = service.client()
    tokens = [service.new_link().partition("#token=")[2] for _ in range(2)]
    early, late = (Client(service, {"Authorization": f"Bearer {token}"}) for token in tokens)
    service.clock.advance(LINK - 1)
    browser = service.browser(early)
    service.clock.advance(1)
    late.post(f"{API}/session", expect=401)

    service.clock.advance(SESSION - 2)
    browser.get(RUNS, expect=200)
    service.clock.advance(1)
    browser.get(RUNS, expect=401)

    first = client.wait(repeat())["run"]
    service.clock.advance(KEY - 1)
    assert repeat() == first
    service.clock.advance(1)
    assert repeat() != first


def open_socket(service, text):
    connection = socket.socket()
    connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
    connection.settimeout(60)
    host, port = service.listen.split(":")
    connection.connect((host, int(port)))
    connection.sendall(text.encode())
    return connection


def head(client, request, length=0):
    return (
        f"{request} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {length}\r\n"
        f"Authorization: {client.headers['Authorization']}\r\n\r\n"
    )


PATIENCE = limit("`RBI_SERVE_CLIENT_TIMEOUT`")
BYTES_A_SECOND = limit("the slowest upload, each second")


def test_a_slow_request_is_cut_off(service):
    start = head(service.client(), f"PUT {API}/data/slow", 10 * BYTES_A_SECOND)
    texts = ["", start[:-2], start + "x" * (BYTES_A_SECOND - 1), start + "x" * BYTES_A_SECOND]
    with contextlib.ExitStack() as stack:
        *slow, faster = (stack.enter_context(open_socket(service, text)) for text in texts)
        service.run_out(PATIENCE, lambda: all(map(is_open, slow)))
        assert [connection.recv(1) for connection in slow] == [b""] * len(slow)
        service.run_out(0.99, lambda: is_open(faster))
        assert faster.recv(1) == b""


TAKING = limit("downloading an answer")


def test_an_answer_that_is_not_taken_is_cut_off(service):
    """It asks for more than the sockets' buffers hold, so the server waits amid one answer."""
    client = service.client()
    size = len(client.get(f"{API}/openapi.json", expect=200).body)
    count = 12 * 2**20 // size

    def answers(connection):
        received = bytearray()
        with contextlib.suppress(ConnectionError):
            while len(received) < count * size and (data := connection.recv(2**20)):
                received += data
        return received.count(b"HTTP/1.1 200")

    requests = head(client, f"GET {API}/openapi.json") * count
    with open_socket(service, requests) as early, open_socket(service, requests) as late:
        service.run_out(TAKING, lambda: answers(early) > count * 0.9)
        let_look(service.process)
        assert answers(late) < count * 0.9


TURN = limit("a request's wait for its turn")
TASK = limit("reading an upload, fetching bars, or making a report")


def test_a_request_that_never_gets_its_turn(service):
    client = service.client()
    client.put(f"{API}/data/mine", PRICES, expect=200)
    [folder] = service.rbi.home.glob(f"**/{client.account}")
    turn = os.open(folder, os.O_RDONLY)
    with open_socket(service, "") as connection:
        fcntl.flock(turn, fcntl.LOCK_EX)  # as an earlier request would
        connection.sendall(head(client, f"DELETE {API}/data/mine").encode())
        service.run_out(TURN, lambda: is_open(connection))
        assert connection.recv(12) == b"HTTP/1.1 503"
    os.close(turn)
    assert '"mine"' in client.get(f"{API}/data").body.decode()


def test_a_fetch_that_outlasts_its_request(service):
    client = service.client()
    with ThreadPoolExecutor() as pool:
        answer = pool.submit(client.post, RUNS, {"code": HOSTILE, "data": ["binance:BTCUSDT:1d"]})
        wait_for(lambda: service.provider.requests or answer.done())
        service.run_out(TASK, lambda: not answer.done())
        assert answer.result().status == 503
    assert_explains(answer.result().message, f"limit of {TASK} s")
    assert client.runs() == []


JOB = limit("`RBI_SERVE_JOB_TIMEOUT`")
GRACE = limit("`RBI_SERVE_GRACE`")


def test_a_job_that_never_rests(service):
    client = service.client()
    idea, release = service.model.held_idea()
    run = client.submit(text=idea)
    wait_for(lambda: service.model.requests)
    service.run_out(JOB, lambda: client.run(run)["status"] == "running")
    assert_explains(client.wait(run)["error"]["message"], f"limit of {JOB} s")
    release.set()
    client.act(run, "resume", expect=202)
    assert client.wait(run)["status"] == "awaiting_approval"


def test_work_goes_back_to_the_queue_after_the_grace(service):
    service.client().submit(text=service.model.held_idea()[0])
    wait_for(lambda: service.model.requests)
    service.process.send_signal(signal.SIGTERM)
    wait_for(lambda: service.log()[-1]["event"] == "stopping")
    wait_for(lambda: is_refusing(service.url))  # by then it has set its deadline
    service.run_out(GRACE, lambda: descendants(service.process.pid))
    assert service.process.wait(60) == 0
    assert service.rbi.sql("SELECT status, tries FROM jobs") == [("queued", 0)]


SHORTEST, PAUSE = (
    limit("the shortest of those over HTTP"),
    limit("the pause between manual checks of a provider"),
)
TICKS, OWN_TICKS = limit("a server's ticks at once"), limit("one account's ticks at once")


def test_schedules(service):
    def add(client, run, number, expect=201, **terms):
        wish = {"data": f"binance:COIN{number}:1h"} | terms
        return client.act(run, "schedules", wish, expect=expect)

    service.provider.may_answer.set()
    busy, other = clients = service.client(), service.client()
    runs = []
    for client in clients:
        client.put(f"{API}/data/mine", flat(f"2024-01-01 0{n}:00Z" for n in range(5)), expect=200)
        runs.append(client.submit(code=strategy(), data=["mine"], approve=True))
    wait_for(lambda: not service.rbi.sql("SELECT 1 FROM jobs"), 240)

    for name in ("every", "stale_after"):
        refusal = add(busy, runs[0], 0, 400, **{name: f"{SHORTEST - 1}s"})
        assert_explains(refusal.message, name, f"{SHORTEST // 60}m")
    shortest = dict.fromkeys(("every", "stale_after"), f"{SHORTEST}s")
    check = add(busy, runs[0], 0, **shortest).headers["Location"] + "/check"
    wait_for(lambda: service.rbi.sql("SELECT checked FROM schedules")[0][0])
    service.clock.advance(PAUSE - 1)
    assert busy.post(check, expect=429).headers["Retry-After"] == "1"
    service.clock.advance(1)
    busy.post(check, expect=202)

    wait_for(lambda: not descendants(service.process.pid))

    # The provider is asked when one is added, and no tick must start until all are there.
    service.rbi.sql(
        "CREATE TRIGGER later AFTER INSERT ON schedules BEGIN UPDATE schedules SET due = 1e10; END"
    )
    # These wait for a series, since an account has only one tick at a time on a provider's bars.
    for client, run in zip(clients, runs, strict=True):
        for number in range(OWN_TICKS + (client is busy)):
            client.act(run, "rerun", {"with": [f"X=binance:COIN{number}:1h"]}, expect=202)
            wait_for(lambda: not service.rbi.sql("SELECT 1 FROM jobs"), 240)
            add(client, run, number, data="mine")
    wait_for(lambda: not descendants(service.process.pid))
    service.provider.may_answer.clear()
    for client, most in ((busy, OWN_TICKS), (other, TICKS)):
        service.rbi.sql("UPDATE schedules SET due = 0 WHERE account = ?", client.account)
        service.clock.advance(1)
        wait_for(lambda most=most: len(descendants(service.process.pid)) >= most)
        service.clock.advance(1)
        let_look(service.process)
        assert len(descendants(service.process.pid)) == most
