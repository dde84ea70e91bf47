"""What each release stored still opens whole. Never edit a file in stored/.

To add this release's: build/tools/bin/python tests/e2e/test_stored_homes.py
"""

import itertools
import json
import math
import shutil
import tarfile
import tempfile
from datetime import date, timedelta
from pathlib import Path

import pytest
from model_server import Model
from price_files import HEADER
from product import Rbi
from service import Client, Service
from strategies import BUY_ONCE, IDEA, SMA_CROSS, strategy

STORED = Path(__file__).parent / "stored"
BATCH = ("batch", "list.txt", "--data", "waves", "--to", "2020-12-31", "--approve")
HALF_EACH = """from rbi import Portfolio

class HalfEach(Portfolio):
    def weights(self, data):
        return data.Close.resample("ME").last() * 0 + 0.5
"""


def add_waves(rbi, count):
    """Made-up daily bars, under a name, so that no run depends on a path."""
    prices = [round(100 + 10 * math.sin(i / 9) + i / 20, 2) for i in range(count + 1)]
    rows = [
        f"{date(2020, 1, 1) + timedelta(i)},{a},{max(a, b) + 1},{min(a, b) - 1},{b},1000\n"
        for i, (a, b) in enumerate(itertools.pairwise(prices))
    ]
    rbi("data", "add", "waves", rbi.write("waves.csv", HEADER + "".join(rows)), expect=0)


def observe(rbi):
    runs = [run["run"] for run in rbi.json("list")["runs"]]
    commands = ["list", "data list", "schedule list", "token list", "account show alice"]
    return {c: rbi.json(*c.split()) for c in (*commands, *(f"show {run}" for run in runs))}


def store_this_release():
    """One of each thing that a home can hold. The model's answers are the test server's."""
    with tempfile.TemporaryDirectory(prefix="rbi-") as folder, Model() as model:
        rbi = Rbi(Path(folder))
        rbi.env |= model.env
        add_waves(rbi, 400)
        data = ("--data", "waves", "--exclusive-orders", "--published", "2020-06")
        scheduled = rbi.json("run", "--text", IDEA, *data, "--approve")["run"]
        rbi("sweep", scheduled, "--param", "fast=5:15:5", expect=0)
        rbi("schedule", "add", scheduled, "--every", "366d", expect=0)
        waiting = rbi.json("revise", scheduled, "Keep it as it is", expect=4)["run"]
        rbi.run_code("import helpers\n" + BUY_ONCE, *data, expect=3)
        rbi.run_code(strategy("1 / 0"), *data, expect=1)
        rbi("data", "add", "twin", "waves.csv", "--market", "stocks", "--to", "2020-12", expect=0)
        sources = ("--universe", "waves", "--universe", "twin", "--with", "SWELL=waves")
        rbi.run_code(HALF_EACH, *sources, "--slippage", "1bp")
        rbi.write("list.txt", "Buy when the averages cross\n")
        rbi(*BATCH, expect=0)
        add_waves(rbi, 450)
        rbi("schedule", "tick", expect=0)
        with Service(rbi, "--workers", "0") as service:
            client = service.client("alice", queued_runs=7)
            queued = client.submit(code=SMA_CROSS, data=["sample:BTCUSD"], approve=True)
        facts = {"scheduled": scheduled, "waiting": waiting, "queued": queued}
        facts |= {"headers": client.headers, "seen": observe(rbi)}
        rbi.write("facts.json", json.dumps(facts, indent=1))
        STORED.mkdir(exist_ok=True)
        with tarfile.open(STORED / f"{rbi.json('--version')['version']}.tar.xz", "x:xz") as archive:
            for name in ("rbi-home", "facts.json", "list.txt"):
                archive.add(rbi.folder / name, name)


# Where the home is, and what the clock decides.
MOVING = {"dir", "requests_per_minute", "model_tokens_per_day"}


def assert_holds(now, then, place):
    """A later release may add fields, and may not change or drop one."""
    if isinstance(then, dict):
        for key in then.keys() - MOVING:
            assert key in now, f"{place}.{key}"
            assert_holds(now[key], then[key], f"{place}.{key}")
    elif isinstance(then, list):
        assert len(now) == len(then), place
        for index, pair in enumerate(zip(now, then, strict=True)):
            assert_holds(*pair, f"{place}[{index}]")
    else:
        assert now == then, place


