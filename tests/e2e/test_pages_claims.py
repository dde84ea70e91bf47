"""A source's terms and claims on the pages and in the report. The answers are a test server's."""

import pytest
from model_server import fenced
from served import serving
from service import API
from sources import GOOG, spec, trades
from strategies import strategy
from visit import Visit, number, press

pytestmark = [pytest.mark.plain, pytest.mark.warm]

QUOTE = "it made <b>52.5%</b> a year"
FORM = spec(
    instruments=trades("SPY"),
    bar="1w",
    period={"from": "2005", "to": "2007"},
    published="2008-06",
    claims=[{"metric": "cagr_pct", "value": 52.5, "quote": QUOTE}],
    assumed=["It buys on the <i>first</i> bar."],
)


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("claims")) as running:
        yield running


def check_claims(page):
    page.wait("#claims", "Reproduced: on a proxy for SPY, 1 of 1 figure agrees.")
    _, claimed, measured, agrees, _ = page.each("#claims tbody tr:first-child > *")
    growth = GOOG.Close["2007-12-28"] / GOOG.Close["2004-12-31"]  # 156 weeks
    assert number(measured) == pytest.approx(100 * growth ** (365.25 / 1092) - 100, abs=0.1)
    assert (number(claimed), agrees) == (52.5, "Within ±5.25")
    assert QUOTE in page.each("#claims span[title]", "e.title")[0]
    assert "on a proxy for SPY" in page.text(".verdict")
    assert "It buys on the <i>first</i> bar." in page.text("body")


def test_a_run_waits_for_its_data_and_then_opens_with_its_claims(service, chromium):
    service.model.spec = FORM
    service.model.code = fenced(strategy("if not self.position: self.target(1)"))
    with Visit(service, chromium) as visit:
        page = visit.open()
        page.fill("[name=source]", f"Buy SPY and hold it. From 2005 to 2007 {QUOTE}.")
        press(page, "Start backtest")
        page.wait(".cause", "trades SPY")
        press(page, "Choose the data")
        page.click("dialog [name=data][value='sample:GOOG']")
        press(page, "Continue", "dialog")

        page.wait("main .button", "Approve")
        for words in ("resampled from daily", "sample:GOOG is a proxy", "Return a year: 52.5%"):
            assert words in page.text("main")
        visit.check()
        press(page, "Approve and run")
        check_claims(page)
        visit.check()
        check_claims(visit.open(f"{API}/runs/{visit.run()['run']}/report?result=1", width=390))
