"""Limits, the queue, crashes, stopping, backups and deletion."""

import contextlib
import json
import re
import shutil
import signal
import sqlite3
import time
from collections import Counter

import processes
from product import ROOT, Rbi, wait_for
from served import HOSTILE, PAPER, PRICES, check_contract, serving, wait_for_reasoning
from service import API, Service, multipart
from strategies import BUY_ONCE, IDEA, SMA_CROSS


def crash_and_restart(service):
    children = processes.descendants(service.process.pid)
    assert service.stop(signal.SIGKILL) == -signal.SIGKILL
    wait_for(lambda: not any(map(processes.is_alive, children)))
    service.start()


def wait_for_room_in(period):
    """So that the minute or the day does not turn in the middle of a test."""
    wait_for(lambda: time.time() % period < period - 5)


def usage(client):
    return {name: one["used"] for name, one in client.get(f"{API}/account").json["limits"].items()}


def test_after_kill_9_each_of_50_accepted_runs_finishes_exactly_once(tmp_path):
    with serving(tmp_path) as service:
        client = service.client(concurrent_runs=0)
        client.put(f"{API}/data/few", PRICES, expect=200)
        held, release = service.model.held_idea()
        ideas = [f"Buy on day {n} of the year. {IDEA}" for n in range(47)]
        bodies = [{"text": held}, {"code": BUY_ONCE, "approve": True}]
        bodies += [{"text": idea} for idea in ideas] + [{"code": BUY_ONCE, "approve": True}]

        def submit_all():
            return [
                client.post(
                    f"{API}/runs", body | {"data": ["few"]}, headers={"Idempotency-Key": n}
                ).json["run"]
                for n, body in enumerate(bodies)
            ]

        runs = submit_all()
        service.rbi("account", "set", client.account, "concurrent_runs=2", expect=0)
        wait_for_reasoning(client, runs[0])
        next(event for event in client.events(runs[1]) if event.get("stage") == "execute")
        crash_and_restart(service)  # with one run at the model, and one in the sandbox
        release.set()
        client.wait(runs[20])
        crash_and_restart(service)  # wherever the work then is

        assert submit_all() == runs
        ended = [client.wait(run) for run in runs]
        assert Counter(run["status"] for run in ended) == {"awaiting_approval": 48, "done": 2}
        assert [len(run["attempts"]) for run in ended] == [1] * 50
        assert [len(run["results"]) for run in ended if run["status"] == "done"] == [1, 1]
        assert {path.name for path in (service.rbi.home / "runs").iterdir()} == set(runs)
        assert len(client.runs("limit=200")) == 50
        # Only a question that was open at a crash is asked again, and two can have been.
        assert 47 <= sum(map(service.model.asked_about, ideas)) <= 49
    finished = Counter(line["run"] for line in service.log() if line.get("end") == "finished")
    assert set(finished.values()) == {1}


def test_a_sweep_that_is_cut_off_in_its_chosen_points_test_is_finished(tmp_path):
    with serving(tmp_path) as service:
        client = service.client()
        code = BUY_ONCE.replace("(Strategy):\n", "(Strategy):\n    units = 1\n")
        year = {"from": "2012"}
        run = client.wait(client.submit(code=code, approve=True, data_options=year))["run"]
        client.act(run, "sweep", {"params": ["units=2,3"]}, expect=202)
        stages = (event.get("stage") for event in client.events(run))
        assert "sweep" in stages and "execute" in stages  # in that order
        crash_and_restart(service)
        assert len(client.wait(run)["results"]) == 2
        (sweep,) = client.get(f"{API}/runs/{run}/sweeps").json["sweeps"]
        assert sweep["chosen"]["result"] == 2


def test_a_crash_before_a_files_new_version_leaves_the_old_one_valid(rbi):
    run = rbi.json("run", "--code", rbi.write("mine.py", BUY_ONCE), expect=4)["run"]
    path = rbi.home / "runs" / run / "manifest.json"
    manifest = json.loads(path.read_text())
    manifest["replacing"] = {"file": "source.py", "sha256": manifest["files"]["source.py"]}
    manifest["files"]["source.py"] = "0" * 64
    path.write_text(json.dumps(manifest))
    rbi("show", run, "--provenance", expect=0)
    rbi("resume", run, expect=4)
    rbi("show", run, "--provenance", expect=0)


def test_sigterm_ends_streams_and_puts_unfinished_work_back(tmp_path):
    with serving(tmp_path) as service:
        client = service.client()
        idea, release = service.model.held_idea()
        run = client.submit(text=idea)
        events = client.events(run)
        next(event for event in events if event["type"] == "reasoning")
        workers = processes.descendants(service.process.pid)
        assert service.stop() == 0
        assert "end" not in [event["type"] for event in events]
        assert workers and not any(map(processes.is_alive, workers))
        assert [line["end"] for line in service.log() if "end" in line] == ["put_back"]
        release.set()
        service.start()
        assert client.wait(run)["status"] == "awaiting_approval"


