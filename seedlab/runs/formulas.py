"""The formula of each built-in metric, written to score every run at once."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from seedlab.runs.predictions import Predictions


def mean_per_run(values: NDArray) -> NDArray:
    """Laid out run by run, a run's sum is the same to the last bit whoever is beside it."""
    return np.ascontiguousarray(values, dtype=float).mean(axis=1)


def correct(p: Predictions) -> NDArray:
    return p.predicted == p.truth


def outcome(p: Predictions) -> NDArray:
    return p.predicted


def log_loss(p: Predictions) -> NDArray:
    given_to_truth = p.need_probabilities("log_loss")[:, np.arange(len(p.truth)), p.truth]
    tiny = np.finfo(given_to_truth.dtype).eps  # scikit-learn's floor, which keeps it finite
    return -np.log(given_to_truth.clip(tiny, 1 - tiny).astype(float))


def brier(p: Predictions) -> NDArray:
    probabilities = p.need_probabilities("brier_score_loss")
    n_classes = probabilities.shape[2]
    squared = ((probabilities - np.eye(n_classes)[p.truth]) ** 2).sum(axis=2)
    return squared / 2 if n_classes == 2 else squared


def squared_error(p: Predictions) -> NDArray:
    return (p.predicted - p.truth) ** 2


def absolute_error(p: Predictions) -> NDArray:
    return np.abs(p.predicted - p.truth)


def root_mean_squared_error(p: Predictions) -> NDArray:
    return np.sqrt(mean_per_run(squared_error(p)))


def r2(p: Predictions) -> NDArray:
    return 1 - mean_per_run(squared_error(p)) / (p.truth.var() or np.nan)


def roc_auc(p: Predictions) -> NDArray:
    """How often a row of a class outranks a row outside it, averaged over classes."""
    probabilities, areas = p.confidence("roc_auc"), []
    for k in [1] if probabilities.shape[2] == 2 else np.unique(p.truth):
        inside, outside = (
            np.sort(probabilities[:, rows, k]) for rows in (p.truth == k, p.truth != k)
        )
        beaten = [  # the two sides differ only on ties, which so count half
            sum(others.searchsorted(ours, side).sum() for side in ("left", "right")) / 2
            for ours, others in zip(inside, outside, strict=True)
        ]
        areas.append(np.array(beaten) / (inside.shape[1] * outside.shape[1] or np.nan))
    return mean_per_run(np.column_stack(areas))


def positive_class(p: Predictions, name: str) -> int:
    labels = [] if p.classes is None else [str(label).lower() for label in p.classes]
    found = [k for k, label in enumerate(labels) if label in ("1", "1.0", "true", "yes")]
    if len(labels) != 2 or len(found) != 1:
        raise ValueError(
            f"{name} needs two classes, one of them 1, True or 'yes'; recode y that way, "
            "or use a metric that treats classes alike, such as 'f1_macro'."
        )
    return found[0]


def of_positives(name: str, p: Predictions) -> NDArray:
    """Hits as a share of the rows flagged (precision), of the real ones (recall), or of both."""
    positive = positive_class(p, name)
    flagged, real = p.predicted == positive, p.truth == positive
    weight = {"precision": 1, "recall": 0, "f1": 0.5}[name]
    base = weight * flagged.sum(axis=1) + (1 - weight) * real.sum()
    return (flagged & real).sum(axis=1) / np.maximum(base, 0.5)  # no positives score 0


def average_precision(p: Predictions) -> NDArray:
    k = positive_class(p, "average_precision")
    probabilities = p.confidence("average_precision")[:, :, k]
    real = p.truth == k
    return np.array([scikit_learn("average_precision_score", real, run) for run in probabilities])


def run_by_run(
    function: Callable[..., float], probabilities: bool | None, p: Predictions
) -> NDArray:
    if probabilities is None and p.classes is not None:
        raise ValueError(
            "A metric's second argument is named like a probability, but names prove nothing; "
            "say which it needs with seedlab.metric(function, probabilities=True) or False."
        )
    outputs = p.need_probabilities("This metric") if probabilities else p.decode(p.predicted)
    if probabilities and outputs.shape[2] == 2:
        outputs = outputs[:, :, 1]
    return np.array([function(p.decode(p.truth), output) for output in outputs], dtype=float)


def scikit_learn(function: str, *arguments: Any, **options: Any) -> float:
    import sklearn.metrics  # slow, and not needed to summarise a file of scores

    return getattr(sklearn.metrics, function)(*arguments, **options)
