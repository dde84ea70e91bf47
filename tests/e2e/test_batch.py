"""rbi batch. Tests that need no backtest leave out --approve, and so start no sandbox."""

import collections
import json
import os
import pty
import random
import select
import shutil
import signal
import time
from pathlib import Path

import pytest
from batch_world import (
    IDLE,
    TOKENS,
    Channel,
    TaggedModel,
    idea,
    script,
    video_id,
    write_bars,
)
from loopback import Loopback
from model_server import SPEC, fenced, refuses, says
from pdfs import make_pdf
from processes import descendants, is_alive
from product import WHOLE_CHECK, wait_for
from strategies import BUY_ONCE, REFERENCE_FLAGS, SMA_CROSS, strategy

HOSTILE = "import helpers\n" + IDLE
NO_STRATEGY = json.dumps({"testable": False, "reason": "It is a recipe."})


@pytest.fixture
def model(rbi):
    with TaggedModel() as server:
        rbi.env |= server.env
        yield server
        server.release.set()


def write_list(rbi, lines, name="list.txt"):
    return rbi.write(name, "".join(f"{line}\n" for line in lines))


def write_ideas(rbi, count):
    return write_list(rbi, map(idea, range(count)))


def once_each(numbers, purposes=("spec", "code")):
    return collections.Counter((number, purpose) for number in numbers for purpose in purposes)


def statuses(batch):
    return [source["status"] for source in batch["sources"]]


def run_folders(rbi):
    return sorted(path.name for path in rbi.home.glob("runs/*"))


def kill(process):
    children = descendants(process.pid)
    process.kill()
    process.communicate()
    wait_for(lambda: not any(map(is_alive, children)), 10)


def hundred_sources(rbi, model, site):
    """Returns the lines, in a mixed order, each with how it must end."""
    lines = {idea(n): "done" for n in range(45)}
    lines |= {f"https://youtu.be/{video_id(n)}": "done" for n in range(45, 60)}
    lines |= {f"{site.url}/{n}.pdf": "done" for n in range(60, 65)}
    for n in range(65, 70):
        rbi.write(f"in/papers/{n}.pdf", make_pdf(idea(n)))
        lines[f"papers/{n}.pdf"] = "done"
    for n in range(70, 88):
        rbi.write(f"in/{n}.py", script(n, BUY_ONCE if n == 70 else IDLE))
        lines[f"{n}.py"] = "done"

    model.special[88, "spec"] = says(NO_STRATEGY)
    model.special[89, "code"] = says(fenced(HOSTILE))
    rbi.write("in/hostile.py", HOSTILE)
    rbi.write("in/crash.py", strategy("1 / 0"))
    rbi.write("in/empty.txt", "")
    rbi.write("in/fake.pdf", "<html>Sign in</html>")
    bad = [idea(88), idea(89), "hostile.py", "crash.py", "empty.txt", "fake.pdf"]
    bad += ["papers/missing.pdf", "papers/65.pfd", f"{site.url}/gone", "youtu.be/notthere123"]
    bad += ["https://www.youtube.com/playlist?list=PL1", "momentum"]
    pairs = list((lines | dict.fromkeys(bad, "failed")).items())
    random.Random(1).shuffle(pairs)
    return dict(pairs)


def serve_paper(request):
    number = request.path.strip("/").removesuffix(".pdf")
    request.reply(*((make_pdf(idea(int(number))),) if number.isdigit() else ("", 404)))


