"""The limits of `rbi mcp`, at their values and just past them."""

import json
import threading

import pytest
from assistant import Assistant, reply_of
from bounds import limit
from loopback import Loopback
from product import wait_for
from strategies import IDEA

MESSAGE = limit("a message from an assistant")
NAME = limit("a file's name in its folder")
PAGE = limit("a page of an answer")
ITEMS = limit("findings, results, instruments or points in an answer")
CALLS = limit("calls under way")
WAIT = limit("a call's wait")
KEPT = limit("the life of an uncollected answer")


def test_a_message_and_a_name(rbi):
    with Assistant(rbi, "--folder", ".") as assistant:
        ping = json.dumps({"jsonrpc": "2.0", "id": 7, "method": "ping"})
        assistant.write(ping.ljust(MESSAGE + 1))
        refused = assistant.read()
        assert refused["id"] == 7 and "1 MiB" in refused["error"]["message"]
        assistant.write(ping.ljust(MESSAGE))
        assert assistant.read()["result"] == {}

        rbi.write("a.txt", IDEA)
        name = "." + "/" * (NAME - 6) + "a.txt"
        assert assistant("read_source", file=name).untrusted == IDEA
        assert str(NAME) in assistant.refusal("read_source", file=name + "x").replace(",", "")


def test_a_long_answer_comes_in_pages_and_a_long_list_is_cut(rbi):
    with Assistant(rbi, "--folder", ".") as assistant:
        rbi.write("a.txt", "x" * PAGE)
        assert "page" not in assistant("read_source", file="a.txt").own
        rbi.write("a.txt", "x" * (PAGE - 1) + "é")
        first = assistant("read_source", file="a.txt")
        assert "page 1 of 2" in first.own and first.untrusted == "x" * (PAGE - 1)
        assert assistant("read_source", file="a.txt", page=2).untrusted == "é"
        assert "from 1 to 2" in assistant.refusal("read_source", file="a.txt", page=3)

        for count, left_out in [(ITEMS, None), (ITEMS + 1, 1)]:
            verdict = assistant("verify_code", code="import os\n" * count + "os.x").json
            assert (len(verdict["findings"]), verdict.get("findings_not_shown")) == (
                ITEMS,
                left_out,
            )


@pytest.mark.plain
def test_slow_work_goes_on_after_its_call_is_answered(rbi, clock):
    release = threading.Event()
    rbi.env["RBI_SERVE_ALLOW_ADDRESSES"] = "127.0.0.1"

    def answer(request):
        release.wait()
        request.reply(IDEA, headers={"Content-Type": "text/plain"})

    with Loopback(answer) as server, Assistant(rbi) as assistant:
        links = [f"{server.url}/{number % 2}" for number in range(CALLS)]
        for link in links:
            assistant.start("read_source", url=link)
        assert f"{CALLS} calls" in assistant.refusal("list_data")
        wait_for(lambda: len(server.requests) == 2)
        clock.run_out(WAIT, assistant.process, lambda: assistant.ask("ping"))
        assert all("same arguments" in reply_of(assistant.read()).own for _ in links)

        release.set()
        tasks = rbi.folder.joinpath(f"/proc/{assistant.process.pid}/task")
        wait_for(lambda: len(list(tasks.iterdir())) == 1)
        clock.advance(KEPT)
        assert assistant("read_source", url=links[0]).untrusted == IDEA
        assert len(server.requests) == 2
        clock.advance(1)
        assert assistant("read_source", url=links[1]).untrusted == IDEA
        assert len(server.requests) == 3
