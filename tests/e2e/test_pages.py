"""The service's pages in Chromium, against the real server and a loopback model."""

import json
import threading

import backtesting.test
import pytest
from exchanges import Binance
from loopback import Loopback
from model_server import Model, delta, fenced, refuses, says, stream
from pdfs import make_pdf
from price_files import flat
from product import ROOT, Rbi, wait_for
from service import API, Client, Service
from strategies import IDEA, SMA_CROSS, strategy
from visit import HOLDER, OVERFLOW, PHONE, Visit, number, press, tab_to
from youtube_server import YouTube

pytestmark = pytest.mark.plain

HOSTILE = "<img src=x onerror=window.hit=1><b id=hit>"
QUOTE = "the 10-day average crosses above the 20-day one"
HOURS = range(1_704_067_200, 1_704_067_200 + 72 * 3600, 3600)  # from 2024-01-01


def spec(text=str):
    rules = [
        {"rule": text("Buy the cross."), "quote": QUOTE},
        {"rule": text("Skip Mondays."), "quote": text("Mondays are always bad")},
    ]
    form = {"name": text("Average cross"), "summary": text("Follows the trend."), "entry": rules}
    return json.dumps(form | {"testable": True, "exit": ["At the end."], "sizing": "100 units"})


class Thinking:
    """An answer that stops in the middle of its reasoning, until `go_on` is set."""

    def __init__(self, words, content):
        self.words, self.content, self.go_on = words, content, threading.Event()

    def __call__(self, request):
        request.begin(headers={"Content-Type": "text/event-stream"})
        # The server holds back a word that may not be whole.
        request.wfile.write(delta(reasoning_content=self.words + " "))
        self.go_on.wait(120)
        request.wfile.write(stream(self.content))


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    rbi = Rbi(tmp_path_factory.mktemp("pages"))
    with Model() as model, YouTube(IDEA, title=HOSTILE) as youtube, Binance(HOURS) as market:
        rbi.env |= model.env | youtube.env | {market.setting: market.url}
        with Service(rbi) as service:
            yield service, model, youtube


@pytest.fixture
def model(world):
    model = world[1]
    model.script, model.spec, model.code = [], spec(), fenced(HOLDER)
    return model


@pytest.fixture
def visit(world, model, chromium):
    with Visit(world[0], chromium) as visit:
        yield visit


def test_a_dropped_pdf_goes_through_review_and_approval_to_the_report(visit, model, rbi):
    thinking = Thinking("The paper trades a cross of averages.", spec())
    model.script, model.code = [thinking], fenced(SMA_CROSS)
    visit.page.call("Network.clearBrowserCookies")
    page = visit.open(visit.link())
    page.drop(".composer", rbi.write("cross.pdf", make_pdf(IDEA)))
    page.wait(".attached", "cross.pdf")
    page.click("summary", "Settings")
    page.fill("[name=cash]", "10000")
    page.fill("[name=commission]", "0.2")
    page.click("[name=exclusive_orders]")
    press(page, "Start backtest")

    page.wait(".voice.reasoning", thinking.words)
    page.wait(".stages [aria-current]", "Rules")
    thinking.go_on.set()

    page.wait(".dock", "Approve and run")
    assert page.each("#rules blockquote q") == [QUOTE]
    assert page.each("#rules cite") == ["page 1"]
    assert "its quote is not in the source" in page.each("#rules .rule")[1]
    assert page.each("#code .numbered .row") == SMA_CROSS.splitlines()
    assert "class" in page.each("#code .keyword")
    assert "tested on sample:GOOG, with Starting cash 10,000" in page.text(".notice.info")
    assert "results" not in visit.run()
    press(page, "Approve and run")

    # As in backtesting.py's own README, 10,000 became 55,574.51, and holding made 607.37%.
    page.wait("#equity .readout", "56,152 (+461.5%)Buy and hold 70,737 (+607.4%)")
    assert page.each(".verdict .badge") == ["Look-ahead check passed", "Audit passed"]
    assert visit.run()["approval"]["method"] == "review"
    visit.check()
    press(page, "Full report")
    page.wait("#provenance", "Every hash matches")
    assert page.text(".tile strong") == "+461.5%"


