"""Find the table in a file, and account for every row that is left out of it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from statistics import median_high

import pandas as pd

from seedlab.reading.files import TOP_ROWS, check_file, read_grid
from seedlab.runs.remarks import Remark
from seedlab.runs.wording import count, row_numbers, suggest

_MISSING = ["", "?", "na", "n/a", "nan", "null", "#n/a", "<na>"]
_NUMBER = re.compile(r"[-+]?\d*[.,]?\d+([eE][-+]?\d+)?%?")


@dataclass(frozen=True)
class Sheet:
    name: str
    cells: pd.DataFrame  # text or NaN, labelled by the row's number in the file
    blank: pd.DataFrame  # where a cell is truly empty, and not marked as missing
    separator: str
    left_out: dict[str, list[int]] = field(default_factory=dict)  # row numbers, by reason
    n_elsewhere: int = 0  # rows that belong to other recipes
    one_account: bool = False  # whether the other recipes' rows go into the same result

    def column(self, wanted: str) -> str:
        """The column that the user means, whatever its letter case and spacing."""
        for same in (str, plain, unprefixed):
            found = [name for name in self.cells if same(name) == same(wanted)]
            if len(found) == 1:
                return found[0]
        options = suggest(wanted, found or self.cells.columns)
        raise ValueError(f"{self.name} has no single column {wanted!r}; {options}")

    def matching(self, pattern: str) -> list[str]:
        return [name for name in self.cells if re.fullmatch(pattern, unprefixed(name))]

    def without(self, rows: pd.Series, reason: str) -> "Sheet":
        """The only way to drop rows, so that none can go unreported."""
        rows = rows.reindex(self.cells.index, fill_value=False)
        if not rows.any():
            return self
        numbers = [*self.left_out.get(reason, []), *self.cells.index[rows]]
        return replace(self, cells=self.cells[~rows], left_out=self.left_out | {reason: numbers})

    def where(self, conditions: Mapping[str, object]) -> "Sheet":
        sheet = self
        for name, value in conditions.items():
            cells = sheet.cells[sheet.column(name)]
            as_number = pd.to_numeric(str(value), errors="coerce")
            wanted = cells == str(value)
            if not wanted.any():  # 1e-3 is 0.001
                wanted = pd.to_numeric(cells, errors="coerce") == as_number
            if not wanted.any():
                options = suggest(value, cells.dropna().unique())
                raise ValueError(f"No row of {self.name} has {name} {value!r}; {options}")
            sheet = sheet.without(~wanted, f"with another {name}")
        return sheet

    def account(self) -> Remark:
        """The rows read, used and left out, which always add up."""
        n_read = len(self.cells) + self.n_elsewhere + sum(map(len, self.left_out.values()))
        parts = [f"{len(self.cells) + self.n_elsewhere:,} used"]
        if self.n_elsewhere and not self.one_account:
            parts = [f"{len(self.cells):,} used here", f"{self.n_elsewhere:,} for other recipes"]
        for reason, rows in self.left_out.items():
            parts.append(f"{len(rows):,} left out {reason} ({row_numbers(rows)})")
        return Remark("input", f"Read {count(n_read, 'row')} of {self.name}: {', '.join(parts)}.")

    def problem(self, column: str, rows: pd.Series, cause: str) -> ValueError:
        """An error about the first of some rows."""
        row = rows.idxmax()
        value = self.cells[column].fillna("")[row]
        return ValueError(f"{self.name}, row {row}, column {column!r}: {value[:40]!r} {cause}")


def plain(name: str) -> str:
    return re.sub(r"[\s_\-]+", " ", name).strip().casefold()


def unprefixed(name: str) -> str:
    """Trackers export accuracy as metrics.accuracy, and seed as params.seed."""
    return re.sub(r"^(metrics|params|config|summary)[./]", "", plain(name))


def read_sheet(path: str | Path, wanted: str) -> Sheet:
    """Read the table that has the column ``wanted``. Knowing one name is what finds the header."""
    path = check_file(path)
    grid, separator = read_grid(path, lambda rows: _header(rows, wanted)[:2])
    found, width, top = _header(grid.head(TOP_ROWS).to_numpy().tolist(), wanted)
    header, filled = grid.iloc[top], grid != ""
    fractions = [cell for cell in header if _NUMBER.fullmatch(cell) and not cell.isdecimal()]
    if 2 * len(fractions) >= width and (
        not found or (grid.iloc[top + 1 :] == wanted).any(axis=None)
    ):
        raise ValueError(
            f"{path.name} seems to have no header; add a first row that names its columns."
        )

    rows = grid[filled.any(axis=1)].drop(header.name)
    inside = filled.iloc[:, :width].any(axis=1)[rows.index]
    alone = ~filled.iloc[:, 1:].any(axis=1)[rows.index]
    is_title = pd.Series(rows.index < header.name, rows.index)
    is_note = ~inside | (alone & rows.iloc[:, 0].str.match("```|# "))
    body = rows[~is_title & ~is_note]
    overflow = filled.iloc[:, width:].any(axis=1)[body.index]
    if overflow.any():
        raise ValueError(
            f"{path.name}, row {overflow.idxmax()} has more cells than the header; name every "
            "column, and put quotes around any value that holds the separator."
        )
    _check_quotes(path, body.iloc[:, :width], separator)

    columns = [k for k in grid.columns[:width] if header[k] or filled[k][body.index].any()]
    names = pd.Index([" ".join(header[k].split()) or f"Unnamed {k + 1}" for k in columns])
    if names.has_duplicates:
        raise ValueError(
            f"{path.name} has two columns {names[names.duplicated()][0]!r}; rename one."
        )
    texts = rows[columns].set_axis(names, axis=1)
    cells = texts.apply(lambda column: column.mask(column.str.lower().isin(_MISSING)))
    sheet = Sheet(path.name, cells, texts == "", separator)
    sheet = sheet.without(is_title, "above the header").without(is_note, "as a note")
    sheet = sheet.without((rows == header).all(axis=1), "as a repeated header")
    sheet.column(wanted)
    if sheet.cells.empty:
        raise ValueError(f"{path.name} has a header but no rows under it.")
    return sheet


def _header(rows: list[list[str]], wanted: str) -> tuple[bool, int, int]:
    """Whether a header names ``wanted``, its width, and its place. A title is narrower."""
    widths = [max((k + 1 for k, cell in enumerate(row) if cell), default=0) for row in rows]
    usual = median_high([width for width in widths if width] or [0])
    first_wide = next(k for k, width in enumerate(widths) if width >= usual)
    naming = [k for k, row in enumerate(rows) if unprefixed(wanted) in map(unprefixed, row)]
    if len({tuple(rows[k]) for k in naming if k > first_wide}) > 2:  # then it is a value, too
        naming = [k for k in naming if k <= first_wide]
    top = max(naming, key=lambda k: min(widths[k], usual), default=first_wide)
    return bool(naming), widths[top], top


def _check_quotes(path: Path, body: pd.DataFrame, separator: str) -> None:
    """A stray quote swallows the rows up to the next one, and leaves them inside one cell."""
    for _, column in body.items():
        for number, cell in column[column.str.contains(separator, regex=False)].items():
            last_line = cell.rpartition("\n")[2].split(separator)
            if "\n" not in cell or cell.count(separator) < body.shape[1] - 2:
                continue
            own_start = body.loc[number].tolist()[: len(last_line)]
            numeric = [bool(_NUMBER.fullmatch(text.strip())) for text in last_line]
            like_a_row = any(numeric) and numeric == [bool(_NUMBER.fullmatch(t)) for t in own_start]
            if like_a_row or separator == "\t":
                raise ValueError(
                    f"{path.name}, row {number}: a cell holds what look like further rows, so a "
                    'quote (") there is stray; remove it, or write it twice inside quotes.'
                )
