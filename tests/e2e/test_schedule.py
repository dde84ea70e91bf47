import hashlib
import json
import shutil
import threading
import time

import pytest
from exchanges import Binance, this_hour
from product import Rbi, wait_for
from scheduled import BID, BUY, CLOSE, IDLE, SECRET, STEERED, Market, Receiver, time_of
from service import API, Service
from strategies import BUY_ONCE, strategy
from zigzag import write_bars

pytestmark = pytest.mark.warm

FLAGS = ["--cash", "10000", "--commission", "0.001"]
MANIFEST, RESULT = "manifest.json", "results/1/result.json"
TOKEN = "token-in-the-path"


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    """A run on a file, made once."""
    rbi = Rbi(tmp_path_factory.mktemp("schedule"))
    path = rbi.folder / "prices.csv"
    Market(path)
    return rbi.home, path, rbi.run_code(STEERED, "--data", path, *FLAGS)["run"]


@pytest.fixture
def market(original):
    return Market(original[1])


@pytest.fixture
def run(rbi, original, market):
    shutil.copytree(original[0], rbi.home)
    rbi.env["RBI_WEBHOOK_SECRET"] = SECRET
    return original[2]


@pytest.fixture
def receiver():
    with Receiver() as server:
        yield server


def add(rbi, run, receiver, *flags):
    return rbi.json("schedule", "add", run, "--webhook", f"{receiver.url}/{TOKEN}", *flags)["id"]


def tick(rbi, expect=0):
    return rbi.json("schedule", "tick", "--now", expect=expect)


def outcomes(ticked):
    return sorted(report["outcome"] for report in ticked["schedules"])


def kinds(result):
    return {warning["kind"] for warning in result["warnings"]}


