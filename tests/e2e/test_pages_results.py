"""A page shows the result in its address, and every action starts from all of it."""

import backtesting.test
import pytest
from model_server import fenced, refuses, says
from product import wait_for
from served import serving
from service import API
from strategies import IDEA, strategy
from visit import HOLDER, PHONE, Visit, number, press

pytestmark = pytest.mark.plain

GOOG = backtesting.test.GOOG


def gain(units, commission=0.001, cash=1e6):
    """HOLDER buys at the third open, and is sold at the last close."""
    bought, sold = GOOG.Open.iloc[2] * (1 + commission), GOOG.Close.iloc[-1] * (1 - commission)
    return pytest.approx(100 * units * (sold - bought) / cash, abs=0.051)


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("results")) as service:
        yield service


@pytest.fixture
def visit(service, chromium):
    service.model.script, service.model.code = [], fenced(HOLDER)
    with Visit(service, chromium) as visit:
        yield visit


def again(visit, run, **changes):
    visit.client.act(run, "rerun", changes, expect=202)
    return visit.client.wait(run)


@pytest.fixture
def run(visit):
    """Its second result is the one to choose: both the first and the last differ from it."""
    run = visit.client.submit(code=HOLDER, data=["sample:EURUSD"], approve=True)
    visit.client.wait(run)
    again(visit, run, data=["sample:GOOG"], params={"units": 7}, cash=10_000, commission=0.01)
    again(visit, run, data=["sample:BTCUSD"], params={"units": 2}, margin=1 / 3)
    return run


def shown_return(page):
    return number(page.text("main > div > .tiles strong, main > .tiles strong"))


def terms(result):
    return result["data"], result["settings"]["cash"], result["settings"]["commission"]


def test_an_edit_of_refused_code_keeps_the_text_the_data_and_the_settings(visit):
    own = f"import matplotlib.pyplot as plt\n{HOLDER}"  # rbi would take this line out
    data = ["sample:GOOG", "sample:EURUSD"]
    first = visit.client.submit(code=own + "eval('1')\n", data=data, cash=20_000, commission="1%")
    page = visit.open(f"/runs/{first}")
    press(page, "Edit the code")
    page.wait("textarea")
    assert page.each("textarea", "e.value") == [own + "eval('1')\n"]
    page.fill("textarea", own)
    page.fill("[name=cash]", "30000")
    visit.check()
    visit.open(page.evaluate("location.href"))  # a reload loses nothing
    page.click("[name=approve]")
    press(page, "Start backtest")
    page.wait("#results")
    edit = visit.run()
    assert [terms(result) for result in edit["results"]] == [(spec, 30_000, 0.01) for spec in data]
    assert edit["results"][0]["metrics"]["return_pct"] == gain(100, 0.01, 30_000)
    assert page.each("#code details .row.bad")[0] == "-eval('1')"

    page.click(".about a")
    page.click(".revisions a", f"Edit {edit['run']}")
    page.wait("#results")


def test_each_action_starts_from_the_result_on_the_page(visit, run, service):
    chosen = ("sample:GOOG", 10_000, 0.01)

    def start(button):
        page = visit.open(f"/runs/{run}?result=2")
        assert shown_return(page) == gain(7, 0.01, 10_000)
        press(page, button)
        return page

    page = start("Sweep")
    page.wait("dialog", "From result 2: sample:GOOG · units = 7 · Starting cash 10,000")
    press(page, "Start the sweep", "dialog")
    page.wait("#sweep .chosen")
    assert terms(visit.run()["results"][3]) == chosen
    assert page.evaluate("location.search") == "?result=4"
    # The hold-out is the chosen point on the later bars, so it has that cell's Sharpe ratio.
    assert f"Sharpe ratio {page.each('#sweep .chosen')[1]}," in page.each("#sweep dd")[1]

    start("Rerun").wait("dialog", "From result 2")
    press(page, "Rerun", "dialog")
    wait_for(lambda: page.evaluate("location.search") == "?result=5")
    assert shown_return(page) == gain(7, 0.01, 10_000)

    start("Revise").fill("dialog textarea", "Wait a day")
    press(page, "Revise", "dialog")
    page.wait(".notice.info", "sample:GOOG, with Starting cash 10,000 · Commission 1%")
    assert "units = 7" in service.model.prompts[-1]

    start("Edit the code").fill("textarea", HOLDER + "Backtest(GOOG, Test).run(units=9)\n")
    assert page.each("[name='param:units']", "e.value") == [""]  # or 7 would beat the 9
    press(page, "Discard my changes")
    wait_for(lambda: page.each("textarea", "e.value") == [HOLDER])
    page.fill("textarea", HOLDER + "# mine\n")
    page.click("[name=approve]")
    press(page, "Start backtest")
    page.wait("#this-test", "units = 7")
    assert shown_return(page) == gain(7, 0.01, 10_000)


def test_a_field_that_is_emptied_is_not_taken_over(visit):
    late = {"data_options": {"from": "2010-01-01"}, "bar": "1w"}
    run = visit.client.submit(code=HOLDER, cash=500_000, commission=0.01, **late)
    visit.client.wait(run)
    page = visit.open(f"/runs/{run}/edit")
    page.select("[name=from], [name=bar], [name=commission]", "")
    page.click("[name=approve]")
    press(page, "Start backtest")
    page.wait("#this-test", f"{len(GOOG):,} of sample:GOOG")
    assert shown_return(page) == gain(100, cash=500_000)
    refusal = visit.client.act(run, "rerun", {"unset": ["leverage"]}, expect=400)
    assert 'no setting "leverage"' in refusal.message


