"""Each limit of a backtest, a sweep and a schedule, at its value and just past it."""

import json
import subprocess
import sys

import pytest
from bounds import (
    BAD_INPUT,
    DONE,
    FAILED,
    HEADER,
    LARGE,
    assert_explains,
    kept_files,
    limit,
    prices,
    under_way,
)
from confined import Runner
from product import PLAIN, ROOT, Rbi, wait_for
from scheduled import SECRET, Receiver
from strategies import strategy

pytestmark = pytest.mark.plain

# Each takes all that it can get, and prints how much that was. test_limits.py has the messages.
GREEDY = """
import contextlib, os, threading, time

def count(take):
    taken = 0
    with contextlib.suppress(OSError, RuntimeError):
        while True:
            taken += take()
    return taken

def fill(name):
    with open(name, "wb", buffering=0) as file:
        return count(lambda: file.write(bytes(1000_000)))

sizes = [fill(f"/tmp/{n}") for n in range(9)]
print(max(sizes), sum(sizes))
count(lambda: threading.Thread(target=time.sleep, args=(99,), daemon=True).start() or 1)
print(threading.active_count())
files = []
count(lambda: files.append(os.open("/tmp/0", os.O_RDONLY)) or 1)
print(max(files) + 1)
"""
SHARES = [
    limit(what)
    for what in (
        "`RBI_LIMIT_FILE_SIZE`",
        "`RBI_LIMIT_TMP_SIZE`",
        "`RBI_LIMIT_THREADS`",
        "`RBI_LIMIT_OPEN_FILES`",
    )
]
TMP_FILES, OUTPUT = limit("`RBI_LIMIT_TMP_FILES`"), limit("`RBI_LIMIT_OUTPUT`")


def test_a_backtest_gets_its_share_of_the_machine_and_no_more(open_folder):
    runner = Runner(PLAIN, open_folder, None)
    assert list(map(int, runner.run(GREEDY).stdout.split())) == SHARES

    def use(files, output):
        return runner.run(
            f"import os, time\nfor n in range({files}): open(f'/tmp/{{n}}', 'w').close()\n"
            f"os.write(1, bytes({output}))\ntime.sleep(0.3 if {files} <= {TMP_FILES} else 60)"
        )

    assert use(TMP_FILES, OUTPUT).returncode == DONE
    assert_explains(use(TMP_FILES + 1, 0).stderr, f"count limit of {TMP_FILES}")
    assert_explains(use(0, OUTPUT + 1).stderr, f"output limit of {OUTPUT >> 20} MiB")


MEMORY, KEPT = limit("`RBI_LIMIT_MEMORY`"), limit("printed output kept at each end")

# The pages are never touched, so they cost nothing.
HOARDER = """
import contextlib, os
held = []
with contextlib.suppress(MemoryError):
    while True:
        held.append(bytes(2**22))
del held[-1]
os.write(1, b"%d" % (len(held) * 2**22))
held.append(bytes(2**24))
"""


def test_memory(open_folder):
    runner = Runner(PLAIN, open_folder, None)
    ended = runner.run(HOARDER)
    assert ended.returncode == FAILED
    assert_explains(ended.stderr, f"memory limit of {MEMORY >> 20} MiB")
    assert MEMORY * 0.8 < int(ended.stdout) < MEMORY  # the rest is Python and its libraries


def test_the_middle_of_long_output_is_left_out(open_folder):
    def output(middle):
        code = f"import os; os.write(1, b'a' * {KEPT} + b'{middle}' + b'z' * {KEPT})"
        return Runner(PLAIN, open_folder, None).run(code).stdout

    assert output("").partition("z") == ("a" * KEPT, "z", "z" * (KEPT - 1))
    assert output("m").split("\n") == ["a" * KEPT, "[rbi left out 1 bytes here]", "z" * KEPT]


ORDERS, VALUES = limit("orders, stops and cancellations"), limit("their values, in all")

