from functools import cache
from typing import Any

import pandas as pd
from sklearn.datasets import load_digits
from sklearn.ensemble import RandomForestClassifier

import seedlab

from . import Wrong, close, expect


def exercise_1(answer: Any, three: pd.Series) -> str:
    def plan(sd: float, pilot_runs: int | None) -> int:
        return seedlab.seeds_needed(sd=sd, difference=0.02, pilot_runs=pilot_runs)

    n, sd = len(three), three.std()
    as_exact = "That takes the pilot's SD as exact. Pass pilot_runs too."
    expect(
        answer,
        2 * plan(sd, n),
        "Give seeds_needed the SD of three, the gain and pilot_runs, and count both recipes.",
        (plan(sd, n), "That is the plan for one recipe. The study trains two."),
        (plan(sd, None), as_exact),
        (2 * plan(sd, None), as_exact),
        (2 * plan(three.sem(), n), "That uses the SE. The plan needs the SD of single runs."),
        (2 * plan(three.std(ddof=0), n), "That SD divides by n. Use the sample SD."),
    )
    return "That plan allows for how little three runs say about the SD."


def exercise_2(answer: Any, true_sd: float) -> str:
    def smallest(seeds: int) -> float:
        gains = [0.005, 0.01, 0.015, 0.02, 0.025, 0.03]
        return min(g for g in gains if seedlab.power(sd=true_sd, difference=g, seeds=seeds) >= 0.8)

    expect(
        answer,
        smallest(30),
        "Find the power for each gain, and take the smallest gain whose power is 0.8 or more.",
        (smallest(60), "That gain would do with 60 seeds per recipe, but each gets half of them."),
    )
    return "For the smaller gains in the list, this budget has less than 80% power."


@cache
def _digits_study() -> tuple[int, int, float]:
    """The plan, the plan that takes the pilot's SD as exact, and the gain."""
    split = seedlab.freeze_split(*load_digits(return_X_y=True), seed=0, sizes=(0.6, 0.2, 0.2))

    def scores(trees: int, seeds: range) -> pd.Series:
        forest = RandomForestClassifier(n_estimators=trees)
        return seedlab.sweep(forest, split, seeds, metrics="accuracy").scores()

    sd = scores(5, range(8)).std()
    planned = seedlab.seeds_needed(sd=sd, difference=0.02, pilot_runs=8)
    seeds = range(100, 100 + planned)
    gain = scores(7, seeds).mean() - scores(5, seeds).mean()
    return planned, seedlab.seeds_needed(sd=sd, difference=0.02), gain


def exercise_3(answer: Any) -> str:
    if not isinstance(answer, tuple | list) or len(answer) != 2:
        raise Wrong("Give a pair: the planned seeds per recipe, then the gain.")
    planned, incautious, gain = _digits_study()
    if not close(answer[0], planned):
        if close(answer[0], incautious):
            raise Wrong("That plan takes the pilot's SD as exact. Pass pilot_runs too.")
        raise Wrong("The plan is not right. Check the split, the pilot's seeds and the metric.")
    expect(
        answer[1],
        gain,
        "The plan is right. For the gain, run both forests on that many seeds, from 100 upwards.",
        (-gain, "The sign is reversed. Take seven trees minus five."),
    )
    return "The plan and the gain are right. Now set your claim beside the one in the solution."