def test_links_lead_to_the_result_that_they_show(visit, run):
    page = visit.open("/runs?data=goog")
    assert number(page.text(".runs .figure")) == gain(7, 0.01, 10_000)
    page.click(".runs .name")
    page.wait("#this-test", "units = 7")
    export = visit.client.get(page.each("a[download]", "e.getAttribute('href')")[0])
    assert f'"rbi-{run}-2-trades.csv"' in export.headers["Content-Disposition"]

    press(page, "Full report")
    page.click("#results button", "3. sample:BTCUSD")
    assert "Leverage 3" in page.text("#figures") and "0.333" not in page.text("#figures")
    assert page.each("a[download]", "e.download") == [f"rbi-{run}-3.html"]
    page.click(".service-links a")
    page.wait("#this-test", "units = 2")

    assert visit.open(f"/runs/{run}").evaluate("location.search") == "?result=3"
    for query, missing in (("result=9", "result 9"), ("schedule=x", "schedule x")):
        assert visit.open(f"/runs/{run}?{query}").text("h1") == f"This run has no {missing}"


def test_a_comparison_says_how_its_results_differ_even_on_a_phone(visit):
    run = visit.client.submit(code=HOLDER, approve=True)
    visit.client.wait(run)
    again(visit, run, commission=0.01)
    again(visit, run, margin=0.5)
    page = visit.open(f"/runs/{run}", **PHONE)
    press(page, "Side by side")
    page.wait("#figures", "different settings")
    rows = page.each("#figures tbody tr", "[...e.cells].map(cell => cell.textContent)")
    assert rows[-2:] == [["Commission", "0.1%", "1%", "0.1%"], ["Leverage", "1", "1", "2"]]
    assert max(page.each("#figures td", "e.getBoundingClientRect().right")) < PHONE["width"]
    assert "Grey is holding sample:GOOG" in page.text("#growth-of-100")


def test_a_rerun_that_fails_leaves_the_earlier_results_usable(visit):
    run = visit.client.submit(code=HOLDER, approve=True)
    visit.client.wait(run)
    assert again(visit, run, params={"units": -1})["status"] == "failed"
    page = visit.open("/compare")
    press(page, "Choose runs")
    page.wait("dialog .option", run)
    visit.open(f"/runs/{run}")
    assert {"Sweep", "Schedule", "Compare"} <= set(page.each(".run-buttons .button"))
    press(page, "Sweep")
    page.select("[name='step:units']", "7")
    press(page, "Start the sweep", "dialog")
    page.wait("#sweep .chosen")
    assert visit.run()["status"] == "done"

    # Each of its 15 columns has its figure, which a phone could not get by hovering.
    page.resize(390)
    cells = page.each("#sweep .heat tbody td")
    assert len(cells) == 30 and all(cells)
    page.click("#sweep .chosen")
    page.wait("#sweep [role=status]", "trade")


def test_a_rerun_that_fails_is_corrected_from_its_own_data_and_settings(visit):
    run = visit.client.submit(code=HOLDER, data=["sample:EURUSD"], approve=True)
    visit.client.wait(run)
    again(visit, run, data=["sample:GOOG"], cash=10_000, params={"units": -1})
    page = visit.open(f"/runs/{run}")
    press(page, "Change the settings")
    page.fill("[name='param:units']", "7")
    assert page.each("[name=data]:checked, [name=cash]", "e.value") == ["sample:GOOG", "10000"]
    press(page, "Rerun", "dialog")
    page.wait("#this-test", "units = 7")
    assert shown_return(page) == gain(7, cash=10_000)


def test_a_schedule_opens_on_its_own_backtest_and_record(visit):
    client = visit.client
    client.put(f"{API}/data/mine", GOOG.to_csv(index_label="Date").encode(), expect=200)
    run = client.submit(code=HOLDER, data=["mine"], approve=True)
    client.wait(run)
    again(visit, run, params={"units": 7}, commission=0.01)
    again(visit, run, params={"units": 500})
    ids = [client.act(run, "schedules", {"result": n}, expect=201).json["id"] for n in (1, 2)]
    for schedule in ids:
        client.checked(schedule)

    page = visit.open("/schedules")
    assert page.each(".schedules .title .note + .note") == [
        f"units = 7 · Commission 1% · run {run}",
        f"units = 100 · Commission 0.1% · run {run}",
    ]
    page.click(f"#open-{ids[0]}")
    page.wait("#this-test", "units = 100")
    assert shown_return(page) == gain(100)
    press(page, "Full report")
    page.wait("#provenance")
    assert "from result 1" in page.text("#forward-test")
    page.each("#schedule-picker", "(e.selectedIndex = 1, e.dispatchEvent(new Event('change')))")
    assert shown_return(page) == gain(7, 0.01)

    visit.open(f"/runs/{run}").wait("#backtest", "not those of the schedule above")


def test_a_revision_of_a_crashed_script_is_told_the_error(visit, service):
    run = visit.client.submit(code=strategy("self.no_such_thing"), approve=True)
    page = visit.open(f"/runs/{run}")
    press(page, "Revise")
    page.fill("dialog textarea", "Make it run")
    press(page, "Revise", "dialog")
    page.wait(".dock", "Approve and run")
    fault = service.model.prompts[-1].partition("## Fault")[2]
    assert "AttributeError" in fault and "no_such_thing" in fault


def test_a_repair_that_succeeds_when_asked_again_leaves_no_warning(visit, service):
    broken = says(fenced(strategy("self.no_such_thing")))
    service.model.script = [None, broken, refuses(402, "Insufficient Balance")]
    page = visit.open(f"/runs/{visit.client.submit(text=IDEA, approve=True)}")
    page.wait("main", "repair could not be made")
    assert "ask for it again," not in page.text("main").lower()  # the rest was a command
    press(page, "Try again")
    page.wait("#this-test")
    assert "could not be made" not in page.evaluate("document.body.innerText")
