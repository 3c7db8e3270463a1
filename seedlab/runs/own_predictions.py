"""Check predictions that were made elsewhere, and bring them into the shape that Runs holds."""

from collections.abc import Mapping
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from seedlab.runs.metrics import Metric, default_metrics, resolve_metrics
from seedlab.runs.predictions import Output, Predictions, encode, from_probabilities
from seedlab.runs.row_matching import places
from seedlab.runs.table_checks import check_order, holds_classes, per_row


class NoPredictions(ValueError):
    """Training diverged, which is no mistake in how the predictions were given."""


def read_predictions(
    y: Any, predictions: Any, classes: Any, ids: Any, groups: Any, metrics: Any
) -> tuple[dict[str, list], dict[str, Metric], Predictions]:
    """Return the columns, metrics and predictions for Runs.assemble."""
    if not isinstance(predictions, Mapping) or not predictions:
        raise ValueError("predictions must be a dictionary with an entry per seed, as in {3: p}.")
    categories = getattr(getattr(y, "dtype", None), "categories", pd.Index([]))
    y, names, groups = _rows(y, ids, groups)
    arrays = {seed: _one_run(seed, each, names, classes) for seed, each in predictions.items()}
    finished = {seed: array for seed, array in arrays.items() if array is not None}
    if not finished:
        raise NoPredictions("Some predictions are missing, or are not finite numbers.")
    has_columns = next(iter(finished.values())).ndim == 2
    if has_columns and classes is None and not categories.is_monotonic_increasing:
        raise ValueError("y's categories are not sorted; give the columns' order as `classes`.")
    scorers = None if metrics is None else resolve_metrics(metrics)
    order = _classes(y, next(iter(finished.values())), classes, scorers)
    rows = Predictions.for_rows(names, y, None if order is None else np.sort(order), groups=groups)
    outputs = []
    for seed, array in finished.items():
        try:
            outputs.append(_output(array, order, named=classes is not None))
        except ValueError as error:
            raise ValueError(f"Seed {seed}: {error}") from None
    if len({len(output) for output in outputs}) > 1:
        raise ValueError("Some runs give labels and others probabilities; give one kind.")
    stored = rows.holding(outputs)
    errors = ["" if seed in finished else "some predictions are missing" for seed in arrays]
    seeds = [seed if isinstance(seed, Integral) else str(seed) for seed in arrays]
    usual = default_metrics(order is not None, stored.probabilities is not None)
    return {"seed": seeds, "error": errors}, scorers or resolve_metrics(usual), stored


def _rows(y: Any, ids: Any, groups: Any) -> tuple[NDArray, pd.Index, NDArray | None]:
    truth = as_array(y)
    if truth.ndim != 1:
        raise ValueError(f"y has the shape {truth.shape}; give one true value per row.")
    per_row(truth, "y", truth)
    names = y.index if isinstance(y, pd.Series) else pd.RangeIndex(len(truth), name="row")
    for name, values in [("ids", ids), ("groups", groups)]:
        check_order(values, name, y)
    if ids is not None:
        names = pd.Index(per_row(ids, "ids", truth))
        if names.has_duplicates:
            raise ValueError(f"ids lists {names[names.duplicated()][0]} twice; name each row once.")
    if groups is not None:
        groups = pd.factorize(per_row(groups, "groups", truth))[0]
    return truth, names, groups


def as_array(values: Any) -> NDArray:
    if hasattr(values, "detach"):  # a PyTorch tensor, wherever it lies
        values = values.detach().cpu()
        values = (
            values.float() if values.element_size() < 4 and values.is_floating_point() else values
        )
        values = values.numpy()
    elif isinstance(values, list | tuple) and values and hasattr(values[0], "detach"):
        values = [as_array(each) for each in values]
    array = np.array(values)
    if array.dtype == object and pd.api.types.infer_dtype(array.ravel()) == "floating":
        array = np.where(pd.isna(array), np.nan, array).astype(float)  # pandas' own floats
    elif array.dtype.kind == "S":
        array = array.astype(str)
    return array[:, 0] if array.shape[1:] == (1,) else array