def test_a_file_and_a_provider_grow_over_several_ticks(rbi, run, market, receiver):
    def tick_both(results):
        """The two schedules have the same bars, and so must agree in everything."""
        ticked = tick(rbi)
        shown = rbi.json("show", run)
        assert len(shown["results"]) == results
        assert ticked["runs"] in ([], [shown])
        one, other = (schedule["forward"] for schedule in shown["schedules"])
        for key in ("metrics", "expected", "position", "pending_orders", "signals", "trades"):
            assert one[key] == other[key]
        events = receiver.take()
        told = [[(e["type"], e["data"]["time"]) for e in events if e["schedule"] == i] for i in ids]
        assert told[0] == told[1]
        assert len({event["id"] for event in events}) == len(events)
        return ticked, one, told[0]

    with Binance() as market.provider:
        rbi.env[Binance.setting] = market.provider.url
        market.publish()
        listed = rbi.json("list")["runs"][0]["results"]
        ids = [
            add(rbi, run, receiver, "--every", "1d"),
            add(rbi, run, receiver, "--data", Binance.spec, "--from", time_of(0)),
        ]

        # The data is that of the backtest, whose last trade was closed only by force.
        ticked, forward, told = tick_both(results=1)
        assert (ticked["runs"], told, forward["bars"], forward["trades"]) == ([], [], 0, [])
        assert (forward["position"]["size"], forward["pending_orders"]) == (10, [])
        assert rbi.json("schedule", "tick") == {"runs": [], "schedules": []}

        # An edit that nobody approved, half a line, and a bar that is still forming stay out.
        (rbi.home / "runs" / run / "strategy.py").write_text(STEERED.replace("10", "77"))
        market.grow((104, CLOSE), (103, IDLE), (102, BID), tail=f"{time_of(63)},102,102,94,94,")
        market.provider.add([this_hour()])
        ticked, forward, told = tick_both(results=3)
        assert told == [("signal", time_of(60)), ("signal", time_of(62))]
        assert (forward["since"], forward["end"]) == (time_of(59), time_of(62))
        assert (forward["bars"], forward["backfilled_bars"], forward["changes"]) == (3, 3, [])
        # One trade from 100 to 100 cost 2, and one held from 100 to 101 has cost 1 so far. That one
        # gains 3 more, and pays 1.04 to close.
        start = 10000 - 2 + 10 - 1
        assert forward["metrics"] == pytest.approx(
            {
                "equity_start": start,
                "equity_final": start + 28.96,
                "return_pct": 28.96 / start * 100,
                "buy_hold_return_pct": (102 / 101 - 1) * 100,
                "max_drawdown_pct": -1.04 / (start + 30) * 100,
                "trades": 1,
                "win_rate_pct": 100,
            }
        )
        assert forward["standing"] == "above"  # no three bars of the backtest made over 10
        assert forward["position"]["side"] == "flat"
        assert [order["summary"] for order in forward["pending_orders"]] == [
            "buy 10 at limit 95 with stop-loss 90"
        ]
        assert tick_both(results=3)[0]["runs"] == []

        # A bar that was taken does not wait again when an editor drops its line break.
        market.publish()
        market.path.write_text(market.path.read_text().rstrip())
        assert outcomes(tick(rbi)) == ["unchanged", "unchanged"]

        # The file drops its oldest rows. The bid fills, and its stop is hit: a loss of 50.
        market.grow((94, IDLE), (89, IDLE), (89, IDLE), first=40)
        ticked, forward, told = tick_both(results=5)
        assert told == [("signal", time_of(64)), ("drawdown", time_of(64))]
        assert forward["signals"][-1]["summary"] == "a stop or target closed 10 long at 90"
        assert (forward["changes"], forward["standing"]) == ([], "below")
        assert ticked["runs"][0]["results"][-1]["bars"] == 66

        # The open at which the backtest's last trade began is rewritten.
        market.bars[51][0] = 100.5
        market.publish(first=40)
        ticked, forward, told = tick_both(results=7)
        assert told == []
        assert [(c["kind"], c["count"], c["first"]) for c in forward["changes"]] == [
            ("rewritten_bars", 1, time_of(51)),
            ("changed_trades", 1, time_of(51)),
        ]
        for result in ticked["runs"][0]["results"][-2:]:
            assert {"rewritten_bars", "changed_trades"} <= kinds(result)
            assert (result["trials"], result["params"]) == (1, {"lot": 10})

        # An outage is one failure, however long it lasts, and the cache does not hide it.
        market.provider.serve = lambda *request: ({}, 451)
        assert outcomes(tick(rbi, expect=5)) == outcomes(tick(rbi, expect=5))
        assert outcomes(tick(rbi, expect=5)) == ["failed", "unchanged"]
        assert [(event["type"], event["schedule"]) for event in receiver.take()] == [
            ("failure", ids[1])
        ]

    assert rbi.json("list")["runs"][0]["results"] == listed
    shown = rbi("show", run, expect=0)
    for words in ("Forward test of Test", "whose Open went from 100 to 100.5", "Failing"):
        assert words in shown.stdout
    assert "could have seen them" in shown.stderr
    assert rbi("export", run, "--format", "trades", "--result", 100006).stdout.count("\n") == 4
    assert "100.5" in rbi("export", run, "--format", "script", "--result", 100006, expect=0).stdout
    files = b"".join(p.read_bytes() for p in (rbi.home / "runs").rglob("*") if p.is_file())
    for text in (files.decode("latin-1"), rbi("schedule", "list", "--json").stdout):
        assert TOKEN not in text
    assert SECRET.encode() not in rbi.stored_bytes()
    assert "*" in rbi("schedule", "list").stdout.splitlines()[1]

    rbi.sql("CREATE TRIGGER jam BEFORE DELETE ON runs BEGIN SELECT RAISE(FAIL, 'full'); END")
    message = rbi.error("delete", run, expect=5)
    assert "were deleted" in message and f"repeat: rbi delete {run}" in message
    rbi.sql("DROP TRIGGER jam")
    rbi("delete", run, expect=0)
    assert rbi.json("schedule", "list") == {"schedules": []}
    assert rbi.sql("SELECT * FROM schedule_events") == []


