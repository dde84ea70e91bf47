"""A machine that lets rbi down: no crash, no hang, a next step, and no run lost."""

import concurrent.futures
import contextlib
import os
import shutil
import signal
import sqlite3
import subprocess

import processes
import pytest
from loopback import Loopback
from model_server import delta, fenced, send
from pdfs import make_pdf
from product import Rbi, wait_for
from strategies import BUY_ONCE, IDEA, strategy

NEEDS_ROOT = pytest.mark.skipif(os.geteuid() != 0, reason="only root can mount a small disk")
IDLE = strategy()
FEW_BARS = ("--to", "2004-12-01")


@pytest.fixture(scope="module")
def stocked(tmp_path_factory):
    """A home with a finished run, and one that awaits approval."""
    rbi = Rbi(tmp_path_factory.mktemp("stocked"))
    done = rbi.run_code(BUY_ONCE)["run"]
    waiting = rbi.json("run", "--code", rbi.write("idle.py", IDLE), *FEW_BARS, expect=4)["run"]
    return rbi.home, done, waiting


@contextlib.contextmanager
def small_disk(rbi, stocked):
    rbi.home.mkdir()
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=2m", "none", rbi.home], check=True)
    try:
        shutil.copytree(stocked[0], rbi.home, dirs_exist_ok=True)
        yield
    finally:
        subprocess.run(["umount", rbi.home], check=True)


def fill(home, free_kib=0):
    (home / "ballast").unlink(missing_ok=True)
    (home / "ballast").write_bytes(b"x" * (shutil.disk_usage(home).free - free_kib * 1024))


def statuses(rbi):
    return {run["run"]: run["status"] for run in rbi.json("list")["runs"]}


@NEEDS_ROOT
def test_on_a_full_disk_runs_can_be_read_and_deleted(rbi, stocked):
    _, done, waiting = stocked
    with small_disk(rbi, stocked):
        fill(rbi.home)
        assert statuses(rbi) == {done: "done", waiting: "awaiting_approval"}
        for command in (["approve", waiting], ["rerun", done], ["token", "create", "a"]):
            assert "free some disk space" in rbi(*command, expect=5).stderr
        assert rbi.json("show", done, "--provenance")["provenance"]["intact"]
        rbi("delete", done, expect=0)
        assert statuses(rbi) == {waiting: "awaiting_approval"}


@NEEDS_ROOT
def test_a_disk_that_fills_at_any_point_of_a_run_loses_nothing(rbi, model, stocked):
    model.code, stages = fenced(IDLE), set()
    with small_disk(rbi, stocked):
        for free_kib in range(0, 1000, 32):
            fill(rbi.home, free_kib)
            finished = rbi("run", "--text", IDEA, "--approve", "--repairs=0", *FEW_BARS, "--json")
            if finished.code == 0:
                break
            assert finished.code == 5 and "free some disk space" in finished.stderr
            (rbi.home / "ballast").unlink()
            stages.add(finished.json.get("error", {}).get("stage"))
            if run := finished.json.get("run"):
                assert len(rbi.json("resume", run)["results"]) == 1
                assert rbi.json("show", run, "--provenance")["provenance"]["intact"]
                rbi("delete", run, expect=0)
            assert (
                sorted(statuses(rbi))
                == sorted(os.listdir(rbi.home / "runs"))
                == sorted(stocked[1:])
            )
    assert finished.code == 0 and len(stages) > 1, stages


@NEEDS_ROOT
def test_a_read_only_home_can_be_read_and_says_why_it_cannot_be_written(rbi, stocked):
    _, done, waiting = stocked
    with small_disk(rbi, stocked):
        subprocess.run(["mount", "-o", "remount,ro", rbi.home], check=True)
        assert statuses(rbi) == {done: "done", waiting: "awaiting_approval"}
        rbi("report", done, "--output", "report.html", expect=0)
        assert rbi.json("backup", "copy")["runs"] == 2
        code = rbi.write("idle.py", IDLE)
        for command in (["run", "--code", code], ["approve", waiting], ["delete", done]):
            assert "Read-only file system" in rbi(*command, expect=5).stderr
        assert "check its permissions" in rbi.error("serve", "--listen", "127.0.0.1:0", expect=5)