# The harness's own watch on the library, with all but one of its orders already on record.
WATCHED = f"""
import types, numpy, failure, series, watch
from backtesting import Backtest, Strategy
from backtesting.test import GOOG

class Buyer(Strategy):
    def init(self): pass
    def next(self): self.buy(size=len(self.data))

watcher = watch.Watch(None)
watcher.orders += bytes(({ORDERS} - 1) * watch.ORDER.size)
try:
    Backtest(GOOG[:4], Buyer).run()
except failure.TooManyOrders:
    print(len(watcher.orders) // watch.ORDER.size, watcher.bar)

for bars in ({VALUES} // 32, {VALUES} // 32 + 1):
    strategy = types.SimpleNamespace(_indicators=[], data=types.SimpleNamespace(df=GOOG))
    strategy.table = numpy.zeros((32, bars), "int8")
    print(len(series._list_series(strategy, bars)[1]))
"""


def test_the_harness_ends_at_its_limits_on_orders_and_indicators():
    folder = ROOT / "execute/runtime"
    said = subprocess.check_output([sys.executable, "-B", "-c", WATCHED], cwd=folder, text=True)
    assert list(map(int, said.split())) == [ORDERS, 2, 32, 31]


def test_the_native_engine_ends_at_the_limit_on_orders(rbi):
    code = strategy(f"for _ in range({ORDERS} // 2 + 1): self.buy(size=1, limit=1).cancel()")
    message = rbi.run_code(code, expect=1)["error"]["message"]
    assert f"past the limit of {ORDERS} orders" in message
    assert "shorter period" in message


SWEEP_BARS, POINTS = limit("the fewest bars for a sweep"), limit("points of a sweep")
SWEEP_VALUE, WEBHOOK = limit("a value in a sweep's list"), limit("a webhook's URL")
INDICATORS, RECORDED = limit("indicators charted"), limit("parameters recorded")
LARGEST = limit("a number in a sweep's range")
PERIODS = limit("`--every` and `--stale-after`")


@pytest.fixture(scope="module")
def tested(tmp_path_factory):
    """rbi, with a run on one bar too few for a sweep, of an indicator and a parameter too many."""
    rbi = Rbi(tmp_path_factory.mktemp("tested"))
    rows = [f"{1980 + n}-01-02,1,2,1,2,5" for n in range(SWEEP_BARS - 1)]
    names = " = ".join(["n", *(f"p{n}" for n in range(RECORDED))])
    code = strategy(on_init=f"for _ in range({INDICATORS + 1}): self.I(lambda: self.data.Close)")
    code = code.replace("(Strategy):\n", f"(Strategy):\n    {names} = 1\n")
    rbi.run_code(code, "--data", prices(rbi, [HEADER, *rows]))
    return rbi


def test_a_result_keeps_the_first_indicators_and_parameters(tested):
    result = tested.json("show", "last")["results"][0]
    assert (len(result["indicators"]), len(result["params"])) == (INDICATORS, RECORDED)


CHARTED = limit("bars of other results that a report charts")


@LARGE
@pytest.mark.parametrize(("bars", "charts"), [(CHARTED, ["1", "2"]), (CHARTED + 1, ["2"])])
def test_large_results_lose_their_charts(rbi, bars, charts):
    rows = [f"{1_600_000_000 + 60 * n},2,2,2,2,5" for n in range(bars)]
    rbi.run_code(strategy(), "--data", prices(rbi, [HEADER, *rows]))
    rbi("rerun", "last", "--data", prices(rbi), expect=DONE)
    rbi("report", "last", "--output", "a.html", expect=DONE)
    page = (rbi.folder / "a.html").read_text()
    series, _ = json.JSONDecoder().raw_decode(page.partition('"series":')[2])
    assert sorted(series) == charts


