"""Each limit of the command line, at the value in docs/reference/limits.md and just past it."""

import json
import math
import os
import re
from datetime import UTC, datetime

import pandas as pd
import pytest
from bounds import (
    AWAITING,
    BAD_INPUT,
    BARS,
    DONE,
    FAILED,
    HEADER,
    REJECTED,
    UNAVAILABLE,
    assert_explains,
    kept_files,
    limit,
    prices,
    settings,
)
from loopback import Loopback
from model_server import SPEC, delta, fenced, refuses
from pdfs import draw_pdf, make_pdf
from served import HOSTILE
from strategies import IDEA, strategy

pytestmark = pytest.mark.plain

TRIALS = []


def trial(what, words, accepted=DONE, refused=BAD_INPUT, step=1):
    """The function gives rbi's arguments for a size. `words` are in the refusal, with {} for the
    limit. If the row is a range, both of its ends are tried."""

    def register(arguments):
        value = limit(what)
        ends = (
            zip(value, (-step, step), strict=True) if isinstance(value, list) else [(value, step)]
        )
        for end, beyond in ends:
            row = arguments, end, end + beyond, words.format(end), accepted, refused
            TRIALS.append(pytest.param(*row, id=f"{what}: {end}"))
        return arguments

    return register


def sparse(rbi, name, size, start=""):
    os.truncate(rbi.write(name, start), size)
    return name


def run_with(rbi, *flags):
    """The gate rejects this code, once everything else is accepted, and so nothing runs."""
    return "run", "--code", rbi.write("hostile.py", HOSTILE), "--data", prices(rbi), *flags


@trial("the config file", "limit of 64")
def config_file(rbi, size):
    rbi.write(".config/rbi/config", "#" * size)
    return ["list"]


@trial("`--data` flags", "at most {}", REJECTED)
def data_flags(rbi, count):
    more = [rbi.write(f"{n}.csv", prices(rbi).read_text()) for n in range(count - 1)]
    return run_with(rbi, *(f"--data={path}" for path in more))


@trial("`--param` flags", "at most {}", REJECTED)
def param_flags(rbi, count):
    return run_with(rbi, *(f"--param=p{n}=1" for n in range(count)))


@trial("a parameter's value", "{} bytes", REJECTED)
def param_value(rbi, size):
    return run_with(rbi, "--param", "p=" + "x" * size)


@trial("a parameter's or a class's name", "{} characters", REJECTED)
def param_name(rbi, size):
    return run_with(rbi, "--param", "é" * size + "=1")


@trial("a parameter's or a class's name", "{} characters", REJECTED)
def class_name(rbi, size):
    return run_with(rbi, "--strategy", "S" * size)


@trial("a key, URL or model for `init`", "up to {} bytes")
def model_name(rbi, size):
    return "init", "--preset", "ollama", "--no-test", "--model", "m" * size


@trial("a source's text", "limit of 8 MiB")
def text_file(rbi, size):
    return "ingest", "--file", rbi.write("a.txt", IDEA.ljust(size))


@trial("a PDF, or any file in a batch", "limit of 64")
def pdf_file(rbi, size):
    pdf = make_pdf(IDEA)
    sparse(rbi, "a.pdf", size, pdf)
    with (rbi.folder / "a.pdf").open("r+b") as file:
        ending = pdf[pdf.rindex(b"startxref") :]
        file.seek(size - len(ending))
        file.write(ending)
    return "ingest", "--pdf", "a.pdf"


@trial("a web page", "limit of 16 MiB")
def web_page(rbi, size):
    return "ingest", "--file", rbi.write("a.html", f"<p>{IDEA}<a href=a".ljust(size))


@trial("a page's nested elements", "more than {}")
def nested_elements(rbi, depth):
    return "ingest", "--file", rbi.write("a.html", "<html><body>" + "<i>" * (depth - 2) + IDEA)


@trial("`RBI_PDF_PAGES`", "over the limit of {}")
def pdf_pages(rbi, count):
    def small(canvas):
        canvas.setPageSize((600, 3))  # quick to draw

    pdf = draw_pdf(lambda canvas: canvas.drawString(72, 700, IDEA), *[small] * (count - 1))
    return "ingest", "--pdf", rbi.write("a.pdf", pdf)


