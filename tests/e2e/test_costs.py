"""What trading and holding cost. Each expected value is worked out in a comment."""

import csv
import re
from datetime import date, timedelta

import pytest
from exchanges import DAY, HOUR, Binance, seconds_of
from price_files import kinds
from product import ROOT
from served import OPENAPI
from service import API, Service
from strategies import strategy

pytestmark = pytest.mark.warm

NONE = dict.fromkeys(
    ("commission", "spread", "slippage", "borrow", "funding", "interest", "dividends"), 0
)
FREE = ("--commission", "0")


def holding(size=10):
    """Enters at the open of 3 January, and leaves at the open of the 8th: five nights."""
    return strategy(
        f"""
        if len(self.data) == 2: self.{"buy" if size > 0 else "sell"}(size={abs(size)})
        if len(self.data) == 7: self.position.close()
        """
    )


def daily(rbi, prices=(100,) * 10, **columns):
    """Bars from 1 January 2024, each of one price."""
    rows = [["Date", "Open", "High", "Low", "Close", *columns]]
    for i, price in enumerate(prices):
        others = [values[i] for values in columns.values()]
        rows.append([date(2024, 1, 1) + timedelta(i), *[price] * 4, *others])
    return rbi.write("prices.csv", "".join(",".join(map(str, row)) + "\n" for row in rows))


def on(day, value, otherwise=0):
    return [value if i + 1 == day else otherwise for i in range(10)]


def backtest(rbi, data, *flags, size=10):
    return rbi.run_code(holding(size), "--data", data, "--cash", "10000", *flags)["results"][0]


def profit(result):
    return result["metrics"]["equity_final"] - 10_000


def assert_costs(result, **expected):
    """On prices that do not move, the costs are all of the profit."""
    costs = NONE | expected
    assert result["costs"] == pytest.approx(costs, abs=1e-9)
    received = costs.pop("interest") + costs.pop("dividends")
    assert profit(result) == pytest.approx(received - sum(costs.values()), abs=1e-8)


# Ten units at 100 are worth 1,000, and are traded twice.
@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ("", {"commission": 2}),  # 2 x 1,000 x 0.1%
        ("--commission 5bp", {"commission": 1}),  # 2 x 1,000 x 0.05%
        ("--fee-per-unit 0.05 --fee-per-order $2", {"commission": 5}),  # 2 x (10 x 0.05 + 2)
        ("--spread 0.2%", {"spread": 2}),  # 1,000 x 0.2%, once; and no default commission
        ("--spread 0.8pips", {"spread": 0.08}),  # as for the yen: 10 x 0.8 x 0.01
        ("--slippage 0.001", {"slippage": 2}),  # 2 x 1,000 x 0.1%
        # (10 x 100.02 + 1,000) x 1bp, and 1,000 x 2bp
        ("--market stocks", {"commission": 0.20002, "spread": 0.2}),
        # A fee replaces the market's fee, and leaves its spread.
        ("--market stocks --fee-per-order 1", {"commission": 2, "spread": 0.2}),
        # 10 x 100.005 x 0.2bp + 1,000 x 0.2bp, and 1,000 x 0.5bp
        ("--market fx", {"commission": 0.040001, "spread": 0.05}),
        # 2 x 10 x 2.23, and 2 x 10 x 0.25 x 5
        (
            "--market futures --multiplier 5 --slippage 0.25points",
            {"commission": 44.6, "slippage": 25},
        ),
    ],
)
def test_a_round_trip_pays_its_costs(rbi, flags, expected):
    result = backtest(rbi, daily(rbi), *flags.split())
    assert_costs(result, **expected)
    assert result["return_before_costs_pct"] == pytest.approx(0, abs=1e-9)


def test_a_multiplier_is_money_for_each_point(rbi):
    data = daily(rbi, [100] * 5 + [102] * 5)
    # 1 contract x 2 points x 50
    assert profit(backtest(rbi, data, *FREE, "--multiplier", "50", size=1)) == 100


def test_a_short_pays_to_borrow_by_the_day(rbi):
    # 1,000 x 3.65% x 5 / 365
    assert_costs(backtest(rbi, daily(rbi), *FREE, "--borrow-rate", "3.65%", size=-10), borrow=0.5)


