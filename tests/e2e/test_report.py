"""The command, and its page in Chromium."""

import csv
import json
import re
from pathlib import Path

import backtesting.test
import pandas as pd
import pytest
import report_samples as samples
from browser import INK
from model_server import fenced, says
from product import Rbi
from recorded import amend_result, record, verdict
from strategies import BUY_ONCE, IDEA, REFERENCE_FLAGS, SMA_CROSS, strategy

pytestmark = pytest.mark.warm

HOSTILE = "</script></title><!--<img src=x onerror=window.hit=1><b id=hit>{{script}}"
VIEW = "[+e.dataset.from, +e.dataset.to]"


@pytest.fixture
def view(chromium):
    """Opens the report of a run. The page may log nothing, and ask for nothing but itself."""
    urls = []

    def check():
        assert chromium.problems == []
        assert [url for url in chromium.requests if not url.startswith("data:")] == urls[-1:]

    def open_report(rbi, *flags, **screen):
        if urls:
            check()
        urls.append(Path(rbi.json("report", "last", *flags)["report"]).as_uri())
        chromium.open(urls[-1], **screen)
        return chromium

    yield open_report
    check()


@pytest.fixture(scope="module")
def crossover(tmp_path_factory):
    """The library's own example as the second of two results, with a spec and a sweep."""
    rbi = Rbi(tmp_path_factory.mktemp("report"))
    run = rbi.run_code(SMA_CROSS, *REFERENCE_FLAGS, "--data=sample:EURUSD", "--data=sample:GOOG")
    record(run, "spec.json", samples.spec())
    record(run, "sweeps/1.json", samples.sweep(run))
    return rbi, run


def number(text):
    return float(re.sub("[,%+]", "", text).replace("\N{MINUS SIGN}", "-"))


def table(page, selector):
    return page.each(f"{selector} tbody tr", "[...e.cells].map(cell => cell.textContent)")


def stored(run, name):
    with (Path(run["dir"]) / "results/2" / name).open() as file:
        return list(csv.DictReader(file))


def test_the_report_is_one_file_that_says_where_it_is(crossover):
    rbi, run = crossover
    path = rbi.folder / f"rbi-report-{run['run']}.html"
    assert str(path) in rbi("report", run["run"], expect=0).stdout
    assert rbi.json("report", "last", "--output", "a.html") == {"report": f"{rbi.folder}/a.html"}
    page = path.read_text()
    assert rbi("report", "last", "--output", "-").stdout == page
    assert "Permission is hereby granted" in page
    assert str(rbi.home) not in page
    policy = re.search('Content-Security-Policy" content="(.*?)"', page)[1]
    assert policy.startswith("default-src 'none'")
    assert "unsafe" not in policy


@pytest.mark.parametrize(
    ("words", "status", "cause"),
    [
        ("00000000", 2, "00000000"),
        ("last --result 3", 2, '--result is "3"'),
        ("last --output -", 2, "both want standard output"),
        ("last --output mine.py/a.html", 5, "mine.py"),
    ],
)
def test_bad_usage_gets_a_cause_and_a_next_step(crossover, words, status, cause):
    first, _ = crossover[0].error("report", *words.split(), expect=status).splitlines()
    assert cause in first


@pytest.mark.parametrize(("width", "theme"), [(1280, "light"), (360, "dark")])
def test_the_page_fits_the_screen_and_follows_its_theme(view, crossover, width, theme):
    page = view(crossover[0], width=width, theme=theme)
    assert page.each("html", "e.scrollWidth - e.clientWidth") == [0]
    assert min(page.each(".plot canvas:first-of-type", INK)) > 0.02
    shade = "+getComputedStyle(e).backgroundColor.match(/\\d+/)[0] > 128"
    assert page.each("body", shade) == [theme == "light"]
    page.click("#theme")
    assert page.each("body", shade) == [theme != "light"]


