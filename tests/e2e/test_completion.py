"""What Tab offers, from rbi itself and in real shells."""

import shlex
import shutil
import subprocess

import pytest
from product import ROOT
from terminal import Terminal

SCRIPTS = ROOT / "packaging/completions"

# What is typed, and what Tab makes of it.
LINES = {
    "rbi reru": "rbi rerun",
    "rbi run --json --exclu": "rbi run --json --exclusive-orders",
    "rbi run --engine=ref": "rbi run --engine=reference",
    "rbi run --data sample:EU": "rbi run --data sample:EURUSD",
    "rbi run --pdf my": "rbi run --pdf my\\ paper.pdf",
    "rbi run --pdf my\\ p": "rbi run --pdf my\\ paper.pdf",
    'rbi run --pdf "my p': 'rbi run --pdf "my paper.pdf"',
    "rbi run --data=pri": "rbi run --data=prices.csv",
}
STARTS = {
    "bash": ("--norc", f". '{SCRIPTS}/rbi.bash'"),
    "zsh": ("-f", "bindkey -e; fpath+=$PWD; autoload compinit; compinit -Du"),
}


def offers(rbi, line):
    lines = rbi("--complete", *line.split(" "), expect=0).stdout.splitlines()
    return [line.split("\t")[0] for line in lines]


@pytest.fixture
def shell_options(rbi):
    rbi.write("my paper.pdf", "")
    rbi.write("prices.csv", "")
    rbi.write("_rbi", (SCRIPTS / "rbi.zsh").read_text())
    path = f"{rbi.program.parent}:{rbi.env['PATH']}"
    return {"cwd": rbi.folder, "env": rbi.env | {"PATH": path, "TERM": "vt100"}}


def test_offers_follow_the_place_on_the_line(rbi):
    assert offers(rbi, "show ") == ["last"] and not rbi.home.exists()
    run = rbi.run_code("import os", expect=3)["run"]
    for line, expected in {
        "help rer": ["rerun"],
        "--v": ["--version"],
        "report --output x ": ["last", run],
        "show last ": ["--result", "--provenance", "--json", "--help"],
        "serve --t": ["--tls-cert", "--tls-key"],
        "data ": ["show", "add", "fetch", "list"],
        "data add ": [],
        "data add dax ": [":files"],
        "account s": ["show", "sign-out", "set"],
        "run --prices ": ["adjusted", "raw"],
        "run --cash ": [],
        "list --sort s": ["sharpe", "sortino"],
        "list --verdict ": ["invalid", "no_evidence", "worth_watching"],
        "data add es es.csv --market f": ["fx", "futures"],
        "rerun last --fee": ["--fee-per-unit", "--fee-per-order"],
        "batch -j ": [],
        "export --format ": ["csv", "json", "trades", "equity", "weights", "script"],
        "frobnicate ": [],
    }.items():
        assert offers(rbi, line) == expected, line


@pytest.mark.plain
@pytest.mark.parametrize("shell", STARTS)
def test_tab_finishes_the_word(shell_options, shell):
    if not shutil.which(shell):
        pytest.skip(f"needs {shell}")
    flag, start = STARTS[shell]
    with Terminal([shell, flag, "-i"], **shell_options) as terminal:
        terminal.answer("", f"{start}; PS1=$((6 * 7))'> '\n")
        for typed, expected in LINES.items():
            # Then Ctrl-A and Ctrl-E, to print the line between marks in place of running it.
            terminal.answer("42> ", f"{typed}\t\x01printf '\\2%s\\3' '\x05'\n")
            terminal.expect("\x02")
            assert terminal.expect("\x03").strip() == expected


@pytest.mark.plain
@pytest.mark.skipif(not shutil.which("fish"), reason="needs fish")
def test_fish_finishes_the_word(shell_options):
    asks = "; ".join(f"complete -C '{typed}'" for typed in LINES)
    words = [shlex.split(expected)[-1] for expected in LINES.values()]
    command = ["fish", "-c", f"source '{SCRIPTS}/rbi.fish'; {asks}"]
    lines = subprocess.check_output(command, text=True, **shell_options).splitlines()
    assert [line.split("\t")[0] for line in lines] == words
