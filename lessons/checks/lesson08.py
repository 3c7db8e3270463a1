import warnings
from functools import cache
from typing import Any

import pandas as pd
from sklearn.datasets import load_wine

import seedlab

from . import Wrong, expect


def exercise_1(answer: Any, alone: pd.DataFrame, base_seed: int, split: seedlab.Split) -> str:
    noisy = seedlab.import_recipe(
        seedlab.Network, dropout=0.1, input_noise=0.1, random_state=base_seed
    )
    runs = seedlab.sweep(noisy, split, seeds=alone.index, vary="holdout_seed")
    scores = runs.scores("balanced_accuracy")
    expect(
        answer,
        scores.std(),
        "Check dropout, input_noise, random_state, the seeds and vary.",
        (scores.std(ddof=0), "That divides by n. The sample SD divides by n - 1: pass ddof=1."),
        (runs.scores("log_loss").std(), "That is log loss. Use balanced accuracy."),
        (alone["holdout_seed"].std(), "That is the earlier sweep. Set random_state=SEEDS[1]."),
        (alone["random_state"].std(), "That varies all five sources. Pass vary='holdout_seed'."),
    )
    return "That is the holdout's SD with the other four sources at another draw."


def exercise_2(answer: Any, many: pd.DataFrame) -> str:
    share = (many["best_epoch"] <= 3).mean()
    chance = (1 - share) ** 12
    expect(
        answer,
        chance,
        "Find the chance that all 12 runs have a best epoch above 3.",
        (1 - chance, "That is the chance of at least one. We want the chance of none."),
        (1 - share, "That is for one run. All 12 must avoid the fault."),
        (1 - 12 * share, "Chances of unrelated runs multiply. They do not add."),
        ((many["best_epoch"] >= 3).mean() ** 12, "A best epoch of exactly 3 is undertrained too."),
        (chance * 100, "That is a percentage. Give a chance between 0 and 1."),
    )
    return "That is the share of sweeps of twelve that would never see the fault."


@cache
def _wine_runs() -> tuple[pd.DataFrame, pd.DataFrame]:
    X, y = load_wine(return_X_y=True, as_frame=True)
    split = seedlab.freeze_split(X, y, sizes=(0.6, 0.2, 0.2), seed=0)
    runs = seedlab.sweep(seedlab.import_recipe(seedlab.Network), split, range(40), keep_models=True)
    fifty_epochs = seedlab.import_recipe(seedlab.Network, early_stopping=False, max_iter=50)
    with warnings.catch_warnings(action="ignore"):
        fixed = seedlab.sweep(fifty_epochs, split, range(40))
    return runs.table.assign(best_epoch=[m[-1].best_epoch_ for m in runs.models or []]), fixed.table


def exercise_3(answer: Any) -> str:
    if not isinstance(answer, pd.DataFrame) or not {"best_epoch", "stopped", "fixed"} <= set(
        answer
    ):
        raise Wrong('Give a DataFrame with the columns "best_epoch", "stopped" and "fixed".')
    stopped, fixed = _wine_runs()
    expect(
        answer["stopped"],
        stopped["balanced_accuracy"],
        'For "stopped", check the sizes and seed of the split, and keep the seeds in order.',
        (stopped["log_loss"], '"stopped" holds log loss. Use balanced accuracy.'),
        (fixed["balanced_accuracy"], '"stopped" holds the scores of the fixed-length runs.'),
    )
    expect(
        answer["best_epoch"],
        stopped["best_epoch"],
        'For "best_epoch", read best_epoch_ from each network of the first sweep.',
        (stopped["epochs"], "That is how long each run lasted. Read best_epoch_ from its network."),
    )
    expect(
        answer["fixed"],
        fixed["balanced_accuracy"],
        'For "fixed", change only early_stopping=False and max_iter=50, and use balanced accuracy.',
    )
    return "Those are the runs. Now compare your plot and claim with the solution's."
