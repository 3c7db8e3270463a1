from functools import cache
from typing import Any

import numpy as np
import pandas as pd

import seedlab

from . import Wrong, close, expect

MARGIN = 0.02


def exercise_1(answer: Any, base: seedlab.Runs, faster: seedlab.Runs) -> str:
    seeds = seedlab.compare(base, faster, "accuracy", over="seeds")
    rows = seedlab.compare(base, faster, "accuracy", over="seeds and rows")
    expect(
        answer,
        -seeds.interval.low,
        "Find the interval for faster minus base, and the largest loss that it allows.",
        (seeds.interval.low, "That is the left end. A margin is a positive number."),
        (-seeds.interval.high, "That is the smallest plausible loss. A gate looks at the largest."),
        (-seeds.difference, "That is the mean loss. The whole interval must clear the line."),
        (-rows.interval.low, "That interval covers rows too. Use the scores alone."),
    )
    return "Every interval clears some margin, which is why you choose yours first."


def exercise_2(answer: Any, gains: np.ndarray, passed: dict) -> str:
    def loss(went_in: np.ndarray) -> float:
        return -(gains * went_in).sum(axis=1).mean()

    went_in = passed[5]["not shown worse"]
    expect(
        answer,
        loss(went_in),
        "Add up the true changes that went in during each year, then average the years.",
        (-loss(went_in), "That is the change in accuracy. Give the loss as a positive number."),
        (loss(went_in & (gains < -MARGIN)), "That leaves out the small losses, which add up too."),
        (loss(went_in) * len(gains), "That adds up all the years. Take their mean."),
        (loss(went_in) / gains.shape[1], "That is per pull request. Add up each year first."),
        (loss(np.ones_like(went_in)), "That counts the blocked changes too."),
    )
    return "The rule passed every one of those changes."


def exercise_3(answer: Any) -> str:
    if not isinstance(answer, dict) or not all(
        isinstance(result, seedlab.Gate) for result in answer.values()
    ):
        raise Wrong("Give a dictionary that holds what seedlab.gate returns for each data set.")
    truth = _gated()
    if set(answer) != set(truth):
        raise Wrong(f"Its keys should be the data sets' names: {', '.join(truth)}.")
    for name, ours in truth.items():
        yours = answer[name].comparison
        if yours is None or not close(abs(yours.difference), abs(ours.difference)):
            raise Wrong(f"The difference on {name} is not ours. Check the methods and the lines.")
        if not close(yours.difference, ours.difference):
            raise Wrong("The sign is reversed. The baseline, which is the network, goes first.")
        if yours.margin != MARGIN:
            raise Wrong(f"The margin on {name} is {yours.margin}. Use {MARGIN}.")
        if yours.over != ours.over:
            raise Wrong(f"The gate on {name} is over {yours.over}. Cover seeds and rows.")
        if not close(yours.interval, ours.interval):
            raise Wrong(
                f"The interval on {name} is not ours. Name the groups, and leave the gate's other "
                "options alone."
            )
    n_passed = sum(map(bool, answer.values()))
    return f"It passes on {n_passed} of {len(truth)}. Now set your claim beside the solution's."


@cache
def _gated() -> dict[str, seedlab.Comparison]:
    found = {}
    for name, lines in pd.read_csv(seedlab.recorded("tables.csv.gz")).groupby("dataset"):
        network, logistic = (
            seedlab.Runs.from_outcomes(
                lines[lines["method"] == method], metric="accuracy", row="row", group="group"
            )
            for method in ("network", "logistic")
        )
        found[str(name)] = seedlab.compare(network, logistic, margin=MARGIN)
    return found
