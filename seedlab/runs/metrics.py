"""Metrics: the built-in ones by scikit-learn's names, and your own."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from seedlab.runs import formulas
from seedlab.runs.predictions import Predictions
from seedlab.runs.wording import suggest

Formula = Callable[[Predictions], NDArray]


@dataclass(frozen=True)
class Metric:
    """A named way to score runs. Make your own with :func:`metric`."""

    name: str
    higher_is_better: bool | None = None
    needs: str | None = None  # "labels", "probabilities" or "quantities"
    per_row: Formula | None = None  # (runs, rows), where the score is a mean over rows
    balanced: bool = False  # whether that mean gives each class the same weight
    whole: Formula | None = None  # (runs,), where it is not
    formula: str | None = None  # its key in FORMULAS, by which a saved file finds it again

    @property
    def has_formula(self) -> bool:
        return bool(self.per_row or self.whole)

    def weights(self, predictions: Predictions) -> NDArray:
        truth = predictions.truth
        weights = 1 / np.bincount(truth)[truth] if self.balanced else np.ones(len(truth))
        return weights / weights.sum()

    def score(self, predictions: Predictions) -> NDArray:
        """Return one score per run."""
        if self.needs and (self.needs == "quantities") != (predictions.classes is None):
            task, example = ("regression", "r2")
            if predictions.classes is not None:
                task, example = ("classification", "accuracy")
            raise ValueError(f"{self.name} does not apply to {task}; try {example!r}.")
        if self.whole:
            return self.whole(predictions)
        if self.per_row is None:
            raise ValueError(f"{self.name} came without a formula, so it cannot be recomputed.")
        values, truth = self.per_row(predictions), predictions.truth
        if self.balanced:
            per_class = [formulas.mean_per_run(values[:, truth == k]) for k in np.unique(truth)]
            values = np.column_stack(per_class)
        return formulas.mean_per_run(values)


def _borrowed(name: str, higher: bool, needs: str, function: str, **options: Any) -> Metric:
    scorer = partial(formulas.scikit_learn, function, **options)
    return Metric(name, higher, needs, whole=partial(formulas.run_by_run, scorer, False))


BUILT_IN = {
    each.name: replace(each, formula=each.name)
    for each in [
        Metric("accuracy", True, "labels", formulas.correct),
        Metric("balanced_accuracy", True, "labels", formulas.correct, balanced=True),
        Metric("log_loss", False, "probabilities", formulas.log_loss),
        Metric("brier_score_loss", False, "probabilities", formulas.brier),
        Metric("roc_auc", True, "probabilities", whole=formulas.roc_auc),
        Metric("average_precision", True, "probabilities", whole=formulas.average_precision),
        *(
            Metric(name, True, "labels", whole=partial(formulas.of_positives, name))
            for name in ("f1", "precision", "recall")
        ),
        *(
            _borrowed(
                f"{name}_{how}", True, "labels", f"{name}_score", average=how, zero_division=0
            )
            for name in ("f1", "precision", "recall")
            for how in ("macro", "weighted")
        ),
        _borrowed("matthews_corrcoef", True, "labels", "matthews_corrcoef"),
        Metric("mean_squared_error", False, "quantities", formulas.squared_error),
        Metric("mean_absolute_error", False, "quantities", formulas.absolute_error),
        Metric(
            "root_mean_squared_error", False, "quantities", whole=formulas.root_mean_squared_error
        ),
        Metric("r2", True, "quantities", whole=formulas.r2),
        _borrowed("median_absolute_error", False, "quantities", "median_absolute_error"),
    ]
}
OUTCOME = Metric("outcome", per_row=formulas.outcome, formula="outcome")
FORMULAS = BUILT_IN | {"outcome": OUTCOME}


def default_metrics(classifies: bool, has_probabilities: bool) -> list[str]:
    if not classifies:
        return ["mean_absolute_error", "r2"]
    return ["balanced_accuracy", "log_loss" if has_probabilities else "accuracy"]


def metric(
    function: Callable[..., float],
    *,
    name: str | None = None,
    higher_is_better: bool | None = None,
    probabilities: bool | None = None,
) -> Metric:
    """Turn ``function(y_true, y_pred)`` into a metric for :func:`sweep`.

    It receives what ``predict`` returns. With ``probabilities=True`` it receives probabilities
    instead: a column per sorted class, or only the second column if there are two. A function
    whose argument is named like a probability must be given True or False.

    Examples
    --------
    >>> import numpy as np
    >>> import seedlab
    >>> missed = seedlab.metric(lambda y, predicted: np.sum(y > predicted), name="missed",
    ...                 higher_is_better=False)
    >>> missed.name
    'missed'
    """
    if probabilities is None:
        second = "".join(list(inspect.signature(function).parameters)[1:2])
        probabilities = None if "prob" in second or "score" in second else False
    name = name or getattr(function, "__name__", "score").strip("<>")
    return Metric(
        name, higher_is_better, whole=partial(formulas.run_by_run, function, probabilities)
    )


def resolve_metrics(metrics: Any) -> dict[str, Metric]:
    """Accept a name, function or Metric, a list of them, or a dictionary that names them."""
    if isinstance(metrics, Mapping):
        resolved = [replace(_resolve(each), name=name) for name, each in metrics.items()]
    else:
        single = isinstance(metrics, str | Metric) or callable(metrics)
        resolved = [_resolve(each) for each in ([metrics] if single else metrics)]
    names = [each.name for each in resolved]
    taken = {"split", "seed", "status", "epochs", "error"}
    if not names or len(set(names) - taken) < len(names):
        raise ValueError(
            f"metrics are named {names}; give at least one, each with a name of its own "
            f"other than {', '.join(sorted(taken))}."
        )
    return dict(zip(names, resolved, strict=True))


def _resolve(wanted: Any) -> Metric:
    if isinstance(wanted, Metric):
        return wanted
    if hasattr(wanted, "_score_func"):
        raise ValueError("A scorer needs the model; pass its function(y_true, y_pred) instead.")
    if callable(wanted):
        name = getattr(wanted, "__name__", "")
        standard = getattr(wanted, "__module__", "").startswith("sklearn.metrics.")
        known = BUILT_IN.get(name.removesuffix("_score")) if standard else None
        return known or metric(wanted)
    if wanted in BUILT_IN:
        return BUILT_IN[wanted]
    raise ValueError(f"There is no metric {wanted!r}; {suggest(wanted, BUILT_IN)}")