def test_crashes_and_overlapping_ticks_lose_and_double_nothing(rbi, run, market, receiver):
    def results():
        return [result["number"] for result in rbi.json("show", run)["results"]]

    rbi.env["RBI_SCHEDULE_KEEP"] = "1"
    schedule = add(rbi, run, receiver)
    directory = rbi.home / "runs" / run
    manifest, store = (directory / "manifest.json").read_bytes(), (rbi.home / "rbi.db").read_bytes()
    market.grow((101, CLOSE), (101, BUY))

    # A second tick comes while the first waits for the receiver, and then the first is killed.
    arrived = threading.Event()
    receiver.faults = [lambda request: (arrived.set(), receiver.closing.wait())]
    with rbi.start("schedule", "tick") as first:
        assert arrived.wait(60)
        assert outcomes(tick(rbi)) == ["busy"]
        first.kill()
    assert rbi.json("schedule", "tick")["runs"] == []
    sent = [event["id"] for event in receiver.take()]
    assert (len(sent), sent[0]) == (2, receiver.requests[0].headers["webhook-id"])
    assert results() == [1, 100001]

    # A crash after the manifest was written, before the store was told.
    (rbi.home / "rbi.db").write_bytes(store)
    assert rbi.json("schedule", "tick")["runs"] == []
    assert [event["id"] for event in receiver.take()] == sent
    assert rbi.sql("SELECT count(*) FROM scheduled_results") == [(1,)]

    # A crash after the files were written, before the manifest. Then two ticks at once.
    (rbi.home / "rbi.db").write_bytes(store)
    (directory / "manifest.json").write_bytes(manifest)
    both = [rbi.start("schedule", "tick", "--now", "--json") for _ in range(2)]
    assert sum(len(json.loads(process.communicate()[0])["runs"]) for process in both) == 1
    assert [event["id"] for event in receiver.take()] == sent

    # A year of missed ticks is caught up once. The receiver stumbles, is down, and then redirects.
    rbi.sql("UPDATE schedules SET due = due - 365 * 86400")
    market.grow((101, CLOSE), (101, BUY))
    receiver.faults = [500, 429]
    assert len(rbi.json("schedule", "tick")["runs"]) == 1
    assert rbi.json("schedule", "list")["schedules"][0]["undelivered"] == 2
    assert rbi.sql("SELECT due > unixepoch() FROM schedules") == [(1,)]
    receiver.faults = [307]
    assert "redirects are not followed" in tick(rbi)["schedules"][0]["problem"]
    tick(rbi)
    assert [event["data"]["time"] for event in receiver.take()] == [time_of(63), time_of(62)]
    assert {request.path for request in receiver.requests} == {f"/{TOKEN}"}

    # Only the newest result is kept, and a removed schedule's record goes on where it stopped,
    # without the signals from while it was away.
    assert results() == [1, 100002]
    rbi("schedule", "remove", schedule, expect=0)
    assert tick(rbi)["schedules"] == []
    assert not (directory / "results/100001").exists()
    assert len(list((directory / "schedules/bars").iterdir())) == 1
    market.grow((101, CLOSE), (101, IDLE))
    assert add(rbi, run, receiver, "--stale-after", "1s") == schedule
    rbi("backup", rbi.folder / "copy", expect=0)
    rbi.env["RBI_HOME"] = str(rbi.folder / "copy")
    assert rbi.json("show", run, "--provenance")["provenance"]["intact"]
    wait_for(lambda: time.sleep(0.2) or tick(rbi)["schedules"][0]["events"])
    tick(rbi)
    assert [event["type"] for event in receiver.take()] == ["stale"]
    assert rbi.json("schedule", "show", schedule)["forward"]["signals"][-1]["time"] == time_of(64)