def test_100_sources_killed_halfway_finish_with_none_lost_or_paid_for_twice(rbi, model):
    with Channel() as youtube, Loopback(serve_paper) as site:
        rbi.env |= youtube.env
        expected = hundred_sources(rbi, model, site)
        assert len(expected) == 100
        repeats = [f"https://www.youtube.com/watch?v={video_id(45)}&t=9s", f"  {idea(0)}"]
        path = write_list(rbi, [*expected, "", "# a comment", *repeats], "in/list.txt")
        command = ["batch", path, "--approve", "--repairs", 0, "--data", write_bars(rbi), "-j", 3]

        model.hold_after = 70
        first = rbi.start(*command)
        wait_for(lambda: len(model.held) == 3, 200)
        kill(first)
        begun = run_folders(rbi)
        assert 30 < len(begun) < 70
        model.hold_after = float("inf")
        resumed = rbi(*command, "--json", expect=1)
        batch = resumed.json
        assert "Sanitizer" not in resumed.stderr  # a job's leak would not change the exit status
        fetched = len(site.requests) + len(youtube.requests)
        again = rbi(*command, expect=1)
        assert len(site.requests) + len(youtube.requests) == fetched

    assert statuses(batch) == list(expected.values())
    assert sum(len(source["duplicates"]) for source in batch["sources"]) == 2
    # Only the three questions that were never answered were sent again.
    wanted = once_each([*range(70), 89]) + once_each([88], ["spec"])
    assert model.asked == wanted + collections.Counter(model.held)

    # Six lines were refused before there was a run.
    ids = sorted(run["run"] for run in batch["runs"])
    assert len(ids) == 94
    assert ids == run_folders(rbi) == sorted(run["run"] for run in rbi.json("list")["runs"])
    assert set(begun) < set(ids)
    assert not any(source["reused_code"] for source in batch["sources"])
    results = [result for run in batch["runs"] for result in run.get("results", [])]
    assert [result["trials"] for result in results] == [88] * 88
    assert [(row["rank"], row["source"]) for row in batch["ranking"] if row["rank"]] == [
        (1, "70.py")
    ]
    assert "88 tested, 12 failed. Skipped, as done earlier: 94. Tokens spent: 0." in again.stdout
    assert "allow for the 88 trials" in again.stdout
    for words in ("It is a recipe", "ZeroDivisionError", "no such file", "the code, at line 1: "):
        assert words in again.stdout


def test_kills_at_any_moment_leave_one_run_for_each_source(rbi, model):
    command = ["batch", write_ideas(rbi, 30), "--data", write_bars(rbi), "--jobs", 2]
    dice = random.Random(2)
    for _ in range(12):
        process, goal = rbi.start(*command), len(model.requests) + 1
        wait_for(lambda: len(model.requests) >= goal or process.poll() is not None)  # noqa: B023
        time.sleep(dice.uniform(0, 0.04))
        kill(process)
    batch = rbi.json(*command, expect=4)
    assert statuses(batch) == ["awaiting_approval"] * 30
    assert sorted(run["run"] for run in batch["runs"]) == run_folders(rbi)
    for run in batch["runs"]:
        answers = [json.loads(p.read_text()) for p in Path(run["dir"]).glob("model/*.answer.json")]
        assert [answer["whole"] for answer in answers] == [True, True]
    assert model.asked.total() <= 60 + 12 * 2


def test_two_batches_at_once_share_the_work(rbi, model):
    command = ["batch", write_ideas(rbi, 20), "--data", write_bars(rbi), "--json"]
    model.hold_after = 0
    pair = [rbi.start(*command), rbi.start(*command)]
    wait_for(lambda: len(model.held) == 8)
    model.release.set()
    first, second = (json.loads(process.communicate()[0]) for process in pair)
    assert model.asked == once_each(range(20))
    assert statuses(first) == statuses(second) == ["awaiting_approval"] * 20
    assert [run["run"] for run in first["runs"]] == [run["run"] for run in second["runs"]]
    assert first["tokens"]["spent"] + second["tokens"]["spent"] == 40 * TOKENS


