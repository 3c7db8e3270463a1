"""Tell the means and totals under a spreadsheet's rows from the rows themselves.

A row with a run number is a run, unless it stands under the table and starts with a label such as
"Total". Any other may be a summary, on the evidence of its label or of its arithmetic.
"""

import numpy as np
import pandas as pd

from seedlab.reading.values import share_of_numbers

_WORD = (
    r"(?:grand |sample )?(?:mean|average|avg|median|min(?:imum)?|max(?:imum)?|std|sd|std? ?dev"
    r"|standard (?:deviation|error)|se|sem|variance|var|range|(?:sub)?totals?|sum|count|n|best"
    r"|worst|overall|summary|(?:95% )?ci|[257][05]%)"
)
_LABEL = rf"{_WORD}(?:\W+{_WORD})*\W*"  # "Mean", "mean ± sd"
_PHRASE = rf"{_WORD}(?:[ (:].*|\W*)"  # also "Mean accuracy", "Avg (4 runs)"


def numbered(cells: pd.DataFrame, key: str | None) -> pd.Series:
    """The rows with a run number, if the column ``key`` numbers the runs."""
    if key is None:
        return pd.Series(False, cells.index)
    found = cells[key].str.fullmatch(r"\d+(\.0)?", na=False)
    return found & (found.sum() > 1 and found[cells[key].notna()].iloc[0])


def labelled_summaries(cells: pd.DataFrame, key: str | None) -> pd.Series:
    if (runs := numbered(cells, key)).any():
        # A formula dragged along the row also sums or averages the seeds.
        first = cells.iloc[:, :1]
        dragged = _at_the_end(_say(first, _LABEL) & ~first.duplicated(keep=False))
        return _say(cells[~runs], _PHRASE).reindex(cells.index, fill_value=False) | dragged
    # Without numbers, trust only labels under the table that occur once: a pooling layer can be
    # called "mean" too.
    last = cells.tail(20).bfill(axis=1).iloc[:, :1]
    once = ~cells.bfill(axis=1).iloc[:, 0].duplicated(keep=False)[last.index]
    block = _at_the_end(_say(last, _PHRASE) & once)
    sure = _say(last[block], _LABEL).any() or block.sum() > 1
    return (block & sure).reindex(cells.index, fill_value=False)


def computed_summaries(cells: pd.DataFrame, scores: pd.Series, key: str | None) -> pd.Series:
    """Rows that are set apart from the runs, and hold a statistic of them."""
    runs = numbered(cells, key)
    labelled = _say(cells[~runs].bfill(axis=1).iloc[:, :2], _PHRASE).reindex(
        cells.index, fill_value=False
    )
    if key:
        apart = ~runs if runs.any() else cells[key].isna()
    else:  # only an empty row can set a few rows apart
        block = (cells.index.to_series().diff() > 1).cumsum()
        apart = (block == block.max()) & (block.max() > 0) & ((block == block.max()).sum() <= 4)
    rest, suspects = scores[~labelled & ~apart].dropna(), scores[labelled | apart]
    if len(rest) < 2 or suspects.empty:
        return labelled & False
    usual = _equals(suspects, rest.mean(), rest.std(), rest.std(ddof=0))
    other = _equals(suspects, rest.min(), rest.max(), rest.median(), rest.sum(), len(rest))
    # A real run can tie with the minimum, so that alone proves nothing.
    found = usual | (other & (usual.any() | labelled[suspects.index]))
    return found.reindex(cells.index, fill_value=False)


def total_rows(cells: pd.DataFrame) -> pd.Series:
    """Rows under a data table that add up, or are labelled as averaging, the rows above."""
    found, last = pd.Series(False, cells.index), cells.tail(3)
    if len(cells) < 12:
        return found
    labelled = _say(last.bfill(axis=1).iloc[:, :1], _PHRASE)
    for name in [name for name in cells if share_of_numbers(cells[name].head(50)) > 0.8][-4:]:
        values = pd.to_numeric(cells[name].str.replace(",", "."), errors="coerce")
        for row in last.index[values[last.index].notna()]:
            above = values.loc[: row - 1][~found]
            adds_up = (
                above.sum() > 3 * above.abs().max() and _equals(values[[row]], above.sum()).item()
            )
            found[row] |= adds_up or (labelled[row] and _equals(values[[row]], above.mean()).item())
    return found | (labelled & found[last.index].cummax()).reindex(cells.index, fill_value=False)


def _at_the_end(rows: pd.Series) -> pd.Series:
    """Those of the rows that have no other row below them."""
    return rows[::-1].cummin()[::-1].astype(bool)


def _say(cells: pd.DataFrame, pattern: str) -> pd.Series:
    def says_so(column: pd.Series) -> pd.Series:
        values = pd.Series(column.dropna().unique(), dtype=str)
        words = values.str.lower().str.replace(".", "").str.replace("_", " ")
        return column.isin(values[words.str.fullmatch(pattern)])

    found = pd.Series(False, cells.index)
    for _, column in cells.items():
        found |= says_so(column)
    return found


def _equals(values: pd.Series, *statistics: float) -> pd.Series:
    """A spreadsheet rounds what it shows, so allow half of each value's last digit."""
    decimals = values.map(
        lambda value: len(np.format_float_positional(float(value)).partition(".")[2])
    )
    slack = np.maximum(0.5000001 * 10.0 ** -decimals.clip(lower=1), 1e-9 * values.abs())
    return pd.concat([(values - s).abs() <= slack for s in statistics], axis=1).any(axis=1)
