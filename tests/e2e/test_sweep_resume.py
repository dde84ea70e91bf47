"""A sweep that is stopped goes on, and ends as one that never was."""

import contextlib
import json
import shutil
import signal

import pytest
from fleet import Machine, Redis
from product import Rbi, wait_for
from service import API, Service
from test_sweep import TREND, prices

# The last point never ends, unless there is too little memory for it to start.
CODE = "import numpy as np\n" + TREND.replace(
    "    def init(self):\n",
    """    def init(self):
        if self.period == 24:
            room = np.empty(2**27)
            while room.size:
                pass
""",
)
TIGHT = {"RBI_LIMIT_MEMORY": "1000"}
GRID = ("--param", "period=2:24:2")
POINTS = 12


def noted(home):
    return sum(path.read_text().count("\n") - 1 for path in home.glob("runs/*/.sweep-*"))


def stop_sweep(rbi, how=signal.SIGKILL):
    """Returns what it had written to the terminal."""
    with rbi.start("sweep", "last", *GRID) as process:
        try:
            wait_for(lambda: noted(rbi.home) == POINTS - 1)
        finally:
            process.send_signal(how)
        return process.communicate()[1].decode()


def timeless(sweep):
    return sweep | {"created": None}


def copy_of(rbi, folder):
    copy = Rbi(folder)
    shutil.copytree(rbi.home, copy.home)
    return copy


@pytest.fixture(scope="module")
def started(tmp_path_factory):
    rbi = Rbi(tmp_path_factory.mktemp("started"))
    rbi.run_code(CODE, "--data", rbi.write("prices.csv", prices()), "--exclusive-orders")
    return rbi


@pytest.fixture(scope="module")
def whole(started, tmp_path_factory):
    rbi = copy_of(started, tmp_path_factory.mktemp("whole"))
    return timeless(rbi.json("sweep", "last", *GRID, env=TIGHT)["sweep"])


@pytest.fixture(scope="module")
def killed(started, tmp_path_factory):
    rbi = copy_of(started, tmp_path_factory.mktemp("killed"))
    stop_sweep(rbi)
    return rbi


def test_resume_goes_on_after_ctrl_c(started, whole, tmp_path):
    rbi = copy_of(started, tmp_path)
    assert "rbi resume" in stop_sweep(rbi, signal.SIGINT)
    assert "A sweep was stopped" in rbi("show", "last", expect=0).stdout
    finished = rbi("resume", "last", "--json", env=TIGHT, expect=0)
    leaders = {fold["point"] for fold in whole["walk_forward"]["folds"]}
    assert (
        f"resuming: {POINTS - 1 - len(leaders)} of {POINTS} combinations are done"
        in finished.stderr
    )
    assert timeless(finished.json["sweep"]) == whole
    assert not list(rbi.home.glob("runs/*/.sweep-*"))
    assert "sweep" not in rbi.json("resume", "last")


def test_the_same_command_goes_on_after_a_kill_that_tore_the_last_write(killed, whole, tmp_path):
    rbi = copy_of(killed, tmp_path)
    (journal,) = rbi.home.glob("runs/*/.sweep-*")
    journal.write_bytes(journal.read_bytes()[:-30])
    finished = rbi("sweep", "last", *GRID, "--json", env=TIGHT, expect=0)
    assert "resuming" in finished.stderr
    assert timeless(finished.json["sweep"]) == whole
    rbi("show", "last", "--provenance", expect=0)


@pytest.mark.plain
@pytest.mark.parametrize("command", [("resume", "last"), ("sweep", "last", *GRID)])
def test_a_kill_in_the_chosen_points_test_makes_no_second_sweep(killed, whole, tmp_path, command):
    rbi = copy_of(killed, tmp_path)
    (run,) = rbi.home.glob("runs/*")
    with rbi.start("resume", "last", env=TIGHT) as process:
        next(line for line in process.stderr if line.startswith(b"execute"))
        process.kill()
    assert "result" not in json.loads((run / "sweeps/1.json").read_text())["chosen"]
    assert timeless(rbi.json(*command, env=TIGHT)["sweep"]) == whole