def test_a_source_is_known_by_its_content_and_its_code_is_reused(rbi, model):
    rbi.write("in/a.md", idea(1))
    rbi.write("in/b.txt", idea(2))
    for other in ("prices.csv", ".hidden.txt", "c.pdf.part", "old/d.txt"):
        rbi.write(f"in/{other}", idea(9))
    flags = ["--approve", "--repairs", 0, "--jobs", 1, "--data"]
    first = rbi.json("batch", "in", *flags, write_bars(rbi))
    a, b = (source["run"] for source in first["sources"])

    (rbi.folder / "in/a.md").rename(rbi.folder / "in/a2.md")
    shutil.copy(rbi.folder / "bars.csv", rbi.folder / "same.csv")
    for part in rbi.home.glob("rbi.db*"):
        part.unlink()
    renamed = rbi.json("batch", "in", *flags, "same.csv")
    assert [(s["run"], s["skipped"]) for s in renamed["sources"]] == [(a, True), (b, True)]

    rbi.write("in/b.txt", idea(3))
    other = rbi.json("batch", "in", *flags, "bars.csv", "--cash", 5000)
    assert [(s["run"] == a, s["reused_code"]) for s in other["sources"]] == [
        (True, True),
        (False, False),
    ]
    assert [row["metrics"]["equity_final"] for row in other["ranking"]] == [5000, 5000]
    assert other["trials"] == 3  # the file's old content was a trial too
    assert model.asked == once_each([1, 2, 3])

    # No batch has looked at that one since the third trial, but its revision counts all three.
    model.special = {(2, purpose): says(fenced(script(9))) for purpose in ("spec", "code")}
    revision = rbi.json("revise", b, "Hold TAG2X longer.", "--approve", "--repairs", 0)
    assert revision["results"][0]["trials"] == 4

    before = model.asked
    rbi("delete", a, expect=0)
    rbi("batch", "in", "--data", "bars.csv", "--cash", 5000, expect=4)
    assert model.asked - before == once_each([1])


def test_failures_that_may_pass_are_resumed_and_final_ones_are_not(rbi, model):
    model.special = {
        (0, "code"): refuses(503, "busy"),
        (1, "spec"): says(NO_STRATEGY),
        (2, "code"): says(fenced(script(2, HOSTILE))),
        (2, "repair"): refuses(503, "busy"),
        (3, "code"): says(fenced(script(3, HOSTILE))),
        (3, "repair"): says(fenced(script(3, HOSTILE))),
    }
    rbi.env["RBI_LLM_TRIES"] = "1"
    command = ["batch", write_ideas(rbi, 4), "--data", write_bars(rbi), "--repairs"]
    first = rbi.json(*command, 1, expect=5)
    assert statuses(first) == ["unfinished", "failed", "unfinished", "failed"]
    assert "overloaded" in first["sources"][2]["message"]

    model.special, before = {}, model.asked
    waiting = "awaiting_approval"
    assert statuses(rbi.json(*command, 1, expect=4)) == [waiting, "failed", waiting, "failed"]
    assert model.asked - before == {(0, "code"): 1, (2, "repair"): 1}
    assert statuses(rbi.json(*command, 2, expect=4)) == [waiting, "failed", waiting, waiting]


def test_a_useless_answer_is_paid_for_once_and_holds_up_no_other_source(rbi, model):
    rbi.write("in/0.txt", f"{idea(0)}\n" * 500)  # read in parts, whose notes are longer still
    for n in range(1, 4):
        rbi.write(f"in/{n}.txt", idea(n))
    wordy = json.dumps(json.loads(SPEC) | {"summary": "It is TAG0X. " * 2000})
    model.special = {
        (0, "spec"): says(wordy),
        (1, "code"): says("I would rather not."),
        (2, "code"): says(fenced(script(2, HOSTILE))),
        (2, "repair"): says("I would rather not."),
    }
    rbi.env |= {"RBI_LLM_CONTEXT": "8192", "RBI_LLM_MAX_TOKENS": "2048"}
    command = ["batch", "in", "--data", write_bars(rbi), "--jobs", 1]
    first, paid = rbi.json(*command, expect=4), model.asked
    assert statuses(first) == ["failed"] * 3 + ["awaiting_approval"]
    for source, words in zip(
        first["sources"], ["no shorter", "rbi resume", "`helpers`"], strict=False
    ):
        assert words in source["message"]
    assert statuses(rbi.json(*command, expect=4)) == statuses(first)
    assert model.asked == paid

    model.special = {}
    other = rbi.json(*command, env={"RBI_LLM_MODEL": "stronger"}, expect=4)
    assert statuses(other) == ["failed"] + ["awaiting_approval"] * 3
    assert model.asked - paid == {(1, "code"): 1, (2, "repair"): 1}


