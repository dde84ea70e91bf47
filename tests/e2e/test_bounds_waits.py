"""Each limit on a wait of the command line, on a clock that the test moves."""

import contextlib
import json
import os
import re
import shutil
import signal
import socket
from pathlib import Path

import pytest
from bounds import (
    BAD_INPUT,
    DONE,
    FAILED,
    REJECTED,
    TABLE,
    UNAVAILABLE,
    assert_explains,
    failure_of,
    limit,
    under_way,
)
from clock import INSTANT, let_look
from loopback import Loopback
from model_server import refuses
from pdfs import draw_pdf, scan
from processes import descendants, is_alive, status, wait_for_sealed
from product import wait_for
from strategies import IDEA, strategy
from youtube_server import YouTube
from zigzag import timer, write_bars

pytestmark = pytest.mark.plain

FETCH = ("data", "fetch", "binance:BTCUSDT:1d")
ASK = ("run", "--text", IDEA)


def stay_silent(request):
    request.server.closing.wait()


def keep_alive(request):
    request.begin(headers={"Content-Type": "text/event-stream"})
    while not request.server.closing.wait(0.01):
        request.wfile.write(b": keep-alive\n\n")


def aim_at(rbi, server):
    rbi.env |= dict.fromkeys(("RBI_LLM_URL", "RBI_BINANCE_URL", "RBI_ARXIV_URL"), server.url)


DOWNLOAD, STALL = limit("a download"), limit("a download's silence")
PAPER = ("ingest", "--pdf", "arxiv:2401.00001")


def test_a_silent_download(rbi, clock):
    with Loopback(stay_silent) as server:
        aim_at(rbi, server)
        with under_way(rbi, *PAPER) as process:
            wait_for(lambda: server.requests)
            clock.run_out(STALL, process)
            assert_explains(failure_of(process, UNAVAILABLE), f"nothing for {STALL} s")


def test_a_download_that_trickles(rbi, clock):
    """The clock moves in steps that are too short to be a silence."""
    with Loopback(stay_silent) as server:
        aim_at(rbi, server)
        with under_way(rbi, *PAPER) as process:
            [request] = wait_for(lambda: server.requests)
            request.begin()
            step = STALL * 5 / 6
            for _ in range(round(DOWNLOAD / step) - 1):
                clock.advance(step)
                request.wfile.write(b"%")
                let_look(process)
            clock.run_out(step, process)
            assert_explains(failure_of(process, UNAVAILABLE), f"within {DOWNLOAD} s")


CONNECTING = limit("connecting to a web server")


def test_a_server_that_never_shakes_hands(rbi, clock):
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.settimeout(60)
        link = f"https://127.0.0.1:{server.getsockname()[1]}/a.pdf"
        with under_way(rbi, "ingest", "--pdf", link) as process, server.accept()[0]:
            clock.run_out(CONNECTING, process)
            assert_explains(failure_of(process, UNAVAILABLE), "127.0.0.1")


SILENCES = [(limit("`RBI_LLM_STALL`"), ASK), (limit("`RBI_FETCH_TIMEOUT`"), FETCH)]


@pytest.mark.parametrize(("seconds", "command"), SILENCES, ids=["model", "provider"])
def test_a_silence_leads_to_another_try(rbi, clock, seconds, command):
    with Loopback(stay_silent) as server:
        aim_at(rbi, server)
        with under_way(rbi, *command, env={"RBI_LLM_BACKOFF": "0"}) as process:
            wait_for(lambda: server.requests)
            clock.run_out(seconds, process, lambda: len(server.requests) == 1)
            wait_for(lambda: len(server.requests) == 2)
            process.kill()
            assert f"nothing for {seconds} s; trying again" in process.stderr.read().decode()


ONE_TRY = limit("`RBI_LLM_TIMEOUT`")


def test_a_model_that_only_keeps_alive(rbi, clock):
    with Loopback(keep_alive) as server:
        aim_at(rbi, server)
        with under_way(rbi, *ASK, env={"RBI_LLM_STALL": str(2 * ONE_TRY)}) as process:
            wait_for(lambda: server.requests)
            clock.run_out(ONE_TRY, process)
            assert_explains(failure_of(process, UNAVAILABLE), f"within {ONE_TRY} s")
    assert len(server.requests) == 1


