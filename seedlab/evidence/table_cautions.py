"""What a table's rows and columns do to an audit. No remark quotes a feature's cell."""

import numpy as np
import pandas as pd

from seedlab.runs.remarks import Remark
from seedlab.runs.wording import count, listing

CERTAIN = 0.9  # a column that identifies, and predicts this well alone, is refused
_FEWEST_PAIRS = 20


def identifying_columns(X: pd.DataFrame, y: pd.Series, classify: bool) -> dict[str, float]:
    """Columns that tell rows or people apart, by how well each predicts the target on its own.

    With the rows sorted by such a column, neighbours share their target: 1 is always, 0 by luck.
    """
    found, target = {}, pd.factorize(y)[0] if classify else y.to_numpy(float)
    shuffled = np.random.default_rng(0).permutation(len(y))  # so that the file's order is no clue
    for name, column in X.items():
        numeric = pd.api.types.is_numeric_dtype(column)
        if column.nunique() < 10 or (numeric and (column.dropna() % 1).any()):
            continue
        codes = pd.factorize(column, sort=numeric)[0]
        order = shuffled[codes[shuffled].argsort(kind="stable")]
        order = order[codes[order] >= 0]
        same = np.diff(codes[order]) == 0
        within, between = (_agreement(target, order, pairs, classify) for pairs in (same, ~same))
        between *= numeric
        if same.mean() < 0.1:  # a value for each row
            strength = between
        elif within > 0.98:  # a value for each person, whose rows all share one target
            strength = within
        else:  # a real quantity is about as telling from one value to the next as within one
            strength = (
                min(within - between, CERTAIN - 0.01) if (~same).sum() >= _FEWEST_PAIRS else 0
            )
        if strength > 0.4:
            found[str(name)] = strength
    return found


def _agreement(target: np.ndarray, order: np.ndarray, pairs: np.ndarray, classify: bool) -> float:
    first, second = target[order[:-1][pairs]], target[order[1:][pairs]]
    if len(first) < _FEWEST_PAIRS:
        return 0.0
    if not classify:
        return 1 - np.mean((first - second) ** 2) / (2 * target.var())
    by_luck = ((np.bincount(target) / len(target)) ** 2).sum()
    return (np.mean(first == second) - by_luck) / (1 - by_luck)


def giveaways(X: pd.DataFrame, y: pd.Series, classify: bool) -> list[Remark]:
    """A caution for each feature that is the target in another form."""
    remarks = []
    for name, column in X.items():
        if classify:  # each of its few values goes with one class
            few_values = column.nunique() * 10 <= len(y)
            gives_away = few_values and y.groupby(column, dropna=False).nunique().max() == 1
        else:
            varies = pd.api.types.is_numeric_dtype(column) and column.nunique() > 1
            gives_away = varies and abs(column.corr(y)) > 0.9999
        if gives_away:
            text = f"{name!r} alone gives the target away. If it is a leak, pass it as `drop`."
            remarks.append(Remark("caution", text))
    return remarks


def copies(cells: pd.DataFrame) -> pd.Series | None:
    """A number per set of identical rows, if there are far more of them than luck would give."""
    if cells.empty or not cells.duplicated().any():
        return None
    numbers = cells.groupby(list(cells), dropna=False, sort=False).ngroup()
    sizes = numbers.value_counts()
    # With few possible rows, such as two yes/no columns give, different people must coincide.
    shares = [(cells[name].value_counts(normalize=True, dropna=False) ** 2).sum() for name in cells]
    by_luck = np.prod(shares) * len(cells) * (len(cells) - 1)
    enough_left = len(sizes) >= 15 and sizes.max() < 0.2 * len(cells)
    return numbers if (sizes * (sizes - 1)).sum() > 10 * by_luck and enough_left else None


def class_counts(y: pd.Series, scored: pd.Series) -> Remark:
    everywhere, here = y.value_counts(), scored.value_counts()
    counts = [f"{name}: {n:,} ({here.get(name, 0):,})" for name, n in everywhere.items()]
    shown = (
        counts if len(counts) <= 20 else [*counts[:10], f"{len(counts) - 15} others", *counts[-5:]]
    )
    return Remark("input", f"Rows per class, with those scored in brackets. {'; '.join(shown)}.")


def feature_remarks(X: pd.DataFrame, identifying: list[str], doubtful: list[str]) -> list[Remark]:
    remarks, missing = [], X.isna().sum().sum()
    if missing:
        remarks.append(
            Remark("input", f"{count(missing, 'missing cell')}, handled inside the pipeline.")
        )
    if doubtful:
        text = f"In {listing(doubtful)}, labels that are spelt almost alike count as different."
        remarks.append(Remark("caution", f"{text} `spellings='same'` merges them."))
    for name in identifying:
        text = f"{name!r} tells rows or people apart, and predicts the target on its own."
        remarks.append(
            Remark("caution", f"{text} If it is an identifier, the scores are inflated.")
        )
    return remarks
