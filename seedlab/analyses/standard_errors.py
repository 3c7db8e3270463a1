"""How uncertain a difference between two means is, for each thing that it should generalise over.

Each function returns the variance of the difference, and the degrees of freedom of that estimate.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from seedlab.analyses.intervals import corrected_variance, sample_variance
from seedlab.analyses.variance import mean_squares
from seedlab.runs.metrics import Metric
from seedlab.runs.predictions import Predictions

Term = tuple[float, float]  # a variance, and its degrees of freedom
_RESAMPLES = 200


def over_seeds(samples: Sequence[NDArray]) -> Term:
    """Welch's method for two samples of scores. For one sample of differences, the paired t."""
    return _add(_seed_terms(samples))


def over_seeds_and_rows(samples: Sequence[NDArray], by_row: Sequence[NDArray]) -> Term:
    """Add the luck of the rows, given runs × rows tables that sum to the difference."""
    n_rows = by_row[0].shape[1]
    terms = [(sample_variance(sum(table.mean(axis=0) for table in by_row)) / n_rows, n_rows - 1.0)]
    for table in by_row:  # noise of single runs on single rows is already in the seed terms
        squares, df = mean_squares(table)
        terms.append((-squares[2] / table.size, df[2]))
    return _add(_seed_terms(samples) + (terms if sum(v for v, _ in terms) > 0 else []))


def over_resampled_rows(
    samples: Sequence[NDArray], metric: Metric, baseline: Predictions, candidate: Predictions
) -> Term:
    """For a metric that is no mean over rows. It counts some noise twice, so it errs wide."""
    units = pd.Series(_units(baseline)).groupby(_units(baseline)).indices
    members, rng, differences = list(units.values()), np.random.default_rng(0), []
    for _ in range(_RESAMPLES):
        rows = rng.integers(len(members), size=len(members))
        if baseline.groups is not None:
            rows = np.concatenate([members[unit] for unit in rows])
        before, after = (metric.score(each.of_rows(rows)).mean() for each in (baseline, candidate))
        differences.append(after - before)
    defined = np.array(differences)[np.isfinite(differences)]  # a resample can lack a class
    return _add([*_seed_terms(samples), (sample_variance(defined), len(members) - 1)])


def over_splits(differences: NDArray, holdout_ratio: float) -> Term:
    return corrected_variance(differences, holdout_ratio), len(differences) - 1


def row_table(metric: Metric, predictions: Predictions) -> NDArray:
    """A runs × rows table whose plain mean is each run's score. A group counts as one row."""
    assert metric.per_row
    values, weights = metric.per_row(predictions).astype(float), metric.weights(predictions)
    scores = values @ weights
    # Balanced accuracy fixes each class's weight, so only variation inside a class is luck.
    classes = predictions.truth if metric.balanced else np.zeros(len(weights))
    for k in np.unique(classes):
        values[:, classes == k] -= values[:, classes == k].mean(axis=1, keepdims=True)
    values *= weights
    if predictions.groups is not None:
        values = pd.DataFrame(values.T).groupby(predictions.groups).sum().to_numpy().T
    return scores[:, None] + values * values.shape[1]


def _units(predictions: Predictions) -> NDArray:
    return np.arange(len(predictions.truth)) if predictions.groups is None else predictions.groups


def _seed_terms(samples: Sequence[NDArray]) -> list[Term]:
    return [(sample_variance(scores) / len(scores), len(scores) - 1) for scores in samples]


def _add(terms: list[Term]) -> Term:
    """Satterthwaite's degrees of freedom for a sum of variances."""
    total = sum(variance for variance, _ in terms)
    if not total > 0:
        return 0.0, np.nan
    return total, 1 / sum((variance / total) ** 2 / df for variance, df in terms)
