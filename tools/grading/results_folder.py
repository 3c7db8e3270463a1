"""The folders that grading writes."""

import codecs
import itertools
from contextlib import suppress
from pathlib import Path

import pandas as pd

from seedlab.evidence.storage import as_csv

CARDS = "feedback.json"  # what each student's page shows, kept until the written marks are in


def new_folder(parent: Path, name: str) -> Path:
    """Always a new one, because an earlier one may hold marks typed by hand."""
    for number in itertools.count(1):
        with suppress(FileExistsError):
            (folder := parent / f"{name}-{number}").mkdir(parents=True)
            break
    (folder / "feedback").mkdir()
    return folder


def mark_column(question: str, most: float) -> str:
    return f"{question} (of {most})"


def write_sheet(path: Path, table: pd.DataFrame) -> None:
    # The byte-order mark tells Excel that accented names are UTF-8.
    path.write_bytes(codecs.BOM_UTF8 + as_csv(table))


def write_text(path: Path, text: str) -> None:
    path.write_text(text, encoding="utf-8", errors="replace")
