from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from sklearn.datasets import load_breast_cancer

import seedlab

from . import Wrong, expect, expect_comparison


def exercise_1(answer: Any, accuracy: pd.Series) -> str:
    one_row = accuracy.mean() * (1 - accuracy.mean())
    rows = one_row / accuracy.var()
    expect(
        answer,
        np.ceil(rows),
        "Find the m at which the square root of p(1 - p)/m equals accuracy.std().",
        (rows, "Rows come whole. Round up."),
        (np.floor(rows), "That leaves the row noise just above the seed SD. Round up."),
        (np.ceil(one_row / accuracy.std()), "That divides by the SD. Divide by its square."),
        (np.ceil(one_row / accuracy.var(ddof=0)), "Use the sample SD, as accuracy.std() does."),
    )
    return "No number of seeds could stand in for those rows."


def exercise_2(answer: Any, customers: pd.DataFrame) -> str:
    means = customers.groupby("customer")["gain"].mean()
    expect(
        answer,
        means.sem(),
        "Take each customer's mean gain, then the standard error of those means.",
        (customers["gain"].sem(), "That counts every row as a separate draw. Count customers."),
        (means.std(), "That is the SD of the customers' means. Turn it into a standard error."),
        (means.std() / np.sqrt(len(customers)), "That divides by rows. There are eight means."),
        (means.sem(ddof=0), "Use the sample SD, with ddof=1."),
    )
    return "Eight customers are eight pieces of evidence, however many rows each has."


def exercise_3(answer: Any) -> str:
    if not isinstance(answer, seedlab.Comparison):
        raise Wrong("Give what seedlab.compare returns, with nothing taken out of it.")
    if answer.metric != "balanced_accuracy":
        raise Wrong(f"That compares {answer.metric}. Ask for 'balanced_accuracy'.")
    if answer.over != "splits":
        raise Wrong(f"That is over {answer.over}. Sweep all five splits, and compare over them.")
    truth = _compared_over_splits()
    expect_comparison(answer, truth, "the splits, the seeds and the two recipes")
    return f"The verdict is '{answer.verdict}'. Now set your claim beside the solution's."


@cache
def _compared_over_splits() -> seedlab.Comparison:
    X, y = load_breast_cancer(return_X_y=True)
    splits = [seedlab.freeze_split(X, y, seed=seed, sizes=(0.6, 0.2, 0.2)) for seed in range(5)]
    recipes = [seedlab.import_recipe(seedlab.Network, learning_rate_init=r) for r in (0.002, 0.004)]
    slow, fast = (seedlab.sweep(recipe, splits, seeds=range(12)) for recipe in recipes)
    return seedlab.compare(slow, fast, "balanced_accuracy")