def test_bars_that_were_known_or_compared_on_are_not_forward(rbi, run, market):
    schedule = rbi.json("schedule", "add", run)["id"]
    market.grow(*[(100, IDLE)] * 5)
    rerun = rbi("rerun", run, "--param", "lot=20", "--to", time_of(61), "--engine", "reference")
    assert rerun.code == 0
    rbi.json("schedule", "add", run)
    market.grow((100, BUY))
    first, second = tick(rbi)["runs"][0]["schedules"]
    assert (first["id"], first["params"], second["params"]) == (schedule, {"lot": 10}, {"lot": 20})
    assert [s["forward"]["since"] for s in (first, second)] == [time_of(59), time_of(64)]
    assert [s["forward"]["position"]["size"] for s in (first, second)] == [10, 20]
    assert [s["forward"]["pending_orders"][0]["size"] for s in (first, second)] == [10, 20]


def test_a_bar_with_a_mistyped_year_can_be_corrected(rbi, run, market, receiver):
    add(rbi, run, receiver)
    market.grow(tail="2124-01-01T00:00:00Z,101,101,101,101,0\n")
    assert outcomes(tick(rbi)) == ["result"]
    market.grow((101, CLOSE))
    (schedule,) = tick(rbi)["runs"][0]["schedules"]
    assert (schedule["forward"]["end"], schedule["forward"]["bars"]) == (time_of(60), 1)
    assert [event["data"]["time"] for event in receiver.take()] == [time_of(60)]


def test_a_record_that_looks_ahead_is_listed_as_invalid(rbi, market):
    peeking = strategy(
        "if self.rise[-1] > 50: self.buy(size=1)",
        "self.rise = self.I(lambda: self.data.Close.s.diff().shift(-1).fillna(0))",
    )
    rbi.run_code(peeking, "--data", market.path, *FLAGS)
    rbi("schedule", "add", "last")
    market.grow((100, IDLE), (200, IDLE), (200, IDLE))
    assert tick(rbi)["runs"][0]["schedules"][0]["forward"]["checks"]["lookahead"] == "fail"
    assert " invalid" in rbi("schedule", "list").stdout


def test_bad_wishes_and_unapproved_code_are_refused(rbi, run, market):
    for flags, words in (
        (["--every", "soon"], "such as 15m"),
        (["--every", "0h"], "such as 15m"),
        (["--webhook", "file:///tmp/x"], "not an http or https URL"),
        (["--to", "2024"], "never get a new bar"),
        (["--data", "nowhere.csv"], "no file"),
        (["--result", "9"], "no backtest numbered 9"),
    ):
        assert words in rbi.error("schedule", "add", run, *flags, expect=2)
    assert "no schedule" in rbi.error("schedule", "remove", "nothing", expect=2)
    waiting = rbi.json("run", "--code", rbi.write("other.py", STEERED), expect=4)["run"]
    assert "not approved" in rbi.error("schedule", "add", waiting, expect=4)
    assert rbi.json("schedule", "list") == {"schedules": []}

    rbi.json("schedule", "add", run)
    assert "already runs" in rbi.error("schedule", "add", run, expect=2)
    (rbi.home / "rbi.db").unlink()
    assert not rbi.json("show", run)["schedules"][0]["active"]
    assert rbi.json("schedule", "add", run)["active"]
    (rbi.home / "runs" / run / "attempts/1/strategy.py").write_text(STEERED + "# edited\n")
    assert "has changed" in tick(rbi, expect=2)["schedules"][0]["error"]["message"]
    (rbi.home / "runs" / run / "attempts/1/approval.json").unlink()
    assert outcomes(tick(rbi, expect=4)) == ["failed"]
    market.bars.pop()
    market.publish()
    assert "reached" in tick(rbi, expect=2)["schedules"][0]["error"]["message"]
    shown = rbi.json("schedule", "show", rbi.json("show", run)["schedules"][0]["id"])
    assert "reached" in shown["failure"]["message"] and len(shown["events"]) == 1