def test_a_job_that_takes_too_long_fails_and_frees_its_worker(tmp_path):
    with serving(tmp_path, RBI_SERVE_JOB_TIMEOUT="0.5") as service:
        client = service.client()
        run = client.wait(client.submit(text=service.model.held_idea()[0]))
        assert run["status"] == "failed" and "limit of 0.5 s" in run["error"]["message"]
        assert usage(client)["concurrent_runs"] == 0


def test_one_accounts_backlog_does_not_starve_another(tmp_path):
    with serving(tmp_path, "--workers", "1") as service:
        busy, other = service.client(), service.client()
        idea, release = service.model.held_idea()
        backlog = [busy.submit(text=idea)] + [busy.submit(code=HOSTILE) for _ in range(3)]
        late = [other.submit(code=HOSTILE) for _ in range(2)]
        release.set()
        busy.wait(backlog[-1])
    order = [line["run"] for line in service.log() if line["event"] == "job_started"]
    assert order == [backlog[0], late[0], backlog[1], late[1], *backlog[2:]]


def test_limits_on_runs_and_requests_hold_across_a_crash(tmp_path):
    with serving(tmp_path) as service:
        runner = service.client(concurrent_runs=1, queued_runs=1)
        running = runner.submit(text=service.model.held_idea()[0])
        wait_for_reasoning(runner, running)
        queued = runner.submit(code=HOSTILE)
        talker, other = service.client(requests_per_minute=3), service.client()
        wait_for_room_in(60)
        minute = time.time() // 60
        assert [talker.get(f"{API}/runs").status for _ in range(2)] == [200, 200]
        crash_and_restart(service)

        answers = [talker.get(f"{API}/runs") for _ in range(4)]
        allowed = 1 if time.time() // 60 == minute else 3
        assert sum(answer.status == 200 for answer in answers) <= allowed
        assert answers[0].status == 200 and 1 <= int(answers[-1].headers["Retry-After"]) <= 60
        assert other.wait(other.submit(code=HOSTILE))["status"] == "rejected"
        assert [runner.run(run)["status"] for run in (running, queued)] == ["running", "queued"]
        assert "queued_runs" in runner.post(f"{API}/runs", {"code": HOSTILE}, expect=429).message


def test_limits_on_tokens_uploads_and_disk_hold_across_a_crash(tmp_path):
    with serving(tmp_path) as service:
        client = service.client(model_tokens_per_day=300, upload_bytes=len(PRICES))
        wait_for_room_in(86400)
        first = client.wait(client.submit(text=IDEA))
        assert usage(client)["model_tokens_per_day"] == 2 * (100 + 50)
        client.put(f"{API}/data/mine", PRICES, expect=200)
        full = usage(client)["disk_bytes"]
        assert full > 2148 * 48  # the snapshot of sample:GOOG
        crash_and_restart(service)

        second = client.wait(client.submit(text=IDEA))
        assert "model_tokens_per_day" in second["error"]["message"]
        assert len(service.model.requests) == 2
        form, headers = multipart(("file", PAPER, "paper.pdf"))
        client.post(f"{API}/runs", form, headers=headers, expect=413)
        for body in (PRICES + b"\n", iter([PRICES, b"\n"])):
            assert "upload_bytes" in client.put(f"{API}/data/more", body, expect=413).message

        service.rbi("account", "set", client.account, f"disk_bytes={full}", expect=0)
        assert "disk_bytes" in client.post(f"{API}/runs", {"code": HOSTILE}, expect=429).message
        client.put(f"{API}/data/more", PRICES, expect=429)
        for run in (first, second):
            client.delete(f"{API}/runs/{run['run']}", expect=204)
        assert usage(client)["disk_bytes"] < full - 2148 * 48
        client.put(f"{API}/data/more", PRICES, expect=200)

        leaver = service.client()
        run = leaver.submit(text=service.model.held_idea()[0])
        wait_for_reasoning(leaver, run)
        leaver.act(run, "cancel", expect=200)
        assert usage(leaver)["model_tokens_per_day"] > 0


