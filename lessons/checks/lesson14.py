from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.datasets import load_wine

import seedlab

from . import expect


def exercise_1(answer: Any, table: pd.DataFrame) -> str:
    rate = _win_rate(table, "log_loss")
    expect(
        answer,
        rate,
        "Find the share of configurations where tanh has the lower mean log loss.",
        (1 - rate, "That is relu's win rate. tanh wins where its loss is lower."),
        (_win_rate(table, "balanced_accuracy"), "That is balanced accuracy. Ask for log_loss."),
        (rate * 100, "That is a percentage. Give a share between 0 and 1."),
    )
    return "That is how often tanh has the lower loss."


def exercise_2(answer: Any, gaps: NDArray) -> str:
    variance = (gaps**2).mean()
    expect(
        answer,
        np.sqrt(variance / 2),
        "Start from the mean of the squared gaps.",
        (np.sqrt(variance), "That is the SD of a difference, which holds the luck of two runs."),
        (np.sqrt(variance) / 2, "Halve the variance, not the SD."),
        (variance / 2, "That is the variance of one run. Take its square root."),
        *[
            (gaps.std(ddof=ddof), "That is the SD of the gaps, which have lost their signs.")
            for ddof in (0, 1)
        ],
    )
    return "A difference has twice the variance of one run."


def exercise_3(answer: Any, space: dict[str, list]) -> str:
    table = _wine_table(tuple((name, tuple(values)) for name, values in space.items()))
    floor, rate = seedlab.noise_floor(table, "log_loss"), _win_rate(table, "log_loss")
    other = "balanced_accuracy"
    expect(
        answer,
        [floor.p95, rate],
        "Give the 95th percentile, then the win rate. Check the split, both seeds and the metric.",
        ([rate, floor.p95], "The two numbers are right. Put the 95th percentile first."),
        ([floor.median, rate], "The first is the median gap, which half of the pairs exceed."),
        ([floor.max, rate], "The first is the largest gap. Use the 95th percentile."),
        (
            [floor.gaps.quantile(0.95), rate],
            "quantile goes between two gaps. Count the slots, or use the floor's p95.",
        ),
        (
            [floor.p95, 1 - rate],
            "The second is relu's win rate. tanh wins where its loss is lower.",
        ),
        (
            [seedlab.noise_floor(table, other).p95, _win_rate(table, other)],
            "That is balanced accuracy. Ask for log_loss.",
        ),
    )
    return "Both numbers match. Now compare your claim with the one in the solution."


def _win_rate(table: pd.DataFrame, metric: str) -> float:
    return seedlab.compare_choice(
        table, metric, choice="activation", baseline="relu", candidate="tanh"
    ).win_rate


@cache
def _wine_table(space: tuple[tuple[str, tuple], ...]) -> pd.DataFrame:
    X, y = load_wine(return_X_y=True)
    return seedlab.sweep_configurations(
        seedlab.import_recipe(seedlab.Network),
        seedlab.freeze_split(X, y, seed=0, sizes=(0.6, 0.2, 0.2)),
        {name: list(values) for name, values in space},
        choice={"activation": ["relu", "tanh"]},
        configurations=20,
        seed=0,
        n_jobs=1,
    )
