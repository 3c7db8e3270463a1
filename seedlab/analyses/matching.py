"""Make sure that two recipes were judged on the same rows, and line their runs up."""

from dataclasses import replace

import pandas as pd
from numpy.typing import NDArray

from seedlab.runs.row_matching import matched
from seedlab.runs.runs import Runs, check_runs

_CONFOUNDED = "which would confound the difference"


def on_the_same_rows(baseline: Runs, candidate: Runs) -> tuple[Runs, Runs]:
    """Rows are matched by their names and true values. Their features may differ."""
    if baseline.scored_on and candidate.scored_on and baseline.scored_on != candidate.scored_on:
        raise ValueError(
            f"The baseline was scored on {baseline.scored_on} rows and the candidate on "
            f"{candidate.scored_on} rows, {_CONFOUNDED}; score both on the same."
        )
    if baseline.n_splits != candidate.n_splits:
        raise ValueError(f"The recipes were run on different splits, {_CONFOUNDED}.")
    if not (baseline.predictions and candidate.predictions):
        return baseline, candidate
    if baseline.predictions.keys() != candidate.predictions.keys():
        raise ValueError(f"The recipes have run on different splits so far, {_CONFOUNDED}.")
    old, new, sides = {}, {}, ("the baseline", "the candidate")
    for split, rows in baseline.predictions.items():
        old[split], new[split] = matched(rows, candidate.predictions[split], sides)
    return replace(baseline, predictions=old), replace(candidate, predictions=new)


def paired_runs(baseline: Runs, candidate: Runs) -> tuple[NDArray, NDArray]:
    """Where each seed stands in each recipe's table."""
    old, new = (
        runs.table.get("seed", pd.Series([None] * len(runs))) for runs in (baseline, candidate)
    )
    unnamed = old[baseline.ok].isna().any() or new[candidate.ok].isna().any()
    if unnamed or set(old.dropna()) != set(new.dropna()):
        raise ValueError("A paired design needs the same seeds for both recipes; compare unpaired.")
    places = pd.Series(new.dropna().index, new.dropna())
    return old.dropna().index.to_numpy(), places.loc[old.dropna()].to_numpy()


def shared_metric(
    baseline: Runs, candidate: Runs, metric: str | None, higher_is_better: bool | None
) -> tuple[str, bool | None]:
    """The metric's name, and whether higher is better, if that is known."""
    name = check_runs(baseline).metric(metric).name
    known = {check_runs(runs).metric(name).higher_is_better for runs in (baseline, candidate)}
    if higher_is_better is not None:
        return name, bool(higher_is_better)
    if known >= {True, False}:
        raise ValueError(f"The runs disagree on which way {name} points; pass `higher_is_better`.")
    return name, next(iter(known - {None}), None)
