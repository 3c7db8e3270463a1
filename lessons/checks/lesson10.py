from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from sklearn.datasets import load_digits
from sklearn.ensemble import RandomForestClassifier

import seedlab

from . import Wrong, expect, expect_comparison


def exercise_1(answer: Any, old_loss: pd.Series, new_loss: pd.Series) -> str:
    gaps = np.subtract.outer(new_loss.to_numpy(), old_loss.to_numpy())
    chance = np.mean(gaps < 0) + np.mean(gaps == 0) / 2
    expect(
        answer,
        chance,
        "Find the share of all pairs of runs in which the candidate's loss is the lower.",
        (1 - chance, "That is the chance that the candidate loses. A lower loss is better."),
        (np.mean(np.diag(gaps) < 0), "That matches runs by seed. Set every run against every run."),
        (100 * chance, "That is a percentage. Give a share between 0 and 1."),
    )
    return f"On log loss, the candidate wins {chance:.0%} of single contests."


def exercise_2(answer: Any) -> str:
    gain, sds, runs = 89.2 - 88.5, np.array([0.8, 0.7]), 5
    variance, reach = np.sum(sds**2), 2.31 * np.array([-1, 1])
    error = np.sqrt(variance / runs)
    expect(
        answer,
        gain + reach * error,
        "Go 2.31 standard errors of the difference to each side of the gain.",
        (-gain + reach * error, "The sign is reversed. Take the method minus the baseline."),
        (
            gain + reach * np.sqrt(variance),
            "That is for single runs. Divide each variance by five.",
        ),
        (gain + reach * sds.sum() / np.sqrt(runs), "That adds the two SEs. Add their squares."),
        (gain + reach * error**2, "That uses the difference's variance. Take its square root."),
        (gain + reach * error / np.sqrt(2), "Each mean rests on five runs, not ten."),
    )
    return "The interval includes zero, so this table does not show a gain."


def exercise_3(answer: Any) -> str:
    if not isinstance(answer, seedlab.Comparison):
        raise Wrong("Give what seedlab.compare returns, with nothing taken out of it.")
    if answer.metric != "accuracy":
        raise Wrong(f"That compares {answer.metric}. Ask for 'accuracy'.")
    if answer.over != "seeds":
        raise Wrong(f"That is over {answer.over}. Pass over='seeds'.")
    if answer.margin != 0.01:
        raise Wrong("Pass margin=0.01.")
    truth = _forests_compared()
    expect_comparison(answer, truth, "the split, the seeds and the two forests")
    return f"The verdict is '{answer.verdict}'. Now set your claim beside the solution's."


@cache
def _forests_compared() -> seedlab.Comparison:
    X, y = load_digits(return_X_y=True)
    split = seedlab.freeze_split(X, y, seed=0, sizes=(0.6, 0.2, 0.2))
    small, large = (
        seedlab.sweep(RandomForestClassifier(trees), split, seeds=range(12), metrics=["accuracy"])
        for trees in (10, 15)
    )
    return seedlab.compare(small, large, over="seeds", margin=0.01)