def test_borrowed_cash_costs_the_same_rate(rbi):
    result = backtest(rbi, daily(rbi), *FREE, "--borrow-rate=3.65%", "--margin=0.5", size=150)
    # 15,000 - 10,000 is borrowed, at 0.01% a night for five nights.
    assert_costs(result, borrow=5000 * (1.0001**5 - 1))
    assert result["metrics"]["worst_trade_pct"] == pytest.approx(100 * profit(result) / 15_000)


def interest_of(rbi, data, rate):
    result = rbi.run_code(strategy(), "--data", data, "--cash=10000", "--cash-rate", rate)
    return result["results"][0]["costs"]["interest"]


def test_cash_earns_a_fixed_rate_or_that_of_each_day(rbi):
    data = daily(rbi)
    # 3.65% a year is 0.01% a night, and there are nine.
    assert interest_of(rbi, data, "3.65%") == pytest.approx(10_000 * (1.0001**9 - 1))
    # As FRED writes it, in percent and with a dot on a holiday: four nights, then five at double.
    rbi.write("bills.csv", "DATE,DTB3\n2023-12-29,3.65\n2024-01-01,.\n2024-01-05,7.30\n")
    expected = 10_000 * (1.0001**4 * 1.0002**5 - 1)
    assert interest_of(rbi, data, "bills.csv") == pytest.approx(expected)


def test_a_bar_earns_the_average_of_the_rates_within_it(rbi):
    rbi.write("rates.csv", "Date,Rate\n2024-01-01,0%\n2024-01-03 12:00,7.3%\n2024-01-04,0%\n")
    # Half a day at 0.02% a day
    assert interest_of(rbi, daily(rbi), "rates.csv") == pytest.approx(1)


def stamps():
    """Every eight hours from 1 January, in seconds."""
    return range(seconds_of("2024-01-01"), seconds_of("2024-01-11"), DAY // 3)


def binance_funding():
    rows = [f"{time * 1000 + i % 3 * 7 + 1},8,0.0001\n" for i, time in enumerate(stamps())]
    return "calc_time,funding_interval_hours,last_funding_rate\n" + "".join(rows)


# Held for 15 payments: 1,000 x 0.01% x 15
@pytest.mark.parametrize(("size", "paid"), [(10, 1.5), (-10, -1.5)])
def test_longs_pay_funding_to_shorts(rbi, size, paid):
    rbi.write("funding.csv", binance_funding())
    result = backtest(rbi, daily(rbi), *FREE, "--funding", "funding.csv", size=size)
    assert_costs(result, funding=paid)


def rates_as(header, row):
    rows = [row.format(f"{date(2024, 1, 1) + timedelta(i):%Y-%m-%d}", i) for i in range(10)]
    return "\n".join([*filter(None, [header]), *rows]) + "\n"


def test_rates_are_the_same_however_they_were_saved(rbi):
    data, files = daily(rbi), {}
    for name, content in {
        "plain": rates_as("Date,Rate", "{},0.0005"),
        "headless": rates_as("", "{},0.0005"),
        "unnamed": rates_as(",Date,BTC", "{1},{0},5e-04"),
        "exported": rates_as("Time,Contracts,Interval,Funding Rate", '{},BTC Perp,8h,"0.05%"'),
        "european": rates_as("Funding rates\r\n\r\nDatum;Funding (%)", "{};0,05\r"),
        "points": rates_as("Date\tRate, bp", "{}\t5"),
    }.items():
        files[name] = rbi.write(f"{name}.csv", content)
    rbi("data", "add", "stored", files["european"], expect=0)
    code = rbi.write("hostile.py", "import os\n")  # the bars are planned before the gate refuses
    for spec in [*files.values(), "stored"]:
        rbi("run", "--code", code, "--data", data, "--funding", spec, expect=3)
    # The stored name has a snapshot too.
    assert len(list(rbi.home.glob("data/snapshots/*"))) == 2
    assert_costs(backtest(rbi, data, *FREE, "--funding", "stored"), funding=2.5)  # 1,000 x 5bp x 5


def test_a_funding_column_that_repeats_on_each_bar_is_paid_once(rbi):
    rows = [f"2024-01-01 {hour:02}:00,100,100,100,100,{hour // 8 + 1}e-4\n" for hour in range(24)]
    data = rbi.write("perp.csv", "Time,Open,High,Low,Close,fundingRate\n" + "".join(rows))
    code = strategy("if not self.position: self.buy(size=10)")
    flags = ("--data", data, "--cash=10000", *FREE, "--funding", "funding_rate")
    # 1,000 x (0.02% at 08:00 + 0.03% at 16:00)
    assert_costs(rbi.run_code(code, *flags)["results"][0], funding=0.5)


@pytest.mark.parametrize(
    ("flag", "content", "words"),
    [
        ("--cash-rate", "Date,Rate\n2024-01-01,0.25\n", "could be 0.25% or 25%"),
        ("--funding", "Time,Rate\n" + "".join(f"{t},0.01\n" for t in stamps()), "0.01% or 1%"),
        ("--funding", rates_as("Date,A,B", "{},0.001,0.002"), "no rate column"),
        ("--funding", rates_as("Date,Rate,Funding", "{},0,0"), "could each be the rate"),
        ("--funding", rates_as("Date,Close", "{},42000"), "from -5% to 5%"),
        ("--funding", "Date,Rate\n2024-01-02,0\n2024-01-03,soon\n", ':3: the rate, "soon"'),
        ("--funding", "Date,Rate\n2023-01-02,0.0001\n", "no rate for any of the bars"),
        ("--cash-rate", "Date,DFF\n2020-01-01,1\n2020-02-01,1\n", "ends at 2020-02-01"),
        ("--cash-rate", "", "Date and Rate"),
    ],
    ids=range(9),
)
def test_rates_in_doubt_are_refused_with_the_cause(rbi, flag, content, words):
    rates = rbi.write("rates.csv", content)
    message = rbi.error("data", "add", "it", daily(rbi), flag, rates, expect=2)
    assert words in message and "\n" in message
    assert not list(rbi.home.glob("data/names/*"))


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--commission $5", "--fee-per-order"),
        ("--cash-rate 5", "with % or bp"),
        ("--spread 2pips --market stocks", "0.25points"),
        ("--funding missing.csv", "no file, saved data or column"),
        ("--slippage 1bp --engine reference", "cannot do --slippage"),
    ],
)
def test_a_cost_that_cannot_be_meant_is_refused(rbi, flags, words):
    code = rbi.write("mine.py", holding())
    assert words in rbi.error("run", "--code", code, "--data", daily(rbi), *flags.split(), expect=2)


