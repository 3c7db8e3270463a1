from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics import balanced_accuracy_score

import seedlab

from . import Wrong, exercise, expect


@exercise
def exercise_1(answer: Any, export: pd.DataFrame) -> str:
    scores = export["Balanced Accuracy"]
    candidate, finished = export["Model"] == "candidate", export["State"] == "finished"
    expect(
        answer,
        scores[candidate & finished].mean(),
        "Expected one number: the mean over rows that are both candidate and finished.",
        (scores[candidate].mean(), "That counts the crash as a score of zero. Check State too."),
        (scores[finished].mean(), "That mixes both recipes. Check Model too."),
    )
    return "One recipe, and only the runs that finished."


@exercise
def exercise_2(answer: Any, validation: Any, seeds: list[int]) -> str:
    if not isinstance(answer, seedlab.Runs):
        raise Wrong("Expected what seedlab.sweep_function returns, with nothing taken out of it.")
    if list(answer.table["seed"]) != list(seeds):
        raise Wrong("Use the whole of SEEDS, in its own order.")
    if "balanced_accuracy" not in answer.metrics:
        raise Wrong("Return a dictionary with the key 'balanced_accuracy'.")
    scores = answer.scores("balanced_accuracy")
    if scores.nunique() == 1:
        raise Wrong("Every run is the same. Does the seed reach the generator?")
    islands = np.unique(validation.y)
    guesses = [np.random.default_rng(seed).choice(islands, len(validation)) for seed in seeds]
    expect(
        scores,
        [balanced_accuracy_score(validation.y, guess) for guess in guesses],
        "The scores differ from those guesses'. Make a new generator from the seed in each call.",
        ([np.mean(validation.y == guess) for guess in guesses], "That is plain accuracy."),
    )
    return "Anything that turns a seed into a score can be swept."


@exercise
def exercise_3(answer: Any, recipe: Any, splits: list[seedlab.Split], seeds: list[int]) -> str:
    if not isinstance(answer, seedlab.VarianceComponents):
        raise Wrong("Expected what seedlab.variance_components returns for your grid of runs.")
    if answer.metric != "balanced_accuracy":
        raise Wrong("Ask for the components of balanced_accuracy.")
    if len(answer.grid) != len(splits) or set(answer.grid.columns) != set(seeds[:4]):
        raise Wrong("Use every split in splits, and SEEDS[:4].")
    # One split is enough to recognise the recipe, at a fraction of the cost.
    expect(
        answer.grid.iloc[0][seeds[:4]],
        seedlab.sweep(recipe, splits[0], seeds[:4]).scores("balanced_accuracy"),
        "The scores differ from the baseline's. Sweep forest(), with no settings changed.",
    )
    return "Now you know how much one split and one seed can each move this score."
