"""Make splits from a table."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from sklearn.model_selection import KFold, StratifiedKFold

from seedlab.runs.fingerprints import fingerprint
from seedlab.runs.seeds import check_seed
from seedlab.runs.split_rules import at_random, by_group, by_time, check_sizes, too_rare
from seedlab.runs.splits import PARTS, Part, Positions, Split
from seedlab.runs.table_checks import check_order, check_table, holds_classes, per_row


def freeze_split(
    X: Any,
    y: Any,
    *,
    seed: int | None = None,
    sizes: Sequence[float] = (0.4, 0.3, 0.3),
    stratify: bool | None = None,
    groups: Any = None,
    time: Any = None,
) -> Split:
    """Divide the rows into training, validation and test parts.

    Parameters
    ----------
    X, y
        Features and target, a row each per example.
    seed
        Chooses the rows. A split by time needs none.
    sizes
        The shares for training, validation and test. The last may be 0.
    stratify
        Give each part the same mix of classes. By default, whenever ``y`` holds classes.
    groups
        A label per row, such as the patient. Each group stays whole, and ``sizes`` counts groups.
    time
        A date or number per row. The earliest rows train and the latest test. Equal times
        stay together.

    Examples
    --------
    >>> split = freeze_split(np.arange(100).reshape(-1, 1), [0, 1] * 50, seed=1)
    >>> len(split.train), len(split.validation), len(split.test)
    (40, 30, 30)
    """
    X, y = check_table(X, y)
    for name, values in [("groups", groups), ("time", time)]:
        check_order(values, name, X if isinstance(X, pd.DataFrame) else y)
    shares = check_sizes(sizes)
    if stratify is None:
        stratify = holds_classes(y)
    classes = np.asarray(y) if stratify else None
    if time is not None and groups is not None:
        raise ValueError("Both groups and time were given; choose the one that new rows differ by.")
    if time is not None:
        method, seed, parts = "by time", None, by_time(per_row(time, "time", y), shares)
    elif seed is None:
        raise ValueError("A random split needs a seed to stay frozen; pass one, such as seed=1.")
    elif groups is not None:
        groups = pd.factorize(per_row(groups, "groups", y))[0]
        method, parts = "by group", by_group(groups, classes, shares, check_seed(seed))
    else:
        method = "stratified" if stratify else "random"
        parts = at_random(len(y), classes, shares, check_seed(seed))
    for name, rows in zip(PARTS[:2], parts, strict=False):
        if classes is not None and len(set(classes[rows])) < 2:
            raise ValueError(
                f"The {name} rows hold only one class, so scores would mean nothing; "
                "change the sizes, or add rows of the other classes."
            )
    return _build(X, y, parts, method, seed, groups)


def fold_splits(X: Any, y: Any, *, seed: int, folds: int = 5) -> list[Split]:
    """Return cross-validation folds as splits. Each row validates once, and none is a test row."""
    X, y = check_table(X, y)
    stratify = holds_classes(y)
    counts = pd.Series(y).value_counts()
    if stratify and counts.min() < folds:
        raise too_rare(counts, f"{folds} folds")
    folder = (StratifiedKFold if stratify else KFold)(folds, shuffle=True, random_state=seed)
    return [
        _build(X, y, [train, validation, train[:0]], f"fold {k} of {folds}", check_seed(seed))
        for k, (train, validation) in enumerate(folder.split(X, y), start=1)
    ]


def _build(
    X: Any, y: Any, parts: list[Positions], method: str, seed: int | None, groups: Any = None
) -> Split:
    def take(table: Any, rows: Positions) -> Any:
        return None if table is None else getattr(table, "iloc", table)[rows]

    train, validation, test = (Part(take(X, r), take(y, r), r, take(groups, r)) for r in parts)
    return Split(train, validation, test, method, seed and int(seed), fingerprint(X, y))