def test_the_figures_are_the_results(view, crossover):
    page = view(crossover[0])
    assert page.each("main > section", "e.classList.contains('verdict')")[0]
    # 10,000 became 56,152.27, and holding made 607.37%.
    assert page.each(".tile strong")[0] == "+461.5%"
    assert "56,152 (+461.5%)Buy and hold 70,737 (+607.4%)" in page.text("#equity .readout")
    last = backtesting.test.GOOG.iloc[-1]
    prices = "".join(f"{name[0]} {last[name]:.2f}" for name in ("Open", "High", "Low", "Close"))
    assert page.text("#price .readout").startswith("2013-03-01" + prices)
    assert page.each("#code .row", "e.textContent") == SMA_CROSS.splitlines()
    assert "Every hash matches" in page.text("#provenance")


def test_indicators_are_drawn_with_their_values(view, crossover):
    readout = view(crossover[0]).text("#price .readout")
    for name, bars in (("fast", 10), ("slow", 20)):
        assert f"{name}_average {backtesting.test.GOOG.Close[-bars:].mean():.2f}" in readout


def test_the_tests_of_luck_agree_with_the_verdict_after_a_sweep(view, rbi):
    rbi.run_code(SMA_CROSS, *REFERENCE_FLAGS)
    rbi("sweep", "last", "--param", "fast=5:15:5", expect=0)
    page = view(rbi)
    reasons = rbi.json("show", "last")["results"][-1]["verdict"]["reasons"]
    assert f"Sharpe ratio is above zero is {page.each('#luck strong')[0]}," in " ".join(reasons)
    assert (len(page.each("#sweep .shaded")), len(page.each("#sweep .chosen"))) == (6, 2)


def test_random_timing_is_rounded_down_as_in_the_verdict(view, crossover):
    rbi, run = crossover
    beaten = run["results"][1]["luck"]["random_timing"]["beaten_pct"]
    assert f"{beaten:.1f}" != f"{beaten // 0.1 / 10:.1f}"
    assert view(rbi).each("#luck strong")[3] == f"{beaten // 0.1 / 10:.1f}%"


def test_monthly_returns_are_those_that_pandas_finds(view, crossover):
    rbi, run = crossover
    rows = stored(run, "equity.csv")
    equity = pd.Series({pd.Timestamp(row["time"]): float(row["equity"]) for row in rows})
    ends = equity.resample("ME").last()
    expected = (ends / ends.shift(fill_value=10000) - 1) * 100
    years = table(view(rbi), "#monthly-returns")
    shown = [number(cell) for year in years for cell in year[1:13] if cell]
    assert shown == pytest.approx(list(expected), abs=0.0501)


def test_trades_sort_and_lead_to_the_chart(view, crossover):
    rbi, run = crossover
    trades = stored(run, "trades.csv")
    best = max(trades, key=lambda trade: float(trade["profit"]))
    page = view(rbi)
    page.click("#trades button", "Next")
    assert table(page, "#trades")[0][0] == "13"
    page.click("#trades button", "Profit")
    row = table(page, "#trades")[0]
    assert row[4:6] == [best["entry_time"][:10], best["exit_time"][:10]]
    assert number(row[3]) == pytest.approx(float(best["profit"]), abs=0.005)
    page.click("#trades tbody button")
    ((start, end),) = page.each("#price .charts", VIEW)
    assert start < int(best["entry_bar"]) < int(best["exit_bar"]) < end < start + 300


def test_a_chart_moves_by_mouse_and_keyboard(view, crossover):
    page = view(crossover[0])
    page.click("#price button", "All")
    assert page.each("#price .charts", VIEW) == [[0, 2148]]
    page.click("#price .pane")
    page.press("+")
    assert page.each("#price .charts", VIEW) == [[537, 1611]]
    x, y = page.middle("#price .pane")
    page.mouse("Pressed", x, y, button="left")
    page.mouse("Moved", x + 200, y, button="left", buttons=1)
    page.mouse("Released", x + 200, y, button="left")
    ((start, end),) = page.each("#price .charts", VIEW)
    assert (start < 400, end - start) == (True, 1074)
    page.mouse("Wheel", x, y, deltaX=0, deltaY=-100, modifiers=2)
    page.click("#price button", "Log")
    assert page.each("#price .charts", "e.dataset.to - e.dataset.from")[0] < 1000


