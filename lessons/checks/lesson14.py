from typing import Any

import numpy as np
import pandas as pd

import seedlab

from . import exercise, expect


@exercise
def exercise_1(answer: Any, table: pd.DataFrame) -> str:
    floor = seedlab.noise_floor(table, "log_loss")
    expect(
        answer,
        floor.p95,
        "Expected one number: the 95th percentile of the seed-pair gaps in log loss.",
        (floor.median, "That is the median, which half of the pairs exceed."),
        (floor.max, "That is the largest gap, which no pair exceeds."),
        (floor.gaps.quantile(0.05), "That is the low end. Nineteen pairs in twenty exceed it."),
        (
            seedlab.noise_floor(table, "balanced_accuracy").p95,
            "That is balanced accuracy. Ask for log_loss.",
        ),
    )
    return "Seeds alone rarely make a larger gap than that."


@exercise
def exercise_2(answer: Any, table: pd.DataFrame) -> str:
    def win_rate(metric: str) -> float:
        return seedlab.compare_choice(
            table, metric, choice="activation", baseline="relu", candidate="tanh"
        ).win_rate

    rate = win_rate("log_loss")
    expect(
        answer,
        rate,
        "Expected one number: the share of configurations where tanh has the lower mean log loss.",
        (1 - rate, "That is relu's win rate. tanh wins where its loss is lower."),
        (win_rate("balanced_accuracy"), "That is balanced accuracy. Ask for log_loss."),
        (rate * 100, "That is a percentage. Give a share between 0 and 1."),
    )
    return "That is how often tanh has the lower loss."


@exercise
def exercise_3(answer: Any, gaps: pd.Series) -> str:
    variance = (gaps**2).mean()
    expect(
        answer,
        np.sqrt(variance / 2),
        "Expected one number. Start from the mean of the squared gaps.",
        (np.sqrt(variance), "That is the SD of a difference, which holds the luck of two runs."),
        (np.sqrt(variance) / 2, "Halve the variance, not the SD."),
        (variance / 2, "That is the variance of one run. Take its square root."),
        (gaps.std(), "That is the SD of the gaps, which have lost their signs. Square them."),
    )
    return "A difference has twice the variance of one run."
