"""Each limit on backtests that run on another machine, at its value and just past it."""

import contextlib
import hashlib
import http.client
import json
import os
import signal
import socket
from concurrent.futures import ThreadPoolExecutor

import pytest
from bounds import (
    LARGE,
    UNAVAILABLE,
    assert_explains,
    failure_of,
    is_open,
    is_refusing,
    limit,
    prices,
    under_way,
)
from clock import Clock, let_look
from fleet import ENDLESS, SECRET, Machine, Redis, closed_port
from loopback import Loopback
from product import Rbi, wait_for

pytestmark = pytest.mark.plain

ROUTE = "/v1/backtests"
BEARER = {"Authorization": f"Bearer {SECRET}"}


def run(rbi):
    return "run", "--approve", "--code", rbi.write("a.py", ENDLESS), "--data", prices(rbi)


def calling(url):
    return {"RBI_EXECUTOR": url, "RBI_EXECUTOR_SECRET": SECRET}


ATTEMPTS = limit("`RBI_REMOTE_ATTEMPTS`")
AWAY, MESSAGE = (
    limit("`RBI_REMOTE_WAIT`"),
    limit("a message between machines"),
)


def backtests(server):
    return [request for request in server.requests if request.path == ROUTE]


def test_an_executor_that_dies_at_each_try(rbi, clock):
    with Loopback(lambda request: request.path == ROUTE or request.reply("{}")) as server:
        message = rbi.error(*run(rbi), env=calling(server.url), expect=UNAVAILABLE)
    assert_explains(message, "did not finish the backtest")
    assert len(backtests(server)) == ATTEMPTS


def test_a_machine_that_stays_away(rbi, clock):
    with closed_port() as port:
        env = calling(f"http://127.0.0.1:{port}")
        with under_way(rbi, *run(rbi), env=env) as process:
            assert any(b"did not answer" in line for line in process.stderr)
            clock.run_out(AWAY, process)
            assert_explains(failure_of(process, UNAVAILABLE), "rbi executor is running")


PULSE, REQUESTS = (
    limit("an executor's answer to a health check"),
    limit("requests for the same bars"),
)
NEEDS_BARS = {"error": {"code": "needs_bars", "message": "-"}}, 409


def test_an_executor_that_goes_silent(rbi, clock):
    with (
        Loopback(lambda request: request.server.closing.wait()) as server,
        under_way(rbi, *run(rbi), env=calling(server.url)) as process,
    ):
        wait_for(lambda: backtests(server))
        let_look(process)
        clock.advance(PULSE)  # the first check comes after as long
        wait_for(lambda: len(server.requests) == 2)
        clock.run_out(PULSE, process, lambda: is_open(server.requests[1].connection))
        assert any(b"gone silent" in line for line in process.stderr)


def test_an_executor_that_keeps_asking_for_the_bars(rbi):
    with Loopback(lambda request: request.reply(*NEEDS_BARS)) as server:
        message = rbi.error(*run(rbi), env=calling(server.url), expect=UNAVAILABLE)
    assert_explains(message, "keeps asking")
    assert len(backtests(server)) == 1 + REQUESTS


REDIS_SILENCE = limit("Redis's silence")


def test_a_redis_that_never_answers(rbi, clock):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        env = {"RBI_QUEUE": f"redis://127.0.0.1:{silent.getsockname()[1]}"}
        with under_way(rbi, *run(rbi), env=env) as process:
            # The wait is one poll(), which the clock only makes shorter.
            assert any(f"silent for {REDIS_SILENCE} s".encode() in line for line in process.stderr)


NAME, LEASE = limit("`--name`"), limit("`RBI_QUEUE_LEASE`")
JOBS = ("rbi:1:jobs", "workers")


def test_a_silent_workers_job_is_taken_over_and_a_long_name_is_shortened(rbi, tmp_path):
    def age_the_claim():
        redis.command("XCLAIM", *JOBS, "dead", "0", entry, "IDLE", str(LEASE * 1000), "JUSTID")
        return worker.events("reclaimed")

    with Redis(tmp_path) as redis:
        env = {"RBI_QUEUE": redis.url}
        with under_way(rbi, *run(rbi), env=env):
            errand = wait_for(lambda: redis.command("KEYS", "rbi:1:errand:*"))
            assert 0 < int(redis.command("PTTL", errand)) <= LEASE * 1000
            redis.command("XGROUP", "CREATE", *JOBS, "0", "MKSTREAM")
            read = ("XREADGROUP", "GROUP", JOBS[1], "dead", "STREAMS", JOBS[0], ">")
            entry = wait_for(lambda: redis.command(*read)).split()[1]
            env |= {"RBI_WORKER_GRACE": "0"}
            with Machine(
                tmp_path / ("n" * (NAME + 1)), "worker", "--slots", "1", env=env
            ) as worker:
                assert len(worker.facts["worker"]) == NAME
                wait_for(age_the_claim)