def test_several_results_are_one_table_and_each_can_be_shown(view, crossover):
    page = view(crossover[0], "--result", 1)
    names = [row[0] for row in table(page, "#results")]
    assert names == ["1. sample:EURUSD", "2. sample:GOOG", "Pooled"]
    assert page.each("#equity .charts", VIEW) == [[0, 5000]]
    page.click("#results button", "2. sample:GOOG")
    assert page.each("#equity .charts", VIEW) == [[0, 2148]]


def test_the_heat_map_is_the_slice_through_the_chosen_point(view, crossover):
    page = view(crossover[0])
    earlier = [["1", "\N{MULTIPLICATION SIGN}", "1.70", "1.80"], ["2", "2.60", "2.70", "2.80"]]
    assert table(page, "#sweep .pair > :first-child") == earlier
    assert [number(text) for text in page.each("#sweep .chosen")] == [2.8, -2.8]
    page.each(
        "#sweep label:last-child select", "e.dispatchEvent((e.value = 0, new Event('change')))"
    )
    assert table(page, "#sweep .pair > :first-child")[1] == ["2", "2.10", "2.20", "2.30"]


def test_a_rule_without_a_true_quote_is_marked(view, crossover):
    rules = view(crossover[0]).each("#rules .rule")
    assert ["The model's own" in rule for rule in rules] == [False, True, True]
    assert rules[0].endswith("20-day mean.page 3")
    assert "not in the source" in rules[1]


def test_hostile_text_stays_text(view, rbi):
    def hostile(text):
        return HOSTILE + text + "\N{RIGHT-TO-LEFT OVERRIDE}"

    code = strategy("if not self.position: self.buy(size=1)", head=f"# {HOSTILE}")
    path = rbi.write("<img src=x onerror=window.hit=1>.py", code)
    run = rbi.json("run", "--code", path, "--approve")
    record(run, "spec.json", samples.spec(hostile))
    record(run, "sweeps/1.json", samples.sweep(run, hostile))
    record(run, "attempts/1/adapt.diff", hostile("").encode())
    record(run, "results/1/indicators.f64", backtesting.test.GOOG.Close.to_numpy().tobytes() * 2)
    amend_result(
        run,
        strategy=hostile(""),
        params={hostile(""): hostile("")},
        indicators=[{"name": HOSTILE, "overlay": flag, "scatter": flag} for flag in (True, False)],
        warnings=[{"kind": HOSTILE, "message": hostile("")}],
        verdict=verdict("no_evidence", hostile(""), [hostile("why")]),
    )
    page = view(rbi)
    assert page.evaluate("typeof hit") == "undefined"
    assert (page.each("img"), len(page.each("script"))) == ([], 3)
    assert page.evaluate("document.title").startswith(path.name)
    assert "\N{RIGHT-TO-LEFT OVERRIDE}" not in page.text("main")
    for place in ("h1", ".verdict", "#price", "#sweep", "#figures", "#rules", "#code"):
        assert HOSTILE[:50] in page.text(place), place


def test_the_policy_stops_a_script_that_got_in(view, crossover):
    page = view(crossover[0])
    page.evaluate("document.body.append(h('script', 'window.hit = 1'))")
    assert page.evaluate("typeof hit") == "undefined"
    assert "Content Security Policy" in json.dumps(page.problems.pop())


def test_an_invalid_result_says_so_before_its_figures(view, rbi):
    on_bar = (
        "self.buy(size=1) if self.next_close[-1] > self.data.Close[-1] else self.position.close()"
    )
    run = rbi.run_code(strategy(on_bar, "self.next_close = self.I(self.data.Close.s.shift, -1)"))
    page = view(rbi)
    assert page.text(".verdict.bad h2") == run["results"][0]["verdict"]["sentence"]
    assert page.each(".verdict .badge.bad") == ["Look-ahead check failed"]
    assert len(page.each(".discredited .tile")) == 6

    (Path(run["dir"]) / "results/1/equity.csv").write_text("time,equity\n")
    page = view(rbi)
    assert "Changed files" in page.text(".verdict")
    assert "equity.csv" in page.text("#charts")
    assert "The chain is broken" in page.text("#provenance")