# The command; its tries; its first wait; the most that chance stretches a wait.
RETRIES = [
    (ASK, limit("`RBI_LLM_TRIES`"), limit("`RBI_LLM_BACKOFF`"), 1.25),
    (FETCH, limit("attempts at a provider's page"), limit("`RBI_FETCH_BACKOFF`"), 1),
]


@pytest.mark.parametrize(("command", "tries", "first", "most"), RETRIES, ids=["model", "provider"])
def test_each_wait_doubles_until_the_tries_are_spent(rbi, clock, command, tries, first, most):
    with Loopback(lambda request: request.reply("", 503)) as server:
        aim_at(rbi, server)
        said = rbi(*command, expect=UNAVAILABLE).stderr
    waits = [float(wait) for wait in re.findall(r"trying again in (\S+) s", said)]
    assert (len(server.requests), len(waits)) == (tries, tries - 1)
    assert all(first <= wait / 2**n <= first * most for n, wait in enumerate(waits))


AFTER_CTRL_C = limit("a batch's wait for answers after Ctrl-C")
REFUSALS = limit("sources in a row that get no answer from the model")


def test_a_batch_drops_an_answer_that_is_late_after_ctrl_c(rbi, model, clock):
    model.script = [keep_alive]
    rbi.write("ideas/a.txt", IDEA)
    with under_way(rbi, "batch", "ideas") as process:
        wait_for(lambda: model.requests)
        process.send_signal(signal.SIGINT)
        assert any(b"waiting up to" in line for line in process.stderr)
        clock.run_out(AFTER_CTRL_C, process)
        assert process.wait(60) == UNAVAILABLE


def test_a_batch_stops_asking_a_model_that_gives_no_word(rbi, model):
    model.script = [refuses(503, "overloaded")] * (REFUSALS + 3)
    for n in range(REFUSALS + 3):
        rbi.write(f"ideas/{n}.txt", f"{IDEA} Variant {n}.")
    rbi("batch", "ideas", "--jobs", 1, env={"RBI_LLM_TRIES": "1"}, expect=UNAVAILABLE)
    assert len(model.requests) == REFUSALS + 1


YT_DLP, START_UP = limit("`RBI_YT_DLP_TIMEOUT`"), limit("start-up of the sandbox")


def install_sleeper(rbi, folder, name):
    """A program that never ends, first on the PATH. Returns a function that waits for its PID."""
    program, path = folder / name, folder / "pid"
    program.write_text(f"#!/bin/sh\nunset LD_PRELOAD\necho $$ > {path}\nexec /bin/sleep 999\n")
    program.chmod(0o755)
    rbi.env["PATH"] = f"{folder}:{rbi.env['PATH']}"
    return lambda: int(wait_for(lambda: path.exists() and path.read_text()))


def test_yt_dlp(rbi, clock, open_folder):
    started = install_sleeper(rbi, open_folder, "yt-dlp")
    with YouTube() as youtube:
        youtube.overrides["/watch"] = ("", 429)
        with under_way(rbi, "ingest", "--youtube", youtube.link, env=youtube.env) as process:
            sleeper = started()
            clock.run_out(YT_DLP, process)
            assert_explains(failure_of(process, UNAVAILABLE), f"within {YT_DLP} s")
    assert not is_alive(sleeper)


def endless_run(rbi):
    return "run", "--approve", "--code", rbi.write("a.py", strategy("while True: pass"))


def test_a_sandbox_that_never_starts(rbi, clock, open_folder):
    started = install_sleeper(rbi, open_folder, "bwrap")
    with under_way(rbi, *endless_run(rbi)) as process:
        started()
        clock.run_out(START_UP, process)
        assert_explains(failure_of(process, UNAVAILABLE), f"{START_UP} s")


def halt_once_at_work(pid):
    """Stops a sealed process once it has used CPU time, and so has told rbi of its seal."""

    def ticks():
        fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
        return int(fields[11]) + int(fields[12])

    enough = ticks() + 2
    wait_for(lambda: ticks() >= enough)
    os.kill(pid, signal.SIGSTOP)


BACKTEST = limit("`RBI_LIMIT_TIME`")


