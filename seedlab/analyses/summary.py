"""The spread of each metric over seeds."""

from html import escape

import numpy as np
import pandas as pd

from seedlab.analyses.intervals import (
    NO_INTERVAL,
    Interval,
    corrected_variance,
    mean_interval,
    sample_variance,
    t_interval,
)
from seedlab.runs.runs import Runs, check_runs


class Summary(pd.DataFrame):
    """A DataFrame that shows every column, with ``attrs["notes"]`` underneath."""

    @property
    def _constructor(self) -> type:
        return Summary

    def __repr__(self) -> str:
        with pd.option_context("display.precision", 4):
            return "\n".join([self.to_string(), *self.attrs.get("notes", [])])

    def _repr_html_(self) -> str:
        notes = "".join(f"<p>{escape(note)}</p>" for note in self.attrs.get("notes", []))
        with pd.option_context("display.precision", 4):
            return self.to_html() + notes


def summarize(runs: Runs) -> pd.DataFrame:
    """Return a row per metric: n, failed, min, median, mean, max, std, ci_low, ci_high.

    ``n`` counts the finished runs, and ``std`` is their sample standard deviation. The 95%
    t interval is for the mean over all seeds on these same rows; it says nothing of other rows.
    One run, or tied scores, get no interval. Warnings of that kind are shown under the table,
    and kept in its ``attrs["notes"]``.

    Examples
    --------
    >>> import seedlab
    >>> published = seedlab.load_published("import-review")
    >>> summary = summarize(Runs.from_frame(published, metrics=["balanced_accuracy"]))
    >>> summary[["n", "min", "mean", "max", "std"]].round(3)
                        n    min   mean    max    std
    balanced_accuracy  12  0.505  0.561  0.608  0.036
    """
    notes, rows = [str(remark) for remark in check_runs(runs).remarks], {}
    for name in runs.metrics:
        scores = runs.scores(name)
        interval, note = _interval(runs, scores)
        notes += [note] if note and note not in notes else []
        rows[name] = {
            "n": len(scores),
            "failed": runs.failed,
            **scores.agg(["min", "median", "mean", "max"]),
            "std": np.sqrt(sample_variance(scores)),
            "ci_low": interval.low,
            "ci_high": interval.high,
        }
    summary = Summary(list(rows.values()), index=list(rows))
    summary.attrs["notes"] = notes
    return summary


def _interval(runs: Runs, scores: pd.Series) -> tuple[Interval, str]:
    if len(scores) < 2:
        return NO_INTERVAL, "An interval needs at least two finished runs."
    if sample_variance(scores) == 0:
        return NO_INTERVAL, f"All {scores.name} scores are tied, so they get no interval."
    if runs.n_splits == 1:
        return mean_interval(scores), ""
    if runs.holdout_ratio is None:
        return NO_INTERVAL, "No interval: splits share rows, and their sizes are unknown."
    per_split = scores.groupby("split").mean()
    variance = corrected_variance(per_split, runs.holdout_ratio)
    interval = t_interval(scores.mean(), variance, len(per_split) - 1)
    return interval, "The interval is over splits, and approximate."
