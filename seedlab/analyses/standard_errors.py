"""How uncertain a difference between two means is, for each thing that it should generalise over.

Each source of luck gives one or more terms: a variance, and the degrees of freedom behind it.
"""

from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from seedlab.analyses.intervals import Interval, sample_variance, t_interval
from seedlab.analyses.variance import mean_squares
from seedlab.runs.directions import bounds
from seedlab.runs.metrics import Metric
from seedlab.runs.predictions import Predictions

Term = tuple[float, float]
TIME_BLOCKS = 4
_RESAMPLES = 200


def add(terms: Sequence[Term]) -> Term:
    """A sum of variances, with Satterthwaite's degrees of freedom."""
    total = sum(variance for variance, _ in terms)
    if not total > 0:
        return 0.0, np.nan
    return total, 1 / sum((variance / total) ** 2 / df for variance, df in terms if variance)


def seed_terms(samples: Sequence[NDArray]) -> list[Term]:
    """Welch's method for two samples of scores. For one sample of differences, the paired t."""
    return [(sample_variance(scores) / len(scores), len(scores) - 1) for scores in samples]


def row_terms(
    metric: Metric, old: Predictions, new: Predictions, *, paired: bool, with_seeds: bool
) -> list[Term]:
    """The luck of the rows. ``with_seeds`` leaves out what the seed terms already hold."""
    units = independent_units(old)
    n_units = units.max() + 1
    if n_units < 2:
        raise ValueError("One row or group cannot show how rows vary; add more, or compare seeds.")
    df = _degrees_of_freedom(metric, old, units)
    if metric.per_row is None:  # this counts some noise twice, so it errs wide
        vary_rows = _resampled if n_units == len(units) else _leaving_groups_out
        return [(vary_rows(metric, old, new, units), df)]

    before, after = _influence(metric, old, units), _influence(metric, new, units)
    terms = [(sample_variance(after.mean(axis=0) - before.mean(axis=0)) / n_units, df)]
    tables = [after - before] if paired else [before, after]
    for table in tables if with_seeds else []:
        noise_of_one_run_on_one_unit = mean_squares(table)[0][2]
        terms.append((-noise_of_one_run_on_one_unit / table.size, (len(table) - 1) * df))
    return terms if sum(variance for variance, _ in terms) > 0 else []


def interval_over_rows(metric: Metric, stored: Predictions) -> Interval:
    """For these very models, on new rows. The metric must be a mean over rows."""
    units = independent_units(stored)
    variance = sample_variance(_influence(metric, stored, units).mean(axis=0)) / (units.max() + 1)
    scores = metric.score(stored)
    low, high = t_interval(scores.mean(), variance, _degrees_of_freedom(metric, stored, units))
    return Interval(*np.clip([low, high], *bounds(metric.name, scores)))


def _degrees_of_freedom(metric: Metric, rows: Predictions, units: NDArray) -> float:
    """A few large units count for less than their number."""
    shares = np.bincount(units, metric.weights(rows))
    return max(1 / (shares**2).sum() - 1, 0.5)


def independent_units(rows: Predictions) -> NDArray:
    """Number each row's unit: its group, its block of time, or else the row itself."""
    n = len(rows.truth)
    if rows.groups is not None:
        return pd.factorize(rows.groups, sort=True)[0]
    if rows.in_time_order:  # neighbouring rows are alike, but long stretches much less so
        return np.arange(n) * min(TIME_BLOCKS, n) // n
    return np.arange(n)


def _influence(metric: Metric, predictions: Predictions, units: NDArray) -> NDArray:
    """Runs × units: how far leaving a unit out moves a run's score, times the units left."""
    assert metric.per_row
    values = metric.per_row(predictions).astype(float, order="F")  # the order that _sum_by needs
    # Balanced accuracy fixes each class's weight, so only variation inside a class is luck.
    classes = predictions.truth.astype(int) if metric.balanced else np.zeros(len(units), int)
    class_sizes = np.bincount(classes)[classes]
    class_means = _sum_by(classes, values) / np.maximum(np.bincount(classes), 1)
    cells = pd.factorize(units * (classes.max() + 1) + classes)[0]
    rows_left = np.maximum(class_sizes - np.bincount(cells)[cells], 1)
    values -= class_means[:, classes] if metric.balanced else class_means
    weights = metric.weights(predictions) * class_sizes / rows_left * units.max()
    return _sum_by(units, values, weights)


def _sum_by(labels: NDArray, values: NDArray, weights: NDArray | None = None) -> NDArray:
    """Add up the columns that share a label."""
    weights = np.ones(len(labels)) if weights is None else weights
    membership = sparse.csc_array((weights, labels, np.arange(len(labels) + 1)))
    return (membership @ values.T).T


def _resampled(metric: Metric, old: Predictions, new: Predictions, units: NDArray) -> float:
    rng = np.random.default_rng(0)
    resamples = (rng.integers(len(units), size=len(units)) for _ in range(_RESAMPLES))
    return sample_variance(_differences(metric, old, new, resamples))


def _leaving_groups_out(
    metric: Metric, old: Predictions, new: Predictions, units: NDArray
) -> float:
    """The jackknife. With many groups, several are left out at a time."""
    batches = units % _RESAMPLES
    the_rest = (np.flatnonzero(batches != k) for k in range(batches.max() + 1))
    differences = _differences(metric, old, new, the_rest)
    return float(differences.var()) * batches.max() if len(differences) > 1 else np.nan


def _differences(
    metric: Metric, old: Predictions, new: Predictions, row_sets: Iterable[NDArray]
) -> NDArray:
    found = []
    for rows in row_sets:
        found.append(
            metric.score(new.of_rows(rows)).mean() - metric.score(old.of_rows(rows)).mean()
        )
    return np.array(found)[np.isfinite(found)]  # a set of rows can lack a class
