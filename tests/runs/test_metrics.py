import numpy as np
import pandas as pd
import pytest
import sklearn.metrics
from hypothesis import given
from hypothesis import strategies as st
from sklearn.datasets import load_diabetes, load_iris
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.linear_model import RidgeClassifier
from sklearn.neural_network import MLPClassifier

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
        "chance": seedlab.metric(mean_chance, probabilities=True),
        "area": sklearn.metrics.roc_auc_score,
        "auc": "roc_auc",
    }
    runs = seedlab.sweep(RandomForestClassifier(3), split, [1, 2], metrics=metrics)
    assert np.allclose(runs.scores("flagged"), runs.labels().mean(axis=1))
    assert np.allclose(runs.scores("chance"), runs.probabilities().mean(axis=1))
    assert runs.scores("area").equals(runs.scores("auc"))
    assert runs.metric("flagged").higher_is_better is None
    with pytest.raises(ValueError, match="probabilities=True"):
        seedlab.sweep(RandomForestClassifier(3), split, [1], metrics=mean_chance)


@pytest.mark.parametrize("n_classes", [None, 2, 60])
def test_a_runs_score_is_the_same_to_the_last_bit_alone_or_in_a_batch(n_classes):
    rng = np.random.default_rng(0)
    y = np.arange(600) % n_classes if n_classes else rng.random(600)
    draws = rng.dirichlet(np.ones(n_classes), (9, 600)) if n_classes else rng.random((9, 600))
    names = [
        name
        for name, metric in BUILT_IN.items()
        if (metric.needs == "quantities") == (not n_classes)
        and not (n_classes == 60 and name in BINARY_ONLY)
    ]
    batch = seedlab.Runs.from_predictions(y, dict(enumerate(draws)), metrics=names)
    for seed, draw in enumerate(draws):
        alone = seedlab.Runs.from_predictions(y, {seed: draw}, metrics=names)
        assert alone.table.iloc[0].equals(batch.table.iloc[seed])


def test_log_loss_of_float32_probabilities_is_scikit_learns(split):
    X, y = split.train.X.to_numpy(np.float32), split.train.y.to_numpy()
    small = seedlab.freeze_split(X, y, seed=1)
    runs = seedlab.sweep(MLPClassifier(5, max_iter=3), small, [1], keep_models=True)
    probabilities = runs.models[0].predict_proba(small.validation.X)
    assert probabilities.dtype == np.float32 and probabilities.min() == 0
    expected = sklearn.metrics.log_loss(small.validation.y, probabilities)
    assert runs.scores("log_loss").item() == pytest.approx(expected, rel=1e-5)


@pytest.mark.parametrize("name", ["roc_auc", "average_precision"])
def test_ranking_metrics_take_a_decision_function(split, name):
    runs = seedlab.sweep(RidgeClassifier(), split, [1], metrics=name, keep_models=True)
    scorer = sklearn.metrics.get_scorer(name)
    expected = scorer(runs.models[0], split.validation.X, split.validation.y)
    assert runs.scores().item() == pytest.approx(expected)
    assert seedlab.ensemble(runs).table[name]["ensemble"] == pytest.approx(expected)


def test_f1_does_not_guess_which_class_is_positive():
    X, y = load_iris(return_X_y=True)
    split = seedlab.freeze_split(X, np.where(y == 0, "fraud", "ok"), seed=1)
    with pytest.raises(ValueError, match="f1_macro"):
        seedlab.sweep(RandomForestClassifier(2), split, [1], metrics="f1")


def test_direction_is_read_only_from_a_clear_name():
    assert all(higher_is_better(name) is m.higher_is_better for name, m in BUILT_IN.items())
    for unclear in [
        "neg_log_loss",
        "accuracy_drop",
        "acc_loss",
        "score",
        "glossary",
        "1-accuracy",
        "time_to_accuracy",
        "accuracy_rank",
        "loss_scale",
        "100 - f1",
    ]:
        assert higher_is_better(unclear) is None
    for name in ["MNLI dev acc.", "eval/top-1 accuracy", "exact_match,none", "acc_norm", "rougeL"]:
        assert higher_is_better(name)