@trial("a script, notebook or saved answer", "limit of 64", REJECTED)
def code_file(rbi, size):
    return "verify", sparse(rbi, "a.py", size, "x = 1\n")


@trial("a saved answer, after its reasoning", "limit of 4 MiB")
def saved_answer(rbi, size):
    return "verify", rbi.write("a.md", f"```python\n{strategy()}```\n".ljust(size, "."))


@trial("a notebook's JSON values", "more than {} values")
def notebook_values(rbi, count):
    cell = {"cell_type": "code", "source": strategy(), "outputs": [0] * (count - 5)}
    return "verify", rbi.write("a.ipynb", json.dumps({"cells": [cell]}))


@trial("a row", "limit of 2 MiB")
def row_size(rbi, size):
    rows = [HEADER + ",Note", BARS[0] + ",x", f"{BARS[1]},".ljust(size - 1, "x")]
    return "data", "add", "mine", prices(rbi, rows)


@trial("a numeric cell", "is not a number")
def cell_size(rbi, size):
    rows = [HEADER, BARS[0], f"2024-01-03,{'1.'.ljust(size, '0')},2,1,2,5"]
    return "data", "add", "mine", prices(rbi, rows)


@trial("cells in a row", "limit of {} cells")
def row_cells(rbi, count):
    return "data", "add", "mine", prices(rbi, [row + ",x" * (count - 6) for row in (HEADER, *BARS)])


@trial("rows down to the header", "first {} rows")
def title_rows(rbi, count):
    return "data", "add", "mine", prices(rbi, ["A title"] * (count - 1) + [HEADER, *BARS])


@trial("numeric columns", "limit of {} numeric columns")
def numeric_columns(rbi, count):
    rows = [HEADER + ",x" * (count - 5), *(bar + ",1" * (count - 5) for bar in BARS)]
    return "data", "add", "mine", prices(rbi, rows)


@trial("symbols in a universe", "limit of {} symbols")
def symbols(rbi, count):
    names = "".join(f",S{n}" for n in range(count))
    rows = ["Date" + names, *(bar[:10] + ",1.5" * count for bar in BARS)]
    return "data", "show", "--universe", prices(rbi, rows)


@trial("numeric columns of a universe", "limit of {} numeric columns")
def fields(rbi, count):
    rows = [HEADER + ",x" * (count - 5), *(bar + ",1" * (count - 5) for bar in BARS)]
    return "data", "show", "--universe", prices(rbi, rows)


@trial("`--universe`, `--with`, `--lag`, `--currency` or `--fx` flags", "at most {}", REJECTED)
def series_flags(rbi, count):
    return run_with(rbi, *(f"--with=X{n}={prices(rbi)}" for n in range(count)))


@trial("a name in `--with`", "up to {} letters", REJECTED)
def series_name(rbi, size):
    return run_with(rbi, "--with", f"{'X' * size}={prices(rbi)}")


@trial("`--lag`", "up to {} years", REJECTED)
def lag(rbi, years):
    old = rbi.write("old.csv", "Date,X\n2014-01-01,1\n2014-01-02,2\n")
    return run_with(rbi, "--with", f"X={old}", "--lag", f"X={years}y")


@trial("the fewest bars", "at least two", step=-1)
def fewest_bars(rbi, count):
    return "data", "add", "mine", prices(rbi, [HEADER, *BARS[:count]])


@trial("a bar's year", "{}")
def years(rbi, year):
    rows = [f"{year}-{day},1,2,1,2,5" for day in ("01-01", "12-31")]
    return "data", "add", "mine", prices(rbi, [HEADER, *rows])


@trial("a bar's year", "prices.csv:")
def years_as_epochs(rbi, year):
    times = [datetime(year, *day, tzinfo=UTC).timestamp() for day in ((1, 1), (12, 31, 23))]
    return "data", "add", "mine", prices(rbi, [HEADER, *(f"{t:.0f},1,2,1,2,5" for t in times)])


@trial("a name for data", "{}")
def data_name(rbi, size):
    return "data", "add", "n" * size, prices(rbi)


