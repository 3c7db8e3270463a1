from functools import cache
from typing import Any

import pandas as pd
from sklearn.datasets import load_breast_cancer
from sklearn.ensemble import RandomForestClassifier

import seedlab

from . import expect


def exercise_1(answer: Any, scores: pd.Series) -> str:
    runs = seedlab.Runs.from_frame({"score": scores.to_numpy()}, metrics={"score": True})
    rival = scores.mean() + 0.03
    tries = next(n for n in range(1, len(runs) + 1) if seedlab.expected_best(runs, n) > rival)
    expect(
        answer,
        tries,
        "Find the first N at which expected_best, on validation, passes our mean plus 0.03.",
        (tries - 1, "The expected best of that many runs is still just below the rival's mean."),
        (tries + 1, "That many would do, but so would fewer."),
    )
    return "With that many tries, the worse recipe can expect to report the higher score."


def exercise_2(answer: Any, loss_log: pd.DataFrame) -> str:
    validation = loss_log.groupby("seed")["validation_log_loss"]
    test, by_seed = loss_log["test_log_loss"], loss_log.groupby("seed")["test_log_loss"]
    expect(
        answer,
        test[validation.idxmin()].mean(),
        "For each seed, take the test loss at the epoch with the lowest validation loss.",
        (by_seed.min().mean(), "That lets the test rows choose the epoch. Let validation choose."),
        (test[validation.idxmax()].mean(), "That picks the highest loss. Lower is better."),
        (
            validation.min().mean(),
            "That is the validation loss, which chose. Report the test loss.",
        ),
        (by_seed.last().mean(), "That is each run's last epoch. Use its best on validation."),
    )
    return "Validation chose each epoch, and the test rows only scored it."


@cache
def _tumour_scores() -> tuple[float, pd.Series, pd.Series]:
    """The winner's score in the search, then its new runs on validation and on test."""
    X, y = load_breast_cancer(return_X_y=True)
    split = seedlab.freeze_split(X, y, seed=0, sizes=(0.6, 0.2, 0.2))
    space = {
        "max_depth": [1, 2, 4, 8],
        "max_features": [1, 3, 10, 30],
        "min_samples_leaf": [1, 5, 20],
    }
    forest = RandomForestClassifier(n_estimators=3)
    tried = seedlab.sweep_configurations(
        forest, split, space, configurations=40, runs_each=1, seed=0
    )
    best = tried.loc[tried["balanced_accuracy"].idxmax()]
    again = seedlab.sweep(forest.set_params(**best[list(space)].to_dict()), split, range(20))
    return best["balanced_accuracy"], again.scores(), again.on("test").scores()


def exercise_3(answer: Any) -> str:
    searched, validation, test = _tumour_scores()
    expect(
        answer,
        (searched, validation.mean(), test.mean()),
        "Give the search's best score, then the new runs' means on validation and on test.",
        (
            (searched, validation.max(), test.max()),
            "Those are the best of the new runs, which brings the curse back. Give their means.",
        ),
        ((searched, test.mean(), validation.mean()), "Put validation before test."),
        (
            (searched, validation.mean(), validation.mean()),
            'The last number is on validation too. Open the test rows with .on("test").',
        ),
    )
    return "All three scores are right. Now set your claim beside the one in the solution."
