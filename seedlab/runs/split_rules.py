"""Choose each part's rows: at random, by group or by time."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.model_selection import train_test_split

from seedlab.runs.splits import Positions


def check_sizes(sizes: Sequence[float]) -> NDArray:
    shares = np.asarray(sizes, dtype=float)
    if shares.shape != (3,) or min(shares[:2]) <= 0 or shares[2] < 0 or abs(sum(shares) - 1) > 1e-9:
        raise ValueError(f"sizes is {sizes}; give three shares that add up to 1: (0.6, 0.2, 0.2).")
    return shares


def _counts(n: int, shares: NDArray, unit: str) -> tuple[int, int]:
    """How many train and how many test, rounded the way train_test_split rounds."""
    train = int(np.floor(round(n * shares[0], 9)))
    test = int(np.ceil(round((n - train) * shares[2] / (shares[1] + shares[2]), 9)))
    if train == 0 or train + test == n:
        raise ValueError(f"{n} {unit} are too few to fill every part; add more or change sizes.")
    return train, test


def at_random(
    n: int, classes: NDArray | None, shares: NDArray, seed: int, unit: str = "rows"
) -> list[Positions]:
    def divide(rows: Positions, **size: int) -> list[Positions]:
        stratify = None if classes is None else classes[rows]
        return train_test_split(rows, stratify=stratify, random_state=seed, **size)

    n_train, n_test = _counts(n, shares, unit)
    try:
        train, rest = divide(np.arange(n), train_size=n_train)
        validation, test = divide(rest, test_size=n_test) if n_test else (rest, rest[:0])
        parts = [train, validation, test]
    except ValueError:  # with sizes checked, only a rare class is left to object to
        parts = []
    if classes is not None:
        counts = pd.Series(classes).value_counts()
        if not parts or any(0 < len(set(classes[rows])) < len(counts) for rows in parts):
            raise too_rare(counts, "every part")
    return parts


def too_rare(counts: pd.Series, where: str) -> ValueError:
    return ValueError(
        f"Class {counts.index.tolist()[-1]!r} has only {counts.min()} of the rows, too rare to "
        f"appear in {where}; merge or drop it, or if y is a quantity pass `stratify=False`."
    )


def by_group(
    groups: NDArray, classes: NDArray | None, shares: NDArray, seed: int
) -> list[Positions]:
    n_groups = groups.max() + 1
    chosen = at_random(n_groups, None, shares, seed, "groups")
    if classes is not None:
        per_group = pd.Series(classes).groupby(groups)
        if per_group.nunique().max() == 1:  # each group has one class, so they can be stratified
            with suppress(ValueError):  # a class may have too few groups to go round
                chosen = at_random(n_groups, per_group.first().to_numpy(), shares, seed)
    return [np.flatnonzero(np.isin(groups, part)) for part in chosen]


def by_time(time: pd.Series, shares: NDArray) -> list[Positions]:
    if not pd.api.types.is_numeric_dtype(time):
        dates = pd.to_datetime(time, format="ISO8601", errors="coerce", utc=True)
        if dates.isna().any():
            raise ValueError(
                f"time holds {time[dates.isna()].iloc[0]!r}, which is not a year-month-day date; "
                "convert it with pandas.to_datetime and the right format."
            )
        time = dates
    time = time.sort_values(kind="stable")
    n_train, n_test = _counts(len(time), shares, "rows")
    cuts = time.searchsorted(time.iloc[[n_train - 1, len(time) - n_test - 1]], side="right")
    parts = np.split(time.index.to_numpy(), cuts)
    if any(share > 0 and len(rows) == 0 for share, rows in zip(shares, parts, strict=True)):
        raise ValueError("time has too few distinct values to fill every part; use finer times.")
    return parts
