"""Check a table with a score per row, such as an evaluation harness writes."""

import numpy as np
import pandas as pd

from seedlab.runs.predictions import Predictions
from seedlab.runs.remarks import Remark
from seedlab.runs.score_tables import numbers_in
from seedlab.runs.wording import check_columns, count, listing


def read_outcomes(
    frame: pd.DataFrame, metric: str, row: str, group: str | None, seed: str | None
) -> tuple[list, Predictions, Remark]:
    """Return the seeds, each one's score for each row, and a remark on what was averaged."""
    keys = check_columns(frame, [name for name in (seed, row) if name])
    if frame.empty:
        raise ValueError("There are no scores; pass a line per row.")
    frame = frame.assign(**{metric: numbers_in(frame, metric)})
    for name in check_columns(frame, [*keys, metric, *([group] if group else [])]):
        missing = frame[name].isna() | frame[name].isin([np.inf, -np.inf])
        if missing.any():
            raise ValueError(
                f"{name} is missing on {count(missing.sum(), 'line')}, first on line "
                f"{missing.idxmax()}; fill it in, or leave those rows out of every run."
            )
    samples = frame.groupby(keys)[metric]
    if samples.ngroups < len(frame):
        _check_repeats_are_samples(frame, keys)
    table = samples.mean().unstack(row) if seed else samples.mean().to_frame(None).T
    if table.isna().any(axis=None):
        name = table.isna().any(axis=1).idxmax()
        lacking = listing(list(table.columns[table.loc[name].isna()]), 3)
        raise ValueError(f"Seed {name} has no score for {row} {lacking}; all need the same rows.")

    groups = None
    text = (
        f"The scores are of {count(len(table), 'run')} on {table.shape[1]:,} different {row} values"
    )
    if group:
        per_row = frame.groupby(row)[group]
        if per_row.nunique().max() > 1:
            raise ValueError(f"{row} {per_row.nunique().idxmax()} is in more than one {group}.")
        groups = pd.factorize(per_row.first().loc[table.columns])[0]
        text += f" in {count(groups.max() + 1, 'group')}"
    text += ", with the repeats of each averaged." if samples.ngroups < len(frame) else "."
    no_truth = np.full(table.shape[1], np.nan)
    stored = Predictions(table.columns, no_truth, table.to_numpy(), groups=groups)
    return list(table.index), stored, Remark("input", text)


def _check_repeats_are_samples(frame: pd.DataFrame, keys: list[str]) -> None:
    """Samples differ by luck. A label that every row takes in turn marks something else."""
    for name in frame.columns.drop(keys):
        labels = frame[name]
        if pd.api.types.infer_dtype(labels) != "string" or labels.nunique() < 2:
            continue
        numbered = pd.to_numeric(pd.Series(labels.unique()), errors="coerce").notna().all()
        repeats = frame.groupby(keys)[name]
        under_every_label = repeats.nunique().min() == labels.nunique()
        never_twice = labels.nunique() == repeats.size().max() and repeats.nunique().equals(
            repeats.size()
        )
        if not numbered and (under_every_label or never_twice):
            raise ValueError(
                f"Rows appear under every {name!r} ({listing(list(labels.unique()), 3)}), so "
                "its repeats may not be samples. "
                "Keep one of those, as `where` does, or drop that column."
            )
