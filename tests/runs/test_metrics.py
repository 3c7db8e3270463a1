import numpy as np
import pandas as pd
import pytest
import sklearn.metrics
from hypothesis import given
from hypothesis import strategies as st
from sklearn.datasets import load_diabetes, load_iris
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor

import seedlab
from seedlab.runs.directions import higher_is_better
from seedlab.runs.metrics import BUILT_IN
from seedlab.runs.predictions import Predictions

BINARY_ONLY = {"f1", "precision", "recall", "average_precision"}


@pytest.mark.parametrize("task", ["binary", "multiclass", "regression"])
def test_every_metric_equals_scikit_learns_scorer(task):
    X, y = (load_diabetes if task == "regression" else load_iris)(return_X_y=True)
    if task != "regression":
        X, y = X[:, :2], y == 1 if task == "binary" else np.array(["c", "a", "b"])[y]
    names = [
        name
        for name, metric in BUILT_IN.items()
        if (metric.needs == "quantities") == (task == "regression")
        and not (task == "multiclass" and name in BINARY_ONLY)
    ]
    forest = (RandomForestRegressor if task == "regression" else RandomForestClassifier)(4)
    split = seedlab.freeze_split(X, y, seed=0)
    runs = seedlab.sweep(forest, split, [1, 2], metrics=names, keep_models=True)
    for name in names:
        sign = 1 if BUILT_IN[name].higher_is_better else -1
        spelling = {"brier_score_loss": "brier_score", "roc_auc": "roc_auc_ovr"}.get(name, name)
        scorer = sklearn.metrics.get_scorer("neg_" * (sign < 0) + spelling)
        expected = [sign * scorer(m, split.validation.X, split.validation.y) for m in runs.models]
        assert runs.scores(name).tolist() == pytest.approx(expected, rel=1e-12), name


@given(st.integers(0, 10**6), st.integers(2, 5))
def test_weighted_row_values_add_up_to_the_score(seed, n_classes):
    rng = np.random.default_rng(seed)
    chances = rng.dirichlet(np.ones(n_classes), (3, 20))
    truth, classes = rng.integers(n_classes, size=20), np.arange(n_classes)
    stored = Predictions(pd.RangeIndex(20), truth, chances.argmax(2), chances, classes)
    for metric in BUILT_IN.values():
        if metric.per_row and metric.needs != "quantities":
            assert metric.per_row(stored) @ metric.weights(stored) == pytest.approx(
                metric.score(stored)
            )


def test_own_metrics_get_labels_or_probabilities_as_they_ask(split):
    def mean_chance(y_true, y_proba):
        return y_proba.mean()

    metrics = {
        "flagged": lambda y, predicted: predicted.mean(),
        "chance": mean_chance,
        "area": sklearn.metrics.roc_auc_score,
        "auc": "roc_auc",
    }
    runs = seedlab.sweep(RandomForestClassifier(3), split, [1, 2], metrics=metrics)
    assert np.allclose(runs.scores("flagged"), runs.labels().mean(axis=1))
    assert np.allclose(runs.scores("chance"), runs.probabilities().mean(axis=1))
    assert runs.scores("area").equals(runs.scores("auc"))
    assert runs.metric("flagged").higher_is_better is None


def test_f1_does_not_guess_which_class_is_positive():
    X, y = load_iris(return_X_y=True)
    split = seedlab.freeze_split(X, np.where(y == 0, "fraud", "ok"), seed=1)
    with pytest.raises(ValueError, match="f1_macro"):
        seedlab.sweep(RandomForestClassifier(2), split, [1], metrics="f1")


def test_direction_is_read_only_from_a_clear_name():
    assert all(higher_is_better(name) is m.higher_is_better for name, m in BUILT_IN.items())
    for unclear in ["neg_log_loss", "accuracy_drop", "acc_loss", "score", "glossary"]:
        assert higher_is_better(unclear) is None
