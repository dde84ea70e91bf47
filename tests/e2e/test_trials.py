"""Trials are counted for each account and instrument, through new bars, edits and new runs."""

import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from product import WHOLE_CHECK
from service import Service
from strategies import SMA_CROSS, strategy
from test_stored_homes import STORED, add_waves

COIN = strategy(
    """
    if self.dice.random() < 0.07:
        self.position.close()
        self.buy() if self.dice.random() < 0.5 else self.sell()
    """,
    "self.dice = random.Random(self.seed)",
    "import random",
)
COIN += "\n    seed = 0\n"
CHEAP = ("--commission", 0.0001)


def walk(seed, count=1501):
    steps = np.random.default_rng(seed).normal(0, 0.01, count)
    return pd.Series(100 * np.exp(steps.cumsum()), pd.bdate_range("2008-01-02", periods=count))


def write(rbi, name, closes):
    opens = closes.shift().bfill()
    ends = {"High": np.maximum(opens, closes), "Low": np.minimum(opens, closes)}
    pd.DataFrame({"Open": opens, **ends, "Close": closes}).to_csv(
        rbi.folder / name, index_label="Date"
    )
    return ("--data", name)


def count(run):
    result = run["results"][-1]
    counted = result["trials_counted"]
    return result["trials"], counted["here"], counted["elsewhere"]


def grades(rbi, run):
    return [result["verdict"]["grade"] for result in rbi.json("show", run["run"])["results"]]


def test_the_best_of_200_coins_is_no_evidence_after_a_new_bar_or_in_a_new_run(rbi):
    closes = walk(1)
    data = write(rbi, "walk.csv", closes[:1500])
    run = rbi.run_code(COIN, *data, *CHEAP)
    points = rbi.json("sweep", run["run"], "--param", "seed=1:200:1")["sweep"]["points"]
    best = max(points, key=lambda point: point["whole"]["sharpe"])["params"]["seed"]
    write(rbi, "walk.csv", closes)

    rerun = rbi.json("rerun", run["run"], "--param", f"seed={best}")
    result = rerun["results"][-1]
    assert (result["bars"], count(rerun)) == (1501, (201, 201, 0))
    assert result["verdict"]["grade"] == "no_evidence"
    assert "It counts 201 trials: 201 versions of code" in result["verdict"]["reasons"][-1]

    # The seed is now in the code, and the file has another name, start and scale.
    edited = COIN.replace("seed = 0", f"seed = {best}")
    again = rbi.run_code(edited, *write(rbi, "copy.csv", closes[1:] * 0.37), *CHEAP)
    assert count(again) == (202, 202, 0)
    assert grades(rbi, again) == ["no_evidence"]

    # Neither a lost store nor a deleted sweep makes it the only one.
    for part in rbi.home.glob("rbi.db*"):
        part.unlink()
    rbi("reindex", expect=0)
    assert count(rbi.json("rerun", again["run"])) == (202, 202, 0)
    rbi("delete", run["run"], expect=0)
    assert count(rbi.json("rerun", again["run"])) == (202, 1, 0)

    # Alone, it passes.
    rbi("delete", again["run"], expect=0)
    assert rbi.sql("SELECT * FROM tried_bars") == []
    alone = rbi.run_code(edited, *data, *CHEAP, env=WHOLE_CHECK)
    assert (count(alone), grades(rbi, alone)) == ((1, 1, 0), ["worth_watching"])

    # The same code on other instruments undoes that.
    others = [flag for n in range(2, 11) for flag in write(rbi, f"{n}.csv", walk(n, 60))]
    ten = rbi.run_code(edited, *others, *CHEAP)
    assert [result["trials"] for result in ten["results"]] == [10] * 9
    shown = rbi.json("show", alone["run"], "--provenance")
    assert (count(shown), grades(rbi, alone)) == ((10, 1, 9), ["no_evidence"])
    [result] = shown["results"]
    assert "9 of the same code on other instruments" in result["verdict"]["reasons"][-1]
    assert result["warnings"][-1]["kind"] == "verdict_withdrawn"


@pytest.mark.warm
def test_what_counts_as_another_trial(rbi):
    closes = walk(1, 800)
    data = write(rbi, "a.csv", closes)
    run = rbi.run_code(COIN, *data)["run"]
    monthly = closes.resample("MS").last()
    for flags, expected in [
        (("--cash", 5000, "--commission", 0), (1, 1, 0)),
        (("--param", "seed=0.0"), (1, 1, 0)),
        (("--exclusive-orders",), (2, 2, 0)),
        (("--from", "2009-01-01"), (3, 3, 0)),
        (write(rbi, "monthly.csv", monthly), (4, 4, 0)),
    ]:
        assert count(rbi.json("rerun", run, *flags)) == expected, flags
    write(rbi, "a.csv", walk(2, 800))  # the name is not the instrument
    assert count(rbi.json("rerun", run, *data)) == (3, 1, 2)  # daily and monthly there
    assert count(rbi.run_code(SMA_CROSS, *write(rbi, "c.csv", walk(3, 100)))) == (1, 1, 0)


@pytest.mark.warm
def test_sweeps_of_two_instruments_count_each_other_but_one_test_of_the_winner_is_one(rbi):
    run = rbi.run_code(COIN, *write(rbi, "a.csv", walk(1, 100)))["run"]
    grid = ("--param", "seed=0:4:1")
    rbi("sweep", run, *grid, expect=0)
    other = write(rbi, "b.csv", walk(2, 100))
    assert count(rbi.json("rerun", run, *other, "--param", "seed=3")) == (2, 1, 1)
    sweep = rbi.json("sweep", run, *grid)["sweep"]
    assert (sweep["trials"], sweep["earlier_trials"], sweep["sweeps"]) == (10, 5, 2)


@pytest.mark.warm
def test_accounts_do_not_count_each_others_trials(rbi):
    with Service(rbi) as service:
        alice, bob = service.client("alice"), service.client("bob")
        counts = [
            count(client.wait(client.submit(code=f"{COIN}# {n}\n", approve=True)))[0]
            for n, client in enumerate((alice, bob, alice))
        ]
    assert counts == [1, 1, 2]


@pytest.mark.warm
def test_the_trials_of_an_older_release_count(rbi):
    shutil.unpack_archive(STORED / "0.1.0.tar.xz", rbi.folder)
    facts = json.loads(Path(rbi.folder, "facts.json").read_text())
    add_waves(rbi, 470)
    # A sweep of three points that include its first result, and a batch's one result.
    assert count(rbi.run_code(COIN, "--data", "waves")) == (5, 5, 0)
    then = facts["seen"][f"show {facts['scheduled']}"]["results"][0]
    now = rbi.json("show", facts["scheduled"])["results"][0]
    assert (now["metrics"], now["verdict"]) == (then["metrics"], then["verdict"])
    summaries = rbi.sql("SELECT summary FROM listing WHERE run = ?", facts["scheduled"])
    listed = json.loads(summaries[0][0])["result"]["metrics"]["sharpe_standard"]
    assert round(listed, 9) == round(then["luck"]["sharpe"]["annual"], 9)

    (ticked,) = rbi.json("schedule", "tick", "--now")["runs"]
    assert ticked["results"][-1]["trials"] == 5