def test_a_backtest(rbi, clock):
    with under_way(rbi, *endless_run(rbi)) as process:
        halt_once_at_work(child := wait_for_sealed(process.pid))
        assert [soft_limit(child, "cpu time")] == TABLE["`RBI_LIMIT_CPU`"].values
        clock.run_out(BACKTEST, process)
        assert_explains(failure_of(process, FAILED), f"time limit of {BACKTEST} s")


PAGE = limit("`RBI_HTML_TIMEOUT`")
READING, OCR = limit("`RBI_PDF_TIMEOUT`"), limit("`RBI_OCR_TIMEOUT`")


def wait_for_reader(process, last_argument):
    def is_reader(pid):
        with contextlib.suppress(OSError):
            is_sealed = status(pid).get("Seccomp_filters", own) != own
            return is_sealed and Path(f"/proc/{pid}/cmdline").read_text().endswith(ending)
        return False

    own, ending = status(process.pid)["Seccomp_filters"], f"{last_argument}\0"
    return wait_for(lambda: next(filter(is_reader, descendants(process.pid)), None))


def soft_limit(pid, name):
    return int(re.search(rf"Max {name} +(\d+)", Path(f"/proc/{pid}/limits").read_text())[1])


def test_reading_a_pdf(rbi, clock):
    pdf = draw_pdf(lambda canvas: canvas.addLiteral("0 0 m 600 700 l 0 700 l f " * 20000))
    with under_way(rbi, "ingest", "--pdf", rbi.write("a.pdf", pdf)) as process:
        halt_once_at_work(reader := wait_for_reader(process, limit("`RBI_PDF_PAGES`")))
        assert [soft_limit(reader, "address space")] == TABLE["memory to read a PDF"].values
        clock.run_out(READING, process)
        assert_explains(failure_of(process, BAD_INPUT), f"{READING} s", "RBI_PDF_TIMEOUT")


def test_reading_a_web_page(rbi, clock):
    page = rbi.write("a.html", "<div>" * 200_000)  # each makes the parser look at all before it
    with under_way(rbi, "ingest", "--file", page) as process:
        halt_once_at_work(reader := wait_for_reader(process, "read-html"))
        assert [soft_limit(reader, "address space")] == TABLE["memory to read a PDF"].values
        clock.run_out(PAGE, process)
        assert_explains(failure_of(process, BAD_INPUT), f"{PAGE} s", "RBI_HTML_TIMEOUT")


@pytest.mark.skipif(not shutil.which("tesseract"), reason="needs tesseract")
def test_reading_a_scan(rbi, clock):
    path = rbi.write("a.pdf", draw_pdf(*[scan(IDEA)] * 6))
    with under_way(rbi, "ingest", "--pdf", path) as process:
        halt_once_at_work(wait_for_reader(process, "eng"))
        clock.run_out(OCR, process)
        assert_explains(failure_of(process, BAD_INPUT), f"{OCR} s", "RBI_OCR_TIMEOUT")


PARSING = limit("parsing")


def test_parsing(rbi, clock):
    """The code grows until the parser looks at the clock, which it then does just once."""

    def verify(lines, seconds):
        clock.step_at_each_look(seconds)
        return rbi("verify", "--json", rbi.write("a.py", "x = 1\n" * lines))

    lines = next(n for n in range(4, 100, 4) if verify(n, PARSING + INSTANT).code == REJECTED)
    [finding] = verify(lines, PARSING + INSTANT).json["findings"]
    assert finding["rule"] == "size" and "in good time" in finding["message"]
    assert verify(lines, PARSING - INSTANT).code == DONE


EVERY_BAR = limit("`RBI_LIMIT_LOOKAHEAD`")


def test_the_look_ahead_check_of_every_bar(rbi, clock):
    del rbi.env["RBI_LIMIT_LOOKAHEAD"]
    write_bars(rbi, 20_000)
    code = rbi.write("mine.py", timer())
    with under_way(rbi, "run", "--code", code, "--data", "bars.csv", "--approve") as process:
        assert any(f"up to {EVERY_BAR} s".encode() in line for line in process.stderr)
        clock.run_out(EVERY_BAR, process)
        (result,) = json.loads(process.communicate(timeout=60)[0])["results"]
    assert "the rest could explain" in result["verdict"]["reasons"][0]
