"""Match two sets of rows by their names and true values. Their features may differ."""

from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from seedlab.runs.predictions import Predictions
from seedlab.runs.wording import listing

Sides = tuple[str, str]  # what to call the two in a message


def matched(old: Predictions, new: Predictions, sides: Sides) -> tuple[Predictions, Predictions]:
    """Both, with the rows in the order of the first."""
    if not old.names.equals(new.names):
        new = new.of_rows(places(old.names, new.names, sides))
    if not (old.holds_outcomes or new.holds_outcomes):
        ours, theirs = old.decode(old.truth), new.decode(new.truth)
        differ = ours != theirs if ours.dtype == theirs.dtype else ours.astype(object) != theirs
        if differ.any() and not _differ_by_precision_only(ours, theirs):
            k = differ.argmax()
            raise ValueError(
                f"These were scored on different data: the true value of row {old.names[k]} is "
                f"{ours[k]} for {sides[0]}, but {theirs[k]} for {sides[1]}."
            )
    if old.groups is not None and new.groups is not None:
        differ = pd.factorize(old.groups)[0] != pd.factorize(new.groups)[0]
        if differ.any():
            raise ValueError(
                f"Row {old.names[differ.argmax()]} is grouped differently; use one way."
            )
    groups = new.groups if old.groups is None else old.groups
    return replace(old, groups=groups), replace(new, groups=groups)


def _differ_by_precision_only(ours: NDArray, theirs: NDArray) -> bool:
    """One side may have kept its quantities in 32 bits."""
    both_floats = ours.dtype.kind == theirs.dtype.kind == "f"
    return both_floats and np.array_equal(ours.astype(np.float32), theirs.astype(np.float32))


def places(wanted: pd.Index, names: pd.Index, sides: Sides) -> NDArray:
    """Where each wanted name stands in ``names``."""
    wanted, names = wanted.map(str), names.map(str)  # a file keeps the row 7 as "7"
    if wanted.equals(names):
        return np.arange(len(names))
    for side, lacking in [(1, wanted.difference(names)), (0, names.difference(wanted))]:
        if len(lacking):
            raise ValueError(
                f"These were scored on different splits or rows: {sides[side]} lacks "
                f"{len(lacking):,} of the rows of {sides[1 - side]} ({listing(list(lacking), 3)}). "
                "Score both on the same."
            )
    if not (wanted.is_unique and names.is_unique):
        raise ValueError("Some rows share a name, so they cannot be matched; name each row once.")
    return names.get_indexer(wanted)
