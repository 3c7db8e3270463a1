"""The one place where the table of a Runs is put together, wherever its runs came from."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from seedlab.runs.metrics import Metric
from seedlab.runs.predictions import Predictions

BySplit = dict[int, Predictions]  # the finished runs' predictions. A lone split is number 0.


def build_table(
    columns: Mapping[str, Any], metrics: Mapping[str, Metric], predictions: BySplit
) -> tuple[pd.DataFrame, NDArray]:
    """Return the table, and the positions of the runs that the predictions belong to.

    A metric that has no column is scored from the predictions. A run has failed if its ``status``
    says so, if it has an ``error``, or if one of its scores is not a finite number.
    """
    n_runs = len(next(iter(columns.values())))
    errors = np.array(columns.get("error", [""] * n_runs), dtype=object)
    ran = np.asarray(columns["status"]) == "ok" if "status" in columns else errors == ""
    split_numbers = np.asarray(columns.get("split", np.zeros(n_runs)))

    scores, finished = {}, ran.copy()
    for name, metric in metrics.items():
        scores[name] = np.array(columns.get(name, np.full(n_runs, np.nan)), dtype=float)
        if name not in columns:
            for split, stored in predictions.items():
                if len(stored.predicted):
                    scores[name][ran & (split_numbers == split)] = metric.score(stored)
        unscored = finished & ~np.isfinite(scores[name])
        errors[unscored] = f"{name} is not a finite number"
        finished &= ~unscored

    described = {"status", "epochs", "error", *metrics}
    table = {name: values for name, values in columns.items() if name not in described}
    table["status"] = np.where(finished, "ok", "failed")
    table |= scores
    if "epochs" in columns and "epochs" not in metrics:
        table["epochs"] = columns["epochs"]
    if "error" in columns and "error" not in metrics and not finished.all():
        table["error"] = errors
    return pd.DataFrame(table), np.flatnonzero(ran)


def keep_runs(predictions: BySplit, split_numbers: NDArray, keep: NDArray) -> BySplit:
    """Given each stored run's split, and whether to keep it, drop the others' predictions."""
    if keep.all():
        return predictions
    return {k: stored.of_runs(keep[split_numbers == k]) for k, stored in predictions.items()}
