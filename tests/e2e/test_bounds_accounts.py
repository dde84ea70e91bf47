"""Each limit of an account at its default, with the earlier use written into the store."""

import contextlib

import pytest
from bounds import TABLE, assert_explains, limit, settings
from clock import Clock, let_look
from product import wait_for
from served import HOSTILE, PRICES, serving
from service import API
from strategies import IDEA

pytestmark = pytest.mark.plain

RUNS = f"{API}/runs"
QUOTAS = {
    row.setting: limit(what)
    for what, row in TABLE.items()
    if row.setting and not row.setting.startswith("RBI_")
}


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    """Its clock stands still, so that no minute or day ends amid a test."""
    folder = tmp_path_factory.mktemp("accounts")
    clock = Clock(folder)
    with serving(folder, "--workers", "4", **clock.env) as service:
        service.clock = clock
        try:
            yield service
        finally:
            clock.step_at_each_look(1)  # or its grace would never end


@pytest.fixture
def client(service):
    return service.client()


def test_an_account_starts_with_the_tables_limits(service, client):
    limits = client.get(f"{API}/account").json["limits"]
    assert {name: one["limit"] for name, one in limits.items()} == QUOTAS
    for name, (least, most) in settings(*QUOTAS).items():
        service.rbi("account", "set", client.account, f"{name}={most}", f"{name}={least}", expect=0)
        for value in (least - 1, most + 1):
            said = service.rbi.error("account", "set", client.account, f"{name}={value}", expect=2)
            assert_explains(said, name, f"from {least} to {most:g}")


def test_an_upload(client):
    """Its declared size decides, so the bytes need not be sent."""

    def first_line(size):
        head = client.headers | {"Content-Length": size, "Expect": "100-continue"}
        with contextlib.closing(client.service.connect()) as connection:
            connection.request("PUT", f"{API}/data/mine", headers=head)
            return connection.sock.makefile().readline()

    client.put(f"{API}/data/mine", PRICES, expect=200)
    assert " 100 " in first_line(QUOTAS["upload_bytes"])
    assert " 413 " in first_line(QUOTAS["upload_bytes"] + 1)
    assert '"mine"' in client.get(f"{API}/data").body.decode()


def leave_room(client, name, period, room):
    ends = (client.service.clock.now // period + 1) * period
    row = client.account, name, ends, QUOTAS[name] - room
    client.service.rbi.sql("REPLACE INTO usage VALUES (?, ?, ?, ?)", *row)


def assert_refused(answer, name):
    assert answer.status == 429
    assert_explains(answer.message, f"{name}, which is {QUOTAS[name]}")


def test_requests_in_a_minute(service, client):
    leave_room(client, "requests_per_minute", 60, 1)
    client.get(RUNS, expect=200)
    assert_refused(client.get(RUNS), "requests_per_minute")
    service.clock.advance(60)
    client.get(RUNS, expect=200)


def test_tokens_in_a_day(service, client):
    leave_room(client, "model_tokens_per_day", 86400, 1)
    asked = len(service.model.requests)
    message = client.wait(client.submit(text=IDEA))["error"]["message"]
    assert_explains(message, f"which is {QUOTAS['model_tokens_per_day']}")
    assert len(service.model.requests) == asked + 1  # for the spec, and not for the code


def test_the_disk(service, client):
    def upload(room):
        used = QUOTAS["disk_bytes"] - room
        service.rbi.sql("UPDATE accounts SET data_bytes = ? WHERE name = ?", used, client.account)
        return client.put(f"{API}/data/mine", PRICES)

    assert_refused(upload(len(PRICES) - 1), "disk_bytes")
    assert upload(len(PRICES)).status == 200


def test_runs_under_way(service, client):
    most = QUOTAS["concurrent_runs"]
    ideas, releases = zip(*(service.model.held_idea() for _ in range(most + 1)), strict=True)
    runs = [client.submit(text=idea) for idea in ideas]
    wait_for(lambda: all(map(service.model.asked_about, ideas[:most])))
    let_look(service.process)
    assert [client.run(run)["status"] for run in runs] == ["running"] * most + ["queued"]
    for release in releases:
        release.set()
    assert {client.wait(run)["status"] for run in runs} == {"awaiting_approval"}


def test_queued_runs_and_schedules(service):
    def add_rows(statement, first, last):
        numbers = str(list(range(first, last + 1)))
        service.rbi.sql(f"{statement} FROM json_each(?2)", client.account, numbers)

    client = service.client(concurrent_runs=0)
    others = QUOTAS["queued_runs"] - 1
    add_rows("INSERT INTO jobs (run, account, work) SELECT value, ?1, '{}'", 1, others)
    run = client.submit(code=HOSTILE)
    assert_refused(client.post(RUNS, {"code": HOSTILE}), "queued_runs")

    insert = (
        "INSERT INTO schedules (id, run, account, is_from_request, every, due) "
        f"SELECT value, '{run}', ?1, 1, 60, 1e10"
    )
    most = QUOTAS["schedules"]
    add_rows(insert, 1, most - 1)
    client.act(run, "schedules", {}, expect=409)  # it has room, but the run has no result
    add_rows(insert, most, most)
    assert_refused(client.act(run, "schedules", {}), "schedules")
