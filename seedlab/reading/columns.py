"""What each column of a data table is for."""

import re
from dataclasses import replace
from pathlib import Path

import pandas as pd

from seedlab.reading.sheets import Sheet, plain, read_sheet
from seedlab.reading.summary_rows import total_rows
from seedlab.reading.values import date_formats, labels, numbers, share_of_numbers
from seedlab.runs.wording import count, row_numbers

_ID_NAME = re.compile(r"^(?!has |is )(.*[ .])?(id|uuid|guid|identifier)$")
_ID_IF_UNIQUE = re.compile(r"^id |^(index|row|rowid|rownames|unnamed:? \d+)$")
_WITH_UNIT = r"(?:[^\w\s]{1,2}|USD|EUR|GBP|CHF)? ?\d[\d.,]* ?(?:[^\d.,]{1,6}[23]?)?"
_NOT_A_NUMBER = "correct it, drop the column, or list the column under `categories`"


def read_labelled_rows(path: str | Path, target: str) -> tuple[Sheet, list[str]]:
    """The rows that have a target, and a note on any that were left out."""
    sheet = read_sheet(path, target)
    cells, notes = sheet.cells, []
    totals = total_rows(cells)
    unlabelled = cells[sheet.column(target)].isna() & ~totals
    for rows, why in [(totals, "of totals"), (unlabelled, "whose target is empty, ? or NA")]:
        if rows.any():
            notes.append(
                f"Left out {count(rows.sum(), 'row')} {why}: {row_numbers(cells.index[rows])}."
            )
    if (totals | unlabelled).all():
        raise ValueError(f"{sheet.name} has no values in the column {target!r}.")
    return replace(sheet, cells=cells[~totals & ~unlabelled]), notes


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
        in_order = values.is_monotonic_increasing or values.is_monotonic_decreasing
        counts_the_rows = in_order and values.max() - values.min() < 1.2 * len(values)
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


def target_values(sheet: Sheet, name: str) -> pd.Series:
    cells = sheet.cells[name]
    words = cells.str.contains(r"[^\W\deE]|\+$")
    few_with_words = cells.nunique() <= 20 and words.sum() >= max(3, 0.02 * len(cells))
    if few_with_words or share_of_numbers(cells) < 0.5:
        return labels(cells)
    values = numbers(sheet, name)
    if values.isna().any():
        raise sheet.problem(name, values.isna(), "is no target; correct it or empty the cell.")
    return values.astype(int) if (values % 1 == 0).all() else values
