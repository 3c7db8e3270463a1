from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from sklearn.datasets import load_breast_cancer

import seedlab

from . import Wrong, close, expect


def exercise_1(answer: Any, table: pd.DataFrame) -> str:
    grid = table.pivot(index="split", columns="seed", values="log_loss")
    variance = grid.var(axis=1).mean()
    other = table.groupby("split")["balanced_accuracy"].var().mean()
    expect(
        answer,
        np.sqrt(variance),
        "Take the square root of the mean variance within a split.",
        (variance, "That is the variance. The SD is its square root."),
        (grid.std(axis=1).mean(), "That averages SDs. Average the variances, then take the root."),
        (np.sqrt(grid.var().mean()), "That goes down the columns. Go along each row, with axis=1."),
        (np.sqrt(grid.var(axis=1, ddof=0).mean()), "That divides by n. Pass ddof=1."),
        (np.sqrt(other), "That is balanced accuracy. Use the log_loss column."),
    )
    return "That is how far training alone moves the log loss."


def exercise_2(answer: Any, logistic: Any, splits: list[seedlab.Split]) -> str:
    _require_components(answer)
    if len(answer.grid) != len(splits):
        raise Wrong("Use the whole list called splits.")
    expect(
        answer.grid.mean(axis=1),
        seedlab.sweep(logistic, splits, seeds=[0]).scores("balanced_accuracy"),
        "Those are not the scores of logistic on splits. Check what you swept.",
    )
    return "With no randomness in training, all the spread comes from the split."


def exercise_3(answer: Any) -> str:
    _require_components(answer)
    if answer.grid.shape != (10, 6):
        n_splits, n_seeds = answer.grid.shape
        raise Wrong(f"That grid has {n_splits} splits and {n_seeds} seeds. Run 10 and 6.")
    if not close(answer.grid, _cancer_grid()):
        raise Wrong("Those are other scores. Check the table, the sizes, the recipe and the seeds.")
    return "Those are the components of that grid. Now compare your claim with the solution's."


def _require_components(answer: Any) -> None:
    if not isinstance(answer, seedlab.VarianceComponents):
        raise Wrong("Expected what seedlab.variance_components returns, with nothing taken out.")
    if answer.metric != "balanced_accuracy":
        raise Wrong("Ask for the components of 'balanced_accuracy'.")


@cache
def _cancer_grid() -> pd.DataFrame:
    X, y = load_breast_cancer(return_X_y=True)
    splits = [seedlab.freeze_split(X, y, seed=seed, sizes=(0.6, 0.2, 0.2)) for seed in range(10)]
    runs = seedlab.sweep(seedlab.import_recipe(seedlab.Network), splits, seeds=range(6))
    return runs.scores("balanced_accuracy").unstack()