# The price falls by a dividend of 2 on 5 January, which leaves a holder no richer and no poorer.
EX_DIVIDEND = [100] * 4 + [98] * 6


@pytest.mark.parametrize(("size", "received"), [(10, 20), (-10, -20)])
def test_a_listed_dividend_is_paid_in_cash(rbi, size, received):
    result = backtest(rbi, daily(rbi, EX_DIVIDEND, Dividend=on(5, 2, "")), *FREE, size=size)
    assert (result["costs"]["dividends"], profit(result)) == (received, 0)


@pytest.mark.parametrize(
    ("prices", "columns", "flags", "received"),
    [
        (EX_DIVIDEND, {"Adj Close": [98] * 10}, (), 0),
        (EX_DIVIDEND, {"Adj Close": [98] * 10}, ("--prices", "raw"), 20),
        ([98] * 10, {"Stock Splits": [0] * 10}, (), 0),  # as yfinance adjusts them
        (EX_DIVIDEND, {"Stock Splits": [0] * 10}, (), 20),  # its columns, but plainly not adjusted
        ([98] * 10, {}, ("--prices", "adjusted"), 0),
    ],
)
def test_a_dividend_counts_once(rbi, prices, columns, flags, received):
    result = backtest(rbi, daily(rbi, prices, Dividends=on(5, 2), **columns), *FREE, *flags)
    assert (result["costs"]["dividends"], profit(result)) == (received, pytest.approx(0))


def test_a_listed_split_is_no_loss(rbi):
    # Four for one on the 6th. A dividend of 2 before it is 0.5 for each of today's shares.
    prices = [100] * 4 + [98] + [24.5] * 5
    result = backtest(rbi, daily(rbi, prices, divCash=on(5, 2), splitFactor=on(6, 4, 1)), *FREE)
    assert (result["costs"]["dividends"], profit(result)) == (5, 0)
    jump = [100] * 5 + [25] * 5
    for prices, ratio in (([25] * 10, 4), *((jump, r) for r in (0.25, "4:1", "1/4", "4 for 1"))):
        shown = rbi.json("data", "show", daily(rbi, prices, Split=on(6, ratio, "")))
        assert shown["first"]["close"] == 25


