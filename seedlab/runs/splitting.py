"""Make splits from a table."""

from collections.abc import Sequence
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.model_selection import GroupKFold, KFold, StratifiedGroupKFold, StratifiedKFold

from seedlab.runs.fingerprints import fingerprint
from seedlab.runs.seeds import check_seed
from seedlab.runs.split_rules import at_random, by_group, by_time, check_sizes, too_rare
from seedlab.runs.splits import BY_TIME, PARTS, Part, Positions, Split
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
    >>> import numpy as np
    >>> import seedlab
    >>> split = seedlab.freeze_split(np.arange(100).reshape(-1, 1), [0, 1] * 50, seed=1)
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
        method, seed, parts = BY_TIME, None, by_time(per_row(time, "time", y), shares)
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


def fold_splits(
    X: Any, y: Any, *, seed: int, folds: int = 5, stratify: bool | None = None, groups: Any = None
) -> list[Split]:
    """Return cross-validation folds as splits. Each row validates once, and none is a test row.

    ``stratify`` and ``groups`` are as for :func:`freeze_split`. Whole numbers of which some are
    too rare to reach every fold, such as counts, are not stratified unless you ask.
    """
    X, y = check_table(X, y)
    counts = pd.Series(y).value_counts()
    if stratify is None:
        may_be_counts = pd.api.types.is_numeric_dtype(counts.index) and len(counts) > 2
        stratify = holds_classes(y) and not (may_be_counts and counts.min() < folds)
    if stratify and counts.min() < folds:
        raise too_rare(counts, f"{folds} folds")
    kind = StratifiedKFold if stratify else KFold
    if groups is not None:
        check_order(groups, "groups", X if isinstance(X, pd.DataFrame) else y)
        groups = pd.factorize(per_row(groups, "groups", y))[0]
        kind = StratifiedGroupKFold if stratify else GroupKFold
    splitter, splits = kind(folds, shuffle=True, random_state=check_seed(seed)), []
    for k, (train, validation) in enumerate(splitter.split(X, y, groups), start=1):
        method = f"fold {k} of {folds}" + ", by group" * (groups is not None)
        splits.append(_build(X, y, [train, validation, train[:0]], method, seed, groups))
    return splits


def official_split(
    *, train: tuple[Any, Any], test: tuple[Any, Any], validation: Any = 0.2, seed: int | None = None
) -> Split:
    """Use the training and test rows that came with a data set, each given as (X, y).

    ``validation`` is a third pair, or the share of the training rows to set aside by ``seed``.

    Examples
    --------
    >>> import numpy as np
    >>> import seedlab
    >>> X, y = np.arange(100).reshape(-1, 1), np.array([0, 1] * 50)
    >>> split = seedlab.official_split(train=(X[:80], y[:80]), test=(X[80:], y[80:]), seed=1)
    >>> len(split.train), len(split.validation), len(split.test)
    (64, 16, 20)
    """
    given = [train, test] if isinstance(validation, Real) else [train, validation, test]
    if not all(isinstance(pair, tuple | list) and len(pair) == 2 for pair in given):
        raise ValueError("Give each part as a pair of features and target, as in train=(X, y).")
    features, targets = zip(*(check_table(*pair) for pair in given), strict=True)
    if len({(X.shape[1:], tuple(getattr(X, "columns", ()))) for X in features}) > 1:
        raise ValueError("The parts have different columns; give each the same, in one order.")
    X, y = _end_to_end(features), _end_to_end(targets)
    parts = np.split(np.arange(len(y)), np.cumsum([len(each) for each in targets[:-1]]))
    if isinstance(validation, Real):
        share = float(validation)
        inner = freeze_split(
            parts[0], np.asarray(targets[0]), seed=seed, sizes=(1 - share, share, 0)
        )
        parts = [inner.train.X, inner.validation.X, parts[1]]
    return _build(X, y, parts, "official", seed)


def _end_to_end(tables: Sequence[Any]) -> Any:
    if all(isinstance(table, pd.DataFrame | pd.Series) for table in tables):
        return pd.concat(tables)
    return sparse.vstack(tables).tocsr() if sparse.issparse(tables[0]) else np.concatenate(tables)


def resplit(
    split: Split, X: Any, y: Any, *, seed: int, stratify: bool, groups: Any = None
) -> Split:
    """Deal the training and validation rows out again. The test rows stay shut, where they are."""
    rest = np.sort(np.concatenate([split.train.positions, split.validation.positions]))
    share = len(split.train) / len(rest)
    if groups is not None:  # sizes then counts groups
        groups = pd.factorize(np.asarray(groups))[0]
        share = len(set(groups[split.train.positions])) / len(set(groups[rest]))
    inner = freeze_split(
        rest,
        np.asarray(y)[rest],
        seed=seed,
        sizes=(share, 1 - share, 0),
        stratify=stratify,
        groups=_take(groups, rest),
    )
    parts = [inner.train.X, inner.validation.X, split.test.positions]
    return _build(X, y, parts, split.method, seed, groups)


def _build(
    X: Any, y: Any, parts: list[Positions], method: str, seed: int | None, groups: Any = None
) -> Split:
    train, validation, test = (
        Part(_take(X, rows), _take(y, rows), rows, _take(groups, rows), method == BY_TIME)
        for rows in parts
    )
    return Split(train, validation, test, method, seed and int(seed), fingerprint(X, y))


def _take(table: Any, rows: Positions) -> Any:
    return None if table is None else getattr(table, "iloc", table)[rows]
