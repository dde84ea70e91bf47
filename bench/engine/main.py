"""Measures the engines. docs/develop/performance.md has the method and the figures."""

import argparse
import tempfile
from pathlib import Path

import checked
import commands
import corpus
import engines
import portfolios
import scale
import sweeps
from desk import Desk

PARTS = {
    "engines": engines.report,
    "sweeps": sweeps.report,
    "vectorbt": sweeps.report_vectorbt,
    "checked": checked.report,
    "scale": scale.report,
    "portfolios": portfolios.report,
    "portfolio-sweep": portfolios.report_sweep,
    "commands": commands.report,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=PARTS, action="append")
    parser.add_argument("--bars", type=Path, help="a CSV file, in place of 31,066 generated bars")
    parser.add_argument("--scripts", type=Path, help="measure a folder of scripts, and no more")
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="rbi-bench-") as folder:
        desk = Desk(Path(folder), options.repeats)
        desk.use_bars(options.bars or 31_066)
        if options.scripts:
            corpus.report(desk, options.scripts)
            return
        for name, report in PARTS.items():
            if name in (options.only or PARTS):
                report(desk)


if __name__ == "__main__":
    main()
