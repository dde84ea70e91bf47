"""A dialog names all that goes, and the pages keep what was set."""

import json
import socket
import threading

import backtesting.test
import pytest
from exchanges import Binance
from loopback import Loopback
from price_files import flat
from product import wait_for
from served import serving
from service import API
from strategies import strategy
from visit import HOLDER, PHONE, Visit, press

pytestmark = pytest.mark.plain

PRICES = backtesting.test.GOOG.iloc[:60].to_csv(index_label="Date").encode()
# Each request with this method waits in the page until `release()` is called.
HOLD = """{
    const real = fetch;
    window.fetch = async (url, options) => {
        if (options?.method === %s) await new Promise((go) => (window.release = go));
        return real(url, options);
    };
}"""
# The ratio of a badge's text to its ground, by WCAG 2. A canvas mixes the colours.
CONTRAST = """(() => {
    const paint = document.createElement("canvas").getContext("2d", {willReadFrequently: true});
    const light = (...colours) => {
        for (const colour of colours) (paint.fillStyle = colour), paint.fillRect(0, 0, 1, 1);
        const [r, g, b] = [...paint.getImageData(0, 0, 1, 1).data].map((part) =>
            part <= 10 ? part / 255 / 12.92 : ((part / 255 + 0.055) / 1.055) ** 2.4);
        return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
    };
    const { color, backgroundColor } = getComputedStyle(e);
    const ground = getComputedStyle(document.body).backgroundColor;
    const ratio = light(color) / light(ground, backgroundColor);
    return Math.max(ratio, 1 / ratio);
})()"""


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    folder = tmp_path_factory.mktemp("keeping")
    with serving(folder, RBI_SERVE_ALLOW_ADDRESSES="127.0.0.2") as service:
        yield service


@pytest.fixture
def visit(service, chromium):
    with Visit(service, chromium) as visit:
        yield visit


def scheduled(client, data="spy", **terms):
    if ":" not in data:
        client.put(f"{API}/data/{data}", PRICES, expect=200)
    run = client.submit(code=HOLDER, data=[data], market="stocks", approve=True)
    client.wait(run)
    return run, client.checked(client.act(run, "schedules", terms, expect=201).json["id"])["id"]


def waiting_runs(client, count):
    runs = [client.submit(code=HOLDER) for _ in range(count)]
    return [client.wait(run)["run"] for run in runs]


def test_deleting_names_the_schedules_that_go_or_break(visit):
    run, _ = scheduled(visit.client)
    scheduled(visit.client, "spy-long")
    visit.client.put(f"{API}/data/stocks", PRICES, expect=200)
    page = visit.open("/data", **PHONE)
    page.click("[aria-label='Delete stocks']")  # which is only the name of their market
    page.wait("dialog")
    assert "will fail" not in page.text("dialog")
    press(page, "Cancel", "dialog")
    page.click("[aria-label='Delete spy']")
    page.wait("dialog", "1 schedule will fail")
    assert "on spy · units = 100" in page.text("dialog li")
    press(page, "Cancel", "dialog")

    page.click("[aria-label='Runs: spy']")
    page.wait(".runs")
    assert page.each(".runs .name", "e.id") == [f"open-{run}"]
    page.click(f"#pick-{run}")
    press(page, "Delete", ".dock")
    page.wait("dialog", "1 schedule will be deleted too")


def test_ticks_and_the_page_outlast_a_reload_but_not_a_filter(visit):
    oldest = waiting_runs(visit.client, 21)[0]
    page = visit.open("/runs")
    press(page, "Next")
    page.click(f"#pick-{oldest}")
    page.click(f"#open-{oldest}")
    page.wait(".dock", "Approve and run")
    for step in ("history.back()", "document.querySelector('main').remove(), location.reload()"):
        page.evaluate(step)
        page.wait(".pager", "Page 2")
        assert page.each(".runs tbody :checked", "e.id") == [f"pick-{oldest}"]
    page.select("[name=status]", "done")
    page.wait(".blank", "No run matches")
    assert page.each(".dock", "e.hidden") == [True]


def test_cancel_stops_a_bulk_delete_and_an_upload(visit, rbi):
    client = visit.client
    waiting_runs(client, 3)
    page = visit.open("/runs")
    page.evaluate(HOLD % '"DELETE"')
    page.click("#pick-all")
    press(page, "Delete", ".dock")
    press(page, "Delete", "dialog")
    press(page, "Cancel", "dialog")
    page.evaluate("release()")
    page.wait("#toast", "1 of the 3 runs were deleted")
    assert len(client.runs()) == 2

    client.put(f"{API}/data/spy", PRICES, expect=200)
    visit.open("/data").evaluate(HOLD % '"PUT"')
    page.drop(".drop-zone", rbi.write("spy.csv", flat(["2024-01-02", "2024-01-03"])))
    page.wait("dialog", "This replaces your data")
    press(page, "Upload", "dialog")
    press(page, "Cancel", "dialog")
    page.evaluate("release()")
    page.wait("#toast", "The upload is cancelled")
    assert client.get(f"{API}/data").json["data"][0]["bars"] == 60