@pytest.mark.parametrize(("price", "flags"), [("", ()), ("oops", ("--bad-bars", "drop"))])
def test_a_row_that_is_left_out_keeps_its_dividend_and_split(rbi, price, flags):
    # 2 is paid on a share of 100, which then splits in four: 0.5 on each of ten new shares.
    prices = [100] * 3 + [price, 98, price] + [24.5] * 4
    data = daily(rbi, prices, Dividend=on(4, 2, ""), Split=on(6, 4, ""))
    result = backtest(rbi, data, *FREE, *flags)
    assert (result["costs"]["dividends"], profit(result)) == (5, 0)


def test_a_yearly_dividend_on_every_row_is_refused(rbi):
    data = daily(rbi, [100] * 30, Dividend=[2] * 30)
    assert "a dividend on 29 of its 30 bars" in rbi.error("data", "show", data, expect=2)


def test_no_column_of_a_file_passes_for_a_cost(rbi):
    data = daily(rbi, **{"rbi:funding": [0.01] * 10})
    assert_costs(backtest(rbi, data, *FREE))


def test_a_name_keeps_its_costs_and_a_flag_beats_them(rbi):
    kept = ("--market=futures", "--multiplier=5", "--fee-per-unit=1", "--spread=0.25points")
    rbi("data", "add", "mes", daily(rbi), *kept, expect=0)
    assert_costs(backtest(rbi, "mes"), commission=20, spread=12.5)  # 2 x 10 x 1, and 10 x 0.25 x 5
    assert_costs(backtest(rbi, "mes", "--spread", "0"), commission=20)


def test_a_provider_knows_its_market(rbi):
    start = seconds_of("2024-01-01")
    with Binance(range(start, start + 10 * HOUR, HOUR)) as server:
        rbi.env[server.setting] = server.url
        settings = backtest(rbi, server.spec, "--to=2024-01-01T09:00")["settings"]
    assert (settings["market"], settings["commission"]) == ("crypto", 0.001)
    assert settings["fractional"]


def test_a_rerun_on_another_market_pays_that_markets_costs(rbi):
    def rerun(*flags):
        result = rbi.json("rerun", "last", *flags)["results"][-1]
        warnings = {warning["kind"]: warning["message"] for warning in result["warnings"]}
        return result["settings"], warnings.get("other_market")

    rbi("data", "add", "coin", daily(rbi), "--market", "crypto", expect=0)
    (own,) = rbi.run_code(holding(), "--data", "coin")["results"]
    (fx,) = rbi.run_code(holding(), "--data", daily(rbi), "--market", "fx")["results"]
    assert own["settings"]["commission"] == 0.001 > fx["settings"]["commission"]
    assert rerun("--data", "coin") == (own["settings"], None)
    assert rerun("--data", daily(rbi)) == (fx["settings"], None)
    assert rerun("--data", "coin", "--market", "crypto") == (own["settings"], None)
    settings, warned = rerun("--data", "coin", "--market", "fx")
    assert settings == fx["settings"]
    assert "coin is a crypto market" in warned and "pass --market crypto" in warned


def test_the_terminal_gives_the_settings_in_a_traders_units(rbi):
    flags = "--cash=25000 --margin=25% --commission=0 --slippage=0.00005points --exclusive-orders"
    rbi.run_code(holding(), "--data", daily(rbi), *flags.split())
    line = " ".join(rbi("show", "last", expect=0).stdout.split()).partition("Settings ")[2]
    assert set(line.partition(" Run ")[0].split(", ")) == {
        *("starting cash 25,000", "leverage 4", "commission 0%", "slippage 0.00005 points"),
        "one trade at a time",
    }