@trial("an account's name", "up to {}")
def account_name(rbi, size):
    return "token", "create", "a" * size


@trial("a token's label", "up to {} bytes")
def token_label(rbi, size):
    return "token", "create", "alice", "--label", "x" * size


def batch_of(rbi, text):
    rbi.write("hostile.py", HOSTILE)
    return "batch", rbi.write("list.txt", text), "--data", prices(rbi)


@trial("a batch's list", "limit of 8", FAILED)
def batch_list(rbi, size):
    return batch_of(rbi, "hostile.py\n".ljust(size, "x"))


@trial("sources of a batch", "limit of {} sources", FAILED)
def batch_sources(rbi, count):
    return batch_of(rbi, "hostile.py\n" * count)


@trial("`RBI_EXECUTOR_SECRET`", "{}", REJECTED)
def executor_secret(rbi, size):
    rbi.env |= {"RBI_EXECUTOR": "http://127.0.0.1:1", "RBI_EXECUTOR_SECRET": "S" * size}
    return run_with(rbi)


@pytest.mark.parametrize(("arguments", "at", "past", "words", "accepted", "refused"), TRIALS)
def test_a_size_is_taken_at_its_limit_and_refused_past_it(
    rbi, arguments, at, past, words, accepted, refused
):
    rbi(*arguments(rbi, at), expect=accepted)
    before = kept_files(rbi)
    assert_explains(rbi.error(*arguments(rbi, past), expect=refused), words)
    assert kept_files(rbi) == before


def nested_blocks(depth):
    return "".join(" " * level + "if True:\n" for level in range(depth)) + " " * depth + "pass\n"


def advice(count):
    """Each line gets a finding of low severity, which passes."""
    return strategy("\n".join(f"self.missing_{n}" for n in range(count)))


GATE = [
    (limit("the code"), lambda size: "#" * size),
    (limit("open brackets"), lambda count: "x = " + "[" * count + "]" * count),
    (limit("nested blocks"), nested_blocks),
    (limit("tokens in a statement"), lambda count: "".join("1,"[n % 2] for n in range(count))),
    # The statement and the number are two of the levels.
    (limit("depth of the syntax tree"), lambda depth: "-" * (depth - 2) + "1"),
    (limit("findings listed"), advice),
]


@pytest.mark.parametrize(("most", "code"), GATE, ids=[str(row[0]) for row in GATE])
def test_the_gate_passes_code_at_each_limit_and_no_larger(rbi, most, code):
    rbi("verify", rbi.write("a.py", code(most)), expect=DONE)
    findings = rbi.json("verify", rbi.write("a.py", code(most + 1)), expect=REJECTED)["findings"]
    assert [one["rule"] for one in findings if one["severity"] != "low"] == ["size"]


DRIVER = [
    (limit("its sources of prices"), 'bars = pd.read_csv("a.csv")\n', "io"),
    (limit("a script's calls of `Backtest`"), "Backtest(bars, Mine).run()\n", "driver"),
    (limit("its unused imports of one name"), "import matplotlib\n", "import"),
]


@pytest.mark.parametrize(("most", "line", "rule"), DRIVER, ids=[row[2] for row in DRIVER])
def test_a_driver_is_adapted_at_each_limit_and_rejected_past_it(rbi, most, line, rule):
    start = "import pandas as pd\nfrom backtesting import Backtest, Strategy\n"
    script = start + "class Mine(Strategy): pass\n" + "".join(row[1] for row in DRIVER)
    rbi("verify", rbi.write("a.py", script.replace(line, line * most)), expect=DONE)
    past = rbi.write("a.py", script.replace(line, line * (most + 1)))
    assert rule in {one["rule"] for one in rbi.json("verify", past, expect=REJECTED)["findings"]}


def flags(*names):
    return {name: limit(f"`{name}`") for name in names}


RUN = ["run", "--code", "hostile.py", "--data", "prices.csv"]

