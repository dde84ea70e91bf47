"""`rbi worker` and a real Redis. `make test-fleet` gives the first test 500 runs."""

import collections
import contextlib
import json
import os
import re
import signal
import sqlite3

import pytest
from fleet import ENDLESS, Machine, Redis, closed_port, essence, make_certificate, namespace
from product import ROOT, Rbi, wait_for
from service import Service
from strategies import SMA_CROSS, strategy

RUNS = int(os.environ.get("RBI_TEST_FLEET_RUNS", "24"))
PASSWORD = "a/password#with@signs"
QUICK = {"RBI_QUEUE_LEASE": "1", "RBI_WORKER_GRACE": "0"}
NO_SANDBOX = {"PATH": "/nonexistent"}
BY_ORDER = dict.fromkeys(("trials", "trials_counted", "verdict"))  # they depend on what ran before


def start_fleet(stack, folder, hidden):
    """Only root can give each worker a network and a view of the disk of its own."""
    places = [
        stack.enter_context(namespace(number, hidden)) if os.geteuid() == 0 else ("127.0.0.1", ())
        for number in range(3)
    ]
    addresses = {address for address, _ in places} - {"127.0.0.1"}
    redis = stack.enter_context(
        Redis(folder, f'port {{port}}\nrequirepass "{PASSWORD}"', addresses)
    )
    shared = QUICK | {"RBI_QUEUE_PASSWORD": PASSWORD, "RBI_REMOTE_ATTEMPTS": "10"}
    workers = []
    for number, (address, prefix) in enumerate(places):
        env = shared | {"RBI_QUEUE": f"redis://{address}:{redis.port}", "PATH": os.environ["PATH"]}
        worker = Machine(folder / f"w{number}", "worker", "--slots", "1", env=env, prefix=prefix)
        workers.append(stack.enter_context(worker))
    return redis, workers, shared | {"RBI_QUEUE": redis.url}


