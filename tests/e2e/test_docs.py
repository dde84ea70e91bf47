"""The manual against the program."""

import functools
import re
import shutil
import subprocess

import pytest
from product import ROOT

pytestmark = pytest.mark.plain
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def commands_in(page, program):
    """The words of each example, indented or quoted, that calls `program`."""
    start = rf"(?:sudo )?(?:build/bin/)?{program} "
    found = re.findall(rf"^    {start}(.*)|`{start}([^`\n]*)`", page.read_text(), re.M)
    return [re.split(r"  | [#|<>&]", indented or quoted)[0] for indented, quoted in found]


def test_every_command_and_flag_in_an_example_exists(rbi):
    @functools.cache
    def help_of(command):
        return rbi(command, "--help", expect=0).stdout

    examples = [(page, text) for page in PAGES for text in commands_in(page, "rbi")]
    assert len(examples) > 100
    for page, text in examples:
        command = text.split()[0]
        if re.fullmatch("[a-z]+", command):
            known = set(re.findall("--[a-z][a-z0-9-]*", help_of(command)))
            unknown = set(re.findall("--[a-z][a-z0-9-]*", text)) - known - {"--task"}
            assert not unknown, f"{page.name}: rbi {text}"


def test_every_make_target_test_and_link_exists():
    rules = "".join(
        path.read_text()
        for path in (ROOT / "Makefile", *ROOT.glob("*/rules.mk"), *ROOT.glob("packaging/*/*.mk"))
    )
    tests = "".join(path.read_text() for path in ROOT.glob("tests/e2e/test_*.py"))
    for page in PAGES:
        text = page.read_text()
        for target in (words.split()[0] for words in commands_in(page, "make")):
            if re.fullmatch("[a-z-]+", target) and not target.startswith("fuzz-"):
                assert re.search(rf"^([\w-]+ )*{target}[ :]", rules, re.M), (page.name, target)
        for name in re.findall(r"`(test_\w+)`", text):
            assert f"def {name}(" in tests, (page.name, name)
        for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text):
            linked = page.parent / path if path else page
            assert linked.exists(), (page.name, path)
            if anchor:
                headings = re.findall("^#+ (.*)", linked.read_text(), re.M)
                anchors = [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
                assert anchor in anchors, (page.name, path, anchor)


def test_the_generated_tables_are_up_to_date(tmp_path):
    copies = [shutil.copy(page, tmp_path) for page in PAGES]
    subprocess.run([ROOT / "build/generated/manual-docs", *copies], check=True)
    for page in PAGES:
        assert (tmp_path / page.name).read_text() == page.read_text(), "run: make docs"
