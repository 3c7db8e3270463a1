from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import stats
from sklearn.datasets import load_wine

import seedlab

from . import expect


def exercise_1(answer: Any) -> str:
    def around_mean(reach: float) -> tuple[float, float]:
        return 89.2 - reach, 89.2 + reach

    t, se = stats.t.ppf(0.975, 4), 0.8 / np.sqrt(5)
    too_short = "That multiplier is too small for five runs. Look up t with stats.t.ppf."
    expect(
        answer,
        around_mean(t * se),
        "Give low then high: the mean minus and plus t times the SE.",
        (around_mean(t * 0.8), "That uses the SD. Divide it by the square root of n for the SE."),
        (around_mean(0.8), "That is the mean ± SD, which describes single runs."),
        (around_mean(se), "That is the mean ± SE. Multiply the SE by t."),
        (around_mean(2 * se), too_short),
        (around_mean(1.96 * se), too_short),
        (around_mean(stats.t.ppf(0.975, 5) * se), "Look up t with n - 1, not n."),
        (around_mean(stats.t.ppf(0.95, 4) * se), "Use 0.975: the misses fall on both sides."),
    )
    return "That is the t interval for the paper's mean."


def exercise_2(answer: Any, fives: pd.DataFrame, fragile: NDArray) -> str:
    errors = (fives.mean(axis=1) - fragile.mean()).abs()
    t, se = stats.t.ppf(0.975, 4), fives.sem(axis=1)
    share = (errors <= t * se).mean()
    expect(
        answer,
        share,
        "Find the share of studies whose mean is within t SE of fragile.mean().",
        (1 - share, "That is the share that miss. Count the ones that cover."),
        ((errors <= 2 * se).mean(), "That is the mean ± 2 SE. Use the multiplier t."),
        ((errors <= stats.t.ppf(0.975, 11) * se).mean(), "That t is for twelve runs, not five."),
        ((errors <= stats.t.ppf(0.975, 5) * se).mean(), "Look up t with n - 1, not n."),
        ((errors <= t * fives.std(axis=1)).mean(), "That uses each study's SD. Use its SE."),
        (share * 100, "That is a percentage. Give a share between 0 and 1."),
    )
    return "With collapses like these, the interval falls far short of its promise."


def exercise_3(answer: Any) -> str:
    runs = _wine_runs()
    scores = runs.scores()
    both = seedlab.summarize(runs).iloc[0][["ci_low", "ci_high"]]
    expect(
        answer,
        seedlab.median_interval(scores),
        "Give median_interval the balanced accuracies. Check the split, the recipe and the seeds.",
        (seedlab.mean_interval(scores), "That is the t interval for the mean. Use counting."),
        (both, "That is summarize's interval, which holds the t interval too. Use counting alone."),
        ((scores.min(), scores.max()), "That is the whole range. Thirty runs let you drop some."),
        (np.sort(scores)[[2, -3]], "That drops two from each end. Thirty runs let you drop more."),
    )
    return "That is the interval for the median run. Now compare your claim with the solution's."


@cache
def _wine_runs() -> seedlab.Runs:
    split = seedlab.freeze_split(*load_wine(return_X_y=True), seed=0, sizes=(0.6, 0.2, 0.2))
    recipe = seedlab.import_recipe(seedlab.Network)
    return seedlab.sweep(recipe, split, seeds=range(30), metrics=["balanced_accuracy"])