@pytest.mark.parametrize(
    ("status", "words", "most"),
    [(401, "refused the key", 2), (402, "no balance", 2), (503, "overloaded", 6)],
)
def test_a_model_that_refuses_everything_stops_the_batch(rbi, model, status, words, most):
    model.special = {(n, "spec"): refuses(status, "no") for n in range(20)}
    command = ["batch", write_ideas(rbi, 20), "--data", write_bars(rbi), "--jobs", 2]
    stopped = rbi(*command, "--json", env={"RBI_LLM_TRIES": "1"}, expect=5)
    assert words in stopped.message
    assert status == 503 or stopped.stderr.count(words) == 1
    assert len(model.requests) <= most
    assert statuses(stopped.json) == ["unfinished"] * 20


def test_without_a_key_only_code_goes_on(rbi):
    lines = [idea(1), idea(2), rbi.write("a.py", IDLE)]
    stopped = rbi("batch", write_list(rbi, lines), "--data", write_bars(rbi), expect=5)
    assert (stopped.stdout + stopped.stderr).count("needs a key") == 1
    assert "1 to review, 2 unfinished" in stopped.stdout
    assert len(run_folders(rbi)) == 1


@pytest.mark.parametrize("kind", ["py", "pdf"])
def test_without_a_sandbox_the_batch_stops(rbi, model, kind):
    (rbi.folder / "prefix/bin").mkdir(parents=True)
    rbi.program = shutil.copy(rbi.program, rbi.folder / "prefix/bin")  # so it has no runtime
    for n in range(10):
        rbi.write(f"in/{n}.{kind}", script(n) if kind == "py" else make_pdf(idea(n)))
    stopped = rbi("batch", "in", "--approve", "-j", 2, "--data", write_bars(rbi), expect=5)
    assert "10 sources: 10 unfinished." in stopped.stdout
    assert (stopped.stdout + stopped.stderr).count("incomplete") == 1
    assert len(run_folders(rbi)) <= 2


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["list.txt", "--data", "missing.csv"], "missing.csv"),
        (["list.txt", "--from", "soon"], "soon"),
        (["list.txt", "--jobs", "0"], "from 1 to 64"),
        (["list.txt", "--budget", "lots"], "--budget"),
        (["missing.txt"], "cannot read"),
        (["missing.txt", "--watch"], "cannot watch"),
        (["mine.py"], "not a list"),
        (["comments.txt"], "no sources"),
        (["long.txt"], "limit of 10000"),
    ],
)
def test_bad_usage_fails_before_any_question(rbi, model, arguments, words):
    write_ideas(rbi, 2)
    rbi.write("mine.py", SMA_CROSS)
    rbi.write("comments.txt", "# nothing yet\n\n")
    rbi.write("long.txt", "x\n" * 10001)
    assert words in rbi.error("batch", *arguments, expect=2)
    assert (model.requests, run_folders(rbi)) == ([], [])


def test_parallel_jobs_overshoot_the_budget_by_less_than_one_question(rbi, model):
    command = ["batch", write_ideas(rbi, 12), "--data", write_bars(rbi), "--jobs", 8]
    stopped = rbi.json(*command, "--budget", 1000, expect=5)
    assert len(model.requests) == 7  # six are within the budget
    assert stopped["tokens"] == {"spent": 7 * TOKENS, "budget": 1000}
    assert stopped["error"]["stage"] == "budget"
    rbi(*command, expect=4)
    assert model.asked == once_each(range(12))


def test_the_next_budget_goes_first_to_what_is_half_paid_for(rbi, model):
    command = ["batch", write_ideas(rbi, 2), "--data", write_bars(rbi), "-j", 1, "--budget", 1]
    rbi(*command, expect=5)
    assert statuses(rbi.json(*command, expect=5)) == ["awaiting_approval", "unfinished"]


