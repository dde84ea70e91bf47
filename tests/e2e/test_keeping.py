"""Nothing that rbi has stored is lost unnoticed, and nothing that it needs no more is kept."""

import os
import re
import subprocess
from pathlib import Path

import pytest
from product import ROOT
from served import serving
from service import API
from sources import GOOG
from strategies import BUY_ONCE, SMA_CROSS

pytestmark = pytest.mark.warm


def write_bars(rbi, name="bars.csv", count=300):
    return rbi.write(name, GOOG[:count].to_csv(index_label="Date"))


def snapshots(rbi):
    return {path.stem for path in rbi.home.glob("data/snapshots/*.bars")}


def test_no_output_replaces_an_input_or_a_file_of_rbis_own(rbi):
    bars, series = write_bars(rbi), write_bars(rbi, "vix.csv")
    named, other = write_bars(rbi, "named.csv"), write_bars(rbi, "other.csv")
    rbi.json("data", "add", "named", named)
    rbi.run_code(BUY_ONCE, "--data", other)
    run = rbi.run_code(BUY_ONCE, "--data", bars, "--with", "VIX=vix.csv")
    (rbi.folder / "link").symlink_to(rbi.home / "rbi.db")
    inputs = [bars, series, named, other, "mine.py", "./bars.csv"]
    own = [rbi.home / "rbi.db", "link", Path(run["dir"], "manifest.json"), rbi.home / "data/new"]
    for path in inputs + own:
        before = (rbi.folder / path).exists() and (rbi.folder / path).read_bytes()
        for command in ("export", "report"):
            assert "will not write there" in rbi.error(command, "last", "--output", path, expect=2)
        assert before == ((rbi.folder / path).exists() and (rbi.folder / path).read_bytes())
    for _ in range(2):
        rbi("export", "last", "--output", "results.csv", expect=0)


@pytest.mark.parametrize("loss", ["deleted", "emptied"])
def test_a_lost_store_is_noticed_and_so_is_each_schedule_that_it_held(rbi, loss):
    run = rbi.run_code(SMA_CROSS, "--data", write_bars(rbi))["run"]
    schedule = rbi.json("schedule", "add", run)["id"]
    (rbi.home / "rbi.db").unlink()
    if loss == "emptied":
        (rbi.home / "rbi.db").touch()
        checks = {check["name"]: check for check in rbi.json("doctor", expect=5)["checks"]}
        assert "rbi reindex" in checks["store"]["message"]

    listed = rbi("list", expect=0)
    assert run in listed.stdout and "the database lacked 1 run" in listed.stderr
    (report,) = rbi.json("schedule", "tick", expect=5)["schedules"]
    assert (report["schedule"], report["outcome"]) == (schedule, "failed")
    assert f"{schedule} of run {run} is not running" in rbi("schedule", "list").stderr

    rbi.json("schedule", *(("add", run) if loss == "deleted" else ("remove", schedule)))
    assert len(rbi.json("schedule", "tick")["schedules"]) == (loss == "deleted")


def test_a_run_after_a_lost_store_counts_the_earlier_trials(rbi):
    rbi.run_code(SMA_CROSS, "--data", write_bars(rbi))
    (rbi.home / "rbi.db").unlink()
    assert rbi.run_code(BUY_ONCE, "--data", "bars.csv")["results"][0]["trials"] == 2


def test_a_damaged_run_shows_in_its_schedule_and_fails_a_backup(rbi):
    run = rbi.run_code(SMA_CROSS, "--data", write_bars(rbi))
    rbi.json("schedule", "add", run["run"])
    Path(run["dir"], "results/1/trades.csv").write_text("")
    assert "trades.csv has changed" in rbi.error("backup", "first", expect=2)

    Path(run["dir"], "manifest.json").write_text("{")
    assert "failing" in rbi("schedule", "list", expect=0).stdout
    assert "manifest.json is damaged" in rbi.error("backup", "second", expect=2)
    assert (rbi.folder / "second/runs" / run["run"] / "results/1/result.json").exists()


@pytest.mark.plain
def test_all_that_a_command_wrote_is_on_the_disk_when_it_ends(rbi):
    calls = "rename,mkdir,fsync,fdatasync,pwrite64"
    command = ["strace", "-y", "-e", calls, "-o", "calls", ROOT / "build/bin/rbi", "run", "--code"]
    command.append(rbi.write("mine.py", BUY_ONCE))
    finished = subprocess.run(command, cwd=rbi.folder, env=rbi.env, stdin=subprocess.DEVNULL)
    assert finished.returncode == 4
    unsynced, renames = set(), 0
    for line in (rbi.folder / "calls").read_text().splitlines():
        if made := re.match(r'(rename|mkdir)\(.*"(.*)".* = 0', line):
            unsynced.add(str(Path(made[2]).parent))
            renames += made[1] == "rename"
        elif written := re.match(r"pwrite64\(\d+<(.*-wal)>", line):
            unsynced.add(written[1])
        elif synced := re.match(r"f(?:data)?sync\(\d+<(.*)>", line):
            unsynced.discard(synced[1])
    assert (unsynced, renames > 5) == (set(), True)