# The ranges that a command reads; the command; what it says once it has accepted them all.
RANGES = [
    (
        flags("--cash", "--commission", "--spread", "--margin", "--timeout", "--repairs"),
        RUN,
        "safety check",
    ),
    (
        flags("--fee-per-unit", "--fee-per-order", "--slippage", "--multiplier")
        | flags("--borrow-rate", "--cash-rate"),
        RUN,
        "safety check",
    ),
    (settings("RBI_LIMIT_", "RBI_REMOTE_", "RBI_QUEUE_"), RUN, "safety check"),
    (settings("RBI_LLM_"), ["run", "--text", IDEA, "--data", "prices.csv"], "404"),
    (settings("RBI_FETCH_"), ["data", "fetch", "binance:BTCUSDT:1d"], "404"),
    (settings("RBI_PDF_"), ["ingest", "--pdf", "a.pdf"], "PDF"),
    (flags("--jobs", "--budget"), ["batch", "missing.txt"], "missing.txt"),
    (flags("--slots"), ["worker"], "RBI_QUEUE"),
    ({"--limit": limit("`--limit` of `list`")}, ["list"], "runs"),
    ({"--limit": limit("`--limit` of `account log`")}, ["account", "log", "nobody"], "no account"),
]


@pytest.mark.parametrize(("ranges", "command", "words"), RANGES, ids=[min(r[0]) for r in RANGES])
def test_a_number_is_taken_at_each_end_of_its_range_and_no_further(rbi, ranges, command, words):
    def answer(values):
        given = [f"{name}={value!r}" for name, value in values.items() if name.startswith("--")]
        env = {name: repr(value) for name, value in values.items() if name.startswith("RBI_")}
        return rbi(*command, *given, "--json", env=env)

    run_with(rbi)
    rbi.write("a.pdf", "%PDF-1.4")
    with Loopback(lambda request: request.reply("", 404)) as server:
        rbi.env |= dict.fromkeys(("RBI_LLM_URL", "RBI_BINANCE_URL", "RBI_EXECUTOR"), server.url)
        rbi.env |= {"RBI_EXECUTOR_SECRET": "S" * 32}
        for side, outward in enumerate((-math.inf, math.inf)):
            said = answer({name: ends[side] for name, ends in ranges.items()}).stdout
            assert words in said and "give a number" not in said
            for name, ends in ranges.items():
                refusal = answer({name: math.nextafter(ends[side], outward)})
                assert refusal.code == BAD_INPUT
                assert_explains(refusal.message, name, "from {:.15g} to {:.15g}".format(*ends))


REDIRECTS = limit("redirects of a download")


def test_redirects(rbi):
    def answer(request):
        left = int(request.path[1:])
        request.reply(make_pdf(IDEA), 302 if left else 200, {"Location": f"/{left - 1}"})

    with Loopback(answer) as server:
        rbi("ingest", "--pdf", f"{server.url}/{REDIRECTS}", expect=DONE)
        message = rbi.error("ingest", "--pdf", f"{server.url}/{REDIRECTS + 1}", expect=BAD_INPUT)
    assert_explains(message, f"more than {REDIRECTS}")


SYMBOL, PAGE = limit("a provider's symbol"), limit("a provider's answer")
ATTEMPTS = limit("attempts at a provider's page")


def test_a_providers_symbol_answer_and_attempts(rbi):
    bars = json.dumps([[day * 86_400_000, "1", "2", "1", "2", "5"] for day in (19000, 19001)])
    script = []
    with Loopback(lambda request: request.reply(*(script.pop(0) if script else ["[]"]))) as server:
        rbi.env |= {"RBI_BINANCE_URL": server.url, "RBI_FETCH_BACKOFF": "0"}
        fetch = ("data", "fetch", "--refresh", f"binance:{'X' * SYMBOL}:1d")
        script += [("", 503)] * (ATTEMPTS - 1) + [[bars.ljust(PAGE)]]
        assert rbi.json(*fetch)["bars"] == 2
        before = kept_files(rbi)

        script += [[bars.ljust(PAGE + 1)]]
        assert_explains(rbi.error(*fetch, expect=UNAVAILABLE), "limit of 32")
        script += [("", 503)] * ATTEMPTS + [[bars]]
        assert_explains(rbi.error(*fetch, expect=UNAVAILABLE), "HTTP 503")
        longer = f"binance:{'X' * (SYMBOL + 1)}:1d"
        assert_explains(rbi.error("data", "fetch", longer, expect=BAD_INPUT), f"up to {SYMBOL}")
    assert kept_files(rbi) == before


