"""`rbi executor`, and a caller of it."""

import contextlib
import hashlib
import http.client
import json
import shutil
import ssl
import struct
from urllib.parse import urlsplit

import pytest
from fleet import ENDLESS, SECRET, Machine, closed_port, essence, make_certificate
from loopback import Loopback
from product import Rbi, wait_for
from strategies import BUY_ONCE, REFERENCE_FLAGS, SMA_CROSS, strategy

ROUTE = "/v1/backtests"
BEARER = {"Authorization": f"Bearer {SECRET}"}
NO_SANDBOX = {"PATH": "/nonexistent"}
PEEKING = strategy(
    "if self.later[-1] > self.data.Close[-1]: self.buy(size=1)\nelse: self.position.close()",
    "self.later = self.I(lambda: self.data.Close.s.shift(-1))",
)


@pytest.fixture(scope="module")
def executor(tmp_path_factory):
    folder = tmp_path_factory.mktemp("executor")
    certificate, key = make_certificate(folder)
    flags = ("--listen", "127.0.0.1:0", "--tls-cert", certificate, "--tls-key", key, "--slots", "2")
    env = {"RBI_EXECUTOR_SECRET": SECRET, "RBI_LIMIT_OUTPUT": "1", "RBI_LLM_KEY": "sk-not-needed"}
    with Machine(folder / "runner", "executor", *flags, env=env) as machine:
        machine.trust = ssl.create_default_context(cafile=certificate)
        machine.callers_env = NO_SANDBOX | {
            "RBI_EXECUTOR": machine.facts["url"],
            "RBI_EXECUTOR_SECRET": SECRET,
            "RBI_REMOTE_CA": certificate,
        }
        yield machine


def ask(executor, body, headers=BEARER, method="POST", path=ROUTE):
    address = urlsplit(executor.facts["url"]).netloc
    connection = http.client.HTTPSConnection(address, timeout=120, context=executor.trust)
    connection.request(method, path, body, headers)
    response = connection.getresponse()
    answer = response.status, response.read()
    connection.close()
    return answer


def through(executor, change=lambda answer: answer):
    """A loopback server that passes requests on, and `change`s each result."""

    def answer(request):
        status, body = ask(executor, request.body)
        request.reply(change(body) if status == 200 else body, status)

    return Loopback(answer)


@pytest.mark.parametrize("secret", ["", "too-short", "long enough, but it has spaces"])
def test_it_does_not_start_without_a_good_secret(rbi, secret):
    env = {"RBI_EXECUTOR_SECRET": secret}
    message = rbi.error("executor", "--listen", "127.0.0.1:0", expect=2, env=env)
    assert "RBI_EXECUTOR_SECRET" in message and "openssl rand" in message


def test_neither_an_executor_nor_a_worker_starts_without_a_sandbox(rbi):
    with closed_port() as port:
        env = NO_SANDBOX | {"RBI_EXECUTOR_SECRET": SECRET, "RBI_QUEUE": f"redis://127.0.0.1:{port}"}
        for command in (["executor", "--listen", "127.0.0.1:0"], ["worker"]):
            assert "needs bubblewrap" in rbi.error(*command, expect=5, env=env)


def test_only_the_health_check_needs_no_secret(executor):
    wrong = ["", "Bearer", "Bearer ", SECRET, f"Basic {SECRET}"]
    wrong += [f"Bearer {secret}" for secret in (SECRET[:-1], SECRET + "x", SECRET.upper())]
    for credential in wrong:
        # The body never comes, so the refusal did not wait for it.
        headers = {"Authorization": credential, "Content-Length": "1000"}
        for path in (ROUTE, "/"):
            assert ask(executor, None, headers, path=path)[0] == 401, credential
    assert ask(executor, None, {}, "GET", "/healthz")[0] == 200
    assert ask(executor, None, method="GET")[0] == 404
    assert ask(executor, None, BEARER | {"Content-Length": str(500 * 2**20 + 1)})[0] == 413
    assert "RBI_LLM_KEY is set" in executor.events("warning")[0]["message"]
    assert SECRET not in executor.log_path.read_text()


