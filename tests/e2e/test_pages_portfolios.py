"""Portfolios through the API, whose every answer is held to the OpenAPI file, and the pages."""

import json

import pytest
from model_server import fenced
from served import serving
from service import API, multipart
from sources import spec, trades
from universes import portfolio, ragged
from visit import Visit, press

pytestmark = [pytest.mark.plain, pytest.mark.warm]

TABLE = ragged(3, count=4, days=200)
FEAR = TABLE.Close.xs("DDD", level="Symbol").to_csv()
GATED = portfolio('return top(monthly).mul(data["FEAR"].resample("ME").last() > 0, axis=0)')


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("portfolios")) as running:
        yield running


def test_the_api_takes_a_universe_by_name_and_never_by_path(service, tmp_path):
    client = service.client()
    early = TABLE.loc[:"2015-07-15"].to_csv()
    assert client.put(f"{API}/data/four", early, expect=200).json["instruments"] == 4
    client.put(f"{API}/data/fear", FEAR, expect=200)
    good = {"universe": ["four"], "with": ["FEAR=fear"], "lag": ["FEAR=1d"], "benchmark": "AAA"}
    (path := tmp_path / "fear.csv").write_text(FEAR)
    for bad in (
        {"universe": [str(path)]},
        {"universe": [str(tmp_path)]},
        {"universe": ["four"] * 21},
        {"with": [f"FEAR={path}"]},
        {"benchmark": str(path)},
        {"currency": ["USD", "AAA=EUR"], "fx": [f"EURUSD={path}"]},
    ):
        client.post(f"{API}/runs", {"code": GATED} | good | bad, expect=400)

    fields = [(key, value if key == "benchmark" else value[0]) for key, value in good.items()]
    form = multipart(("file", GATED.encode(), "mine.py"), ("approve", "true"), *fields)
    run = client.post(f"{API}/runs", form[0], headers=form[1], expect=202).json["run"]
    assert client.wait(run)["results"][0]["sources"] == good
    weights = client.get(f"{API}/runs/{run}/export?format=weights", expect=200).body
    assert weights.startswith(b"time,AAA,CCC,DDD,BBB,")  # as they first appear

    schedule = client.act(run, "schedules", {}, expect=201).json["id"]
    client.checked(schedule)
    client.put(f"{API}/data/four", TABLE.to_csv(), expect=200)
    client.post(f"{API}/schedules/{schedule}/check", expect=202)
    forward = client.checked(schedule)["forward"]
    dearest = TABLE.Close.unstack().loc["2015-09"].ffill().iloc[-1].nlargest(2)
    assert {held["symbol"] for held in forward["position"]["trades"]} == set(dearest.index)
    client.get(f"{API}/runs/{run}/report?result=1", expect=200)

    client.act(run, "sweep", {"params": ["months=1,2"], "benchmark": "fear"}, expect=202)
    assert client.wait(run)["results"][-1]["sources"] == good | {"benchmark": "fear"}

    service.model.code = fenced(GATED.replace("> 0", "> 1"))
    change = {"text": "Ask for more fear.", "lag": ["FEAR=2d"]}
    revision = client.act(run, "revise", change, expect=202).json["run"]
    latest = good | {"benchmark": "fear"}
    assert client.wait(revision)["request"]["sources"] == latest | {"lag": ["FEAR=2d"]}


def test_a_paper_gets_its_universe_and_series_when_it_asks_for_them(service, chromium, rbi):
    form = {"name": "Dearest", "testable": True, "kind": "portfolio", "entry": ["Hold two."]}
    form |= {"summary": "Holds the dearest.", "exit": ["After a month."], "sizing": "Equal."}
    service.model.spec, service.model.code = json.dumps(form), fenced(GATED)
    with Visit(service, chromium) as visit:
        visit.client.put(f"{API}/data/fear", FEAR, expect=200)
        page = visit.open()
        page.click(".chip", "A rotation")
        assert page.each("[name=universe]:checked", "e.value") == ["sample:SECTORS"]
        page.click("[name=universe][value=fear]")
        assert page.each("[name=universe]:checked", "e.value") == ["fear"]
        page.fill("[name=source]", "Each month, hold the two dearest while there is fear.")
        page.click("[name=holds]")
        page.click("[name=approve]")
        press(page, "Start backtest")

        page.wait(".cause", "choose a “Universe”")
        press(page, "Choose the data")
        page.wait("dialog [name=universe]")
        page.choose_file("dialog fieldset [type=file]", rbi.write("four.csv", TABLE.to_csv()))
        press(page, "Upload", "dialog:last-of-type")
        page.wait("[name=universe][value=four]:checked")
        page.fill("[name=benchmark]", "AAA")
        press(page, "Continue", "dialog")

        page.wait(".cause", "Add FEAR under “Other series”")
        press(page, "Choose the data")
        page.fill("[name=with-data]", "fear")
        page.fill("[name=with-lag]", "2d")
        visit.check()
        press(page, "Rerun", "dialog")
        page.wait("#equity .readout", "AAA")
        assert sorted(page.each("#instruments .symbol")) == ["AAA", "BBB", "CCC", "DDD"]

        press(page, "Rerun")
        page.fill("[name=benchmark]", "")
        page.fill("[name=with-lag]", "")
        press(page, "Rerun", "dialog")
        page.wait("#equity .readout", "Equal weights")
        assert visit.run()["results"][-1]["sources"] == {
            "universe": ["four"],
            "with": ["FEAR=fear"],
        }


def test_a_series_that_rbi_found_can_be_given_a_lag(service, chromium):
    instruments = [*trades("AAA", "BBB", "CCC"), {"symbol": "FEAR", "role": "read"}]
    service.model.spec = spec(kind="portfolio", instruments=instruments)
    service.model.code = fenced(GATED)
    with Visit(service, chromium) as visit:
        for name, prices in (("four", TABLE.to_csv()), ("FEAR", FEAR)):
            visit.client.put(f"{API}/data/{name}", prices, expect=200)
        run = visit.client.submit(text="Hold two of AAA, BBB and CCC, by FEAR.", approve=True)
        page = visit.open(f"/runs/{run}")
        press(page, "Rerun")
        page.fill("[name=with-lag]", "3d")
        press(page, "Rerun", "dialog")
        page.wait("#results")
        result = visit.run()["results"][1]
        assert result["sources"]["lag"] == ["FEAR=3d"]
        assert result["portfolio"]["instruments"] == 3
