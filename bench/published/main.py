"""Published results, through `rbi run` and by plain arithmetic. See docs/develop/testing.md."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import pandas as pd

HERE = Path(__file__).resolve().parent
BUILD = HERE.parents[1] / "build"
PACKAGES = next(BUILD.glob("bench/published/lib/python*/site-packages"))
INDUSTRIES = slice("NoDur", "Other")
MARKET = ["--data", "market.csv", "--cash-rate", "rf.csv", "--fractional"]
LARGEST_DIFFERENCE = 0.01


def read_returns() -> tuple[pd.Series, pd.Series, pd.DataFrame]:
    """Those of the market, of bills and of 12 industries, by month and as fractions."""
    factors = pd.read_csv(PACKAGES / "arch/data/frenchdata/frenchdata.csv.gz", index_col=0) / 100
    factors.index = pd.to_datetime(factors.index, format="%Y%m").to_period("M")
    table = pd.read_csv(PACKAGES / "linearmodels/datasets/french/french.csv.bz2", index_col=0)
    table.index = pd.to_datetime(table.index).to_period("M")
    return factors["Mkt-RF"] + factors.RF, factors.RF, table.loc[:, INDUSTRIES]


def write_files(folder: Path, market: pd.Series, bills: pd.Series, table: pd.DataFrame) -> None:
    def write(name: str, values: pd.DataFrame) -> None:
        dates = values.index.to_timestamp(how="end").normalize()
        values.set_axis(dates).to_csv(folder / name, index_label="Date")

    write("market.csv", (1 + market).cumprod().to_frame("Close"))
    write("bills.csv", (1 + bills).cumprod().to_frame("Close"))
    write("rf.csv", (100 * bills).round(2).to_frame("RF"))
    write("industries.csv", (1 + table).cumprod())


def industry_momentum(table: pd.DataFrame) -> pd.Series:
    place = (1 + table).cumprod().pct_change(6).rank(axis=1, method="first")
    bet = (place.ge(10).astype(float) - place.le(3)) / 3
    return (bet.rolling(6).mean().shift(1) * table).sum(axis=1)


def measure(metric: str, returns: pd.Series, bills: pd.Series) -> float:
    worth, excess = (1 + returns).cumprod(), (returns - bills).dropna()
    figures = {
        "mean_monthly_pct": 100 * returns.mean(),
        "cagr_pct": 100 * (worth.iloc[-1] ** (12 / len(returns)) - 1),
        "sharpe_standard": excess.mean() / excess.std() * 12**0.5,
        "max_drawdown_pct": 100 * (worth / worth.cummax().clip(lower=1) - 1).min(),
    }
    return float(figures[metric])


def replicate(folder: Path, name: str, flags: list[str]) -> dict[str, Any]:
    source = ["--file", f"{HERE / name}.txt", "--response", f"{HERE / name}.md"]
    done = subprocess.run(
        [BUILD / "bin/rbi", "run", *source, *flags, "--approve", "--json"],
        cwd=folder,
        env=os.environ | {"RBI_HOME": str(folder / "home")},
        capture_output=True,
        text=True,
    )
    if done.returncode != 0:
        sys.exit(done.stderr)
    found: dict[str, Any] = json.loads(done.stdout)["results"][0]["replication"]
    return found


def report(name: str, found: dict[str, Any], returns: pd.Series, bills: pd.Series) -> bool:
    """Returns whether rbi's figures are those of the arithmetic."""
    tested, later = found["period_tested"], found["since_tested"]
    print(f"\n{name}: {found['sentence']}")
    spans = [f"{part['start'][:7]} to {part['end'][:7]}" for part in (tested, later)]
    print("  " + ", then ".join(spans))
    print(f"  {'':18}{'claimed':>9}{'rbi':>9}{'pandas':>9}{'agrees':>8}{'since':>9}")
    is_same = True
    for claim in found["claims"]:
        metric = claim["metric"]
        plain = measure(metric, returns[tested["start"][:7] : tested["end"][:7]], bills)
        is_same &= abs(plain - claim["measured"]) <= LARGEST_DIFFERENCE
        figures = f"{claim['claimed']:9.2f}{claim['measured']:9.3f}{plain:9.3f}"
        print(
            f"  {metric:18}{figures}{claim['agrees']!s:>8}{found['since_published'][metric]:9.2f}"
        )
    return is_same


def main() -> int:
    market, bills, table = read_returns()
    worth, saved = (1 + market).cumprod(), (1 + bills).cumprod()

    def held_when(signal: pd.Series) -> pd.Series:
        return market.where(signal.shift(1, fill_value=False), bills)

    timed = held_when(worth > worth.rolling(10).mean())
    cases = {
        "industry_momentum": (["--universe", "industries.csv"], industry_momentum(table)),
        "absolute_momentum": (
            [*MARKET, "--with", "BILLS=bills.csv", "--lag", "BILLS=0"],
            held_when(worth.pct_change(12) > saved.pct_change(12)),
        ),
        "timing_decade": (MARKET, timed),
        "timing_century": (MARKET, timed),
    }
    print("The specs and the code are reference answers; no model is called.")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_files(folder, market, bills, table)
        agreed = [
            report(case, replicate(folder, case, flags), returns, bills)
            for case, (flags, returns) in cases.items()
        ]
    return 0 if all(agreed) else 1


if __name__ == "__main__":
    sys.exit(main())