def test_sweeps(tested):
    def refusal(values):
        return tested.error("sweep", "last", "--param", f"n={values}", expect=BAD_INPUT)

    before = kept_files(tested)
    # The grid is accepted first, so the bars are the next thing to be refused.
    for values in (f"1:{POINTS}:1", ",".join(map(str, range(POINTS))), "a," + "b" * SWEEP_VALUE):
        assert_explains(refusal(values), f"at least {SWEEP_BARS}")
    for values in (f"0:{POINTS}:1", ",".join(map(str, range(POINTS + 1)))):
        assert_explains(refusal(values), f"at most {POINTS} combinations")
    assert_explains(refusal(f"-{LARGEST}:{LARGEST}:{LARGEST}"), f"at least {SWEEP_BARS}")
    assert_explains(refusal(f"0:{LARGEST + 1}:{LARGEST}"), f"{LARGEST:g}".replace("+", ""))
    assert_explains(refusal("a," + "b" * (SWEEP_VALUE + 1)), f"1 to {SWEEP_VALUE}")
    assert kept_files(tested) == before


def test_schedules(tested):
    add, (shortest, longest) = ("schedule", "add", "last"), PERIODS
    hook = "http://127.0.0.1:1/".ljust(WEBHOOK, "x")  # no tick follows, so nothing is sent
    for seconds in PERIODS:
        times = (f"--every={seconds}s", f"--stale-after={seconds}s")
        tested("schedule", "remove", tested.json(*add, *times, "--webhook", hook)["id"], expect=0)
    before = kept_files(tested)
    for flag in ("--every", "--stale-after"):
        for seconds in (shortest - 1, longest + 1):
            assert_explains(
                tested.error(*add, f"{flag}={seconds}s", expect=BAD_INPUT), "1s to 366d"
            )
    assert_explains(tested.error(*add, "--webhook", hook + "x", expect=BAD_INPUT), WEBHOOK)
    assert kept_files(tested) == before


ANSWERING, PATIENCE = limit("a webhook's answer"), limit("retries of one event")
EVENTS, SHOWN = limit("events that a schedule keeps"), limit("events that are shown")


@pytest.fixture
def hooked(tested, tmp_path):
    """A schedule whose file is gone, so that its first tick has an event and needs no backtest."""
    with Receiver() as receiver:
        path = tmp_path / "prices.csv"
        path.write_text((tested.folder / "prices.csv").read_text())
        flags = ("--data", path, "--webhook", receiver.url)
        receiver.env = {"RBI_WEBHOOK_SECRET": SECRET}
        receiver.schedule = tested.json("schedule", "add", "last", *flags, env=receiver.env)["id"]
        path.unlink()
        yield receiver
        tested("schedule", "remove", receiver.schedule, expect=DONE)


def test_a_webhook_that_never_answers(tested, hooked, clock):
    def event():
        return tested.json("schedule", "show", hooked.schedule)["events"][0]

    tick, env = ("schedule", "tick", "--now"), hooked.env | clock.env
    hooked.faults = [lambda request: hooked.closing.wait(), 429, 429]
    with under_way(tested, *tick, env=env) as process:
        wait_for(lambda: hooked.requests)
        clock.run_out(ANSWERING, process)
        process.communicate(timeout=60)
    assert event()["delivery"] == "pending" and f"within {ANSWERING} s" in event()["problem"]

    for seconds, delivery in ((PATIENCE - ANSWERING, "pending"), (1, "failed")):
        clock.advance(seconds)
        tested(*tick, env=env)
        assert event()["delivery"] == delivery
    assert len(hooked.requests) == 3


def test_an_event_too_many_ends_the_oldest(tested, hooked):
    tested.sql(
        "INSERT INTO schedule_events (id, schedule, body, delivery) "
        "SELECT value, ?, json_object('id', value), 'delivered' FROM json_each(?)",
        hooked.schedule,
        str(list(range(EVENTS + 1))),
    )
    tested("schedule", "tick", "--now", env=hooked.env)
    kept = tested.sql("SELECT id FROM schedule_events ORDER BY place")
    # The tick's own event was still to be sent, and so did not count.
    assert [int(name) for (name,) in kept[:-1]] == list(range(1, EVENTS + 1))
    shown = tested.json("schedule", "show", hooked.schedule)["events"]
    assert [event["id"] for event in shown[1:]] == list(range(EVENTS, EVENTS - SHOWN + 1, -1))