def test_an_upload_is_dropped_if_its_sender_leaves_before_it_is_stored(service):
    client = service.client()
    client.put(f"{API}/data/spy", PRICES, expect=200)
    rows = "".join(f"{1_600_000_000 + 60 * i},5,5,5,5\n" for i in range(500_000))
    connection = service.connect()
    connection.request(
        "PUT", f"{API}/data/spy", "Time,Open,High,Low,Close\n" + rows, client.headers
    )
    connection.sock.shutdown(socket.SHUT_WR)
    connection.sock.recv(1)  # until the server is done with it
    connection.close()
    assert client.get(f"{API}/data").json["data"][0]["bars"] == 60


def test_a_schedule_is_edited_and_its_secret_outlasts_escape(visit):
    with Loopback(lambda request: request.reply(""), "127.0.0.2") as hook:
        _, schedule = scheduled(visit.client, every="90m", stale_after="3d")
        page = visit.open("/schedules", **PHONE)
        press(page, "Edit")
        page.wait("dialog")
        assert page.each("[name=every], [name=stale_after]", "e.value") == ["90m", "3d"]
        page.select("[name=every]", "1d")
        page.fill("[name=webhook]", hook.url)
        press(page, "Save", "dialog")
        page.wait("[name=secret]")
        secret = page.each("[name=secret]", "e.value")
        page.press("Escape")
        page.wait("dialog", "It cannot be shown again")
        assert page.each("[name=secret]", "e.value") == secret
        press(page, "I have kept it", "dialog")
        page.wait(".schedules", "every 1d")
        assert visit.client.post(f"{API}/schedules/{schedule}/test").json["delivered"]
    now = visit.client.get(f"{API}/schedules/{schedule}").json
    assert (now["every_seconds"], now["stale_after_seconds"]) == (86_400, 3 * 86_400)


def test_a_provider_that_hangs_holds_up_no_other_schedule(tmp_path):
    hours, gate = range(1_704_067_200, 1_704_067_200 + 72 * 3600, 3600), threading.Event()
    gate.set()

    class Hanging(Binance):
        def answer(self, request):
            gate.wait(120)
            super().answer(request)

    with Hanging(hours) as market, serving(tmp_path, **{market.setting: market.url}) as service:
        client = service.client()
        _, own = scheduled(client)
        run, first = scheduled(client, "binance:BTCUSDT:1h")
        second = client.act(run, "schedules", {"data_options": {"from": "2024-01-02"}}).json["id"]
        client.checked(second)
        gate.clear()
        for schedule in (first, second, own):
            path = f"{API}/schedules/{schedule}/check"
            wait_for(lambda path=path: client.post(path).status == 202, 30)
        checked = client.checked(own)["checked"]
        hanging = [client.get(f"{API}/schedules/{each}").json for each in (first, second)]
        gate.set()
    assert all(each["checked"] < checked and not each["failure"] for each in hanging)


def test_new_keeps_its_text_data_and_settings(visit):
    page = visit.open()
    assert not any(page.each("[name=data], [name=cash]", "e.checkVisibility()"))
    page.fill("textarea", HOLDER)
    page.click("[value='sample:EURUSD']")
    page.click("summary", "Settings")
    page.fill("[name=cash]", "5000")
    page.click("nav a", "Runs")
    page.wait(".blank")
    page.click("nav a", "New")
    page.wait("textarea")
    visit.open()
    page.click("[name=approve]")
    press(page, "Start backtest")
    page.wait("#this-test", "Starting cash 5,000")
    assert visit.run()["results"][0]["data"] == "sample:EURUSD"
    assert visit.open().each("textarea, [name=cash]", "e.value") == ["", ""]


def test_a_tab_follows_a_decision_and_a_sign_in_made_elsewhere(visit, service):
    (run,) = waiting_runs(visit.client, 1)
    page = visit.open(f"/runs/{run}")
    wait_for(lambda: page.each(".entry"))  # so its events have ended
    visit.client.act(run, "approve", {"code_sha256": visit.run()["code_sha256"]}, expect=202)
    page.wait("#this-test")

    other = service.client()
    headers = service.browser(other).headers
    name, value = headers["Cookie"].split("=")
    page.call("Network.setCookie", name=name, value=value, url=service.url, httpOnly=True)
    kept = json.dumps({"account": other.account, "csrf_token": headers["X-CSRF-Token"]})
    page.evaluate(f"localStorage.session = {kept!r}; dispatchEvent(new StorageEvent('storage'))")
    page.wait("#who", other.account)
    page.wait("h1", "What do you want to test?")