def test_results_checks_failures_and_sweeps_are_as_local_ones(executor, tmp_path):
    found = []
    for name, env in (("here", {"RBI_LIMIT_OUTPUT": "1"}), ("there", executor.callers_env)):
        (tmp_path / name).mkdir()
        rbi = Rbi(tmp_path / name)
        rbi.env |= env
        honest = rbi.run_code(SMA_CROSS, *REFERENCE_FLAGS)
        points = rbi.json("sweep", honest["run"], "--param", "fast=5:15:5")["sweep"]["points"]
        cheat = rbi.run_code(PEEKING, "--to", "2005-06-01")
        crash = rbi.run_code(strategy("print('last words'); 1 / 0"), expect=1)
        output = (rbi.home / "runs" / crash["run"] / "attempts/1/output.txt").read_text()
        found.append((essence(honest), points, essence(cheat), crash["error"], output))
    assert found[0] == found[1]
    assert len(points) == 3 and "last words" in output
    assert honest["results"][0]["checks"] == {"lookahead": "pass", "audit": "pass"}
    assert cheat["results"][0]["checks"]["lookahead"] == "fail"
    assert honest["results"][0]["worker"] == "runner"
    sent = [event["bars_sha256"] for event in executor.events("bars")]
    assert sent.count(honest["results"][0]["data_sha256"]) == 1
    assert SECRET.encode() not in rbi.stored_bytes()


def test_it_gates_the_code_again_and_takes_nothing_but_a_backtest(executor, rbi):
    with through(executor) as proxy:
        env = executor.callers_env | {"RBI_EXECUTOR": proxy.url}
        rbi.run_code(strategy(), "--to", "2004-10-01", env=env)
    line, bars = proxy.requests[-1].body.split(b"\n", 1)
    errand = json.loads(line)
    assert hashlib.sha256(bars).hexdigest() == errand["bars_sha256"]

    def send(changes, payload=b""):
        status, body = ask(executor, json.dumps(errand | changes).encode() + b"\n" + payload)
        return status, json.loads(body.split(b"\n")[0]).get("error", {}).get("message", "")

    backtests = len(executor.events("backtest"))
    status, message = send({"code": "import socket\n" + BUY_ONCE})
    assert status == 422 and "line 1" in message and "socket" in message
    assert send({"task": "probe"})[0] == 400
    assert send({"bars_sha256": "0" * 64})[0] == 409
    assert send({"bars_sha256": "0" * 64}, bars) == (
        400,
        "the bars do not have their hash\nsend them again",
    )
    assert send({"bars_sha256": hashlib.sha256(b"x").hexdigest()}, b"x")[0] == 400
    assert send({"variation": {"last_bar": 1, "real_bars": 9999, "future": "flat"}})[0] == 400
    assert len(executor.events("backtest")) == backtests
    assert send({}) == (200, "")


def test_a_forged_answer_fails_the_audit_and_a_broken_one_stores_nothing(executor, rbi):
    def run(change, expect):
        with through(executor, change) as proxy:
            env = executor.callers_env | {"RBI_EXECUTOR": proxy.url}
            return rbi.run_code(BUY_ONCE, "--to", "2005-01-01", env=env, expect=expect)

    honest = run(lambda answer: answer, 0)["results"][0]
    equity = honest["metrics"]["equity_final"]
    forged = run(lambda a: a.replace(struct.pack("d", equity), struct.pack("d", 2 * equity)), 0)
    assert (honest["checks"]["audit"], forged["results"][0]["checks"]["audit"]) == ("pass", "fail")
    broken = run(lambda answer: answer[:-1], 5)
    assert "answer is not valid" in broken["error"]["message"] and "results" not in broken
    other = run(lambda answer: answer.replace(b'"numpy":"', b'"numpy":"9', 1), 5)
    assert "another version of numpy" in other["error"]["message"]


