from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from sklearn.datasets import load_breast_cancer

import seedlab

from . import expect


def changed(labels: Any) -> int:
    """How many columns of a seeds × rows matrix hold both labels."""
    return int(np.sum(labels.any(axis=0) & ~labels.all(axis=0)))


def exercise_1(answer: Any, probabilities: pd.DataFrame) -> str:
    labels = probabilities > 0.3
    expect(
        answer,
        changed(labels),
        "Count the rows with at least one vote, but not all of them.",
        (changed(probabilities > 0.5), "That is the count at the old cutoff. Compare with 0.3."),
        (labels.any().sum(), "That includes rows that every run sends for review. Leave them out."),
        ((~labels).any().sum(), "That includes rows that every run passes. Leave them out."),
        (changed(labels) / labels.shape[1], "That is a share. Give the number of rows."),
    )
    return "Which rows depend on the seed depends on the cutoff too."


def exercise_2(answer: Any, probabilities: pd.DataFrame) -> str:
    yesterday, today = probabilities.to_numpy()[:2] > 0.5
    low_yesterday, low_today = probabilities.to_numpy()[:2] > 0.3
    both = (yesterday & today).sum()
    expect(
        answer,
        both / today.sum(),
        "Find the rows that both send, out of those that today's sends.",
        (
            low_yesterday[low_today].mean(),
            "That is the share at exercise 1's cutoff of 0.3. Make the labels again with 0.5.",
        ),
        (both / yesterday.sum(), "That divides by yesterday's queue. Divide by today's."),
        (both / len(today), "That divides by all the rows. Divide by today's queue."),
        ((yesterday == today).mean(), "That is agreement on all rows. Look only at today's queue."),
        (both, "That is a count. Divide it by the length of today's queue."),
        (100 * both / today.sum(), "That is a percentage. Give a share between 0 and 1."),
    )
    return "The rest of today's queue is there because the seed changed."


@cache
def tumour_disagreement() -> tuple[int, float, int]:
    """The rows that change label, the pairwise disagreement, and the number of rows."""
    X, y = load_breast_cancer(return_X_y=True, as_frame=True)
    split = seedlab.freeze_split(X, y, seed=0, sizes=(0.6, 0.2, 0.2))
    runs = seedlab.sweep(seedlab.import_recipe(seedlab.Network), split, range(20))
    found = seedlab.disagreement(runs)
    return found.changed, found.pairwise, len(found.rows)


def exercise_3(answer: Any) -> str:
    count, pairwise, rows = tumour_disagreement()
    expect(
        answer,
        [count, pairwise],
        "Give the count, then the unrounded share. Check the split, the recipe and the seeds.",
        ([pairwise, count], "The two numbers have changed places. The count comes first."),
        ([count / rows, pairwise], "The first number is a share. Give the number of rows."),
        ([count, count / rows], "The second is the share that changes label. Average over pairs."),
        ([count, 100 * pairwise], "The second is a percentage. Give a share between 0 and 1."),
    )
    return "Both numbers are right. Does your claim say how many seeds you ran?"