SYMBOLS = limit("symbols in one provider's spec")


def test_the_symbols_in_a_providers_spec(rbi):
    with Loopback(
        lambda request: request.reply({"code": -1121, "msg": "Invalid symbol."}, 400)
    ) as server:
        rbi.env["RBI_BINANCE_URL"] = server.url
        for command in (["fetch"], ["show", "--universe"]):
            for count in (SYMBOLS, SYMBOLS + 1):
                message = rbi.error(
                    "data", *command, f"binance:{','.join('X' * count)}:1d", expect=BAD_INPUT
                )
                assert (f"limit of {SYMBOLS} symbols" in message) == (count > SYMBOLS)


PRICE_FILE = limit("a price file")


def test_a_price_file_at_its_limit_is_read(rbi):
    def refusal(size):
        return rbi.error("data", "show", sparse(rbi, "a.csv", size, HEADER), expect=BAD_INPUT)

    assert "limit" not in refusal(PRICE_FILE)  # but it holds only NULs
    assert_explains(refusal(PRICE_FILE + 1), "limit of 4 GiB")


WAITS = [
    (limit("a provider's `Retry-After`"), ["data", "fetch", "binance:BTCUSDT:1d"]),
    (limit("the model's `Retry-After`"), ["run", "--text", IDEA]),
]


@pytest.mark.parametrize(("longest", "command"), WAITS, ids=["provider", "model"])
def test_retry_after_is_obeyed_up_to_its_limit(rbi, longest, command):
    waits = [longest + 1, longest]
    with Loopback(lambda request: request.reply("", 429, {"Retry-After": waits.pop(0)})) as server:
        rbi.env |= dict.fromkeys(("RBI_LLM_URL", "RBI_BINANCE_URL"), server.url)
        assert_explains(rbi.error(*command, expect=UNAVAILABLE), f"{longest + 1} s")
        with rbi.start(*command) as process:
            said = next((line for line in process.stderr if b"trying again" in line), b"")
            process.kill()
    assert f"in {longest} s" in said.decode()


ANSWER, SPEC_SIZE = limit("an answer with its reasoning"), limit("a spec")
WORDS, PARTS = limit("the words of `revise`"), limit("parts of a source")


CLAIMS = limit("claims of a spec")
SOUGHT = {
    "single": limit("a source's separate instruments"),
    "portfolio": limit("a source's portfolio instruments"),
}


def test_a_specs_claims_and_instruments(rbi, model):
    claims = [{"metric": "trades", "value": 1}] * (CLAIMS + 1)
    for kind, most in SOUGHT.items():
        for count, words in [(most, "no saved data"), (most + 1, f"limit of {most} instruments")]:
            fields = {
                "kind": kind,
                "instruments": [f"a {i}" for i in range(count)],
                "claims": claims,
            }
            model.spec = json.dumps(json.loads(SPEC) | fields)
            run = rbi.json("run", "--text", "Hold them all.", expect=2)
            assert words in run["error"]["message"]
    stored = json.loads((rbi.home / "runs" / run["run"] / "spec.json").read_text())
    assert len(stored["claims"]) == CLAIMS


def answering(spec, size):
    pieces = delta(reasoning_content="x" * (size - len(spec))) + delta("stop", content=spec)
    return lambda request: request.reply(pieces, headers={"Content-Type": "text/event-stream"})


def test_the_models_answer_its_spec_and_a_revision(rbi, model):
    run = ("run", "--text", IDEA, "--data", prices(rbi))
    spec = SPEC[:-1].ljust(SPEC_SIZE - 1) + "}"
    model.script = [answering(spec, ANSWER)]
    parent = rbi.json(*run, expect=AWAITING)["run"]
    rbi("revise", parent, "x" * WORDS, expect=AWAITING)
    before = kept_files(rbi)

    assert_explains(rbi.error("revise", parent, "x" * (WORDS + 1), expect=BAD_INPUT), WORDS)
    model.script = [answering(spec, ANSWER + 1)]
    assert_explains(rbi.error(*run, expect=UNAVAILABLE), "limit of 4 MiB")
    model.script = [answering("{ " + spec[1:], SPEC_SIZE + 1)] * 2
    assert_explains(rbi.error(*run, expect=UNAVAILABLE), "limit of 64 KiB")
    assert kept_files(rbi).items() >= before.items()


