"""A CSV, Excel or JSON Lines file as a grid of text, labelled by row number. Empty cells are ""."""

import csv
import io
import json
import sys
import zipfile
from collections.abc import Callable
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from seedlab.runs.wording import flatten

MOST_BYTES, MOST_ROWS, MOST_COLUMNS = 200_000_000, 1_000_000, 2_000
TOP_ROWS = 50  # the header is among these
_SEPARATORS = ("\t", ";", ",", "|")

Judge = Callable[[list[list[str]]], tuple[bool, int]]  # of top rows: is the header there, how wide


def check_file(path: str | Path) -> Path:
    path = Path(path)
    if not path.is_file():
        raise ValueError(f"There is no file {str(path)!r}; check the name and the folder.")
    if path.stat().st_size > MOST_BYTES:
        raise _too_large(path)
    return path


def read_grid(path: Path, judge: Judge) -> tuple[pd.DataFrame, str]:
    """Return the grid, and the separator that the file uses."""
    if path.suffix.lower() == ".xlsx":
        grid, separator = _excel(path, judge), ","
    else:
        text = _text(path)
        is_json = path.suffix.lower() in (".json", ".jsonl", ".ndjson") or text.startswith('{"')
        grid, separator = (_json_lines(path, text), ",") if is_json else _csv(path, text, judge)
    if len(grid) > MOST_ROWS + TOP_ROWS or grid.shape[1] > MOST_COLUMNS + 10:
        raise _too_large(path)
    return grid.fillna("").apply(lambda column: column.str.strip()), separator


def _text(path: Path) -> str:
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text:
        raise ValueError(f"{path.name} is not UTF-8 text; save it as 'CSV UTF-8' or as .xlsx.")
    if not text.strip(",;\t\n "):
        raise ValueError(f"{path.name} is empty.")
    return text


def _csv(path: Path, text: str, judge: Judge) -> tuple[pd.DataFrame, str]:
    def top_rows(separator: str) -> list[list[str]]:
        rows = csv.reader(io.StringIO(text[:1_000_000]), delimiter=separator, skipinitialspace=True)
        return [[cell.strip() for cell in row] for row in islice(rows, TOP_ROWS)]

    try:
        separator = max(_SEPARATORS, key=lambda each: judge(top_rows(each)))
        width = max(map(len, top_rows(separator))) + 10  # room to notice rows that are too long
        if width > MOST_COLUMNS + 10:
            raise _too_large(path)
        grid = pd.read_csv(
            io.StringIO(text),
            sep=separator,
            names=range(width),
            dtype=str,
            nrows=MOST_ROWS + TOP_ROWS + 1,
            keep_default_na=False,
            skip_blank_lines=False,
            skipinitialspace=True,
        )
    except (pd.errors.ParserError, csv.Error) as error:
        raise ValueError(f"{path.name} is no regular table; check its quotes. {error}") from None
    while grid.shape[1] > 1 and not grid.iloc[:, -1].to_numpy(object, na_value="").any():
        grid = grid.iloc[:, :-1]  # the spare room, which would be slow to carry along
    return grid.set_axis(grid.index + 1), separator


def _json_lines(path: Path, text: str) -> pd.DataFrame:
    if text.count("\n") > MOST_ROWS + TOP_ROWS:
        raise _too_large(path)
    records: dict[int, dict[str, str]] = {}
    for number, line in enumerate(text.split("\n"), start=1):
        if not line.strip():
            continue
        try:
            record = flatten(json.loads(line))
        except (ValueError, AttributeError, RecursionError):
            cause = "is cut short or damaged" if records else "is JSON of another layout, or none"
            raise ValueError(
                f"{path.name}, line {number}, {cause}. JSON Lines has one whole {{...}} on each "
                "line; save it that way, or as CSV."
            ) from None
        records[number] = {name: _as_text(value) for name, value in record.items()}
    names = list(dict.fromkeys(name for record in records.values() for name in record))
    if not 0 < len(names) <= MOST_COLUMNS:
        raise _too_large(path) if names else ValueError(f"{path.name} is empty.")
    header = {name: name for name in names}
    grid = pd.DataFrame([header, *records.values()], [0, *records], dtype=str)
    return grid.set_axis(range(len(names)), axis=1)


def _excel(path: Path, judge: Judge) -> pd.DataFrame:
    import openpyxl  # slow to load

    try:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MOST_BYTES:
                raise _too_large(path)
        with path.open("rb") as file:
            book = openpyxl.load_workbook(file, read_only=True, data_only=True)
            tabs = {tab.title: _filled_cells(tab) for tab in book.worksheets}
    except (zipfile.BadZipFile, KeyError, SyntaxError, OSError):
        raise ValueError(f"{path.name} is no Excel workbook; save it again as .xlsx.") from None
    tabs = {name: tab for name, tab in tabs.items() if not tab.empty}
    if not tabs:
        raise ValueError(f"{path.name} is empty.")
    holding = [name for name in tabs if judge(tabs[name].head(TOP_ROWS).to_numpy().tolist())[0]]
    if len(holding) > 1:
        raise ValueError(
            f"That column is on the sheets {holding}; save the one you mean on its own."
        )
    return tabs[(holding or list(tabs))[0]]


def _filled_cells(tab: Any) -> pd.DataFrame:
    """Only the rows and columns that hold something, so that a far stray cell costs nothing."""
    tab.reset_dimensions()
    rows, columns, texts = [], [], []
    for number, values in enumerate(tab.iter_rows(values_only=True), start=1):
        for column, value in enumerate(values):
            if value is not None:
                rows.append(number)
                columns.append(column)
                texts.append(_as_text(value))
    row_numbers, row_places = np.unique(rows, return_inverse=True)
    used_columns, column_places = np.unique(columns, return_inverse=True)
    grid = np.full((len(row_numbers), len(used_columns)), "", dtype=object)
    grid[row_places, column_places] = texts
    return pd.DataFrame(grid, row_numbers, dtype=str)


def _as_text(value: Any) -> str:
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e15:
        value = int(value)
    return "" if value is None else sys.intern(str(value))  # equal cells then share their memory


def _too_large(path: Path) -> ValueError:
    return ValueError(
        f"{path.name} is over the limit of {MOST_BYTES // 10**6} MB, {MOST_ROWS:,} rows or "
        f"{MOST_COLUMNS:,} columns; use a sample of it."
    )
