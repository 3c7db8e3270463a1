"""The methods page's tables: that they meet our targets, and that a fresh sample agrees."""

import numpy as np
import pytest
from scipy import stats

from tools.measuring.calibrate import PAGE, TABLES, header

ROWS = [(title, row) for title, (_, rows) in TABLES.items() for row in rows]
# The page says so of these cells: three runs in one hump, and rows that are almost alike.
ALLOWED = {
    "Median missed, by runs": [15, 8, 8, 8],
    "False verdicts, by autocorrelation": [7, 7, 7, 10],
}


def printed(title, row):
    table = PAGE.read_text(encoding="utf-8").split(header(title))[1].split("\n\n")[0]
    (line,) = [line for line in table.splitlines() if line.startswith(f"| {row.label} |")]
    rates = [float(cell.replace("none", "nan")) for cell in line.split("|")[2:-2]]
    assert line == row.line(rates)
    return np.array(rates)


@pytest.mark.parametrize(("title", "row"), ROWS, ids=[f"{t}: {row.label}" for t, row in ROWS])
def test_each_method_holds_as_well_as_the_page_says(title, row):
    columns, rates = TABLES[title][0], printed(title, row)
    if row.label.startswith("Shortcut"):
        assert rates.max() > 10
    else:
        # 5%, and three standard errors of the simulation.
        limit = ALLOWED.get(title, 5 + 300 * np.sqrt(0.05 * 0.95 / row.n_studies))
        assert not (rates > limit).any()

    n = row.n_studies // 40
    again = np.array(row.rates(columns, n))
    assert np.isnan(again).tolist() == np.isnan(rates).tolist()
    claimed = ~np.isnan(rates)
    wrong = round(again[claimed].sum() * n / 100)
    expected = max(rates[claimed].mean() / 100, 1 / row.n_studies)
    assert stats.binomtest(wrong, n * claimed.sum(), expected).pvalue > 0.0005
