from functools import cache
from typing import Any

import numpy as np
import pandas as pd

import seedlab

from . import Wrong, expect, expect_comparison


def exercise_1(answer: Any, right: pd.DataFrame, truth: np.ndarray) -> str:
    by_intent = right.T.groupby(truth).mean()
    sds = by_intent.std(axis=1)
    expect(
        answer,
        sds.max(),
        "Find each run's accuracy on each intent, then each intent's SD over the seeds.",
        (sds, "Those are all ten SDs. Give the largest."),
        (by_intent.std().max(), "That is an SD over the intents. Take it over the seeds."),
        (right.mean(axis=1).std(), "That is the SD of the whole score. Score each intent alone."),
        (by_intent.std(axis=1, ddof=0).max(), "Use the sample SD, with ddof=1."),
    )
    return "One intent's score moves far more than the whole score does."


def exercise_2(answer: Any, right: pd.DataFrame, shuffles: list[np.ndarray]) -> str:
    halves = right.to_numpy()[:, np.reshape(shuffles, (len(shuffles), 2, -1))]
    picking, other = halves.mean(axis=3).T  # each has a row per shuffle
    winners = other[np.arange(len(shuffles)), picking.argmax(axis=1)]
    expect(
        answer,
        winners.mean() - other.mean(),
        "Pick on the first half of each shuffle, and measure that run's lead on the second.",
        (picking.max(axis=1).mean() - picking.mean(), "That is the lead on the half that picked."),
        (other.max(axis=1).mean() - other.mean(), "That picks a new winner on the second half."),
        (winners.mean(), "That is the winner's accuracy. Subtract the mean of all the runs."),
        (winners.mean() - picking.mean(), "Subtract the runs' mean on the second half."),
    )
    return "The winner keeps part of its lead on questions that did not pick it."


def exercise_3(answer: Any) -> str:
    if not isinstance(answer, seedlab.Comparison):
        raise Wrong("Give what seedlab.compare returns, with nothing taken out of it.")
    if answer.metric != "accuracy":
        raise Wrong(f"That compares {answer.metric}. Ask for 'accuracy'.")
    if answer.over != "seeds and rows":
        raise Wrong(f"That is over {answer.over}. Compare over seeds and rows.")
    expect_comparison(answer, _compared_in_fours(), "that each run is an ensemble of four in a row")
    return f"The verdict is '{answer.verdict}'. Now set your claim beside the solution's."


@cache
def _compared_in_fours() -> seedlab.Comparison:
    sides = []
    for name in ("base", "higher-rate"):
        saved = seedlab.load_runs(seedlab.recorded(f"fine-tuning/{name}")).predicted()
        averaged = np.reshape(np.asarray(saved.probabilities), (5, 4, 400, 10)).mean(axis=1)
        by_number = dict(enumerate(averaged))
        sides.append(seedlab.Runs.from_predictions(saved.truth, by_number, metrics=["accuracy"]))
    return seedlab.compare(sides[0], sides[1], over="seeds and rows")