def test_deleting_an_account_removes_all_of_its_things_and_no_others(tmp_path):
    with serving(tmp_path) as service:
        rbi, stays = service.rbi, service.client()
        stays.put(f"{API}/data/mine", PRICES, expect=200)
        kept = stays.wait(stays.submit(code=SMA_CROSS, data=["mine"]))
        before = set(rbi.home.rglob("*"))
        for delete in (
            lambda client: client.delete(f"{API}/account?confirm=gone", expect=204),
            lambda client: rbi("account", "delete", client.account, expect=0),
        ):
            gone = service.client("gone", concurrent_runs=1)
            assert gone.runs() == []
            gone.put(f"{API}/data/mine", PRICES, expect=200)
            browser = service.browser(gone)
            working = gone.submit(text=service.model.held_idea()[0], data=["mine"])
            queued = rbi.home / "runs" / gone.submit(code=SMA_CROSS)
            shutil.copytree(queued, queued.with_name("00000000"))  # as a crash before a 202 leaves
            wait_for_reasoning(gone, working)
            delete(gone)
            assert [client.get(f"{API}/runs").status for client in (gone, browser)] == [401, 401]
            assert set(rbi.home.rglob("*")) == before
        with contextlib.closing(sqlite3.connect(rbi.home / "rbi.db")) as store:
            traces = [line for line in store.iterdump() if re.search("['\"]gone['\"]", line)]
        assert len(traces) == 2 and all("account_deleted" in line for line in traces)
        assert stays.run(kept["run"]) == kept
        assert "stays" in rbi.error("account", "delete", "local", expect=2)
        assert "cannot name" in rbi.error("token", "create", "../x", expect=2)


def test_a_backup_of_a_working_server_can_be_served(tmp_path):
    restored = Rbi(tmp_path / "elsewhere")
    restored.folder.mkdir()
    with serving(tmp_path) as service:
        client = service.client()
        client.put(f"{API}/data/mine", PRICES, expect=200)
        idea, release = service.model.held_idea()
        run = client.submit(text=idea, data=["mine"])
        wait_for_reasoning(client, run)
        assert service.rbi.json("backup", restored.home)["runs"] == 1
        assert "exists" in service.rbi.error("backup", restored.home, expect=2)
        assert "inside" in service.rbi.error("backup", service.rbi.home / "runs/copy", expect=2)
        assert not any(path.stat().st_mode & 0o077 for path in restored.home.rglob("*"))

        release.set()
        restored.env |= service.model.env
        with Service(restored, check=check_contract) as client.service:
            assert client.wait(run)["status"] == "awaiting_approval"
            assert client.get(f"{API}/data").json["data"][0]["spec"] == "mine"


def test_metrics_and_the_log_count_what_was_done(tmp_path):
    with serving(tmp_path) as service:
        client, operator = service.client(), service.client("local")
        client.wait(client.submit(code=HOSTILE))
        client.get("/a%22%0A%1B[2J", expect=404)
        client.get("/metrics", expect=403)
        wait_for(lambda: b"rbi_jobs_total{" in operator.get("/metrics").body)
        lines = operator.get("/metrics", expect=200).body.decode().splitlines()
        samples = dict(line.rsplit(" ", 1) for line in lines if not line.startswith("#"))
        assert samples['rbi_runs{status="rejected"}'] == "1"
        assert samples['rbi_jobs_total{end="finished"}'] == "1"
        assert (
            samples[f'rbi_http_requests_total{{method="POST",route="{API}/runs",status="202"}}']
            == "1"
        )
    (odd,) = (line for line in service.log() if line.get("status") == 404)
    assert (odd["path"], odd["account"]) == ('/a"', client.account)


def test_the_command_lines_runs_from_schema_1_belong_to_local_and_are_paged_by_rank(rbi):
    old = rbi.json("run", "--code", rbi.write("mine.py", SMA_CROSS), expect=4)
    (rbi.home / "rbi.db").unlink()
    sharpes = {f"0000000{n}": sharpe for n, sharpe in enumerate([0.5, 2, None, 0.5, -1, 0.5])}
    with contextlib.closing(sqlite3.connect(rbi.home / "rbi.db")) as store, store:
        store.executescript((ROOT / "store/sql/migration-1.sql").read_text())
        store.execute("PRAGMA user_version = 1")
        for run in (old["run"], *sharpes):
            document = json.dumps(old | {"run": run})
            store.execute("INSERT INTO runs (id, document) VALUES (?, ?)", (run, document))
        for run, sharpe in sharpes.items():
            result = json.dumps(
                {"data": "d", "strategy": "S", "metrics": {"sharpe": sharpe, "trades": 9}}
            )
            store.execute(
                "INSERT INTO results (run, number, document) VALUES (?, 1, ?)", (run, result)
            )

    with Service(rbi, check=check_contract) as service:
        local = service.client("local")
        assert local.get(f"{API}/runs/{old['run']}/review").json["code"] == SMA_CROSS
        assert service.client().runs() == []
        ranked, cursor = [], ""
        while cursor is not None:
            page = local.get(f"{API}/runs?sort=sharpe&limit=2&cursor={cursor}").json
            ranked += [run["run"] for run in page["runs"]]
            cursor = page["next"]
        assert ranked == [f"0000000{n}" for n in (1, 5, 3, 0, 4)] + [old["run"], "00000002"]