def test_the_server_ticks_and_retries_by_itself(rbi, run, market, receiver):
    del rbi.env["RBI_WEBHOOK_SECRET"]
    secret = rbi.json("schedule", "add", run, "--webhook", receiver.url)["webhook_secret"]
    market.grow((101, CLOSE))
    receiver.faults = [429]
    with Service(rbi) as service:
        wait_for(lambda: rbi.sql("UPDATE schedule_events SET due = 0 WHERE tries RETURNING id"))
        wait_for(lambda: receiver.accepted)
        served = service.client("local").get(f"{API}/runs/{run}", expect=200).json
    assert [event["summary"] for event in receiver.take(secret)] == [
        f"{time_of(60)}: close 10 long"
    ]
    assert [result["number"] for result in served["results"]] == [1, 100001]
    assert served["schedules"] == rbi.json("show", run)["schedules"]


def test_an_account_s_schedule_stops_at_its_disk_limit_and_goes_with_it(rbi):
    with Service(rbi) as service:
        client = service.client("ann")
        few = {"to": "2004-12-01"}
        run = client.wait(client.submit(code=BUY_ONCE, data_options=few, approve=True))["run"]
    rbi.json("schedule", "add", run)
    rbi("account", "set", "ann", "disk_bytes=1", expect=0)
    [report] = tick(rbi, expect=5)["schedules"]
    assert "disk_bytes" in report["error"]["message"]
    assert [event["type"] for event in report["events"]] == ["failure"]
    rbi("account", "delete", "ann", expect=0)
    assert rbi.sql("SELECT id FROM schedules UNION SELECT id FROM schedule_events") == []
    assert list((rbi.home / "runs").iterdir()) == []


@pytest.mark.parametrize("engine", ["native", "reference"])
def test_the_position_is_that_from_before_the_forced_close(rbi, engine):
    on_bar = """
    if len(self.data) == 10: self.buy(size=3, sl=1)
    if len(self.data) == 120: self.sell(size=7, limit=9000); self.buy(size=2)
    """
    write_bars(rbi, 119)
    rbi.run_code(strategy(on_bar), "--engine", engine, "--data", "bars.csv")
    rbi("schedule", "add", "last", expect=0)
    write_bars(rbi, 120)
    forward = tick(rbi)["runs"][0]["schedules"][0]["forward"]
    assert (forward["position"]["size"], len(forward["pending_orders"])) == (3, 3)


def test_the_record_of_one_of_several_data_starts_at_its_own_last_bar(rbi):
    market = Market(rbi.folder / "prices.csv")
    run = rbi.run_code(STEERED, "--data", "sample:GOOG", "--data", market.path, *FLAGS)["run"]
    market.grow(*[(100, IDLE)] * 5)
    rbi.json("schedule", "add", run, "--data", market.path)
    (schedule,) = tick(rbi)["runs"][0]["schedules"]
    assert schedule["forward"]["since"] == time_of(59)


@pytest.mark.parametrize("key", ["number", "strategy", "verdict.grade", "verdict.sentence"])
def test_a_result_that_lacks_a_key_crashes_nothing(rbi, run, key):
    folder = rbi.home / "runs" / run
    result, manifest = (json.loads((folder / name).read_text()) for name in (RESULT, MANIFEST))
    part, _, name = key.rpartition(".")
    del (result[part] if part else result)[name]
    (folder / RESULT).write_text(text := json.dumps(result))
    manifest["files"][RESULT] = hashlib.sha256(text.encode()).hexdigest()
    (folder / MANIFEST).write_text(json.dumps(manifest))
    assert rbi("export", run, "--format", "script").code == 0
    assert rbi("schedule", "add", run).code == (2 if key == "number" else 0)


def test_a_manifest_without_its_bars_is_damaged(rbi, run):
    path = rbi.home / "runs" / run / MANIFEST
    manifest = json.loads(path.read_text())
    del manifest["backtests"][0]["data_sha256"]
    path.write_text(json.dumps(manifest))
    assert (
        "is damaged" in rbi.json("sweep", run, "--param", "lot=1,2", expect=2)["error"]["message"]
    )
