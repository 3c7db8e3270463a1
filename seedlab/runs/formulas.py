"""The formula of each built-in metric, written to score every run at once."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from seedlab.runs.predictions import Predictions


def correct(p: Predictions) -> NDArray:
    return p.predicted == p.truth


def log_loss(p: Predictions) -> NDArray:
    given_to_truth = p.need_probabilities("log_loss")[:, np.arange(len(p.truth)), p.truth]
    tiny = np.finfo(float).eps  # scikit-learn's floor, which keeps the logarithm finite
    return -np.log(given_to_truth.clip(tiny, 1 - tiny))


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
    return np.sqrt(squared_error(p).mean(axis=1))


def r2(p: Predictions) -> NDArray:
    return 1 - squared_error(p).mean(axis=1) / (p.truth.var() or np.nan)


def roc_auc(p: Predictions) -> NDArray:
    """How often a row of a class outranks a row outside it, averaged over classes."""
    probabilities, areas = p.need_probabilities("roc_auc"), []
    for k in [1] if probabilities.shape[2] == 2 else np.unique(p.truth):
        inside, outside = (
            np.sort(probabilities[:, rows, k]) for rows in (p.truth == k, p.truth != k)
        )
        beaten = [  # the two sides differ only on ties, which so count half
            sum(others.searchsorted(ours, side).sum() for side in ("left", "right")) / 2
            for ours, others in zip(inside, outside, strict=True)
        ]
        areas.append(np.array(beaten) / (inside.shape[1] * outside.shape[1] or np.nan))
    return np.mean(areas, axis=0)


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
    probabilities = p.need_probabilities("average_precision")[:, :, k]
    real = p.truth == k
    return np.array([scikit_learn("average_precision_score", real, run) for run in probabilities])


def run_by_run(function: Callable[..., float], probabilities: bool, p: Predictions) -> NDArray:
    outputs = p.need_probabilities("This metric") if probabilities else p.decode(p.predicted)
    if probabilities and outputs.shape[2] == 2:
        outputs = outputs[:, :, 1]
    return np.array([function(p.decode(p.truth), output) for output in outputs], dtype=float)


def scikit_learn(function: str, *arguments: Any, **options: Any) -> float:
    import sklearn.metrics  # slow, and not needed to summarise a file of scores

    return getattr(sklearn.metrics, function)(*arguments, **options)
