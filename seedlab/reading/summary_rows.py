"""Tell the means and totals under a spreadsheet's rows from the rows themselves.

It takes a label, or a missing run number together with the arithmetic. Arithmetic alone never does.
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
    """Rows that say they are summaries: in place of a run number, or in their first cell."""
    runs = numbered(cells, key)
    in_place_of_a_number = _says(cells[~runs], _PHRASE) & runs.any()
    # Under the table, a label must occur only once: a pooling layer can be called "mean" too.
    first_two = cells.iloc[:, :2]
    first = first_two.iloc[:, 0].fillna(first_two.iloc[:, -1]).to_frame()
    once = ~first.duplicated(keep=False)
    at_the_end = (_says(first, _PHRASE) & once)[::-1].cummin()[::-1].astype(bool)
    if not (at_the_end.sum() > 1 or _says(first[at_the_end], _LABEL).any()):
        at_the_end[:] = False
    return at_the_end | in_place_of_a_number.reindex(cells.index, fill_value=False)


def statistics_of(rest: pd.Series, suspects: pd.Series) -> pd.Series:
    """Which of some unnumbered rows hold the mean or SD of the rest, or stand beside one."""
    usual = _equals(suspects, rest.mean(), rest.std(), rest.std(ddof=0))
    # A real run can tie with the minimum, so that alone proves nothing.
    return usual | (usual.any() & _equals(suspects, rest.min(), rest.max(), rest.median()))


def total_rows(cells: pd.DataFrame) -> tuple[pd.Series, pd.Series]:
    """Under a data table: the rows that add up or average those above, and which of them say so."""
    found, last = pd.Series(False, cells.index), cells.tail(3)
    labelled = _says(last.bfill(axis=1).iloc[:, :1], _PHRASE)
    numeric = [name for name in cells if share_of_numbers(cells[name].head(50)) > 0.8]
    for name in numeric[-4:] if len(cells) >= 12 else []:
        values = pd.to_numeric(cells[name].str.replace(",", "."), errors="coerce")
        for row in last.index[values[last.index].notna()]:
            above, own = values.loc[: row - 1][~found], values[[row]]
            adds_up = above.sum() > 3 * above.abs().max() and _equals(own, above.sum()).item()
            found[row] |= adds_up or (labelled[row] and _equals(own, above.mean()).item())
    found[last.index] |= labelled & found[last.index].cummax()
    unnamed = last.iloc[:, 0].isna() & cells.iloc[:-3, 0].notna().all()
    return found, (labelled | unnamed).reindex(cells.index, fill_value=False)


def _says(cells: pd.DataFrame, pattern: str) -> pd.Series:
    found = pd.Series(False, cells.index)
    for _, column in cells.items():
        values = pd.Series(column.dropna().unique(), dtype=str)
        values = values[~values.str.isdecimal()]  # often nearly all, and much quicker to rule out
        words = values.str.lower().str.replace(".", "").str.replace("_", " ")
        found |= column.isin(values[words.str.fullmatch(pattern)])
    return found


def _equals(values: pd.Series, *statistics: float) -> pd.Series:
    """A spreadsheet rounds what it shows, so allow half of each value's last digit."""
    decimals = values.map(lambda x: len(np.format_float_positional(float(x)).partition(".")[2]))
    slack = np.maximum(0.5000001 * 10.0 ** -decimals.clip(lower=1), 1e-9 * values.abs())
    return pd.concat([(values - s).abs() <= slack for s in statistics], axis=1).any(axis=1)