def test_a_run_with_no_trades_has_no_holes(view, rbi):
    rbi.run_code(strategy())
    page = view(rbi)
    assert "no trades" in page.text(".verdict")
    assert "no trades" in page.text("#trades")
    assert not re.search("NaN|undefined|null|Infinity", page.text("main").partition("Code")[0])


def test_a_rejected_run_shows_the_line_at_fault(view, rbi):
    rbi.run_code(strategy(head="import helpers"), expect=3)
    page = view(rbi)
    assert page.text(".verdict h2").startswith("Rejected")
    assert page.each("#code .row.bad") == ["import helpers"]


def test_a_repaired_run_shows_each_attempt_and_its_fault(view, rbi, model):
    model.script = [None, says(fenced(strategy(head="import helpers"))), says(fenced(BUY_ONCE))]
    rbi.json("run", "--text", IDEA, "--approve")
    page = view(rbi)
    assert page.each("#code h3") == ["1. Written by the model", "2. Repaired by the model"]
    assert "the safety check rejected" in page.text("#code .notice")
    assert "-import helpers" in page.each("#code .row.bad")
    assert page.each("#rules .rule")


@pytest.mark.plain
def test_half_a_million_bars_stay_usable(view, rbi):
    bars = samples.minute_bars(500_000)
    bars.to_csv(rbi.folder / "minutes.csv")
    on_bar = """
        self.seen += 1
        if self.seen > 20_000: return  # or the look-ahead check reruns most of the bars
        if self.seen % 20 == 19: self.buy(size=1)
        if self.seen % 20 == 4: self.position.close()
    """
    rbi.run_code(
        strategy(on_bar, "self.seen = 0"),
        "--data",
        "minutes.csv",
        "--timeout",
        230,
        "--spikes",
        "keep",
    )
    page = view(rbi, "--output", "big.html")
    assert (rbi.folder / "big.html").stat().st_size < 12e6

    # The work of one frame does not grow with the bars, and merging them loses no extreme.
    page.click("#price button", "All")
    assert page.each("#price .charts", VIEW) == [[0, 500_000]]
    graphs = "[...Viewport.all].map(viewport => viewport.panes[0].graph)"
    assert max(page.evaluate(f"{graphs}.map(graph => graph.numRows())")) < 1280
    assert page.evaluate(f"{graphs}[0].yAxisRange()[1]") > 9999
    assert len(page.each("main *", "0")) < 3000

    # The first trade enters on bar 20, and there each bar is its own candle.
    page.click("#trades tbody button")
    page.mouse("Moved", *page.middle("#price .pane"))
    when, close = re.match(r"(.{16}).*C ([\d,.]+)", page.text("#price .readout")).groups()
    assert number(close) == bars.Close[int(pd.Timestamp(when).timestamp())]
    assert page.each("#price .charts", VIEW) == [[0, 56]]


def test_the_curve_of_holding_has_the_dividends_that_the_strategy_got(rbi, view):
    # The price falls by a dividend of 2, so a holder who buys more with it ends where it began.
    rows = [
        f"2024-01-0{day}" + f",{price}" * 4 for day, price in enumerate([100] * 4 + [98] * 2, 1)
    ]
    rows[4] += ",2"
    data = rbi.write("prices.csv", "\n".join(["Date,Open,High,Low,Close,Dividend", *rows]))
    rbi.run_code(BUY_ONCE, "--data", data, "--cash=10000", "--commission=0")
    page = view(rbi)
    assert "Buy and hold 10,000" in page.text("#equity .readout")
    assert ["Dividends", "+20.00"] in table(page, "#costs")
