"""make install and make uninstall, and what lies between them."""

import os
import re
import shutil
import subprocess

import pytest
from product import ROOT

pytestmark = pytest.mark.plain

LOCKED = re.findall(r"^(\S+)==(\S+)", (ROOT / "packaging/locks/runtime.txt").read_text(), re.M)


def make(*arguments):
    """Builds nothing, since other tests are using the build."""
    return subprocess.run(
        ["make", "-C", ROOT, "--assume-old=product", *arguments],
        env={"PATH": os.environ["PATH"]},
        umask=0o077,
        capture_output=True,
        text=True,
    )


def files_in(folder):
    return [path for path in folder.rglob("*") if not path.is_dir()]


def check_files(prefix):
    assert os.listdir(prefix / "bin") == ["rbi"]
    for path in prefix.rglob("*"):
        assert path.name not in ("run-confined", "gate-view") and not path.is_symlink()
        assert path.stat().st_mode & 0o026 == 0o004, path
    # A checkout at /rbi or /src has a name that is in the runtime for other reasons.
    needles = [f"{ROOT}/", "@PREFIX@"] if len(ROOT.parts) > 2 else ["@PREFIX@"]
    assert subprocess.run(["grep", "-rlF", "\n".join(needles), prefix]).returncode == 1


def check_main_job(rbi, prefix):
    examples = prefix / "share/doc/rbi/examples"
    source = ("--pdf", examples / "paper.pdf", "--response", examples / "sample-answer.md")
    assert rbi.json("run", *source, "--approve")["results"][0]["metrics"]["trades"] == 25
    rbi("report", "last", "--output", "report.html", expect=0)
    assert "BreakoutWithVolatilityStop" in (rbi.folder / "report.html").read_text()


def check_man_page(rbi, prefix):
    page = (prefix / "share/man/man1/rbi.1").read_text().replace("\\-", "-")
    sections = dict(re.findall(r"^\.SS (\w+)\n(.*?)(?=^\.S[SH])", page, re.M | re.S))
    listing = rbi("--help").stdout.split("\n\n")[2].splitlines()
    assert list(sections) == [line.split()[0] for line in listing]
    for command, section in sections.items():
        flags = re.findall(r"^  ((?:-\w, )?--[\w-]+)", rbi(command, "--help").stdout, re.M)
        shown = re.findall(r"^\.TP\n((?:-\w, )?--[\w-]+)", re.sub(r"\\f.", "", section), re.M)
        assert [*shown, "--json", "-h, --help"] == flags


def check_manual(prefix):
    pages = list((prefix / "share/doc/rbi").rglob("*.md"))
    assert len(pages) > 20
    for page in pages:
        for target in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text()):
            assert (page.parent / target).exists(), (page.name, target)


def check_licences(prefix):
    text = (prefix / "share/doc/rbi/third-party-licences.txt").read_text()
    page = (ROOT / "docs/operate/install.md").read_text().lower()
    for name, version in LOCKED:
        assert re.search(rf"^{name.replace('-', '.')} +{version} +\w", text, re.M | re.I), name
        has_text = re.search(
            rf"^{name.replace('-', '_')}-{version}.*/(LICENSE|COPYING)", text, re.M
        )
        assert has_text or f"[{name}](https://" in page, name


def check_units(prefix, destination):
    """systemd looks for the program at its final place, which is made the staged one."""
    units = sorted((prefix / "lib/systemd/system").iterdir())
    assert len(units) == 5
    for unit in units:
        # These pass systemd's own check, and stop bubblewrap.
        fatal = "^(RestrictSUIDSGID|DynamicUser|ProtectHostname|ProcSubset|AmbientCapabilities)="
        assert not re.search(fatal, unit.read_text(), re.M)
        unit.write_text(unit.read_text().replace('"/opt/my rbi/', f'"{destination}/opt/my rbi/'))
    if shutil.which("systemd-analyze"):
        command = ["systemd-analyze", "verify", "--man=no", *units]
        verdict = subprocess.run(command, capture_output=True, text=True)
        assert verdict.returncode == 0 and "rbi" not in verdict.stderr, verdict.stderr


def test_an_installed_rbi_works_alone_and_leaves_only_the_users_data(rbi, open_folder):
    place = (f"DESTDIR={open_folder}", "PREFIX=/opt/my rbi")
    prefix = open_folder / "opt/my rbi"
    # Under PREFIX=~/.local, this is where the runs are.
    mine = rbi.write(prefix / "share/rbi/rbi.db", "runs")
    rbi.write(prefix / "lib/rbi/refresh-mounts", "of an older rbi")
    stale = rbi.write(prefix / "lib/rbi/python/stale.py", "")
    subprocess.run(["chmod", "-R", "go=rX", open_folder / "opt"], check=True)
    assert (installing := make("install", *place)).returncode == 0, installing.stderr
    assert not stale.exists()

    rbi.program = prefix / "bin/rbi"
    check_files(prefix)
    check_main_job(rbi, prefix)
    check_man_page(rbi, prefix)
    check_manual(prefix)
    check_licences(prefix)
    check_units(prefix, open_folder)

    (prefix / "lib/rbi/versions").unlink()
    broken = rbi("--version", expect=0)
    assert broken.stdout.startswith("rbi ") and "install rbi again" in broken.stderr

    assert make("uninstall", *place).returncode == 0
    assert files_in(open_folder) == [mine]


def test_a_wrong_prefix_is_refused(rbi):
    others = rbi.write("var/lib/rbi/rbi.db", "the service's runs")
    for target, prefix, words in [
        ("install", "relative", "not an absolute path"),
        ("install", "/a|b", "would misread"),
        ("install", "/var", "left alone"),
        ("uninstall", "/var", "left alone"),
        ("uninstall", "/usr", "is not installed"),
    ]:
        assert words in make(target, f"DESTDIR={rbi.folder}/", f"PREFIX={prefix}").stderr
    assert files_in(rbi.folder) == [others]


def test_the_version_names_the_locked_runtime(rbi):
    first, python, *packages = rbi("--version", expect=0).stdout.splitlines()
    assert re.fullmatch(r"rbi \d+\.\d+\.\d+", first) and python.startswith("python 3.")
    assert [tuple(line.split()) for line in packages] == LOCKED
    assert rbi.json("--version")["runtime"]["backtesting"] == dict(LOCKED)["backtesting"]


def test_a_goal_waits_for_an_earlier_one_that_starts_its_own_make(tmp_path):
    done = tmp_path / "done"
    slow = f"MAKE=sleep 1; touch {done}; :"
    made = make(slow, "--eval", f"later: ; test -e {done}", "test-programs", "later")
    assert made.returncode == 0, made.stderr


def test_a_new_version_is_compiled_into_every_file_that_gives_it():
    command = ["make", "--dry-run", "--what-if=Makefile", "build/bin/rbi"]
    plan = subprocess.run(command, cwd=ROOT, env={"PATH": os.environ["PATH"]}, capture_output=True)
    assert b"-c cli/main.c" in plan.stdout and b"-c pipeline/run/run.c" in plan.stdout
