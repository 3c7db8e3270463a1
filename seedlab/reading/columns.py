"""What each column of a data table is for."""

import re
from pathlib import Path

import pandas as pd

from seedlab.reading.labels import certain_labels
from seedlab.reading.sheets import Sheet, plain, read_sheet
from seedlab.reading.summary_rows import total_rows
from seedlab.reading.values import date_formats, numbers, share_of_numbers
from seedlab.runs.table_checks import holds_classes

_ID_NAME = re.compile(r"^(?!has |is )(.*[ .])?(id|uuid|guid|identifier)$")
_ID_IF_UNIQUE = re.compile(r"^id |^(index|row|rowid|rownames|unnamed:? \d+)$")
_WITH_UNIT = r"(?:[^\w\s]{1,2}|USD|EUR|GBP|CHF)? ?\d[\d.,]* ?(?:[^\d.,]{1,6}[23]?)?"
_NOT_A_NUMBER = "correct it, drop the column, or list the column under `categories`"


def read_labelled_rows(path: str | Path, target: str, *, trust_totals: bool = False) -> Sheet:
    """The rows that have a target."""
    sheet = read_sheet(path, target)
    totals, labelled = total_rows(sheet.cells)
    if (totals & ~labelled).any() and not trust_totals:
        raise ValueError(
            f"{sheet.name}, row {(totals & ~labelled).idxmax()} holds the sum of the rows above. "
            "If it is a total, delete it. If it is an example, move it higher up."
        )
    sheet = sheet.without(totals, "as totals")
    sheet = sheet.without(sheet.cells[sheet.column(target)].isna(), "with no target")
    if sheet.cells.empty:
        raise ValueError(f"{sheet.name} has no values in the column {target!r}.")
    return sheet


def role(sheet: Sheet, name: str) -> str:
    """One of: number, category, identifier, date, constant."""
    cells = sheet.cells[name].dropna()
    distinct, words = pd.Series(cells.unique()), plain(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name))
    if len(distinct) < 2:
        return "constant" if len(cells) in (0, len(sheet.cells)) else "category"
    codes = cells.is_unique and not cells.str.contains(r"\d[.,]\d*[1-9]").any()
    if _ID_NAME.search(words) or (_ID_IF_UNIQUE.search(words) and codes):
        return "identifier"
    unique = len(distinct) > max(0.95 * len(cells), 10)
    leading_zeros = distinct.str.fullmatch(r"0\d{3,}").any()
    if leading_zeros or _few_levels(cells):
        return "identifier" if unique else "category"
    if share_of_numbers(cells) >= 0.5 or (len(distinct) > 20 and share_of_numbers(distinct) >= 0.5):
        values = numbers(sheet, name, _NOT_A_NUMBER)
        whole = values.is_unique and (values % 1 == 0).all()
        counts_the_rows = values.max() - values.min() < 1.2 * len(values)
        serial = unique and cells.str.fullmatch(r"\d{8,}").all() and cells.str.len().nunique() == 1
        return "identifier" if whole and (counts_the_rows or serial) else "number"
    if date_formats(cells):
        return "date"
    if len(distinct) > 20 and distinct.str.fullmatch(_WITH_UNIT).mean() >= 0.9:
        with_unit = sheet.cells[name].str.fullmatch(_WITH_UNIT, na=False)
        raise sheet.problem(name, with_unit, f"is a number with a unit; {_NOT_A_NUMBER}.")
    return "identifier" if unique else "category"


def _few_levels(cells: pd.Series) -> bool:
    """Levels such as 0, 1, 2, 3+. A word that is rare among numbers is more likely a slip."""
    counts = cells.value_counts()
    words = counts[counts.index.str.fullmatch(r"[<>]=? ?\d+|\d+ ?(\+|\D{3,})|\d+ ?- ?\d+")]
    return len(counts) <= 10 and len(words) > 0 and words.min() >= 3


def target_values(
    sheet: Sheet, name: str, spellings: str | None, *, quantity: bool = False
) -> pd.Series:
    cells = sheet.cells[name]
    words = cells.str.contains(r"[^\W\deE]|\+$")
    few = cells.nunique() <= 20
    if (few and words.sum() >= max(3, 0.02 * len(cells))) or share_of_numbers(cells) < 0.5:
        return certain_labels(sheet, cells, spellings)
    values = numbers(sheet, name)
    if values.isna().any():
        raise sheet.problem(name, values.isna(), "is no target; correct it or empty the cell.")
    whole = (values % 1 == 0).all()
    if not quantity and spellings in (None, "different") and (few or holds_classes(values)):
        codes = certain_labels(sheet, cells, spellings)  # 1.1 and 1.10 may be two of them
        if spellings and codes.nunique() > values.nunique():
            return codes
    return values.astype(int) if whole else values
