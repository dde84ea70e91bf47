"""Each month, hold the three instruments that rose most over the past year.

rbi run --code examples/rotation.py --universe sample:SECTORS
"""

from rbi import Portfolio


class Rotation(Portfolio):
    months = 12
    top = 3

    def weights(self, data):
        monthly = data.Close.resample("ME").last()
        rank = monthly.pct_change(self.months).rank(axis=1, ascending=False)
        return (rank <= self.top) / self.top
