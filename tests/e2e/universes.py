"""Seeded universes, and a portfolio's account worked out by plain arithmetic."""

import textwrap

import numpy as np
import pandas as pd

FIELDS = ["Open", "High", "Low", "Close", "Volume"]


def portfolio(body):
    """A Portfolio whose weights() is `body`. It has the closes, and those of each month's end."""
    return (
        "import numpy as np\nimport pandas as pd\nfrom rbi import Portfolio\n\n\n"
        "def top(scores, count=2):\n"
        '    return (scores.rank(axis=1, ascending=False, method="first") <= count) / count\n\n\n'
        "class P(Portfolio):\n    months = 3\n\n    def weights(self, data):\n"
        '        close = data.Close\n        monthly = close.resample("ME").last()\n'
        + textwrap.indent(textwrap.dedent(body).strip(), 8 * " ")
        + "\n"
    )


def ragged(seed, count=6, days=700):
    """A long table, indexed by date and symbol. One member lists late, one ends early, and each
    misses some days."""
    random = np.random.default_rng(seed)
    dates = pd.bdate_range("2015-01-05", periods=days, name="Date")
    parts = {}
    for i in range(count):
        close = 50 * (i + 1) * np.exp(np.cumsum(random.normal(0.0003, 0.012, days)))
        opens = close * np.exp(random.normal(0, 0.005, days))
        columns = [opens, np.maximum(opens, close) * 1.004, np.minimum(opens, close) * 0.996, close]
        bars = pd.DataFrame(dict(zip(FIELDS, columns, strict=False)), dates).round(4)
        bars["Volume"] = random.integers(1000, 9000, days)
        bars["Value"] = np.cumsum(random.normal(0, 1, days)).round(3)
        is_there = random.random(days) > 0.03
        is_there[[0, -1]] = True
        life = {1: slice(days // 3, None), 2: slice(2 * days // 3)}.get(i, slice(None))
        parts[chr(ord("A") + i) * 3] = bars.iloc[life][is_there[life]]
    return pd.concat(parts, names=["Symbol"]).swaplevel().sort_index()


def weights_of(code, table):
    """What the code returns outside rbi."""
    scope = {}
    exec(code.replace("from rbi import Portfolio", "Portfolio = object"), scope)
    return scope["P"]().weights(table.unstack("Symbol"))


def account(weights, opens, closes, on_close=False, **terms):
    """The equity at each close, and each symbol's profit."""
    term = dict.fromkeys(("commission", "slippage", "spread", "fee_per_unit", "fee_per_order"), 0)
    term |= {"borrow_rate": 0, "cash_rate": 0, "cash": 1e6} | terms
    rows = weights.dropna(how="all").reindex(columns=closes.columns).fillna(0)
    ends = closes.apply(pd.Series.last_valid_index).to_numpy()
    units, marks, flows = np.zeros((3, closes.shape[1]))
    wanted, interest, curve = np.full(closes.shape[1], np.nan), 0, []

    def equity():
        return term["cash"] + interest + flows.sum() + units @ marks

    def trade(i, goal):
        kept = np.clip(goal, min(units[i], 0), max(units[i], 0))
        for size, spread in ((kept - units[i], 0), (goal - kept, term["spread"])):
            price = marks[i] * (1 + np.sign(size) * term["slippage"]) * (1 + np.sign(size) * spread)
            fee = abs(size) * (price * term["commission"] + term["fee_per_unit"])
            flows[i] -= size * price + fee
        flows[i] -= term["fee_per_order"] * (goal != units[i])
        units[i] = goal

    def rebalance(prices):
        marks[:] = np.where(np.isnan(prices), marks, prices)
        money = equity()
        for i in np.flatnonzero(~np.isnan(prices + wanted)):
            trade(i, wanted[i] * money / prices[i])
            wanted[i] = np.nan

    times = [*closes.index, closes.index[-1] + pd.offsets.BDay()]
    for bar, time in enumerate(closes.index):
        years = (time - times[max(bar - 1, 0)]).days / 365
        longs, shorts, money = np.maximum(units, 0) * marks, np.maximum(-units, 0) * marks, equity()
        borrowed = max(1 - money / longs.sum(), 0) if longs.any() else 0
        flows -= (shorts + longs * borrowed) * term["borrow_rate"] * years
        interest += max(money - longs.sum(), 0) * term["cash_rate"] * years
        rebalance(opens.iloc[bar].to_numpy())
        marks[:] = np.where(closes.iloc[bar].isna(), marks, closes.iloc[bar])
        if len(due := rows[(rows.index >= time) & (rows.index < times[bar + 1])]):
            wanted[:] = due.iloc[-1]
            if on_close:
                rebalance(closes.iloc[bar].to_numpy())
        for i in np.flatnonzero(ends == time.to_datetime64()):
            trade(i, 0)
        curve.append(equity())
    return np.array([term["cash"], *curve[1:]]), dict(zip(closes.columns, flows, strict=True))