def test_a_script_is_run_swept_and_rerun_from_the_keyboard(visit):
    page = visit.open()
    tab_to(page, "The strategy: a link, a description or a script")
    page.write(HOLDER)
    for button in ("Start backtest", "Approve and run", "Sweep"):
        page.wait("main .button", button)
        tab_to(page, button)
        page.press("Enter")
    page.wait("dialog", "5 combinations")
    page.press("Escape")
    wait_for(lambda: page.each(":focus") == ["Sweep"])
    page.press("Enter")
    page.fill("[name='step:units']", "0.01")
    page.wait("dialog", "That is 10,001 combinations")
    page.fill("[name='step:units']", "100")
    page.press("Enter")
    page.wait("#sweep .chosen")
    assert page.each("#sweep .heat:first-child thead tr:last-child th")[1:3] == ["50", "150"]

    tab_to(page, "Rerun")
    page.press("Enter")
    page.fill("[name='param:units']", "7")
    page.press("Enter")
    page.wait("#this-test", "units = 7")
    assert len(page.each("#results tbody tr")) == 3
    tab_to(page, "1. sample:GOOG")
    page.press("Enter")
    page.wait("#this-test", "units = 100")
    page.resize(390)
    wait_for(lambda: page.each("html", OVERFLOW) == [0])

    run = visit.run()["run"]
    visit.client.act(run, "rerun", {"params": {"units": -1}}, expect=202)
    visit.client.wait(run)
    visit.open("/runs", **PHONE).wait(".badges")
    assert page.each(".badges .badge") == ["No evidence", "Last test failed"]


def test_a_repair_and_a_revision_show_their_diffs_on_a_phone(visit, model):
    model.script = [None, says(fenced("import helpers\n" + HOLDER))]
    page = visit.open(**PHONE)
    page.fill("textarea", IDEA)
    press(page, "Start backtest")
    page.wait("#code .row.bad", "-import helpers")
    assert "the safety check rejected" in page.text("#code .notice")
    visit.check()
    press(page, "Reject")
    page.wait(".verdict", "you declined this code")
    first = visit.run()
    assert (first["approval"]["decision"], "results" in first) == ("declined", False)

    model.script = [says(fenced(HOLDER.replace("100", "50")))]
    press(page, "Revise")
    page.fill("dialog textarea", "Halve the size")
    visit.check()
    press(page, "Revise", "dialog")
    page.wait("#code .row.good", "+    units = 50")
    assert visit.run()["parent"] == first["run"]
    assert "Halve the size" in model.prompts[-1]


def test_only_the_code_on_the_page_can_be_approved(visit):
    run = visit.client.submit(code=HOLDER)
    visit.client.wait(run)
    page = visit.open(f"/runs/{run}")
    wait_for(lambda: page.each(".entry"))  # so its events have ended, and it hears of no change
    rbi = visit.service.rbi
    (rbi.home / "runs" / run / "strategy.py").write_text(HOLDER.replace("100", "999"))
    rbi("resume", run, expect=4)
    visit.refusals = {"409"}
    press(page, "Approve and run")
    page.wait("#code", "units = 999")
    assert "The code changed" in page.text("#toast")
    assert visit.run()["status"] == "awaiting_approval"


def test_code_that_the_gate_stops_can_be_edited(visit, rbi):
    page = visit.open()
    page.choose_file(".composer input", rbi.write("mine.py", strategy(head="import helpers")))
    press(page, "Start backtest")
    page.wait(".verdict", "did not pass the safety check")
    assert page.each("#code .row.bad") == ["import helpers"]
    assert page.each(".dock") == []
    press(page, "Edit the code")
    page.wait("textarea.code")
    assert "import helpers" in page.each("textarea", "e.value")[0]