def test_killing_workers_and_redis_loses_and_doubles_nothing(tmp_path):
    for name in ("local", "server"):
        (tmp_path / name).mkdir()
    local, server = Rbi(tmp_path / "local"), Rbi(tmp_path / "server")
    cases = [(3 + number, f"{2006 + number % 3}-01-01") for number in range(max(2, RUNS // 20))]
    expected = [
        essence(local.run_code(SMA_CROSS, f"--param=fast={n}", "--to", end, "--exclusive-orders"))
        for n, end in cases
    ]

    with contextlib.ExitStack() as stack:
        redis, workers, env = start_fleet(stack, tmp_path, server.folder)
        server.env |= env | NO_SANDBOX
        service = stack.enter_context(Service(server, "--workers", "4"))
        client = service.client(concurrent_runs=4, queued_runs=RUNS, requests_per_minute=1e6)
        runs = [
            client.submit(
                code=SMA_CROSS,
                params={"fast": cases[number % len(cases)][0]},
                data_options={"to": cases[number % len(cases)][1]},
                exclusive_orders=True,
                approve=True,
            )
            for number in range(RUNS)
        ]

        def finished():
            return sum(
                len(list(server.home.glob(f"runs/{run}/results/*/result.json"))) for run in runs
            )

        def kill_worker(worker):
            wait_for(lambda: worker.sealed() or finished() == RUNS)
            worker.stop(signal.SIGKILL)
            # The others take over what it had, before Redis can forget that.
            held = ("XPENDING", "rbi:1:jobs", "workers", "-", "+", "1", worker.facts["worker"])
            wait_for(lambda: not redis.command(*held, password=PASSWORD)[:1].isdigit())
            worker.start()

        rounds, saved = max(3, RUNS // 25), tmp_path / "dump.rdb"
        for number in range(rounds):
            wait_for(lambda: finished() >= RUNS * number / (rounds + 2), 600)  # noqa: B023
            # In turn, Redis comes back empty, and as it was a while before.
            if number % 2:
                assert redis.command("SAVE", password=PASSWORD) == "OK"
            kill_worker(workers[number % 3])
            redis.kill()
            redis.start()
            saved.unlink(missing_ok=True)

        documents = [client.wait(run) for run in runs]
        wait_for(lambda: redis.command("XLEN", "rbi:1:jobs", password=PASSWORD) == "0")

    for number, run in enumerate(documents):
        assert run["status"] == "done", run
        [own], [alone] = essence(run, server.home / run["dir"]), expected[number % len(cases)]
        assert own | BY_ORDER == alone | BY_ORDER
    with contextlib.closing(sqlite3.connect(server.home / "rbi.db")) as store:
        counts = dict(store.execute("SELECT run, count(*) FROM results GROUP BY run"))
    assert counts == dict.fromkeys(runs, 1)
    ends = collections.Counter(
        line["end"] for line in service.log() if line["event"] == "job_ended"
    )
    assert ends == {"finished": RUNS}
    for worker in workers:
        fetched = len(worker.events("bars"))
        assert 0 < fetched <= 3 * len(worker.events("started")) < len(worker.events("backtest"))
    assert PASSWORD.encode() not in server.stored_bytes() + service.log_path.read_bytes()


def test_tls_and_the_documented_users_work_and_each_mistake_is_named(rbi, tmp_path):
    certificate, key = make_certificate(tmp_path)
    users = "\n".join(
        re.findall("^    (user .*)", (ROOT / "docs/operate/server.md").read_text(), re.M)
    )
    tls = f"tls-cert-file {certificate}\ntls-key-file {key}\ntls-ca-cert-file {certificate}"
    with Redis(tmp_path, f"port 0\ntls-port {{port}}\n{tls}\n{users}") as redis:
        place = f"127.0.0.1:{redis.port}/2"
        env = {"RBI_REMOTE_CA": certificate, "RBI_QUEUE_CERT": certificate, "RBI_QUEUE_KEY": key}
        rbi.env |= env | NO_SANDBOX | {"RBI_QUEUE": f"rediss://caller:CALLER_PASSWORD@{place}"}
        run = rbi.run_code(strategy(), env={"RBI_REMOTE_WAIT": "0.1"}, expect=5)
        assert "no worker is connected" in run["error"]["message"]

        for changes, words in (
            ({"RBI_QUEUE": f"rediss://caller:wrong-password@{place}"}, "check the password"),
            ({"RBI_QUEUE": f"rediss://{place}"}, "RBI_QUEUE_PASSWORD"),
            ({"RBI_QUEUE": f"rediss://worker:WORKER_PASSWORD@{place}"}, "NOPERM"),
            ({"RBI_QUEUE": f"redis://{place}"}, "rediss://"),
            ({"RBI_REMOTE_CA": ""}, "cannot verify the certificate"),
            ({"RBI_QUEUE_CERT": "", "RBI_QUEUE_KEY": ""}, "RBI_QUEUE_CERT"),
        ):
            failed = rbi("resume", run["run"], env=changes | {"RBI_REMOTE_WAIT": "0.1"}, expect=5)
            assert words in failed.stderr and "wrong-password" not in failed.stderr

        env |= {"RBI_QUEUE": f"rediss://worker@{place}", "RBI_QUEUE_PASSWORD": "WORKER_PASSWORD"}
        with Machine(tmp_path / "far", "worker", "--slots", "1", env=env):
            assert rbi.json("resume", run["run"])["results"][0]["worker"] == "far"
        env |= {"RBI_QUEUE_PASSWORD": "wrong-password", "PATH": "/usr/bin:/bin"}
        env["RBI_QUEUE"] = f"rediss://worker@{place}"
        assert "check the password" in rbi.error("worker", "--slots", "1", env=env, expect=5)
    assert b"CALLER_PASSWORD" not in rbi.stored_bytes()


def test_a_backtest_outlives_its_lease_but_not_its_caller_or_its_attempts(rbi, tmp_path):
    with Redis(tmp_path) as redis:
        env = QUICK | {"RBI_QUEUE": redis.url, "RBI_REMOTE_ATTEMPTS": "1"}
        command = ("run", "--code", rbi.write("endless.py", ENDLESS), "--approve")
        with Machine(tmp_path / "far", "worker", "--slots", "2", env=env) as worker:
            # The idle slot would take it over if the busy one did not renew it.
            assert "time limit of 2 s" in rbi(*command, "--timeout", 2, env=env, expect=1).stderr
            assert worker.events("reclaimed") == []

            with rbi.start(*command, env=env) as caller:
                wait_for(worker.sealed)
                caller.kill()
            wait_for(lambda: not worker.sealed() and redis.command("XLEN", "rbi:1:jobs") == "0")

            # An orderly stop costs the backtest no attempt, and a kill costs it its only one.
            with rbi.start(*command, env=env) as caller:
                for how in (signal.SIGTERM, signal.SIGKILL):
                    wait_for(worker.sealed)
                    assert worker.stop(how) == (0 if how == signal.SIGTERM else -how)
                    worker.start()
                assert b"died or failed" in caller.communicate(timeout=60)[1]
            assert caller.returncode == 5


def test_a_full_redis_or_a_changed_password_only_holds_a_server_up(rbi, tmp_path):
    with Redis(tmp_path) as redis:
        env = {"RBI_QUEUE": redis.url, "RBI_REMOTE_ATTEMPTS": "1"}
        rbi.env |= env | NO_SANDBOX
        slow = strategy(on_init="for _ in range(10_000_000): pass")
        with (
            Machine(tmp_path / "far", "worker", "--slots=1", env=env) as worker,
            Service(rbi) as api,
        ):
            client = api.client()
            runs = [client.submit(code=slow, approve=True)]
            wait_for(worker.sealed)
            redis.command("CONFIG", "SET", "maxmemory", "1")
            runs.append(client.submit(code=strategy(), approve=True))
            wait_for(lambda: worker.events("answer_waits") and "OOM" in api.log_path.read_text())
            redis.command("CONFIG", "SET", "maxmemory", "0")
            assert [client.wait(run)["status"] for run in runs] == ["done", "done"]
            assert len(worker.events("backtest")) == 2

            redis.command("CONFIG", "SET", "requirepass", PASSWORD)
            run = client.submit(code=strategy(), approve=True)
            wait_for(lambda: "NOAUTH" in api.log_path.read_text())
            redis.command("CONFIG", "SET", "requirepass", "", password=PASSWORD)
            assert client.wait(run)["status"] == "done"
            events = json.dumps(list(client.events(run)))
            assert "no machine is there" in events and "Redis" not in events


def test_damaged_bars_in_redis_are_sent_again(rbi, tmp_path):
    with Redis(tmp_path) as redis:
        rbi.env |= {"RBI_QUEUE": redis.url}
        run = rbi.run_code(strategy(), env={"RBI_REMOTE_WAIT": "0.1"}, expect=5)
        (key,) = redis.command("KEYS", "rbi:1:bars:*").split()
        redis.command("SETRANGE", key, "20000", "damage")
        redis.command("XADD", "rbi:1:jobs", "*", "not", "a ticket")
        with Machine(tmp_path / "far", "worker", "--slots", "1", env={"RBI_QUEUE": redis.url}):
            result = rbi.json("resume", run["run"])["results"][0]
        assert key.endswith(result["data_sha256"])
        assert b"damage" not in redis.command("GETRANGE", key, "20000", "20005", text=False)
        assert redis.command("XLEN", "rbi:1:jobs") == "0"


@pytest.mark.parametrize(
    "env",
    [
        {"RBI_QUEUE": "127.0.0.1:6379"},
        {"RBI_QUEUE": "redis://:pass/word-to-hide@queue.invalid"},
        {"RBI_QUEUE": "redis://queue.invalid/first"},
        {"RBI_QUEUE": "redis://queue.invalid", "RBI_EXECUTOR": "http://runner.invalid"},
        {"RBI_EXECUTOR": "runner.invalid:8751"},
        {"RBI_EXECUTOR": "http://runner.invalid"},
    ],
)
def test_a_bad_setting_is_refused_before_there_is_a_run(rbi, env):
    path = rbi.write("mine.py", strategy())
    for command in (["run", "--code", path], ["serve", "--listen", "127.0.0.1:0"], ["worker"]):
        message = rbi.error(*command, env=env, expect=2)
        assert "RBI_" in message and "to-hide" not in message
    assert not list(rbi.home.glob("runs/*"))


def test_without_redis_a_run_waits_and_then_can_be_finished_here(rbi):
    with closed_port() as port:
        env = {"RBI_QUEUE": f"redis://127.0.0.1:{port}", "RBI_REMOTE_WAIT": "0.1"}
        run = rbi.run_code(strategy(), env=env, expect=5)
    assert f"cannot reach Redis at 127.0.0.1:{port}" in run["error"]["message"]
    assert "worker" not in rbi.json("resume", run["run"], env={"RBI_QUEUE": "sqlite"})["results"][0]
