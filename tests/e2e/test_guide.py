"""The guide and the README's first screen, against the program."""

import re

import pytest
from guide import GUIDE, ORDER, Reader, Step, missing_lines
from product import ROOT

pytestmark = pytest.mark.plain


@pytest.fixture(scope="module")
def steps(tmp_path_factory):
    with Reader(tmp_path_factory.mktemp("guide")) as reader:
        return list(reader.follow_all())


def printed_by(steps, words):
    return " ".join(next(step for step in steps if words in step.command).printed.split())


@pytest.mark.parametrize("page", sorted(path.stem for path in GUIDE.glob("*.md")))
def test_each_command_works_and_prints_what_the_page_shows(steps, page):
    own = [step for step in steps if step.page == page]
    assert own and page in ORDER
    for step in own:
        assert (step.status, missing_lines(step)) == (0, []), f"$ {step.command}\n{step.printed}"
    # A command in any other kind of block would not be run.
    assert not re.search("^ {4}(rbi|make) |^```(sh|bash)", (GUIDE / f"{page}.md").read_text(), re.M)


def test_the_readme_shows_what_the_example_paper_gives(steps):
    shown = re.search("```text\n(.*?)```", (ROOT / "README.md").read_text(), re.S)[1].splitlines()
    paper = next(step for step in steps if "examples/paper.pdf" in step.command)
    assert len(shown) > 5 and missing_lines(Step("README", "", shown, paper.printed)) == []


def test_a_line_that_is_wrong_or_out_of_order_is_noticed():
    printed = "Run 0123abcd\n  Return  +1%\nTrades 2\n"
    assert missing_lines(Step("", "", ["Run 4567cdef", "...", "Trades   2"], printed)) == []
    assert missing_lines(Step("", "", ["Return +2%"], printed)) == ["Return +2%"]
    assert missing_lines(Step("", "", ["Trades 2", "Return +1%"], printed)) == ["Return +1%"]


def test_the_code_and_the_flags_in_the_prose_exist(rbi):
    text = "".join(path.read_text() for path in GUIDE.glob("*.md"))
    (code,) = re.findall("```python\n(.*?)```", text, re.S)
    assert code in (ROOT / "examples/rotation.py").read_text()
    commands = set(re.findall(r"(?:\$ |`)rbi ([a-z]+)", text))
    helps = "".join(rbi(command, "--help", expect=0).stdout for command in commands)
    assert set(re.findall("--[a-z][a-z-]*", text)) <= set(re.findall("--[a-z][a-z-]*", helps))


def test_the_terminal_does_not_overstate_a_result(steps):
    assert "Luck" not in printed_by(steps, "look_ahead.py")
    assert "Luck Sharpe ratio" in printed_by(steps, "examples/paper.pdf")
    assert "Luck, before allowing for the other trials" in printed_by(steps, "sma_cross.py")


def test_a_batch_that_has_ended_does_not_say_that_it_is_watching(steps):
    assert "; watching;" not in printed_by(steps, "rbi batch")


def test_a_script_that_reverses_without_closing_is_told_the_flag(rbi):
    flags = "--code", ROOT / "examples/sma_cross.py", "--to", "2005", "--approve"
    (result,) = rbi.json("run", *flags)["results"]
    assert result["verdict"]["reasons"][0].endswith("pass --exclusive-orders")
