"""Whether two spellings are one label. Where the file does not show that, the user must say."""

import re
import unicodedata
from contextlib import suppress

import pandas as pd

from seedlab.reading.sheets import Sheet

VERSION_1 = "as in a version 1 capsule"
SPELLINGS = (None, "same", "different", VERSION_1)
_YES_OR_NO = {"yes", "no", "y", "n", "true", "false", "t", "f"}


def labels(cells: pd.Series, spellings: str | None = None) -> pd.Series:
    """Each label in its commonest spelling. ``spellings="same"`` also merges the doubtful ones."""
    if spellings not in SPELLINGS:
        raise ValueError(f"`spellings` is {spellings!r}; choose 'same' or 'different'.")
    if spellings == VERSION_1:
        return _as_in_version_1(cells)
    spelt = cells.value_counts().index.to_series()
    yes_or_no = {text.casefold().rstrip(".") for text in spelt} <= _YES_OR_NO
    key = _loosely if spellings == "same" or (yes_or_no and not spellings) else _strictly
    return cells.map(spelt.groupby(spelt.map(key), sort=False).transform("first")).astype(object)


def doubtful(labels: pd.Series) -> list[str]:
    """Labels that may be one, such as CO and Co, or 1.1 and 1.10. The first such set."""
    spelt = pd.Series(labels.dropna().unique(), dtype=object)
    keys = spelt.map(_loosely)
    twins = keys[keys.duplicated(keep=False)]
    return list(spelt[keys == twins.iloc[0]]) if len(twins) else []


def certain_labels(sheet: Sheet, cells: pd.Series, spellings: str | None) -> pd.Series:
    """For a target, a group or a recipe, where a wrong guess would change the result."""
    found = labels(cells, spellings)
    twins = [] if spellings else doubtful(found)
    if twins and max(map(len, twins)) > 1:  # a and A are different letters
        raise sheet.problem(
            str(cells.name),
            found == twins[1],
            f"and {twins[0]!r} may be one label or two; pass `spellings='same'` or "
            "`spellings='different'`.",
        )
    return found


def _strictly(text: str) -> str:
    """Spacing, accents' encoding, a last ".0" and powers of ten never make another label."""
    text = " ".join(unicodedata.normalize("NFC", text).split())
    if re.fullmatch(r"[-+]?\d(\.\d+)?[eE][-+]\d+", text):
        text = f"{float(text):.15f}".rstrip("0").rstrip(".")
    return re.sub(r"^(-?\d+)\.0$", r"\1", text)


def _as_in_version_1(cells: pd.Series) -> pd.Series:
    """A version 1 capsule merged any spellings that differ in case, unless one letter long."""
    spelt = cells.value_counts().index.to_series()
    same = spelt.str.normalize("NFKC").str.rstrip(".").str.split().str.join(" ")
    same = same.where(same.str.len() < 2, same.str.casefold())
    return cells.map(spelt.groupby(same, sort=False).transform("first")).astype(object)


def _loosely(text: str) -> str:
    text = unicodedata.normalize("NFKC", _strictly(text)).rstrip(".").casefold()
    if len(text) < 16:  # longer codes do not fit a float
        with suppress(ValueError):
            return repr(float(text))
    return text
