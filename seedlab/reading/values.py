"""Turn a column of text into numbers, or refuse where a cell could be read in two ways."""

import warnings
from contextlib import suppress

import pandas as pd
from pandas.tseries.api import guess_datetime_format

from seedlab.reading.sheets import Sheet

_NO_NUMBER = ["-", "--", "unknown", "–", "—", ".", "none", "missing", "nil", "n.a."]
# Date formats that pandas does not guess: two-digit years, and months without a day.
_UNGUESSED = [
    f"%{a}{s}%{b}{s}%y{t}" for a, b in ("md", "dm") for s in "/.-" for t in ("", " %H:%M")
]
_UNGUESSED += ["%d-%b-%y", "%b %Y", "%B %Y", "%m/%Y", "%m.%Y", "%m/%d/%Y %I:%M %p"]
# Per decimal mark: digits, perhaps in groups of three, then perhaps decimals and an exponent.
_SPELLINGS = {
    mark: rf"[-+]?(?:(?:\d+|[1-9]\d{{0,2}}(?:[{other} ']\d{{3}})+)(?:[{mark}]\d*)?|[{mark}]\d+)"
    r"(?:[eE][-+]?\d+)?"
    for mark, other in (".,", ",.")
}


def share_of_numbers(cells: pd.Series) -> float:
    """How much of a column looks like numbers, judged from rows spread over all of it."""
    cells = cells.dropna()
    sample = cells.iloc[:: len(cells) // 2000 + 1]
    if len(sample) and all(map(str.isdecimal, sample)):  # seeds, for one
        return 1.0
    bare = _bare(sample)
    return float(bare.str.fullmatch("|".join(_SPELLINGS.values())).mean()) if len(bare) else 0.0


def numbers(sheet: Sheet, column: str, advice: str = "correct it or empty the cell") -> pd.Series:
    """Read 0.912, 0,912 and 91.2% alike. Missing cells become NaN."""
    cells = sheet.cells[column]
    if sheet.separator == ",":
        with suppress(ValueError):  # the usual case, and much the quickest
            return _finite(sheet, column, cells.astype(float))
    bare = _bare(cells)
    fits = {mark: bare.str.fullmatch(spelling) for mark, spelling in _SPELLINGS.items()}
    readable = fits["."] | fits[","]
    if not readable.all():
        kind = "a dictionary, not" if bare[~readable].iloc[0].startswith("{") else "not"
        raise sheet.problem(column, ~readable, f"is {kind} a number; {advice}.")
    mark = max(fits, key=lambda each: fits[each].sum())
    if not fits[mark].all():
        raise sheet.problem(column, ~fits[mark], "has another decimal mark than the rest; use one.")
    marked = bare.str.contains("[.,]")
    if fits["."].all() and fits[","].all() and marked.any():
        mark = _decimal_mark(sheet, bare)
        if not mark:
            cause = "could hold decimals or thousands; write 1234, or add a decimal: 1,2340."
            raise sheet.problem(column, marked, cause)
    digits = bare.str.replace(f"[^-+0-9eE{mark}]", "", regex=True).str.replace(",", ".")
    percent = cells[bare.index].str.contains("%")
    if percent.any():
        lacking, both = ~percent & (digits.astype(float) != 0), percent & bare.str.contains("[eE]")
        if lacking.any():
            raise sheet.problem(column, lacking, "has no % sign, but others do; use one unit.")
        if both.any():
            raise sheet.problem(column, both, "is both a power of ten and a percentage; use one.")
        digits = digits.where(digits.str.contains("[eE]"), digits + "e-2")  # exact, unlike / 100
    return _finite(sheet, column, digits.astype(float).reindex(cells.index))


def rough_numbers(cells: pd.Series) -> pd.Series | None:
    """For judging a column that is not used: its values near enough, or None if it is text."""
    if share_of_numbers(cells) < 0.5:
        return None
    return pd.to_numeric(_bare(cells).str.replace(",", "."), errors="coerce").reindex(cells.index)


def date_formats(cells: pd.Series) -> list[str]:
    """The ways to read the column's first value as a date, if there are any."""
    samples = cells.dropna()
    samples = samples.iloc[:: len(samples) // 5 + 1].tolist()
    with warnings.catch_warnings(action="ignore"):
        guesses = [guess_datetime_format(s, dayfirst=day) for s in samples for day in (False, True)]
    found = dict.fromkeys([*(guess for guess in guesses if guess and "%d" in guess), *_UNGUESSED])
    return [f for f in found if pd.notna(pd.to_datetime(samples[0], format=f, errors="coerce"))]


def _bare(cells: pd.Series) -> pd.Series:
    cells = cells[cells.notna() & ~cells.str.lower().isin(_NO_NUMBER)]
    cells = cells.str.normalize("NFKC")  # no-break spaces become spaces
    return cells.str.replace(r"[%$€£¥₹₩₽]", "", regex=True).str.replace("−", "-").str.strip()


def _decimal_mark(sheet: Sheet, bare: pd.Series) -> str:
    """For a column such as 1,234 that reads both ways: what the rest of the file uses, if clear."""
    sample = _bare(sheet.cells.head(500).stack())
    point, comma = (sample.str.fullmatch(_SPELLINGS[mark]) for mark in ".,")
    marks = "." * bool((point & ~comma).any()) + "," * bool((comma & ~point).any())
    if not marks and sheet.separator != ";" and not bare.str.contains(",").any():
        return "."
    return marks if len(marks) == 1 else ""


def _finite(sheet: Sheet, column: str, values: pd.Series) -> pd.Series:
    infinite = values.abs() == float("inf")
    if infinite.any():
        raise sheet.problem(
            column, infinite, "is not a finite number; correct it or empty the cell."
        )
    return values
