"""Check a table with a score per row, such as an evaluation harness writes."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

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
    scores = pd.Series(numbers_in(frame, metric), frame.index, name=metric)
    for name in check_columns(frame, [*keys, group] if group else keys):
        _check_filled_in(frame[name])
    _check_filled_in(scores)
    row_of_line, names = _numbered_in_order(frame[row])
    run_of_line, seeds = pd.factorize(frame[seed], sort=True) if seed else (0, pd.Index([None]))
    cell_of_line, n_cells = run_of_line * len(names) + row_of_line, len(seeds) * len(names)
    if len(pd.unique(cell_of_line)) < n_cells:
        run = frame.groupby(run_of_line)[row].nunique().idxmin()
        lacking = listing(list(names.delete(row_of_line[run_of_line == run])), 3)
        raise ValueError(
            f"Seed {seeds[run]} has no score for {row} {lacking}; all need the same rows."
        )
    has_repeats = len(frame) > n_cells
    if has_repeats:
        _check_repeats_are_samples(frame.drop(columns=metric), keys)
    means = np.bincount(cell_of_line, scores.to_numpy()) / np.bincount(cell_of_line)

    groups = None
    text = f"The scores are of {count(len(seeds), 'run')} on {len(names):,} different {row} values"
    if group:
        groups = _group_of_each_row(frame, row, group, row_of_line)
        text += f" in {count(groups.max() + 1, 'group')}"
    text += ", with the repeats of each averaged." if has_repeats else "."
    no_truth, table = np.full(len(names), np.nan), means.reshape(len(seeds), len(names))
    stored = Predictions(names.rename(row), no_truth, table, groups=groups)
    return list(seeds), stored, Remark("input", text)


def _numbered_in_order(cells: pd.Series) -> tuple[NDArray, pd.Index]:
    """Each cell's place among the sorted values, so that the order of the lines cannot matter."""
    if not isinstance(cells.dtype, pd.StringDtype):
        return pd.factorize(cells, sort=True)
    names = pd.Index(sorted(cells.unique().tolist()))  # Python sorts text faster than pandas does
    return names.get_indexer(cells), names


def _check_filled_in(cells: pd.Series) -> None:
    values = cells.to_numpy()
    missing = ~np.isfinite(values) if values.dtype == float else pd.isna(values)
    if missing.any():
        raise ValueError(
            f"{cells.name} is missing on {count(missing.sum(), 'line')}, first on line "
            f"{cells.index[missing.argmax()]}; fill it in, or leave those rows out of every run."
        )


def _group_of_each_row(frame: pd.DataFrame, row: str, group: str, row_of_line: NDArray) -> NDArray:
    group_of_line = pd.factorize(frame[group])[0]
    groups = np.zeros(row_of_line.max() + 1, int)
    groups[row_of_line] = group_of_line
    astray = groups[row_of_line] != group_of_line
    if astray.any():
        raise ValueError(f"{row} {frame[row].iloc[astray.argmax()]} is in more than one {group}.")
    return pd.factorize(groups)[0]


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
