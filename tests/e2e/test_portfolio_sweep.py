"""A portfolio's points share their work up to the first use of a parameter."""

import pytest
from universes import account, portfolio, ragged, weights_of

pytestmark = pytest.mark.plain

CAREFUL = portfolio(
    """
    self.count = self.how_many()
    try:
        months = self.months
    except BaseException:
        months = 1
    return top(monthly.pct_change(months), self.count)
    """
).replace("    def weights", "    def how_many(self):\n        return 2\n\n    def weights")
PLAIN = portfolio("return top(monthly.dropna(axis=1).pct_change(self.months))")


@pytest.mark.filterwarnings("ignore:The default fill_method")
@pytest.mark.parametrize("code", [PLAIN, CAREFUL], ids=["plain", "careful"])
def test_each_point_gets_its_own_parameters(rbi, code):
    table = ragged(3)
    flags = "--universe", rbi.write("u.csv", table.to_csv()), "--commission=0", "--margin=0.2"
    rbi.run_code(code, *flags)
    grid = "months=1,2,3,4,5,6,7,8,many"
    *points, wrong = rbi.json("sweep", "last", "--param", grid)["sweep"]["points"]
    assert "the parameter months cannot be many" in wrong["error"]
    for months, point in enumerate(points, 1):
        weights = weights_of(code.replace("months = 3", f"months = {months}"), table)
        curve, _ = account(weights, table["Open"].unstack(), table["Close"].unstack())
        assert point["whole"]["return_pct"] == pytest.approx((curve[-1] / 1e6 - 1) * 100)


@pytest.mark.parametrize("months", ["3", "1,2,3,4"], ids=["fresh", "rewound"])
def test_a_swept_text_can_name_a_price_that_the_code_does_not(rbi, months):
    table, code = ragged(3), portfolio("return top((frames[self.price] / data.Close).iloc[::20])")
    code = code.replace("months = 3", 'months, price = 3, "Close"')
    code = code.replace("data):\n", "data):\n        frames = data\n")
    flags = "--universe", rbi.write("u.csv", table.to_csv()), "--commission=0"
    rbi.run_code(code, *flags)
    grid = "--param", f"months={months}", "--param", "price=Close,Open"
    point = rbi.json("sweep", "last", *grid)["sweep"]["points"][1]
    alone = rbi.run_code(code, *flags, "--param", "price=Open")["results"][0]
    assert point["whole"]["return_pct"] == pytest.approx(alone["metrics"]["return_pct"])
    assert alone["metrics"]["trades"] > 0