def test_a_notebook_shows_what_was_removed_and_names_its_cells(visit, rbi):
    def upload(*sources):
        cells = [{"cell_type": "code", "source": source} for source in sources]
        page = visit.open()
        page.choose_file(".composer input", rbi.write("mine.ipynb", json.dumps({"cells": cells})))
        press(page, "Start backtest")
        return page

    upload("%matplotlib inline", HOLDER).wait("#code details[open] .row.bad", "-%matplotlib inline")
    upload(HOLDER, "eval('1')").wait("#code .notice", "Cell 2, line 1:")


def test_a_run_can_be_cancelled_and_outlives_the_models_failure(visit, model):
    thinking = Thinking("Slowly now.", spec())
    model.script = [thinking, refuses(402, "Insufficient Balance")]
    page = visit.open(f"/runs/{visit.client.submit(text=IDEA)}", **PHONE)
    page.wait(".voice", thinking.words)
    visit.check()
    press(page, "Cancel the run")
    page.wait(".verdict", "Cancelled")
    thinking.go_on.set()
    press(page, "Resume")
    page.wait(".verdict", "no balance left")
    assert "rbi resume" not in page.text("main")
    press(page, "Try again")
    page.wait(".dock", "Approve and run")
    press(page, "Delete")
    press(page, "Delete", "dialog")
    page.wait(".blank", "No runs yet")


def test_words_from_a_video_a_model_or_a_script_stay_text(visit, model, world):
    def stays_text(*places):
        for place in places:
            page.wait(place, HOSTILE)
        assert (page.evaluate("typeof hit"), page.each("main img, dialog img")) == ("undefined", [])

    thinking = Thinking(HOSTILE, spec(lambda text: HOSTILE + text))
    crash = strategy(f"print({HOSTILE!r}); raise ValueError({HOSTILE!r})")
    model.script, model.code = [thinking], fenced(crash)
    page = visit.open()
    page.fill("textarea", world[2].link)
    press(page, "Start backtest")
    stays_text(".voice.reasoning", ".entry")
    thinking.go_on.set()
    stays_text("#rules", "#code", "h1")
    press(page, "Delete")
    stays_text("dialog")
    page.press("Escape")
    page.click("nav a", "Runs")
    stays_text(".runs .name")
    page.click(".runs .name")
    press(page, "Approve and run")
    stays_text("#code .notice")  # the fault, which a repair was asked to mend


def test_runs_are_filtered_sorted_paged_compared_and_deleted(visit):
    def listed():
        return [path[-8:] for path in page.each(".runs .name", "e.pathname")]

    client = visit.client
    sizes = (300, 100)
    tested = [client.submit(code=HOLDER, params={"units": size}, approve=True) for size in sizes]
    waiting = [client.submit(code=HOLDER) for _ in range(19)]
    for run in tested + waiting:
        client.wait(run)
    page = visit.open("/runs")
    assert listed() == [*reversed(waiting), tested[1]]
    press(page, "Next")
    wait_for(lambda: listed() == tested[:1])
    page.click(".runs th button", "Return")
    wait_for(lambda: listed()[:2] == tested)
    page.fill("[name=text]", "no such run")
    page.wait(".blank", "No run matches")
    press(page, "Clear the filters")
    page.select("[name=status]", "done")
    wait_for(lambda: listed() == tested)
    page.click("#pick-all")
    press(page, "Compare 2")

    # Each bought at the third open and sold at the last close, and paid 0.1% on both, of 1,000,000.
    bought, sold = backtesting.test.GOOG.Open.iloc[2], backtesting.test.GOOG.Close.iloc[-1]
    gains = [size * (sold * 0.999 - bought * 1.001) / 1e4 for size in sizes]
    page.wait(".readout", "Buy and hold")
    returns = [number(text) for text in page.each("#figures tbody tr:nth-child(2) td")[1:]]
    assert returns == pytest.approx(gains, abs=0.006)
    ends = page.each(".readout:first-child > span", "e.lastChild.data")[:2]
    assert [number(text) for text in ends] == pytest.approx(gains, abs=0.06)
    page.resize(390)
    wait_for(lambda: page.each("html", OVERFLOW) == [0])

    page.evaluate("history.back()")
    wait_for(lambda: listed() == tested)
    visit.check()
    page.click(f"#pick-{tested[1]}")  # both are still ticked
    press(page, "Delete", ".dock")
    press(page, "Delete", "dialog")
    wait_for(lambda: listed() == tested[1:])
    assert client.get(f"/api/v1/runs/{tested[0]}").status == 404


