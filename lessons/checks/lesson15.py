from collections.abc import Mapping
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.datasets import load_diabetes
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import accuracy_score, balanced_accuracy_score
from sklearn.tree import DecisionTreeClassifier

import seedlab

from . import Wrong, expect


def exercise_1(answer: Any, by_row: seedlab.Split, supplier: NDArray) -> str:
    known, judged = supplier[by_row.train.positions], supplier[by_row.validation.positions]
    familiar = np.isin(judged, known)
    expect(
        answer,
        familiar.mean(),
        "Find the share of validation rows whose supplier has a training row.",
        (familiar.sum(), "That is a count. Divide it by the number of validation rows."),
        (familiar.mean() * 100, "That is a percentage. Give a share between 0 and 1."),
        (np.isin(known, judged).mean(), "That is a share of the training rows. Swap the two."),
        (np.isin(np.unique(judged), known).mean(), "That counts suppliers. Count rows."),
        (0, "No row is in both parts, but suppliers are. Compare suppliers, in by_row."),
    )
    return "Most of the validation rows come from a supplier that the model has met."


def exercise_2(answer: Any, archive: seedlab.Split) -> str:
    train, validation, columns = archive.train, archive.validation, list(archive.train.X)
    if not isinstance(answer, Mapping | pd.Series) or set(answer.keys()) != set(columns):
        raise Wrong("Expected a dictionary with one score for every column of X_archive.")
    balanced, plain, on_train = [], [], []
    for column in columns:
        tree = DecisionTreeClassifier(max_depth=1).fit(train.X[[column]], train.y)
        labels = tree.predict(validation.X[[column]])
        balanced.append(balanced_accuracy_score(validation.y, labels))
        plain.append(accuracy_score(validation.y, labels))
        on_train.append(balanced_accuracy_score(train.y, tree.predict(train.X[[column]])))
    expect(
        [answer[column] for column in columns],
        balanced,
        "The scores differ. Give each tree max_depth=1 and one column of the training rows.",
        (plain, "That is plain accuracy, which tree.score gives. Use balanced_accuracy_score."),
        (on_train, "Those are scores on the training rows. Score the validation rows."),
    )
    return "One column gives the answer away by itself."


def exercise_3(answer: Any) -> str:
    reported, fresh = _diabetes_scores()
    optimism = reported - fresh
    expect(
        answer,
        optimism,
        "Check the rows, the split seeds, the forest, and that the copies go at the end.",
        (reported, "Those are the reported scores. Subtract the fresh ones."),
        (-optimism, "The sign is reversed. Optimism is reported minus fresh."),
        (optimism[::-1], "The two numbers are right. Put the design that copies first in front."),
    )
    return "Both numbers match. Now compare your claim with the one in the solution."


def _with_copies(X: NDArray, y: NDArray) -> tuple[NDArray, NDArray]:
    return np.concatenate([X, X[y == 1]]), np.concatenate([y, y[y == 1]])


@cache
def _diabetes_scores() -> NDArray:
    """Mean reported scores, then mean fresh scores, each for copying first and splitting first."""
    X, advance = load_diabetes(return_X_y=True)
    y, sizes = (advance > 200).astype(int), (0.6, 0.2, 0.2)
    scores = np.empty((2, 2, 15))
    for seed in range(15):
        early = seedlab.freeze_split(*_with_copies(X[:300], y[:300]), seed=seed, sizes=sizes)
        late = seedlab.freeze_split(X[:300], y[:300], seed=seed, sizes=sizes)
        designs = [
            ((early.train.X, early.train.y), early.validation),
            (_with_copies(late.train.X, late.train.y), late.validation),
        ]
        for design, (train, judged) in enumerate(designs):
            model = RandomForestClassifier(n_estimators=10, random_state=0).fit(*train)
            scores[0, design, seed] = balanced_accuracy_score(judged.y, model.predict(judged.X))
            scores[1, design, seed] = balanced_accuracy_score(y[300:], model.predict(X[300:]))
    return scores.mean(axis=2)
