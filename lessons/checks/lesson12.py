from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

import seedlab

from . import exercise, expect


@exercise
def exercise_1(answer: Any) -> str:
    def around_mean(reach: float) -> tuple[float, float]:
        return 89.2 - reach, 89.2 + reach

    t, se = stats.t.ppf(0.975, 4), 0.8 / np.sqrt(5)
    too_short = "That multiplier is too small for five runs. Look up t with stats.t.ppf."
    expect(
        answer,
        around_mean(t * se),
        "Expected two numbers, low then high: the mean minus and plus t times the SE.",
        (around_mean(t * 0.8), "That uses the SD. Divide it by the square root of n for the SE."),
        (around_mean(0.8), "That is the mean ± SD, which describes single runs."),
        (around_mean(se), "That is the mean ± SE. Multiply the SE by t."),
        (around_mean(2 * se), too_short),
        (around_mean(1.96 * se), too_short),
        (around_mean(stats.t.ppf(0.975, 5) * se), "Look up t with n - 1, not n."),
        (around_mean(stats.t.ppf(0.95, 4) * se), "Use 0.975: the misses fall on both sides."),
    )
    return "That is the t interval for the paper's mean."


@exercise
def exercise_2(answer: Any, pilot: pd.Series) -> str:
    def plan(sd: float, pilot_runs: int | None) -> int:
        return seedlab.seeds_needed(sd=sd, difference=0.02, pilot_runs=pilot_runs)

    n, sd = len(pilot), pilot.std()
    expect(
        answer,
        plan(sd, n),
        "Expected one whole number. Give seeds_needed the SD of three, the gain and pilot_runs.",
        (plan(sd, None), "That takes the pilot's SD as exact. Pass pilot_runs too."),
        (plan(pilot.sem(), n), "That uses the SE. The plan needs the SD of single runs."),
        (plan(pilot.std(ddof=0), n), "That SD divides by n. Use the sample SD."),
        (2 * plan(sd, n), "That counts both recipes. Give the seeds for one."),
    )
    return "That plan allows for how little three runs say about the SD."


@exercise
def exercise_3(answer: Any, studies: pd.DataFrame, truth: float) -> str:
    errors, n = (studies.mean(axis=1) - truth).abs(), studies.shape[1]
    t, se = stats.t.ppf(0.975, n - 1), studies.sem(axis=1)
    share = (errors <= t * se).mean()
    expect(
        answer,
        share,
        "Expected a share between 0 and 1: studies whose mean is within t SE of fragile_mean.",
        (1 - share, "That is the share that miss. Count the ones that cover."),
        ((errors <= 2 * se).mean(), "That is the mean ± 2 SE. Use the multiplier t."),
        ((errors <= stats.t.ppf(0.975, 2) * se).mean(), "That t is for three runs, not five."),
        ((errors <= t * studies.std(axis=1)).mean(), "That uses each study's SD. Use its SE."),
        (share * 100, "That is a percentage. Give a share between 0 and 1."),
    )
    return "With collapses like these, the interval falls far short of its promise."