def test_a_source_in_too_many_parts_costs_no_question(rbi, model):
    def run(size, expect):
        path = rbi.write("long.txt", "x" * size)
        return rbi.error("run", "--file", path, expect=expect, env={"RBI_LLM_CONTEXT": "2048"})

    size = PARTS * 3072  # at 1.5 bytes for each token of context
    assert_explains(run(size + 1, BAD_INPUT), f"{PARTS} parts")
    assert model.requests == []
    model.script = [refuses(402, "Insufficient Balance")]
    assert "no balance" in run(size, UNAVAILABLE)


LINE = limit("a line of the list")


def test_a_long_line_fails_alone(rbi):
    lines = "".join("hostile.py".ljust(size) + "\n" for size in (LINE + 1, LINE))
    said = rbi(*batch_of(rbi, lines), expect=FAILED).stdout
    assert said.count(f"limit of {LINE} bytes") == 1 and "line 2: hostile.py (run " in said


STREAM, PROVIDER_REDIRECTS = limit("an answer's stream"), limit("a provider's redirects")


def test_the_models_stream(rbi, model):
    def padded(size):
        end = delta("stop", content=SPEC).rstrip()  # so that it needs its very last byte

        def answer(request):
            request.begin(headers={"Content-Type": "text/event-stream"})
            for left in range(size - len(end), 0, -(2**16)):
                request.wfile.write(b":".ljust(min(left, 2**16) - 1) + b"\n")
            request.wfile.write(end)

        return answer

    run = ("run", "--text", IDEA, "--data", prices(rbi))
    model.script = [padded(STREAM)]
    rbi(*run, expect=AWAITING)
    model.script = [padded(STREAM + 1)]
    assert_explains(rbi.error(*run, expect=UNAVAILABLE), f"limit of {STREAM >> 20}")


def test_a_providers_redirects(rbi):
    bars = [[day * 86_400_000, "1", "2", "1", "2", "5"] for day in (19000, 19001)]
    moved, script = ("", 302, {"Location": "/moved"}), []
    with Loopback(lambda request: request.reply(*(script.pop(0) if script else ["[]"]))) as server:
        fetch = ("data", "fetch", "--refresh", "binance:BTCUSDT:1d")
        rbi.env["RBI_BINANCE_URL"] = server.url
        script += [moved] * PROVIDER_REDIRECTS + [[bars]]
        assert rbi.json(*fetch)["bars"] == 2
        script += [moved] * (PROVIDER_REDIRECTS + 1) + [[bars]]
        assert_explains(rbi.error(*fetch, expect=UNAVAILABLE), f"more than {PROVIDER_REDIRECTS}")


TOLD = limit("findings sent for a repair")


def test_a_repair_tells_the_model_the_first_findings(rbi, model):
    code = "".join(f"import unknown_{n}\n" for n in range(TOLD + 1)) + strategy()
    model.code = fenced(code)
    rbi("run", "--text", IDEA, "--data", prices(rbi), "--repairs", 1, expect=REJECTED)
    told = re.findall(r"^line (\d+): ", model.prompts[2], re.M)
    assert told == [str(n + 1) for n in range(TOLD)]


EMPTY_PAGES = limit("a provider's empty pages in a row")


def test_a_providers_pages_without_a_bar(rbi, providers):
    providers.page_size = 1
    for symbol, count, status in (("A", EMPTY_PAGES, DONE), ("B", EMPTY_PAGES + 1, UNAVAILABLE)):
        opens = pd.Timestamp("2024-03-04 09:30", tz="America/New_York")
        minutes = opens + pd.to_timedelta(range(-count, 2), unit="min")
        providers.put("alpaca", symbol, dict.fromkeys(minutes, 100))
        said = rbi("data", "show", f"alpaca:{symbol}:1m", "--to=2024-03", expect=status).stderr
    assert f"{EMPTY_PAGES + 1} pages in a row without a bar" in said
