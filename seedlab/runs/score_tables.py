"""Check a table of scores that somebody else made, and pick out what Runs needs from it."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from seedlab.runs.wording import check_columns

FINISHED = "ok|finished|completed?|success(ful)?|succeeded|done|passed|early.stopped|stopped.early"


def run_columns(frame: Any, metrics: Iterable[str]) -> dict[str, Any]:
    frame = frame if isinstance(frame, pd.DataFrame) else pd.DataFrame(frame)
    if {"seed", "split"} & set(frame.index.names):
        frame = frame.reset_index()
    if frame.empty or not metrics:
        raise ValueError("There are no scores; pass a row per run and name a metric column.")
    columns = {name: frame[name].array for name in ("split", "seed") if name in frame}
    if "seed" in columns:
        _check_one_row_per_seed([keys.tolist() for keys in columns.values()])
    if "status" in frame:
        finished = [re.fullmatch(FINISHED, str(said), re.IGNORECASE) for said in frame["status"]]
        columns["status"] = ["ok" if match else "failed" for match in finished]
    else:
        columns["status"] = np.full(len(frame), "ok")
    columns |= {name: frame[name].array for name in ("epochs", "error") if name in frame}
    return columns | {name: numbers_in(frame, name) for name in metrics}


def numbers_in(frame: pd.DataFrame, column: str) -> np.ndarray:
    check_columns(frame, column)
    cells = frame[column]
    if cells.dtype in (float, int, bool):
        return cells.to_numpy(float)
    values = pd.to_numeric(cells, errors="coerce").astype(float)
    text = cells[values.isna() & cells.notna()]
    if len(text):
        raise ValueError(
            f"{column} holds {text.iloc[0]!r}, which is not a number; "
            "correct it, or leave the cell empty for a failed run."
        )
    return values.to_numpy()


def _check_one_row_per_seed(keys: list[list]) -> None:
    """``keys`` has the rows' splits, if there are any, and then their seeds."""
    for key, n in Counter(zip(*keys, strict=True)).items():
        if n > 1 and not any(map(pd.isna, key)):
            raise ValueError(
                f"Seed {key[-1]} appears twice, so these rows repeat a run or mix recipes; "
                "keep one row per seed of one recipe."
            )