def _one_run(seed: Any, values: Any, names: pd.Index, classes: Any) -> NDArray | None:
    """A run's predictions in the order of ``names``, or None if it failed."""
    if values is None:
        return None
    if isinstance(values, pd.Series | pd.DataFrame):
        counted = values.index.equals(pd.RangeIndex(len(values)))
        if counted and set(values.index) == set(names) and not values.index.equals(names):
            raise ValueError(
                f"Seed {seed}'s rows are numbered 0, 1, 2, which may or may not be the names of "
                "y's shuffled rows. Pass an array in y's order, or use .loc[y.index]."
            )
        if not counted:
            values = values.iloc[places(names, values.index, ("y", f"seed {seed}"))]
        if values.ndim == 2 and not values.columns.equals(pd.RangeIndex(values.shape[1])):
            values = _columns_in_order(values, classes)
    array = as_array(values)
    if array.ndim not in (1, 2) or len(array) != len(names):
        swapped = array.ndim == 2 and array.shape[1] == len(names)
        advice = "its axes are swapped, so transpose it" if swapped else "give one per row"
        raise ValueError(
            f"Seed {seed} has predictions of shape {array.shape} for {len(names)} rows; {advice}."
        )
    unusable = ~np.isfinite(array) if array.dtype.kind == "f" else pd.isna(array)
    return None if unusable.any() else array


def _columns_in_order(table: pd.DataFrame, classes: Any) -> pd.DataFrame:
    if classes is None and not table.columns.is_monotonic_increasing:
        raise ValueError("Say which class each column of probabilities is for, with `classes`.")
    return table[list(classes)] if classes is not None and set(classes) == set(table) else table


def _classes(y: NDArray, first: NDArray, given: Any, metrics: dict | None) -> NDArray | None:
    """The classes in the order of the probabilities' columns, or None for regression."""
    if given is not None:
        if len(set(given)) < len(given):
            raise ValueError("`classes` lists a class twice.")
        return np.asarray(given)
    present = np.unique(y)
    if first.ndim == 2:
        numbered = np.arange(first.shape[1])
        if len(present) != len(numbered) and not set(present) <= set(numbered):
            raise ValueError(
                f"y has {len(present)} classes but the probabilities have {len(numbered)} columns; "
                "say which class each is for, with `classes`."
            )
        return present if len(present) == len(numbered) else numbered
    needs = {metric.needs for metric in (metrics or {}).values()} - {None}
    if needs:
        return None if "quantities" in needs else present
    fractions = first.dtype.kind == "f" and (first % 1).any() and y.dtype.kind in "iuf"
    return present if holds_classes(y) and not (fractions and len(present) > 2) else None


def _output(array: NDArray, order: NDArray | None, named: bool) -> Output:
    if order is None:
        return {"predicted": encode(array, None)}
    if array.ndim == 1 and (array.dtype.kind != "f" or np.isin(array, order).all()):
        return {"predicted": encode(array, np.sort(order))}
    if array.ndim == 1:
        if len(order) != 2 or not (named or set(order) == {0, 1}):
            raise ValueError(
                "these are not labels from y. Give a column of probabilities per class, or name "
                "two `classes` if they are the second one's."
            )
        array = np.column_stack([1 - array, array])
    if array.shape[1] != len(order):
        raise ValueError(f"there are {array.shape[1]} columns for {len(order)} classes.")
    sums = array.sum(axis=1)
    if array.min() < 0 or np.abs(sums - 1).max() > 0.011:  # room for rounded values
        raise ValueError(
            f"these are not probabilities: they run from {array.min():.3g} to {array.max():.3g}, "
            f"and a row sums to {sums[np.abs(sums - 1).argmax()]:.3g}. If they are logits, apply "
            "softmax or sigmoid."
        )
    return from_probabilities(array, encode(order, np.sort(order)), len(order))
