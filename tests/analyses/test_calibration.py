import numpy as np
import pytest

from helpers import ROOT
from tools.measuring.calibrate import TABLES, measure, table_row

PAGE = (ROOT / "book" / "methods.md").read_text(encoding="utf-8")
# The page says that these err wide.
WIDE = {"Seeds and rows, F1 (resampled)", "Rank correlation", *TABLES["Side test"]}
FAILING = {"Mean, skewed", "SD, skewed", "Mean, collapsed", "SD, collapsed", *TABLES["Shortcut"]}


@pytest.mark.parametrize(("table", "method"), [(t, m) for t in TABLES for m in TABLES[t]])
def test_each_method_holds_as_well_as_the_page_says(table, method):
    study, repetitions = TABLES[table][method]
    rates = measure(study, repetitions)
    assert table_row(method, rates, repetitions) in PAGE
    assert (np.nanmin(rates) < 93) == (method in FAILING)
    if table == "Default interval" and method not in WIDE:
        assert np.nanmax(rates) <= 97
    if table == "Shortcut":
        assert rates == sorted(rates, reverse=True)
