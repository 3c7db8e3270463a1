"""Scores epoch by epoch, and the score at the best epoch."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from seedlab.runs.directions import higher_is_better as direction_from_name
from seedlab.runs.directions import known_direction
from seedlab.runs.predictions import Predictions, encode, from_probabilities
from seedlab.runs.runs import Runs, check_runs
from seedlab.runs.splits import Part, Split
from seedlab.runs.wording import check_columns
from seedlab.sweeping.fitting import last_step, rows_of


def learning_curves(
    runs: Runs, split: Split, *, on: Sequence[str] = ("train", "validation")
) -> pd.DataFrame:
    """Score every epoch of every run: a row per seed and epoch, a column per part and metric.

    The runs must come from ``Network(keep_epochs=True)``, swept with ``keep_models=True``.

    Examples
    --------
    >>> import seedlab
    >>> recipe = seedlab.import_recipe(seedlab.Network, keep_epochs=True)
    >>> split = seedlab.import_split()
    >>> runs = seedlab.sweep(recipe, split, [3, 7], metrics="accuracy", keep_models=True)
    >>> list(seedlab.learning_curves(runs, split).columns)
    ['seed', 'epoch', 'train_accuracy', 'validation_accuracy']
    """
    classes = check_runs(runs).predicted().classes
    if not runs.models or not hasattr(last_step(runs.models[runs.ok.argmax()]), "best_epoch_"):
        raise ValueError("Sweep a Network(keep_epochs=True) with keep_models=True to get curves.")
    if split.fingerprint != runs.splits[0].fingerprint:
        raise ValueError("This is not the split that the runs were trained on; pass that one.")
    curves = []
    for k, seed in runs.finished["seed"].items():
        scores = {}
        for name in [on] if isinstance(on, str) else on:
            by_epoch = _each_epoch(runs.models[k], getattr(split, name), classes)
            for metric in runs.metrics.values():
                scores[f"{name}_{metric.name}"] = metric.score(by_epoch)
        epochs = range(1, len(by_epoch.predicted) + 1)
        curves.append(pd.DataFrame({"seed": seed, "epoch": epochs, **scores}))
    return pd.concat(curves, ignore_index=True)


def _each_epoch(model: Any, part: Part, classes: Any) -> Predictions:
    """One model's predictions, with each epoch in the place of a run."""
    network = last_step(model)
    X = part.X if model is network or len(model) == 1 else model[:-1].transform(part.X)
    columns = encode(network.classes_, classes)
    stages = network.staged_predict_proba(X)
    outputs = [from_probabilities(stage, columns, len(classes)) for stage in stages]
    return rows_of(part, classes).holding(outputs)


def at_best_epoch(log: Any, select: str, *, higher_is_better: bool | None = None) -> Runs:
    """Turn a log with a row per seed and epoch into Runs, each where ``select`` is best.

    Select on a validation score. The test score at that epoch is then an honest one, which the
    highest test score of any epoch is not. A tie goes to the earlier epoch. ``epochs`` in the
    table is the epoch chosen. Rows that share an ``epoch`` are joined, and a score that is missing
    from every chosen epoch is left out.

    Examples
    --------
    >>> import seedlab
    >>> log = {"seed": [1, 1], "epoch": [1, 2], "val_acc": [0.8, 0.7], "test_acc": [0.75, 0.9]}
    >>> seedlab.at_best_epoch(log, "val_acc").scores("test_acc").tolist()
    [0.75]
    """
    best = best_epochs(pd.DataFrame(log), select, higher_is_better)
    scores = best.drop(columns=["split", "seed", "epochs"], errors="ignore").select_dtypes("number")
    directions = {name: direction_from_name(name) for name in scores}
    directions[select] = known_direction(select, higher_is_better)
    return Runs.from_frame(best, metrics=directions)


def best_epochs(log: pd.DataFrame, select: str, higher_is_better: bool | None) -> pd.DataFrame:
    """Each run's row at its best epoch."""
    log = log.reset_index(drop=True)
    check_columns(log, ["seed", select])
    higher = known_direction(select, higher_is_better)
    keys = [key for key in ("split", "seed") if key in log]
    if "epoch" not in log:
        log["epoch"] = log.groupby(keys).cumcount() + 1
    # Loggers may put an epoch's training and validation scores on separate rows. Join those.
    log = log.replace([np.inf, -np.inf], np.nan)
    epochs = log.groupby([*keys, "epoch"], sort=False, dropna=False)
    if epochs[select].count().max() > 1:
        raise ValueError("The log repeats an epoch of one seed; keep the rows of one recipe.")
    log = epochs.last().reset_index()
    best_first = log.sort_values([select, "epoch"], ascending=[not higher, True])
    best = best_first.drop_duplicates(keys).sort_index().rename(columns={"epoch": "epochs"})
    # A score logged only after the last epoch says nothing of the best one, nor that a run failed.
    return best.drop(columns=[name for name in best if name != select and best[name].isna().all()])
