from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.datasets import load_breast_cancer
from sklearn.metrics import balanced_accuracy_score
from sklearn.preprocessing import StandardScaler

from seedlab import Network

from . import Wrong, expect


def _mean_shared(seed: int, replace: bool = False, pairs: int = 200) -> float:
    rng = np.random.default_rng(seed)
    picks = [set(rng.choice(600, size=120, replace=replace)) for _ in range(2 * pairs)]
    return float(np.mean([len(a & b) for a, b in zip(picks[::2], picks[1::2], strict=True)]))


def exercise_1(answer: Any, seeds: list[int]) -> str:
    right = _mean_shared(seeds[0])
    expect(
        answer,
        right,
        "Make one generator from SEEDS[0], pick twice in each of 200 rounds, and take the mean.",
        (120, "That is a whole holdout. Two generators with one seed pick the same rows."),
        (_mean_shared(seeds[0], replace=True), "That can pick a row twice. Pass replace=False."),
        (
            _mean_shared(seeds[0], pairs=1),
            "That is the first round's count. Make the generator once, above the loop.",
        ),
        (240 - right, "That counts the rows in either holdout. Count those in both."),
        (120 - right, "That counts the rows in one holdout but not the other."),
    )
    return "Two holdouts picked blindly share about a fifth of their rows."


def exercise_2(answer: Any, seeds: list[int], model: Network, X: pd.DataFrame, y: pd.Series) -> str:
    if not hasattr(answer, "predict_proba"):
        raise Wrong("Give the model itself, as make_model returns it, after fitting.")
    if not hasattr(answer, "classes_"):
        raise Wrong("That model is not fitted yet. Call fit on X_train and y_train.")
    theirs = clone(model).set_params(random_state=np.random.RandomState(seeds[0]))
    first, second, third = (theirs.fit(X, y).predict_proba(X) for _ in range(3))
    expect(
        answer.predict_proba(X),
        third,
        "Make one RandomState from SEEDS[0], in this cell, and use it for exactly three fits.",
        (first, "That is their first model. The generator must carry on from fit to fit."),
        (second, "That is their second model. They trained once more."),
    )
    return "That is their third model."


@cache
def _tumour_score(seed: int, leave_out: int | None = None) -> float:
    X, y = load_breast_cancer(return_X_y=True)
    X = StandardScaler().fit(X[:400]).transform(X)
    kept = [row for row in range(400) if row != leave_out]
    model = Network(
        hidden_layer_sizes=(24,),
        batch_size=32,
        early_stopping=True,
        validation_fraction=0.2,
        n_iter_no_change=18,
        random_state=seed,
    ).fit(X[kept], y[kept])
    return balanced_accuracy_score(y[400:], model.predict(X[400:]))


def exercise_3(answer: Any, seeds: list[int]) -> str:
    if not isinstance(answer, pd.DataFrame) or not {"new seed", "one row less"} <= set(answer):
        raise Wrong('Give a DataFrame with the columns "new seed" and "one row less".')
    new_seed = [_tumour_score(seed) for seed in seeds]
    unchanged = [new_seed[0]] * 8
    expect(
        answer["new seed"],
        new_seed,
        'For "new seed", fit the scaler and make_model on the first 400 rows, and find the '
        "balanced accuracy on the rest.",
        (unchanged, '"new seed" has the score of SEEDS[0] eight times. Use each seed in turn.'),
    )
    expect(
        answer["one row less"],
        [_tumour_score(seeds[0], row) for row in range(8)],
        'For "one row less", keep SEEDS[0] and the scaler, and leave out one of rows 0 to 7.',
        (unchanged, '"one row less" has the score with every row kept, eight times over.'),
    )
    return "Those are the sixteen scores. Now compare your plot and claim with the solution's."