@pytest.mark.parametrize("damage", ["header", "pages", "cut short"])
def test_reindex_lists_every_run_after_any_damage_to_the_store(rbi, stocked, damage):
    shutil.copytree(stocked[0], rbi.home)
    before, store = rbi.json("list"), rbi.home / "rbi.db"
    whole = store.read_bytes()
    broken = {
        "header": b"not a database, " * 100,
        "pages": whole[:4096] + b"\xff" * (len(whole) - 4096),
        "cut short": whole[: len(whole) // 2],
    }[damage]
    store.write_bytes(broken)
    (rbi.home / "runs/0000dead").mkdir()
    assert "rbi reindex" in rbi.error("list", expect=5)
    assert rbi.json("show", stocked[1])["status"] == "done"

    report = rbi.json("reindex")
    assert [warning["kind"] for warning in report["warnings"]] == ["run_left_out", "new_store"]
    assert (rbi.home / report["damaged_store"]).read_bytes() == broken
    assert rbi.json("list") == before
    shutil.rmtree(rbi.home / "runs" / stocked[2])
    report = rbi.json("reindex")
    assert "damaged_store" not in report and stocked[2] in report["warnings"][-1]["message"]


def test_no_command_changes_a_newer_store_or_run(rbi, stocked):
    shutil.copytree(stocked[0], rbi.home)
    rbi.sql("PRAGMA user_version = 99")
    manifest = rbi.home / "runs" / stocked[1] / "manifest.json"
    manifest.write_text(manifest.read_text().replace('"format": 1', '"format": 99'))
    before, code = rbi.stored_bytes(), rbi.write("idle.py", IDLE)
    for command in (
        ["list"],
        ["reindex"],
        ["delete", stocked[1]],
        ["rerun", stocked[1]],
        ["run", "--code", code, *FEW_BARS],
        ["schedule", "tick"],
        ["serve", "--listen", "127.0.0.1:0"],
    ):
        assert "from a newer rbi" in rbi.error(*command, expect=2), command
    assert rbi.stored_bytes() == before


def test_ctrl_c_at_every_stage_leaves_a_run_that_goes_on(rbi, model):
    def hang(request):
        send(request, delta(content="half"))
        model.closing.wait(60)

    def interrupt(stage, condition, *command):
        with rbi.start(*command) as process:
            wait_for(lambda: condition(process))
            children = processes.descendants(process.pid)
            process.send_signal(signal.SIGINT)
            errors = process.communicate(timeout=60)[1].decode()
        assert process.returncode == -signal.SIGINT
        wait_for(lambda: not any(map(processes.is_alive, children)))
        (run,) = rbi.json("list")["runs"]
        assert (run["interrupted"], run["error"]["stage"]) == (True, stage)
        assert f"rbi resume {run['run']}" in errors

    slow = "for _ in range(10_000_000): pass"
    model.script, model.code = [hang, None, hang], fenced(strategy("self.buy(size=1)", slow))
    with Loopback(hang) as site:
        source = ("--pdf", f"{site.url}/paper.pdf", "--approve", "--to", "2004-08-24")
        interrupt("ingest", lambda _: site.requests, "run", *source)
        site.answer = lambda request: request.reply(make_pdf(IDEA))
        interrupt("research", lambda _: len(model.script) == 2, "resume", "last")
    interrupt("generate", lambda _: not model.script, "resume", "last")
    interrupt("execute", lambda process: processes.wait_for_sealed(process.pid), "resume", "last")
    checking = lambda process: any(b"bars hidden" in line for line in process.stderr)  # noqa: E731
    interrupt("execute", checking, "resume", "last")
    run = rbi.json("resume", "last")
    assert len(run["results"]) == 1 and len(model.requests) == 4
    assert rbi.json("show", "last", "--provenance")["provenance"]["intact"]


def test_twenty_processes_share_a_new_home(rbi):
    code = rbi.write("idle.py", IDLE)

    def use(number):
        flags = ("--code", code, *FEW_BARS, "--cash", 1000 + number)
        run = rbi.json("run", *flags, expect=4)["run"]
        assert run in statuses(rbi)
        if number % 5 == 0:
            assert (
                rbi.json("approve", run)["results"][0]["metrics"]["equity_final"] == 1000 + number
            )
        if number % 5 == 1:
            rbi("delete", run, expect=0)
        return run, ["done", None, *["awaiting_approval"] * 3][number % 5]

    with concurrent.futures.ThreadPoolExecutor(20) as pool:
        expected = {run: status for run, status in pool.map(use, range(20)) if status}
    assert statuses(rbi) == expected and len(expected) == 16
    with contextlib.closing(sqlite3.connect(rbi.home / "rbi.db")) as store:
        assert store.execute("PRAGMA integrity_check").fetchone() == ("ok",)
        assert store.execute("PRAGMA journal_mode").fetchone() == ("wal",)
