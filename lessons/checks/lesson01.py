from typing import Any

import numpy as np
import pandas as pd
from sklearn.datasets import load_breast_cancer
from sklearn.dummy import DummyClassifier
from sklearn.metrics import balanced_accuracy_score

import seedlab

from . import expect


def exercise_1(answer: Any, X: pd.DataFrame, y: pd.Series) -> str:
    flagged = X["parse_error_pct"] > 1
    expect(
        answer,
        balanced_accuracy_score(y, flagged),
        "Flag parse_error_pct above 1, find the share right in each class, and average.",
        ((flagged == y).mean(), "That is plain accuracy. Score each class, then average."),
        (flagged[y == 1].mean(), "That is the share for class 1 alone. Average both classes."),
        (
            balanced_accuracy_score(flagged, y),
            "The roles are swapped. Take the classes from the true labels.",
        ),
        (
            balanced_accuracy_score(y, X["parse_error_pct"] >= 1),
            "Close, but a batch at exactly 1 is not above 1. Use > rather than >=.",
        ),
    )
    return "Each class has an equal say in that score."


def _accuracies(rows: pd.DataFrame, y: pd.Series) -> np.ndarray:
    return np.array([(y == 0).mean(), ((rows["missing_cell_pct"] > 5) == y).mean()])


def exercise_2(answer: Any, rare: pd.DataFrame, X: pd.DataFrame, y: pd.Series) -> str:
    labels = rare[seedlab.IMPORT_TARGET]
    right = _accuracies(rare, labels)
    balanced = [0.5, balanced_accuracy_score(labels, rare["missing_cell_pct"] > 5)]
    expect(
        answer,
        right,
        "For each rule, give the share of the rows of rare that it labels correctly.",
        (right[::-1], "The order is reversed. 'Always no' goes first."),
        (1 - right, "That is how often the rules are wrong. Count the matches."),
        (balanced, "Those are balanced accuracies. The question asks for plain accuracy."),
        (_accuracies(X, y), "Those are for the whole table. Use the rows in rare."),
        (right * 100, "Those are percentages. Give shares between 0 and 1."),
    )
    return "'Always no' looks nearly perfect, without finding a single bad batch."


def exercise_3(answer: Any, seeds: list[int]) -> str:
    X, y = load_breast_cancer(return_X_y=True, as_frame=True)
    rule = balanced_accuracy_score(y, X["mean smoothness"] < 0.1)
    coins = [DummyClassifier(strategy="uniform", random_state=seed).fit(X, y) for seed in seeds]
    luck = [balanced_accuracy_score(y, coin.predict(X)) for coin in coins]
    expect(
        answer,
        rule - max(luck),
        "Score the rule and each run of the coin on the tumours, by balanced accuracy.",
        (rule, "That is the rule's own score. Subtract that of the luckiest run."),
        (rule - 0.5, "That is the lead over chance level. Use the luckiest run."),
        (rule - np.mean(luck), "That is the lead over the average run. Use the luckiest."),
        (max(luck) - rule, "The sign is reversed. Subtract the coin's score from the rule's."),
    )
    return "Now compare your plot and your claim with the solution's."
