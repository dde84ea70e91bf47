"""docs/limits.md agrees with the code, also where a limit is too costly to reach."""

import importlib
import re

import pytest
from bounds import PLAIN_ONLY, TABLE, TRIED
from product import ROOT

pytestmark = PLAIN_ONLY

# A row; the file; what comes before the value there; the value's unit, if not bytes or seconds.
CONSTANTS = [
    ("reading a PDF", "ingest/limits.h", "PDF_SECONDS"),
    ("reading it again with tesseract", "ingest/limits.h", "OCR_SECONDS"),
    ("memory to read a PDF", "sandbox/limits.c", '"RBI_LIMIT_MEMORY",', "MIB"),
    ("a download", "ingest/limits.h", "DOWNLOAD_SECONDS"),
    ("a download's silence", "ingest/limits.h", "STALL_SECONDS"),
    ("yt-dlp", "ingest/limits.h", "YT_DLP_SECONDS"),
    ("the stream that carries it", "llm/chat.c", "MAX_STREAM_BYTES"),
    ("tries of one request", "llm/endpoint.c", ".tries ="),
    ("the wait before the second try", "llm/endpoint.c", ".backoff_seconds ="),
    ("the model's silence", "llm/endpoint.c", ".stall_seconds ="),
    ("one try", "llm/endpoint.c", ".timeout_seconds ="),
    ("parsing", "verify/syntax/convert.c", "PARSE_MICROSECONDS =", "1e-6"),
    ("the bars, at 8 bytes for each time and value", "market/bars.h", "BARS_MAX_BYTES"),
    ("the wait before the second attempt", "market/page.c", "backoff ="),
    ("a provider's silence", "market/page.c", "double timeout ="),
    ("time, from the end of start-up", "sandbox/limits.c", '"RBI_LIMIT_TIME",'),
    ("CPU time", "sandbox/limits.c", '"RBI_LIMIT_CPU",'),
    ("memory, as address space", "sandbox/limits.c", '"RBI_LIMIT_MEMORY",', "MIB"),
    ("output that is kept, at each end", "sandbox/watch.c", "KEPT_HALF"),
    ("trades", "execute/reply.h", "MOST_TRADES"),
    ("bars that a script makes of each one given", "execute/reply.c", "*bars)\n{\n    return"),
    ("orders that are recorded", "execute/order.h", "MOST_ORDERS"),
    ("orders that are recorded", "execute/runtime/watch.py", "MOST_ORDER_BYTES ="),
    ("their values, in all", "execute/reply.c", "MOST_SERIES_VALUES"),
    ("their values, in all", "execute/runtime/watch.py", "MOST_SERIES_VALUES ="),
    ("a webhook's answer", "pipeline/schedule/webhook.c", "TIMEOUT_SECONDS"),
    ("trying one event", "pipeline/schedule/webhook.c", "PATIENCE"),
    ("results that a schedule keeps", "pipeline/schedule/keep.c", "DEFAULT_RESULTS"),
    ("their size, for each that may be kept", "pipeline/schedule/keep.c", "BYTES_FOR_EACH"),
    ("events that a schedule keeps", "results/sql/schedules.sql", "LIMIT -1 OFFSET"),
    ("the shortest of those over HTTP", "pipeline/schedule/add.c", "SHORTEST_FOR_REQUESTS"),
    ("the pause between checks of a market by hand", "web/api/schedules.c", "BETWEEN_FETCHES"),
    ("a server's ticks at once", "web/work/scheduler.c", "THREADS"),
    ("one account's ticks at once", "web/work/scheduler.c", "MOST_FOR_AN_ACCOUNT"),
    ("a sign-in link's life", "web/credentials.c", "LINK_SECONDS"),
    ("a session's life", "web/credentials.h", "SESSION_SECONDS"),
    ("the life of that key", "results/sql/queue.sql", ":run, unixepoch() +"),
    ("a request's headers, or an idle connection", "web/http/daemon.c", "double seconds ="),
    ("the least of a body for each further second", "web/http/daemon.c", "BYTES_PER_SECOND"),
    ("taking an answer", "web/http/daemon.h", "ANSWER_SECONDS"),
    ("connections from one address", "web/http/daemon.c", "MOST_FROM_ONE_ADDRESS"),
    ("those of all accounts", "web/http/slots.c", "[SLOT_REQUEST] = {64,"),
    ("an account's searches at once", "web/http/slots.c", "[SLOT_READER] = {"),
    ("all searches at once", "web/http/slots.c", "[SLOT_READER] = {2,"),
    ("a request's wait for its turn", "web/http/dispatch.c", "LONGEST_WAIT", "1e-6"),
    ("reading an upload, fetching bars, or making a report", "web/api/delegate.c", "TASK_SECONDS"),
    ("one job: a run until it rests, a sweep or a tick", "web/service.c", ", job_seconds ="),
    ("a server's deaths during one job", "web/work/workers.c", "MOST_TRIES"),
    ("a run's events", "pipeline/events.c", "LARGEST_FILE"),
    ("work under way when the server stops", "web/service.c", "double grace ="),
    ("`--name`", "pipeline/fleet/runner.c", "g_get_host_name(),"),
    ("bars that travel", "execute/remote/remote.c", "sizeof(double) <="),
    ("a request to an executor, or any answer", "execute/remote/message.h", "LARGEST_MESSAGE"),
    ("the wait for an executor's free slot", "web/executor/desk.c", "LONGEST_WAIT_US", "1e-6"),
    ("the wait for a machine that is away", "execute/remote/settings.c", "INFINITY :"),
    ("tries of a backtest whose machine dies", "execute/remote/settings.c", "double attempts ="),
    ("silence of a worker or a caller", "execute/remote/settings.c", ".lease ="),
    ("work under way when a runner stops", "pipeline/fleet/runner.c", "double grace ="),
    ("bars in a runner's memory", "pipeline/fleet/runner.c", "cache_mib =", "MIB"),
]

