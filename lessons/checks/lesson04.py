from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from sklearn.datasets import load_breast_cancer
from sklearn.ensemble import RandomForestClassifier
from sklearn.tree import DecisionTreeClassifier

import seedlab

from . import expect


def exercise_1(answer: Any, split: seedlab.Split, seeds: list[int]) -> str:
    tree = DecisionTreeClassifier(max_depth=4, max_features=3)
    scores = seedlab.sweep(tree, split, seeds).scores("balanced_accuracy")
    best = scores.max()
    expect(
        answer,
        best - scores.mean(),
        "Check max_depth and max_features, use the whole of SEEDS, and let sweep set the seed.",
        (best, "That is the best score itself. How far is it above the mean?"),
        (best - scores.min(), "That compares the best run with the worst. Use the mean."),
        (best - scores.median(), "That compares the best run with the median. Use the mean."),
        (scores.mean() - best, "The sign is reversed. Take the mean away from the best."),
        (0, "Zero would mean that every run is the same. Does the seed reach the tree?"),
    )
    return "That is how far the best of these runs lies above their mean."


def exercise_2(answer: Any, many: pd.Series) -> str:
    n, gaps = len(many), np.subtract.outer(many.to_numpy(), many.to_numpy())
    far_apart = np.sum(np.abs(gaps) > 0.03)
    share = far_apart / (n * (n - 1))
    expect(
        answer,
        share,
        "Give a share between 0 and 1: pairs more than 0.03 apart, out of all pairs.",
        (far_apart / n**2, "Close, but that counts each run paired with itself."),
        (share / 2, "That is half the answer. A gap counts whichever run is ahead."),
        (share * 100, "That is a percentage. Give a share between 0 and 1."),
    )
    return "That share of the pairs is so far apart, with only the seed changed."


@cache
def tumour_scores() -> pd.Series:
    X, y = load_breast_cancer(return_X_y=True, as_frame=True)
    split = seedlab.freeze_split(X, y, seed=0, sizes=(0.6, 0.2, 0.2))
    runs = seedlab.sweep(RandomForestClassifier(n_estimators=10), split, range(20))
    return runs.scores("balanced_accuracy")


def exercise_3(answer: Any) -> str:
    scores = tumour_scores()
    low, mean, high, sd = scores.agg(["min", "mean", "max", "std"])
    expect(
        answer,
        [low, mean, high, sd],
        "Give the minimum, mean, maximum and SD. Check the split, the seeds and the metric.",
        ([low, mean, high, scores.std(ddof=0)], "That SD divides by n. Pass ddof=1 to NumPy."),
        ([low, mean, high, sd**2], "The last number is the SD squared. Take its square root."),
        ([low, scores.median(), high, sd], "The second number is the median. Give the mean."),
        ([low, high, mean, sd], "The mean and the maximum have changed places."),
    )
    return "Those four numbers describe the sweep. Now compare your claim with the solution's."