def edit_code(rbi):
    (path,) = rbi.home.glob("runs/*/strategy.py")
    path.write_text(path.read_text().replace("fillna(0)", "fillna(0.0)"))
    return (*GRID, "--approve")


def change_data(rbi):
    return (*GRID, "--data", rbi.write("other.csv", prices(trend=0.001)))


def change_settings(rbi):
    rbi("rerun", "last", "--data", rbi.write("prices.csv", prices()), "--cash", 9000, expect=0)
    return GRID


def change_grid(rbi):
    return ("--param", "period=2:8:2")


@pytest.mark.plain
@pytest.mark.parametrize("change", [edit_code, change_data, change_settings, change_grid])
def test_a_sweep_that_differs_takes_no_old_points(killed, tmp_path, change):
    rbi = copy_of(killed, tmp_path)
    assert "resuming" not in rbi("sweep", "last", *change(rbi), env=TIGHT, expect=0).stderr
    assert "sweep" not in rbi.json("resume", "last")


def test_the_points_of_a_sweep_that_never_ended_are_trials_in_any_run(killed, tmp_path):
    rbi = copy_of(killed, tmp_path)
    path = rbi.write("prices.csv", prices())
    (result,) = rbi.run_code(TREND, "--data", path)["results"]
    assert result["trials"] == (POINTS - 1) + 1  # the first run's period is among the points


def test_a_servers_sweep_spreads_over_workers_shows_progress_and_outlives_a_crash(
    started, whole, tmp_path
):
    rbi = copy_of(started, tmp_path)
    (run,) = (path.name for path in rbi.home.glob("runs/*"))
    with contextlib.ExitStack() as stack:
        queue = {"RBI_QUEUE": stack.enter_context(Redis(tmp_path)).url}
        env = queue | {"RBI_WORKER_GRACE": "0"}
        workers = [
            stack.enter_context(Machine(tmp_path / name, "worker", "--slots", "1", env=env))
            for name in ("one", "two")
        ]
        rbi.env |= queue | {"PATH": "/nonexistent"}  # so it has no sandbox of its own
        service = stack.enter_context(Service(rbi))
        client = service.client("local")
        client.act(run, "sweep", {"params": [GRID[1]]}, expect=202)
        shown = next(event for event in client.events(run) if event["type"] == "progress")
        assert shown["text"] == f"1 of {POINTS} combinations, 0 failed"
        wait_for(lambda: noted(rbi.home) == POINTS - 1)
        assert all(worker.events("backtest") for worker in workers)

        service.stop(signal.SIGKILL)
        rbi.env |= TIGHT
        service.start()
        client.wait(run)
        (sweep,) = client.get(f"{API}/runs/{run}/sweeps").json["sweeps"]
        steps = [event.get("text", "") for event in client.events(run)]
    assert timeless(sweep) == whole
    assert any(step.startswith("resuming") for step in steps)


@pytest.mark.plain
def test_the_api_resumes_a_sweep_that_was_cancelled(started, whole, tmp_path):
    rbi = copy_of(started, tmp_path)
    (run,) = (path.name for path in rbi.home.glob("runs/*"))
    with Service(rbi) as service:
        client = service.client("local")
        client.act(run, "sweep", {"params": [GRID[1]]}, expect=202)
        wait_for(lambda: noted(rbi.home) == POINTS - 1)
        client.act(run, "resume", expect=409)
        client.act(run, "cancel", expect=200)
        service.stop()
        rbi.env |= TIGHT
        service.start()
        client.act(run, "resume", expect=202)
        client.wait(run)
        (sweep,) = client.get(f"{API}/runs/{run}/sweeps").json["sweeps"]
        assert any(event.get("text", "").startswith("resuming") for event in client.events(run))
        client.act(run, "resume", expect=409)
    assert timeless(sweep) == whole