def test_its_own_limits_hold_and_are_not_blamed_on_the_strategy(executor, rbi):
    rbi.env |= executor.callers_env
    code = strategy("print('x' * 10000)")
    advice = "on runner, the strategy hit the output limit of 1 MiB\nraise RBI_LIMIT_OUTPUT there"
    assert advice in rbi.run_code(code, expect=5)["error"]["message"]
    assert rbi.run_code(code, env={"RBI_LIMIT_OUTPUT": "1"}, expect=1)["status"] == "failed"

    rbi.write("folder/a.py", code)
    rbi.write("folder/b.py", strategy())
    runs = rbi.json("batch", "folder", "--approve", "--jobs", 1, expect=5)["runs"]
    assert sorted(run["status"] for run in runs) == ["done", "failed"]


def test_a_check_is_not_skipped_because_a_weaker_machine_got_it(executor, rbi):
    answers = []

    def run_out_of_time_after_the_first(answer):
        line, rest = answer.split(b"\n", 1)
        header = json.loads(line)
        if answers:
            header |= {"end": 1, "limit": 0, "limits": header["limits"] | {"time_seconds": 1}}
        answers.append(header)
        return json.dumps(header).encode() + b"\n" + rest

    with through(executor, run_out_of_time_after_the_first) as proxy:
        env = executor.callers_env | {"RBI_EXECUTOR": proxy.url}
        run = rbi.run_code(PEEKING, "--to", "2004-11-01", env=env, expect=5)
    assert "raise RBI_LIMIT_TIME there" in run["error"]["message"] and "results" not in run


def test_one_whose_sandbox_breaks_says_so_and_stops(rbi, open_folder):
    (open_folder / "bwrap").symlink_to(shutil.which("bwrap"))
    env = {"RBI_EXECUTOR_SECRET": SECRET, "PATH": str(open_folder)}
    flags = ("--listen", "127.0.0.1:0", "--slots", "1")
    with contextlib.ExitStack() as stack:
        machine = Machine(rbi.folder / "far", "executor", *flags, env=env).start()
        stack.callback(machine.stop)
        (open_folder / "bwrap").unlink()
        env["RBI_EXECUTOR"] = machine.facts["url"]
        for _ in range(2):  # each needs a new sandbox, for its imports
            assert (
                "needs bubblewrap" in rbi.run_code(SMA_CROSS, env=env, expect=5)["error"]["message"]
            )
        assert machine.process.wait(60) == 5


def test_a_backtest_stops_when_its_caller_hangs_up(executor, rbi):
    path = rbi.write("endless.py", ENDLESS)
    with rbi.start("run", "--code", path, "--approve", env=executor.callers_env) as caller:
        wait_for(executor.sealed)
        caller.kill()
    wait_for(lambda: not executor.sealed())


def test_a_run_that_cannot_use_the_executor_says_why_and_can_be_resumed(executor, rbi):
    rbi.env |= executor.callers_env
    with closed_port() as port, Loopback(lambda request: request.reply("<html>", 404)) as other:
        away = {"RBI_EXECUTOR": f"http://127.0.0.1:{port}", "RBI_REMOTE_WAIT": "0.1"}
        run = rbi.run_code(strategy(), env=away, expect=5)
        assert "rbi executor is running" in run["error"]["message"]
        for env, words in (
            ({"RBI_EXECUTOR": other.url}, "is not an executor"),
            ({"RBI_EXECUTOR_SECRET": SECRET + "x"}, "secret is missing or wrong"),
            ({"RBI_REMOTE_CA": ""}, "cannot verify the certificate"),
        ):
            assert words in rbi.error("resume", run["run"], env=env, expect=5)
            assert words in rbi.error("serve", "--listen", "127.0.0.1:0", env=env, expect=5)
    assert rbi.json("resume", run["run"])["status"] == "done"
