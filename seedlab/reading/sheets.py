"""Find the table in a CSV or Excel file, and return its cells as text."""

import csv
import io
import re
import zipfile
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import pandas as pd

from seedlab.runs.wording import suggest

MOST_BYTES, MOST_ROWS, MOST_COLUMNS = 200_000_000, 1_000_000, 2_000
_SEPARATORS = ("\t", ";", ",", "|")
_LINES_ABOVE_HEADER = 50
_MISSING = ["", "?", "na", "n/a", "nan", "null", "#n/a", "<na>"]


@dataclass(frozen=True)
class Sheet:
    name: str
    cells: pd.DataFrame  # text or NaN, labelled by the row's number in the file
    separator: str

    def column(self, wanted: str) -> str:
        """The column that the user means, whatever its letter case and spacing."""
        for same in (str, plain, _unprefixed):
            found = [name for name in self.cells if same(name) == same(wanted)]
            if len(found) == 1:
                return found[0]
        options = suggest(wanted, found or self.cells.columns)
        raise ValueError(f"{self.name} has no single column {wanted!r}; {options}")

    def any_column(self, *names: str) -> str | None:
        for name in names:
            with suppress(ValueError):
                return self.column(name)
        return None

    def problem(self, column: str, rows: pd.Series, cause: str) -> ValueError:
        """An error about the first of some rows."""
        row = rows.idxmax()
        value = self.cells[column].fillna("")[row]
        return ValueError(f"{self.name}, row {row}, column {column!r}: {value[:40]!r} {cause}")


def plain(name: str) -> str:
    return re.sub(r"[\s_\-]+", " ", name).strip().casefold()


def read_sheet(path: str | Path, wanted: str) -> Sheet:
    """Read the table that has the column ``wanted``. Knowing one name is what finds the header."""
    path = check_file(path)
    grid, separator = (_excel if path.suffix.lower() == ".xlsx" else _text)(path, wanted)
    if len(grid) > MOST_ROWS + _LINES_ABOVE_HEADER or grid.shape[1] > MOST_COLUMNS + 10:
        raise _too_large(path)
    grid = grid.fillna("").apply(lambda column: column.str.strip()).set_axis(grid.index + 1)
    top = _header(grid.head(_LINES_ABOVE_HEADER).to_numpy().tolist(), wanted)[2]
    header, body = grid.iloc[top], grid.iloc[top + 1 :]
    body = body[(body != "").any(axis=1) & (body != header).any(axis=1)]  # or the header again
    body = body[~body[0].str.match("```|# ") | (body.iloc[:, 1:] != "").any(axis=1)]  # a comment
    last_named = header[header != ""].index.max()
    if (overflow := (body.loc[:, body.columns > last_named] != "").any(axis=1)).any():
        raise ValueError(
            f"{path.name}, row {overflow.idxmax()} has more cells than the header; name every "
            "column, and put quotes around any value that holds the separator."
        )
    body = body.loc[:, (header != "") | (body != "").any()]
    names = pd.Index([" ".join(header[k].split()) or f"Unnamed {k + 1}" for k in body])
    if names.has_duplicates:
        raise ValueError(
            f"{path.name} has two columns {names[names.duplicated()][0]!r}; rename one."
        )
    cells = body.apply(lambda column: column.mask(column.str.lower().isin(_MISSING)))
    sheet = Sheet(path.name, cells.set_axis(names, axis=1), separator)
    sheet.column(wanted)
    if body.empty:
        raise ValueError(f"{path.name} has a header but no rows under it.")
    return sheet


def check_file(path: str | Path) -> Path:
    path = Path(path)
    if not path.is_file():
        raise ValueError(f"There is no file {str(path)!r}; check the name and the folder.")
    if path.stat().st_size > MOST_BYTES:
        raise _too_large(path)
    return path


def _text(path: Path, wanted: str) -> tuple[pd.DataFrame, str]:
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text:
        raise ValueError(f"{path.name} is not UTF-8 text; save it as 'CSV UTF-8' or as .xlsx.")
    if not text.strip(",;\t\n "):
        raise ValueError(f"{path.name} is empty.")
    if text.count("\n") > MOST_ROWS + _LINES_ABOVE_HEADER:
        raise _too_large(path)

    def top_rows(separator: str) -> list[list[str]]:
        rows = csv.reader(io.StringIO(text[:1_000_000]), delimiter=separator, skipinitialspace=True)
        return list(islice(rows, _LINES_ABOVE_HEADER))

    try:
        separator = max(_SEPARATORS, key=lambda each: _header(top_rows(each), wanted)[:2])
        width = max(map(len, top_rows(separator))) + 10  # room to notice rows that are too long
        if width > MOST_COLUMNS + 10:
            raise _too_large(path)
        options = {"keep_default_na": False, "skip_blank_lines": False, "skipinitialspace": True}
        grid = pd.read_csv(
            io.StringIO(text), sep=separator, names=range(width), dtype=str, **options
        )
    except (pd.errors.ParserError, csv.Error) as error:
        raise ValueError(f"{path.name} is no regular table; check its quotes. {error}") from None
    return grid, separator


def _excel(path: Path, wanted: str) -> tuple[pd.DataFrame, str]:
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MOST_BYTES:
                raise _too_large(path)
        tabs = pd.read_excel(path, sheet_name=None, header=None, dtype=str, keep_default_na=False)
    except (zipfile.BadZipFile, KeyError, SyntaxError, pd.errors.OptionError):
        raise ValueError(f"{path.name} is no Excel workbook; save it again as .xlsx.") from None
    tabs = {name: tab for name, tab in tabs.items() if not tab.empty}
    tops = {name: tab.head(_LINES_ABOVE_HEADER).fillna("") for name, tab in tabs.items()}
    holding = [name for name, top in tops.items() if _header(top.to_numpy().tolist(), wanted)[0]]
    if len(holding) > 1:
        raise ValueError(
            f"{wanted!r} is on the sheets {holding}; save the one you mean on its own."
        )
    if not tabs:
        raise ValueError(f"{path.name} is empty.")
    return tabs[(holding or list(tabs))[0]], ","


def _header(rows: list[list[str]], wanted: str) -> tuple[bool, int, int]:
    """The likeliest header: whether it names ``wanted``, how many names it has, and its row."""

    def likelihood(row: list[str]) -> tuple[bool, int]:
        names = {_unprefixed(cell) for cell in row if re.search(r"[^\W\d]", cell)}
        return _unprefixed(wanted) in map(_unprefixed, row), len(names)

    best = max(range(len(rows)), key=lambda k: likelihood(rows[k]))
    return *likelihood(rows[best]), best


def _unprefixed(name: str) -> str:
    """Trackers export accuracy as metrics.accuracy, and seed as params.seed."""
    return re.sub(r"^(metrics|params|config|summary)[./]", "", plain(name))


def _too_large(path: Path) -> ValueError:
    return ValueError(
        f"{path.name} is over the limit of {MOST_BYTES // 10**6} MB, {MOST_ROWS:,} rows or "
        f"{MOST_COLUMNS:,} columns; use a sample of it."
    )
