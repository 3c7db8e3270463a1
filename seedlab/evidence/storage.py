"""Bytes on disk: written whole or not at all, and never over anything else."""

import hashlib
import io
import json
import os
import re
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from seedlab.runs.saving import write_whole
from seedlab.runs.wording import jsonable

WORK = "unfinished"  # the folder inside a bundle that holds its runs until it is complete
_LEFT_BY_BROWSERS = re.compile(
    r"(^|/)((\.DS_Store|Thumbs\.db|[Dd]esktop\.ini|\.directory|(\._|~\$|\.~lock\.)[^/]*)$"
    r"|(\.ipynb_checkpoints|__MACOSX)/)"
)


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def put(folder: Path, name: str, content: bytes) -> None:
    """Write a file into a bundle. Finding the same bytes there is fine: that is a resumed run."""
    path = folder / name
    if os.path.lexists(path):
        if path.read_bytes() != content:
            raise ValueError(f"{path} is in the way and will not be overwritten; move it.")
        return
    path.parent.mkdir(exist_ok=True)
    write_whole(path, content, scratch=folder / WORK)


def files_in(folder: Path) -> set[str]:
    found = (path for path in folder.rglob("*") if path.is_symlink() or not path.is_dir())
    names = (path.relative_to(folder).as_posix() for path in found)
    return {name for name in names if not _LEFT_BY_BROWSERS.search(name)}


def as_json(content: Any) -> bytes:
    return (json.dumps(jsonable(content), indent=2, ensure_ascii=False) + "\n").encode()


def as_npy(array: np.ndarray) -> bytes:
    buffer = io.BytesIO()
    np.save(buffer, array, allow_pickle=False)
    return buffer.getvalue()


def as_csv(table: pd.DataFrame) -> bytes:
    """A spreadsheet would run a cell that starts with =, +, - or @, so those get an apostrophe."""

    def as_text(value: Any) -> Any:
        risky = isinstance(value, str) and value.startswith(("=", "+", "-", "@", "\t", "\r", "'"))
        return f"'{value}" if risky else value

    return table.map(as_text).to_csv(index=False, lineterminator="\n").encode()


def read_csv(path: Path) -> pd.DataFrame:
    """Every cell as the text that :func:`as_csv` was given."""
    table = pd.read_csv(path, dtype=str, keep_default_na=False)
    return table.apply(lambda column: column.str.removeprefix("'"))