def test_data_is_uploaded_with_the_option_that_it_needs(visit, rbi):
    page = visit.open("/data", **PHONE)
    page.drop(".drop-zone", rbi.write("my prices.csv", flat(["03/04/2024", "04/04/2024"])))
    visit.refusals = {"400"}
    press(page, "Upload", "dialog")
    page.wait("dialog [role=alert]", "Date order")
    visit.check()
    page.select("[name=date-order]", "dmy")
    press(page, "Upload", "dialog")
    page.wait(".rows li", "2 bars, 2024-04-03 to 2024-04-04")
    visit.check()
    page.click("[aria-label='Test on it: my-prices']")
    page.wait(".composer")
    assert page.each("[name=data]:checked", "e.value") == ["my-prices"]
    visit.check()
    page.click("nav a", "Data")
    page.click("[aria-label='Delete my-prices']")
    press(page, "Delete", "dialog")
    wait_for(lambda: len(page.each(".rows li")) == 4)


def test_a_refused_upload_offers_a_button_for_each_way_to_read_it(visit, rbi):
    page = visit.open("/data", **PHONE)
    page.drop(".drop-zone", rbi.write("either.csv", flat(["03/04/2024", "04/04/2024"])))
    visit.refusals = {"400"}
    press(page, "Upload", "dialog")
    page.wait("dialog [role=alert]", "Set “Date order” to “dmy: 31/12” or “mdy: 12/31”.")
    visit.check()
    press(page, "Set Date order to “mdy: 12/31”", "dialog")
    page.wait(".rows li", "2 bars, 2024-03-04 to 2024-04-04")


def test_an_upload_with_a_split_offers_a_button_for_each_way_to_settle_it(visit):
    page = visit.open("/data", **PHONE)
    page.drop(".drop-zone", ROOT / "examples/made-up-prices.csv")
    press(page, "Upload", "dialog")
    page.wait("dialog .button", "Set Splits to none")
    visit.check()
    press(page, "Set Splits to all", "dialog")
    page.wait("dialog .notice", "adjusted for 1 split")
    assert page.each("dialog .button") == ["Done"]
    press(page, "Done", "dialog")
    page.wait(".rows li", "522 bars")
    run = visit.client.wait(visit.client.submit(code=HOLDER, data=["made-up-prices"], approve=True))
    held = run["results"][0]["buy_hold"]["return_pct"]
    assert held == pytest.approx(100 * (111.28 / (80.53 / 2) - 1))


def test_a_run_that_asks_for_the_time_zone_goes_on_with_it(visit):
    bars = flat(f"2024-01-02 {hour}:30" for hour in range(8, 14))
    visit.client.put(f"{API}/data/spy", bars.encode(), headers={"Content-Type": "text/csv"})
    on_bar = "if self.data.index[-1].tz_convert('America/New_York').hour == 9: self.buy(size=1)"
    page = visit.open(f"/runs/{visit.client.submit(code=strategy(on_bar), data=['spy'])}")
    page.wait(".verdict", "the times of spy have no zone")
    press(page, "Change the settings")
    page.fill("[name=timezone]", "America/New_York")
    press(page, "Rerun", "dialog")
    page.wait(".dock", "Approve and run")
    press(page, "Approve and run")
    page.wait("#this-test", "America/New_York")