CODE = {
    str(path.relative_to(ROOT)): path.read_text()
    for folder in ROOT.iterdir()
    if folder.name not in ("build", "tests") and not folder.name.startswith(".")
    for path in folder.rglob("*.[ch]")
}
MACROS = dict(re.findall(r"^#define (\w+) (.+)", "\n".join(CODE.values()), re.M))
MACROS |= {"G_USEC_PER_SEC": "1e6", "G_TIME_SPAN_SECOND": "1e6", "HOUR": "3600"}


def evaluate(text):
    """The value of the constant expression with which `text` starts."""
    text = re.sub(r"\((gsize|off_t)\)|(?<=\d)U\b", "", text)
    text = re.match(r"(?:(?!WHERE|ORDER\.)[A-Z][A-Z_]+\b|[\d_.e]+\b|[-*< ()])+", text)[0].rstrip(
        "* "
    )
    text = re.sub(r"[A-Z][A-Z_]+", lambda name: str(evaluate(MACROS[name[0]])), text)
    return eval(text[: len(text) - text.count(")") + text.count("(")])


@pytest.mark.parametrize("row", CONSTANTS, ids=[row[0] for row in CONSTANTS])
def test_a_value_is_the_one_in_the_code(row):
    what, path, before, *unit = row
    after = re.split(re.escape(before) + r"(?: |(?<=\{))", (ROOT / path).read_text())[1]
    assert [evaluate(after) * evaluate(*unit or ["1"])] == pytest.approx(
        TABLE[what].values, abs=1e-9, rel=0
    )


def test_every_value_is_tried_or_compared():
    for name in ("test_bounds", "test_bounds_service"):
        importlib.import_module(name)
    valued = {what for what, row in TABLE.items() if row.values}
    assert valued == TRIED | {row[0] for row in CONSTANTS}


def test_every_numeric_setting_has_a_row_with_its_range():
    code = "\n".join(CODE.values())
    found = re.findall(r'(?:config_get_number\(|\{)"(RBI_\w+)", ([\d.]+), (.+)', code)
    assert len(found) > 15
    ranges = {row.setting: row.setting_range for row in TABLE.values()}
    for name, least, rest in found:
        assert ranges.get(name) == [evaluate(least), evaluate(rest)], name