@pytest.mark.parametrize(
    "answer",
    [  # 8,000 bytes stand for 2,000 tokens
        says("x" * 8000, finish=None),
        says(SPEC + " " * 8000, usage={"prompt_tokens": 0, "completion_tokens": 0}),
        says(SPEC, usage={"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2001}),
    ],
    ids=["cut off", "zeros", "reasoning only in the total"],
)
def test_the_budget_counts_what_the_server_leaves_out(rbi, model, answer):
    model.special[0, "spec"] = answer
    batch = rbi.json("batch", write_ideas(rbi, 3), "--jobs", 1, "--budget", 2000, expect=5)
    assert len(model.requests) == 1
    assert batch["tokens"]["spent"] > 2000


def test_every_source_gets_the_bars_as_they_were_at_the_start(rbi, model):
    model.hold_after = 0
    flags = ["--approve", "--repairs", 0, "--jobs", 1, "--json", "--data", write_bars(rbi)]
    with rbi.start("batch", write_ideas(rbi, 2), *flags) as process:
        wait_for(lambda: model.held)
        write_bars(rbi, 50)
        model.release.set()
        runs = json.loads(process.communicate()[0])["runs"]
    assert [run["results"][0]["bars"] for run in runs] == [40, 40]


def test_a_watch_takes_only_whole_lines_and_files_and_ends_on_ctrl_c(rbi, model):
    path = write_list(rbi, [idea(0), "paper.txt"])
    flags = ["--watch", "--approve", "--repairs", 0, "--jobs", 1, "--data", write_bars(rbi)]
    process = rbi.start("batch", path, *flags)
    line = f"{idea(1, 'Très bien.')}\n".encode()
    half = line.index(b"\xa8")  # inside a character
    with path.open("ab", buffering=0) as listed, (rbi.folder / "paper.txt").open("w") as paper:
        listed.write(line[:half])
        print(idea(2), file=paper, flush=True)
        wait_for(lambda: (0, "code") in model.asked)
        time.sleep(3)  # longer than a file must be still
        assert model.asked == once_each([0])
        listed.write(line[half:])
        print("That is all.", file=paper)

    wait_for(lambda: [run["status"] for run in rbi.json("list")["runs"]] == ["done"] * 3)
    process.send_signal(signal.SIGINT)
    table = process.communicate()[0].decode()
    assert process.returncode == 0
    assert "3 sources: 3 tested." in table
    assert model.asked == once_each([0, 1, 2])
    assert all(any(end in p for p in model.prompts) for end in ("Très bien.", "That is all."))


def test_ctrl_c_keeps_the_answer_that_is_under_way(rbi, model):
    model.hold_after = 0
    command = ["batch", write_ideas(rbi, 2), "--data", write_bars(rbi), "--jobs", 1]
    with rbi.start(*command, "--json") as process:
        wait_for(lambda: model.held)
        process.send_signal(signal.SIGINT)
        assert any(b"paid for" in line for line in process.stderr)
        model.release.set()
        assert json.loads(process.stdout.read())["error"]["stage"] == "interrupted"
    assert (process.returncode, len(model.requests)) == (5, 1)
    rbi(*command, expect=4)
    assert model.asked == once_each(range(2))


def test_a_job_that_dies_costs_only_its_own_source_a_turn(rbi, model):
    model.hold_after = 0
    command = ["batch", write_ideas(rbi, 2), "--data", write_bars(rbi), "--jobs", 1, "--json"]
    with rbi.start(*command) as process:
        wait_for(lambda: model.held)
        [job] = descendants(process.pid)
        os.kill(job, signal.SIGKILL)
        model.hold_after = float("inf")
        batch = json.loads(process.communicate()[0])
    assert statuses(batch) == ["unfinished", "awaiting_approval"]
    assert "signal 9" in batch["sources"][0]["message"]
    assert [run["run"] for run in rbi.json(*command[:-1], expect=4)["runs"]] == [
        run["run"] for run in batch["runs"]
    ]


def test_the_table_ranks_by_sharpe_ratio_with_ruin_and_cheats_last(rbi):
    wave = "self.data.Close[-1] > self.data.Close[-2]"
    scripts = {
        "cheats": strategy(
            "if self.ahead[len(self.data) - 1] > self.data.Close[-1]: self.buy(size=1)",
            "self.ahead = list(self.data.Close[1:]) + [0]",
        ),
        "idle": IDLE,
        "loses": strategy(f"self.sell(size=10) if {wave} else self.position.close()"),
        "ruined": strategy("if len(self.data) == 14: self.sell()"),
        "wins": strategy(f"self.buy(size=10) if {wave} else self.position.close()"),
    }
    for name, code in scripts.items():
        rbi.write(f"in/{name}.py", code)
    flags = ["--approve", "--jobs", 1, "--margin", 0.01, "--data", write_bars(rbi)]
    rows = rbi.json("batch", "in", *flags)["ranking"]
    assert [(row["rank"], row["source"]) for row in rows] == [
        (1, "wins.py"),
        (2, "loses.py"),
        (3, "ruined.py"),
        (None, "idle.py"),
        (None, "cheats.py"),
    ]
    assert (rows[2]["metrics"]["return_pct"], rows[4]["grade"]) == (-100, "invalid")


def review(rbi, answers, *arguments):
    """Types each answer at its prompt. Returns the exit status, the screen and the JSON."""
    keyboard, terminal = pty.openpty()
    screen, typed = b"", 0
    with (rbi.folder / "out.json").open("w+") as out:
        process = rbi.start(*arguments, "--json", stdin=terminal, stderr=terminal, stdout=out)
        while process.poll() is None:
            if select.select([keyboard], [], [], 0.05)[0]:
                screen += os.read(keyboard, 65536)
            if screen.count(b"[q]uit") > typed:
                os.write(keyboard, f"{answers[typed]}\n".encode())
                typed += 1
    os.close(terminal)
    os.close(keyboard)
    assert typed == len(answers)
    return process.returncode, screen.decode(), json.loads(Path(out.name).read_text())


def test_waiting_code_is_reviewed_one_after_another(rbi):
    for n in range(5):
        rbi.write(f"in/{n}.py", script(n))
    command = ["batch", "in", "--data", write_bars(rbi), "--jobs", 1]
    assert "rbi review" in rbi(*command, stdin="y\n", expect=4).stdout
    assert "5 runs are waiting" in rbi.error("review", stdin="y\n", expect=4)

    code, screen, batch = review(rbi, ["y", "", "n", "s", "q"], *command)
    assert (code, statuses(batch)) == (4, ["done", "declined", *["awaiting_approval"] * 3])
    assert "4 of 5" in screen and "TAG3X" in screen and "TAG4X" not in screen
    assert batch["runs"][0]["approval"]["method"] == "review"

    code, screen, later = review(rbi, ["yes", "no", "y"], "review")
    assert (code, statuses(later)) == (0, ["done", "declined", "done"])
    assert [row["trials"] for row in later["ranking"]] == [3, 3]
    assert statuses(rbi.json(*command, "--approve")).count("declined") == 2
    assert "No run" in rbi("review", expect=0).stdout


def test_the_winner_is_judged_as_the_best_of_all_wherever_it_is_shown(rbi):
    rbi.write("in/cross.py", SMA_CROSS)
    command = ["batch", "in", *REFERENCE_FLAGS, "--jobs", 1]
    [alone] = rbi.json(*command, "--approve", env=WHOLE_CHECK)["ranking"]
    assert (alone["grade"], alone["trials"]) == ("worth_watching", 1)

    # Another list's trials count too, though nobody asks about the first again.
    for n in range(7):
        rbi.write(f"more/{n}.py", script(n, BUY_ONCE if n == 0 else IDLE))
    rbi("batch", "more", *REFERENCE_FLAGS, "--jobs", 1, "--approve", expect=0)
    assert rbi.json("list", "--verdict", "worth_watching")["runs"] == []
    shown = rbi("show", alone["run"], expect=0)
    assert "No evidence of an edge" in shown.stdout
    assert "worth watching at a count of 1 trial; that was taken back" in shown.stderr

    shutil.copytree(rbi.folder / "more", rbi.folder / "in", dirs_exist_ok=True)
    rows = rbi.json(*command)["ranking"]
    assert {row["source"] for row in rows[:2]} == {"cross.py", "0.py"}
    assert rows[0]["metrics"]["sharpe"] > rows[1]["metrics"]["sharpe"]
    [result] = rbi.json("show", alone["run"], "--provenance")["results"]
    assert (result["trials"], result["verdict"]["grade"]) == (8, "no_evidence")
    assert "allowing for 8 trials" in result["verdict"]["reasons"][0]
    assert rbi.json("rerun", alone["run"])["results"][1]["verdict"] == result["verdict"]