def test_the_service_takes_costs_and_rates_but_reads_no_path(rbi):
    csv = {"Content-Type": "text/csv"}
    with Service(rbi) as service:
        client = service.client()
        client.put(f"{API}/data/rates", binance_funding().encode(), headers=csv, expect=200)
        path = f"{API}/data/perp?funding=rates&commission=5bp"
        client.put(path, daily(rbi).read_bytes(), headers=csv, expect=200)
        job = {"code": holding(), "data": ["perp"], "cash": 10_000, "approve": True}
        (result,) = client.wait(client.submit(**job, fee_per_order="$1"))["results"]
        # 2 x (1,000 x 0.05% + 1), and as above
        assert_costs(result, commission=3, funding=1.5)
        job["funding"] = str(rbi.write("funding.csv", binance_funding()))
        assert b"the account has no data" in client.post(f"{API}/runs", job, expect=400).body


def tick(rbi):
    (schedule,) = rbi.json("schedule", "tick", "--now")["runs"][0]["schedules"]
    return schedule["forward"], rbi.json("show", "last")["results"][-1]


def test_a_schedule_pays_each_new_rate_and_sees_no_rewriting(rbi):
    lines = binance_funding().splitlines(keepends=True)
    rbi.write("funding.csv", "".join(lines[:14]))  # up to the start of the fifth bar
    backtest(rbi, daily(rbi, [100] * 5), *FREE, "--funding", "funding.csv")
    rbi("schedule", "add", "last", expect=0)
    rbi.write("funding.csv", "".join(lines))
    daily(rbi)
    forward, result = tick(rbi)
    assert forward["changes"] == []
    assert_costs(result, funding=1.5)


def test_a_schedule_of_a_stored_plan_keeps_its_raw_prices(rbi):
    backtest(rbi, daily(rbi, EX_DIVIDEND[:9], **{"Adj Close": [98] * 9}), *FREE, "--prices=raw")
    (manifest,) = rbi.home.glob("runs/*/manifest.json")
    stored = manifest.read_text().replace('"counts_payouts"', '"other"')
    manifest.write_text(stored.replace('"prices": "raw"', ""))
    rbi("schedule", "add", "last", expect=0)
    daily(rbi, EX_DIVIDEND, **{"Adj Close": [98] * 10})
    forward, result = tick(rbi)
    assert (forward["changes"], profit(result)) == ([], -20)
    assert "unadjusted_prices" in kinds(result)


def test_the_api_describes_every_setting():
    table = (ROOT / "base/settings.c").read_text().split(" SETTINGS[] = {")[1].split("\n};")[0]
    names = set(re.findall(r'^    \{"(\w+)",', table, re.M))
    assert (
        {"cash", "funding"}
        < names
        <= set(OPENAPI["components"]["schemas"]["Submission"]["properties"])
    )
    for action in ("rerun", "revise"):
        body = OPENAPI["paths"][f"{API}/runs/{{run}}/{action}"]["post"]["requestBody"]
        assert names <= set(body["content"]["application/json"]["schema"]["properties"])


def test_the_terminal_and_the_export_show_costs_orders_and_rules(rbi):
    rbi.write("funding.csv", binance_funding())
    # 1,000 units would cost ten times the cash. The short is held to the last close, of 101,
    # and gets 21 payments of 0.1 and two of 0.101.
    code = strategy("if len(self.data) == 2: self.buy(size=1000); self.sell(size=10)")
    data = daily(rbi)
    data.write_text(data.read_text().replace("-10,100,100,100,100", "-10,100,101,100,101"))
    flags = ("--data", data, "--cash=10000", "--fee-per-order=3", "--funding=funding.csv")
    rbi.run_code(code, *flags)
    rbi("rerun", "last", "--engine=reference", "--funding=none", expect=0)
    shown = " ".join(rbi("show", "last", expect=0).stdout.split())
    own, librarys = shown.split("Test on ")[1:]
    assert "Trades 1 Orders cancelled 1" in own and "Orders cancelled 1" in librarys
    assert "Commissions 6.00 Funding received 2.30 Return before costs -0.10%" in own
    assert "Corrected the backtest ended at the last close" in own
    assert "backtesting.py's fill rules" in librarys and "no evidence*" in rbi("list").stdout
    first, second = csv.DictReader(rbi("export", expect=0).stdout.splitlines())
    assert (first["rules"], first["orders_cancelled"], second["rules"]) == ("rbi", "1", "library")
    assert float(first["funding_paid"]) == pytest.approx(-2.302)
    assert first["corrections"] == '{"final_close":1}'
