from functools import cache
from typing import Any

import pandas as pd
from sklearn.datasets import load_breast_cancer
from sklearn.metrics import balanced_accuracy_score

import seedlab

from . import expect


def exercise_1(answer: Any, probabilities: pd.DataFrame) -> str:
    votes, half = (probabilities > 0.5).sum(), len(probabilities) / 2
    averaged = probabilities.mean() > 0.5
    differ = (votes > half) != averaged
    expect(
        answer,
        differ.sum(),
        "Count the rows where the vote and the mean give different labels.",
        (((votes >= half) != averaged).sum(), "That flags ties. A majority is more than half."),
        ((~differ).sum(), "That counts the rows where they agree. Count the others."),
        ((votes > half).sum(), "That counts flagged rows. Now compare with ensemble_labels."),
        (differ.mean(), "That is a share. Give the number of rows."),
    )
    return "Cutting first and averaging first are different models."


def exercise_2(answer: Any, probabilities: pd.DataFrame, split: seedlab.Split) -> str:
    mean_probability = probabilities.mean()
    truth, labels = split.validation.y, mean_probability > split.train.y.mean()
    expect(
        answer,
        balanced_accuracy_score(truth, labels),
        "Find the validation balanced accuracy, cutting at split.train.y.mean().",
        (
            balanced_accuracy_score(truth, mean_probability > 0.5),
            "That still cuts at 0.5. Use the share of training rows that need review.",
        ),
        (balanced_accuracy_score(labels, truth), "The arguments are swapped. The truth is first."),
        ((labels == truth).mean(), "That is plain accuracy. Use balanced_accuracy_score."),
    )
    return "That is the validation score at the cutoff that the training rows suggest."


@cache
def tumour_tables() -> tuple[pd.DataFrame, pd.DataFrame]:
    """The first seed, the average member and the ensemble, on test and on validation rows."""
    X, y = load_breast_cancer(return_X_y=True, as_frame=True)
    split = seedlab.freeze_split(X, y, seed=0, sizes=(0.6, 0.2, 0.2))
    runs = seedlab.sweep(seedlab.import_recipe(seedlab.Network), split, range(20))
    return seedlab.ensemble(runs, on="test").table, seedlab.ensemble(runs).table


def exercise_3(answer: Any) -> str:
    test, validation = tumour_tables()
    changes = test.loc["ensemble"] - test.loc["average member"]
    expect(
        answer,
        changes,
        "Give balanced accuracy, then log loss. Check the split, the recipe and the seeds.",
        (
            validation.loc["ensemble"] - validation.loc["average member"],
            'Those are the changes on the validation rows. Pass on="test".',
        ),
        (test.loc["ensemble"] - test.iloc[0], "That rival is one seed. Use the average member."),
        (test.loc["ensemble"], "Those are the ensemble's own scores. Subtract the rival's."),
        (-changes, "The signs are reversed. Take the rival's score away from the ensemble's."),
        (changes.abs(), "The sizes are right. Keep the signs: a fall in log loss is negative."),
    )
    return "Those are the changes from the average member, on the test rows."