def test_new_tells_prices_and_links_from_a_strategy(visit, rbi, service):
    page = visit.open()
    page.fill("textarea", "www.example.com/paper.pdf")
    assert page.each("[name=kind]", "e.value") == ["url"]
    page.drop(".composer", rbi.write("BTC.txt", PRICES))
    page.fill("dialog [name=name]", "BTC/USD")
    press(page, "Upload", "dialog")
    press(page, "Call it BTC-USD", "dialog")
    press(page, "Upload", "dialog")
    page.wait(".option:has(:checked)", "BTC-USD")
    assert page.each(".attached", "e.hidden") == [True]

    refused = rbi("ingest", "--file", rbi.folder / "BTC.txt", expect=2)
    assert "holds numbers, and no strategy" in refused.stderr

    terse = "SMA 50/200\nSL 2% TP 4%\n2010-2020\n"
    for rules in (terse.encode(), PRICES + b"Buy at these days' open, and sell at the close."):
        path = rbi.write("rules.txt", rules)
        rbi("ingest", "--file", path, expect=0)
        page.drop(".composer", path)
        page.click("[aria-label='Remove rules.txt']")


def test_data_keeps_its_warnings_and_errors_are_in_the_pages_words(visit, rbi):
    twice = flat(["2024-01-02", "2024-01-03", "2024-01-03", "2024-01-04"])
    assert visit.client.put(f"{API}/data/twice", twice.encode()).json["warnings"]
    page = visit.open("/data")
    page.click("summary", "1 warning")
    page.wait(".data-sets .notice")

    visit.refusals = {"400"}
    bad = "Time,Open,High,Low,Close\n2024-01-02 09:30,5,5,5,5\n2024-01-02 09:30,6,6,6,6\n"
    page.drop(".drop-zone", rbi.write("clash.csv", bad))
    press(page, "Upload", "dialog")
    page.wait("dialog [role=alert]", "clash, line ")
    assert "2024-01-02 09:30" in page.text("dialog [role=alert]")
    press(page, "Cancel", "dialog")

    run = visit.client.submit(code=strategy("if True\n    self.buy()"))
    visit.open(f"/runs/{run}").wait(".verdict", "has a syntax error")
    assert "it must end in a colon" in page.text("#code .notice")
    assert "safety" not in page.text(".verdict")
    name = page.text("h1")
    assert f"class {name}(" in page.text("#code")
    assert [found["run"] for found in visit.client.runs(f"text={name}")] == [run]

    press(page, "Edit the code")
    page.wait(".notice.bad", "it must end in a colon")


def test_a_card_has_the_figure_that_it_is_sorted_by_and_badges_can_be_read(visit):
    visit.client.wait(visit.client.submit(code=HOLDER, approve=True))
    for sort, name in (("win_rate", "Win rate"), ("trades", "Trades")):
        page = visit.open(f"/runs?sort={sort}", **PHONE)
        assert name in page.each(".runs .figure", "e.checkVisibility() && e.dataset.name")
    tones = ["good", "bad", "unsure", "plain", "info", "foreseen"]
    badges = "".join(f'<span class="badge {tone}">x</span>' for tone in tones)
    for theme in ("light", "dark"):
        visit.open("/runs", theme=theme).each("main", f"e.innerHTML = {badges!r}")
        assert min(page.each(".badge", CONTRAST)) >= 4.5


def test_the_terminal_edits_a_schedule_and_starts_from_a_result(rbi):
    rbi.write("prices.csv", PRICES)
    run = rbi.run_code(HOLDER, "--data", "prices.csv")["run"]
    rbi("rerun", run, "--cash", "20000", "--param", "units=7", expect=0)
    rbi("rerun", run, "--param", "units=-1", expect=1)
    swept = rbi.json("sweep", run, "--result", "2", "--param", "units=3,4")
    again = rbi.json("rerun", run, "--result", "2", "--commission", "0")["results"][-1]
    assert (swept["sweep"]["based_on"], swept["results"][-1]["settings"]["cash"]) == (2, 20_000)
    assert (again["params"], again["settings"]["cash"]) == ({"units": 7}, 20_000)

    hook = "http://127.0.0.1:9/mine"
    schedule = rbi.json("schedule", "add", run, "--webhook", hook, "--stale-after", "3d")["id"]
    edited = rbi.json("schedule", "edit", schedule, "--every", "1d", "--webhook", "none")
    assert (edited["every"], edited["webhook"]) == ("1d", None)
    assert edited["stale_after_seconds"] == 3 * 86_400
    assert "nothing to change" in rbi("schedule", "edit", schedule, expect=2).stderr