@pytest.mark.parametrize("release", sorted(STORED.glob("*.tar.xz")), ids=lambda path: path.name)
def test_a_stored_home_opens_whole_and_its_work_goes_on(rbi, release):
    shutil.unpack_archive(release, rbi.folder)
    facts = json.loads((rbi.folder / "facts.json").read_text())
    seen = observe(rbi)
    del seen["data list"]["data"][len(facts["seen"]["data list"]["data"]) :]  # later samples
    assert_holds(seen, facts["seen"], "seen")
    for run in rbi.json("list")["runs"]:
        assert rbi.json("show", run["run"], "--provenance")["provenance"]["intact"]
    results = rbi.json("show", facts["scheduled"])["results"]
    is_first = release.name == "0.1.0.tar.xz"
    assert {result["rules"] for result in results} == {"library" if is_first else "rbi"}
    # The first release's results have the standard Sharpe ratio only among their tests of luck.
    old = facts["seen"][f"show {facts['scheduled']}"]["results"][0]
    shown = " ".join(rbi("show", facts["scheduled"], expect=0).stdout.split())
    assert f"Sharpe ratio {old['luck']['sharpe']['annual']:.2f}" in shown
    assert ("backtesting.py's fill rules" in shown) == is_first
    rbi("report", facts["scheduled"], "--output", "report.html", expect=0)

    # No model is set up, so none of this can ask one again.
    parent = facts["seen"][f"show {facts['scheduled']}"]
    (result,) = rbi.json("approve", facts["waiting"])["results"]
    assert result["metrics"]["trades"] == parent["results"][0]["metrics"]["trades"] > 0
    assert len(rbi.json(*BATCH)["runs"]) == 1
    add_waves(rbi, 460)
    (ticked,) = rbi.json("schedule", "tick", "--now")["runs"]
    assert ticked["schedules"][0]["forward"]["bars"] == 60
    assert "rewritten_bars" not in json.dumps(ticked)
    assert "depends on later bars" not in json.dumps(ticked)
    with Service(rbi) as service:
        assert Client(service, facts["headers"]).wait(facts["queued"])["status"] == "done"


def test_a_schedule_that_leaves_the_librarys_rules_does_not_blame_its_data_or_code(rbi):
    add_waves(rbi, 100)
    on_bar = """
    price = self.data.Close[-1]
    if not self.position: self.buy(size=1, limit=price - 0.5, sl=price - 0.9)
    """
    run = rbi.run_code(strategy(on_bar), "--data", "waves", "--engine", "reference")["run"]
    records = []
    for count, engine in ((110, "reference"), (120, "native")):
        rbi("rerun", run, "--engine", engine, expect=0)
        rbi("schedule", "add", run, expect=0)
        add_waves(rbi, count)
        (ticked,) = rbi.json("schedule", "tick", "--now")["runs"]
        rbi("schedule", "remove", ticked["schedules"][0]["id"], expect=0)
        records.append(ticked["schedules"][0]["forward"])
    (change,) = records[1]["changes"]
    assert "rbi's broker now corrects backtesting.py's rules" in change["message"]
    # The range is that of a schedule that was on rbi's broker from its start.
    add_waves(rbi, 100)
    rbi.run_code(strategy(on_bar), "--data", "waves")
    rbi("schedule", "add", "last", expect=0)
    add_waves(rbi, 120)
    (fresh,) = rbi.json("schedule", "tick", "--now")["runs"]
    assert records[1]["expected"] == fresh["schedules"][0]["forward"]["expected"] is not None


def test_what_the_first_release_stored_keeps_its_small_units_and_its_commission(rbi):
    add_waves(rbi, 100)
    code = strategy(
        "if not self.position: self.buy(size=int(0.5 * self.equity / self.data.Close[-1]))"
    )
    flags = ("--fractional", "--cash", 10, "--spread", 0.001, "--commission", 0.001)
    run = rbi.run_code(code, "--data", "waves", *flags, "--engine", "reference")
    rbi("schedule", "add", "last", expect=0)

    # That release named neither its engine nor its commission, and paid no dividends.
    path = Path(run["dir"], "manifest.json")
    manifest = json.loads(path.read_text())
    state = manifest["schedules"][0]["state"]
    del state["counts_payouts"], state["plan"]["engine"], manifest["backtests"][0]["counts_payouts"]
    del manifest["request"]["settings"]["commission"]
    path.write_text(json.dumps(manifest))

    rerun = rbi.json("rerun", "last", "--engine", "reference")
    assert rerun["results"][1]["metrics"] == run["results"][0]["metrics"]
    add_waves(rbi, 110)
    (ticked,) = rbi.json("schedule", "tick", "--now")["runs"]
    forward = ticked["schedules"][0]["forward"]
    assert (forward["bars"], forward["rules"], forward["changes"]) == (10, "library", [])


if __name__ == "__main__":
    store_this_release()
