"""The manual against the program."""

import functools
import re
import shutil
import subprocess

import pytest
from product import ROOT

pytestmark = pytest.mark.plain
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/**/*.md"))]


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
        for name in re.findall(r"(?<![/\w])test_\w+", text):
            assert f"def {name}(" in tests or any(ROOT.glob(f"tests/*/{name}.c")), (page.name, name)
        for path in re.findall(r"[` ](\w+/[\w/*-]+\.(?:c|h|py|txt))\b", text):
            if (ROOT / path.split("/")[0]).is_dir() and "NAME" not in path:
                assert any(ROOT.glob(path)), (page.name, path)
        for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text):
            linked = page.parent / path if path else page
            assert linked.exists(), (page.name, path)
            if anchor:
                headings = re.findall("^#+ (.*)", linked.read_text(), re.M)
                anchors = [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
                assert anchor in anchors, (page.name, path, anchor)


def test_the_generated_tables_are_up_to_date(tmp_path):
    copies = [shutil.copy(page, tmp_path / f"{index}.md") for index, page in enumerate(PAGES)]
    subprocess.run([ROOT / "build/generated/manual-docs", *copies], check=True)
    for page, copy in zip(PAGES, copies, strict=True):
        assert copy.read_text() == page.read_text(), f"{page.name} is stale; run: make docs"


def count_handwritten_words(pages):
    generated = re.compile("^<!-- make docs: .*?^<!-- end -->", re.M | re.S)
    return sum(len(generated.sub("", page.read_text()).split()) for page in pages)


def test_the_manual_is_short_enough_to_read():
    assert count_handwritten_words(PAGES) < 20_000
    assert count_handwritten_words(ROOT.glob("docs/guide/*.md")) < 6_000


def test_the_page_of_warnings_has_the_kinds_that_the_code_gives():
    code = "".join(
        path.read_text()
        for folder in ROOT.iterdir()
        if folder.name not in ("build", "tests", "bench") and not folder.name.startswith(".")
        for path in (*folder.rglob("*.c"), *folder.rglob("*.py"))
    )
    items = re.findall("^- ([^:]*):", (ROOT / "docs/reference/warnings.md").read_text(), re.M)
    listed = set(re.findall(r"`(\w+)`", "".join(items)))
    given = set(re.findall(r'warnings_add\(\s*[^"(,;]*,\s*"(\w+)"', code))
    assert len(given) > 50 and given - listed == set()
    assert {kind for kind in listed if f'"{kind}"' not in code} == set()


def test_the_rules_of_a_verdict_have_the_thresholds_of_a_result(rbi):
    [result] = rbi.json("run", "--code", ROOT / "examples/sma_cross.py", "--approve")["results"]
    asked, luck = result["thresholds"], result["luck"]
    margin = asked["break_even_commission"] / luck["costs"]["commission"]
    page = " ".join((ROOT / "docs/reference/checks.md").read_text().split())
    for phrase in (
        f"{asked['confidence']:.0%} confidence",
        f"a {luck['bootstrap']['confidence']:.0%} interval",
        f"bootstrap makes {luck['bootstrap']['resamples']:,}",
        f"{margin:.2g} times what was paid",
    ):
        assert phrase in page