def test_advice_on_the_margin_is_given_as_leverage(visit):
    dates = [f"2024-01-{day:02},100,100,100,100\n" for day in range(1, 11)]
    bars = "Date,Open,High,Low,Close\n" + "".join(dates)
    visit.client.request("PUT", "/api/v1/data/flat", bars.encode(), expect=200)
    # 100 units at 100 are 9.5 times this cash, so they need a margin of 0.1: a leverage of 10.
    settings = {"cash": 1050, "commission": 0}
    run = visit.client.submit(code=HOLDER, data=["flat"], approve=True, **settings)
    page = visit.open(f"/runs/{run}")
    page.wait(".verdict", "set “Leverage” to 10")
    assert "margin" not in page.text(".verdict")


def test_a_market_and_a_period_are_chosen_after_a_link_is_refused(visit, model):
    page = visit.open()
    page.fill("textarea", f"{model.url}/paper.pdf")
    assert page.each("[name=kind]", "e.value") == ["url"]
    visit.refusals = {"400"}
    press(page, "Start backtest")
    page.wait("[role=alert], .cause", "public")

    visit.check()
    visit.open().click("summary")
    press(page, "Add a market")
    page.fill("[name=symbol]", "btcusdt")
    page.select("[name=interval]", "1h")
    page.press("Enter")
    page.wait(".option:has(:checked)", "binance:BTCUSDT:1h")
    page.select("[name=from]", "2024-01-02")
    page.fill("textarea", HOLDER)
    page.click("[name=approve]")
    press(page, "Start backtest")
    page.wait("#this-test", "48 of binance:BTCUSDT:1h, 2024-01-02 to 2024-01-03")
    assert len(visit.run()["results"]) == 1
    trades = visit.client.get(page.each("a[download]", "e.getAttribute('href')")[0])
    assert trades.body.count(b"\n") == 2

    press(page, "Rerun")
    page.fill("[name='param:units']", "7")
    assert page.each("[name=from]", "e.checkVisibility() && e.value") == ["2024-01-02"]
    page.press("Enter")
    page.wait("#this-test", "units = 7")
    first = visit.run()
    assert [(result["bars"], result["trials"]) for result in first["results"]] == [(48, 1), (48, 2)]

    press(page, "Edit the code")
    page.wait(".notice.info", "allows for all that you have tried")
    page.fill("textarea", HOLDER.replace("100", "5"))
    page.click("[name=approve]")
    press(page, "Start backtest")
    page.wait("#this-test", "units = 5")
    assert f"Edit of run {first['run']}" in page.text(".about")
    assert [(result["bars"], result["trials"]) for result in visit.run()["results"]] == [(48, 3)]


def test_an_ended_session_keeps_the_draft_and_an_account_can_be_left(visit):
    page = visit.open(**PHONE)
    page.fill("textarea", HOLDER)
    visit.client.delete("/api/v1/sessions")
    visit.refusals = {"401"}
    press(page, "Start backtest")
    page.fill("[type=password]", visit.link())
    page.press("Enter")
    page.wait("#code", "units = 100")

    page.click("nav a", "Account")
    page.wait("#sign-ins-and-decisions", "Signed in")
    visit.check()
    press(page, "Sign out")
    page.wait(".notice", "You are signed out")
    page.open(f"{visit.service.url}/data", **PHONE)
    page.fill("[type=password]", "not-a-token")
    page.press("Enter")
    page.wait("[role=alert]", "not valid")
    visit.check()
    page.fill("[type=password]", visit.link())
    page.press("Enter")
    page.wait("h1", "Data")

    page.click("nav a", "Account")
    press(page, "Delete the account")
    page.fill("[name=confirm]", visit.client.account)
    page.press("Enter")
    page.wait(".notice", "The account is deleted")
    assert visit.client.get("/api/v1/account").status == 401