@pytest.fixture(scope="module")
def errand(tmp_path_factory):
    """The line and the bars that a caller sends for a backtest which never ends."""

    def answer(request):
        if request.path == ROUTE and request.body.endswith(b"}\n"):
            return request.reply(*NEEDS_BARS)
        return request.reply("", 404 if request.path == ROUTE else 200)

    rbi = Rbi(tmp_path_factory.mktemp("caller"))
    with Loopback(answer) as server:
        rbi(*run(rbi), env=calling(server.url), expect=UNAVAILABLE)
    line, bars = backtests(server)[-1].body.split(b"\n", 1)
    return json.loads(line), bars


def start_executor(folder, env):
    flags = ("--listen", "127.0.0.1:0", "--slots", "1")
    return Machine(
        folder / ("n" * NAME), "executor", *flags, env={"RBI_EXECUTOR_SECRET": SECRET} | env
    )


def send(executor, body, headers=None):
    connection = http.client.HTTPConnection(executor.facts["url"].split("//")[1], timeout=120)
    connection.request("POST", ROUTE, body, BEARER | (headers or {}))
    return connection


def status_of(connection):
    with contextlib.closing(connection), connection.sock.makefile("rb") as answer:
        return int(answer.readline().split()[1])


def ask(executor, line, bars=b""):
    return status_of(send(executor, json.dumps(line).encode() + b"\n" + bars))


SLOT, GRACE = (
    limit("the wait for an executor's free slot"),
    limit("`RBI_WORKER_GRACE`"),
)
SETS, CACHE = limit("sets of bars in a worker's memory"), limit("`RBI_WORKER_CACHE`")


def test_a_busy_executor_and_its_stop(tmp_path, errand):
    clock = Clock(tmp_path)
    with ThreadPoolExecutor() as pool, start_executor(tmp_path, clock.env) as executor:
        first = pool.submit(ask, executor, *errand)
        os.kill(wait_for(executor.sealed)[0], signal.SIGSTOP)
        second = pool.submit(ask, executor, *errand)
        wait_for(lambda: len(executor.events("bars")) == 2)
        clock.run_out(SLOT, executor.process, lambda: not second.done())
        assert second.result() == 429

        executor.process.send_signal(signal.SIGTERM)
        wait_for(lambda: is_refusing(executor.facts["url"]))
        clock.run_out(GRACE, executor.process, lambda: not first.done())
        assert first.result() == 429  # which tells a caller to send it again
        assert executor.process.wait(60) == 0


def holds(executor, errand, bars, send_them=False):
    """These are no real bars. It keeps them all the same, and only then finds them damaged."""
    line = errand[0] | {"bars_sha256": hashlib.sha256(bars).hexdigest()}
    return {400: True, 409: False}[ask(executor, line, bars if send_them else b"")]


def test_an_executors_requests_and_sets_of_bars(tmp_path, errand):
    with start_executor(tmp_path, {}) as executor:
        assert executor.facts["worker"] == "n" * NAME
        for size, status in ((MESSAGE, 100), (MESSAGE + 1, 413)):
            headers = {"Content-Length": size, "Expect": "100-continue"}
            assert status_of(send(executor, None, headers)) == status

        sets = [b"%d" % n for n in range(SETS + 1)]
        assert all(holds(executor, errand, bars, send_them=True) for bars in sets)
        assert [holds(executor, errand, bars) for bars in sets[:2]] == [False, True]


@LARGE
def test_large_bars_leave_a_runners_memory(tmp_path, errand):
    def quarter(number):
        return bytes([number]) * (CACHE // 4)

    with start_executor(tmp_path, {}) as executor:
        assert all(holds(executor, errand, quarter(n), send_them=True) for n in range(4))
        assert holds(executor, errand, quarter(0))  # which leaves the second as the oldest
        assert holds(executor, errand, b"x", send_them=True)
        assert [holds(executor, errand, quarter(n)) for n in (1, 2)] == [False, True]


@LARGE
def test_large_answers_are_refused(rbi):
    def answer(request):
        request.reply(bytes(sizes.pop() if request.path == ROUTE else 0))

    sizes = [MESSAGE + 1, MESSAGE]
    with Loopback(answer) as server:
        said = [rbi.error(*run(rbi), env=calling(server.url), expect=UNAVAILABLE) for _ in range(2)]
    assert [f"limit of {MESSAGE >> 20}" in message for message in said] == [False, True]