def test_bars_are_freed_once_no_run_or_name_needs_them(rbi):
    own = "import pandas as pd\nfrom backtesting import Backtest\n"
    own += f"{BUY_ONCE}\nBacktest(pd.read_csv('x.csv', index_col=0)[50:], Test).run()"
    rbi.json("data", "add", "named", write_bars(rbi, count=200))
    first = rbi.run_code(BUY_ONCE, "--data", "named")
    rbi.json("data", "add", "named", write_bars(rbi, count=250))
    (named,) = snapshots(rbi) - {first["results"][0]["data_sha256"]}
    script = rbi.run_code(own, "--data", write_bars(rbi))
    waiting = rbi.json("run", "--code", "mine.py", "--data", "sample:GOOG", expect=4)
    assert len(snapshots(rbi)) == 5

    rbi.json("delete", first["run"])
    assert len(snapshots(rbi)) == 4
    assert rbi.json("show", script["run"], "--provenance")["provenance"]["intact"]
    Path(waiting["dir"], "manifest.json").write_text("{")
    rbi.json("delete", script["run"])
    assert len(snapshots(rbi)) == 4  # the damaged run may need any of them
    rbi.json("delete", waiting["run"])
    assert snapshots(rbi) == {named}
    rbi.json("data", "add", "named", write_bars(rbi, count=260))
    assert named not in snapshots(rbi)


def test_bars_that_a_run_has_saved_and_not_yet_named_are_not_freed(rbi):
    old = rbi.json("run", "--code", rbi.write("mine.py", BUY_ONCE), expect=4)["run"]
    os.mkfifo(rbi.folder / "later.csv")
    flags = "--data", write_bars(rbi), "--data", "later.csv", "--approve"
    command = [rbi.program, "run", "--code", "mine.py", *flags]
    with subprocess.Popen(command, cwd=rbi.folder, env=rbi.env) as process:
        with open(rbi.folder / "later.csv", "w") as pipe:
            rbi.json("delete", old)
            pipe.write(GOOG[:200].to_csv(index_label="Date"))
        assert process.wait() == 0


@pytest.mark.plain
def test_the_account_local_gets_its_room_back(tmp_path):
    with serving(tmp_path) as service:
        client = service.client("local")
        client.put(f"{API}/data/big", GOOG.to_csv(index_label="Date"), expect=200)
        assert len(snapshots(service.rbi)) == 1
        client.delete(f"{API}/data/big", expect=204)
        assert snapshots(service.rbi) == set()


@pytest.mark.parametrize(
    ("line", "code", "words"),
    [
        ("RBI_LLM_MODLE=x", 2, "write RBI_LLM_MODEL"),
        ("deepseek_api_key=sk-a1b2c3d4e5", 2, "write DEEPSEEK_API_KEY"),
        ("RBI_LANGUAGE_MODEL=x", 2, "no setting RBI_LANGUAGE_MODEL"),
        ("HTTPS_PROXY=x", 0, "no setting HTTPS_PROXY"),
        ("skA1b2c3d4e5==", 0, "no setting of that name"),
    ],
)
def test_a_setting_that_rbi_lacks_is_named_with_its_line(rbi, line, code, words):
    rbi.write("config/rbi/config", f"# mine\n{line}\n")
    errors = rbi("list", env={"XDG_CONFIG_HOME": str(rbi.folder / "config")}, expect=code).stderr
    assert "config:2" in errors and words in errors and "1b2c3" not in errors


def test_every_setting_in_the_code_may_stand_in_the_config_file():
    name = re.compile(r'"(RBI_[A-Z_]+|[A-Z]+_API_[A-Z_]+)"')
    known = ROOT / "base/variables.c"
    folders = set(ROOT.iterdir()) - {ROOT / "tests", ROOT / "build", ROOT / "bench"}
    sources = {path for folder in folders for path in folder.rglob("*.[ch]")} - {known}
    used = {found for path in sources for found in name.findall(path.read_text())}
    assert used - {"RBI_"} == set(name.findall(known.read_text()))