def test_a_sign_in_link_cannot_lead_to_another_site(visit, model):
    page = visit.open(visit.link().replace("#", f"?next={model.url.removeprefix('http:')}#"))
    assert page.evaluate("location.href") == f"{visit.service.url}/"


def test_a_link_to_another_account_asks_before_it_signs_in(visit):
    stranger = visit.service.client().account
    link, page = visit.service.new_link(stranger), visit.page
    for choice, account in (
        ("Keep my session", visit.client.account),
        ("It is mine: sign in", stranger),
    ):
        page.open(link, **PHONE)
        page.wait("#question:not([hidden])", f"Sign in as {stranger}?")
        assert visit.client.account in page.text("#last")
        visit.check()
        press(page, choice)
        page.wait("#who", account)

    page.evaluate("localStorage.clear()")
    page.open(visit.link())
    page.wait("#question:not([hidden])", "Cancel")
    page.leave()
    visit.open(visit.service.new_link("local")).wait("#who", "local")


def test_what_another_port_is_sent_reads_and_changes_nothing(visit):
    page = visit.open()
    with Loopback(lambda request: request.reply("hello")) as neighbour:
        page.open(neighbour.url)
        assert page.evaluate("localStorage.length") == 0
    taken = Client(visit.service, {"Cookie": neighbour.requests[0].headers["Cookie"]})
    for path in ("session", "runs", "account", "data"):
        taken.get(f"{API}/{path}", expect=403)

    # Without the token, the cookie is no session to the pages either.
    visit.open().evaluate("localStorage.clear()")
    page.open(f"{visit.service.url}/runs")
    page.wait("h1", "Sign in")


def test_no_model_a_limit_and_a_lost_server_each_say_what_to_do(rbi, chromium):
    with Service(rbi) as service, Visit(service, chromium) as visit:
        rbi("account", "set", visit.client.account, "disk_bytes=100", expect=0)
        visit.refusals = {"429", "net::ERR_"}
        page = visit.open(**PHONE)
        assert "can test only scripts" in page.text("form .notice")
        page.click(".chip", "A script")
        press(page, "Start backtest")
        page.click("[role=alert] a", "See your limits")
        page.wait("#limits", "0 bytes of 100 bytes")

        service.stop()
        page.click("nav a", "Runs")
        page.wait(".blank", "No connection to the server")
        service.start()
        press(page, "Try again")
        page.wait(".blank", "No runs yet")


def test_costs_are_kept_with_an_upload_and_shown_with_the_result(visit, rbi):
    page = visit.open("/data")
    bars = "".join(f"2024-01-{day:02},100,100,100,100\n" for day in range(1, 11))
    page.choose_file("[type=file]", rbi.write("mes.csv", "Date,Open,High,Low,Close\n" + bars))
    page.click("summary", "Market and costs")
    page.select("[name=market]", "futures")
    page.fill("[name=multiplier]", "5")
    page.fill("[name=slippage]", "0.25 points")
    press(page, "Upload", "dialog")
    page.wait(".data-sets", "Slippage 0.25points")

    run = visit.client.submit(code=HOLDER, data=["mes"], approve=True)
    page = visit.open(f"/runs/{run}")
    # 100 contracts, in and out: 200 x 2.23, and 200 x 0.25 x 5
    page.wait("#costs", "Commissions and fees\N{MINUS SIGN}446.00")
    page.wait("#costs", "Slippage\N{MINUS SIGN}250.00")
    assert "0 orders cancelled" in page.text(".tiles")
    press(page, "Rerun")
    page.click("dialog summary", "Settings")
    page.fill("[name=commission]", "0.01")
    press(page, "Rerun", "dialog")
    # The fee that the form showed stays: 446 + 200 x 100 x 5 x 0.01%
    page.wait("#costs", "Commissions and fees\N{MINUS SIGN}456.00")
