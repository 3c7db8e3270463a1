"""Where a typical run lands, and how far the runs spread."""

from html import escape

import numpy as np
import pandas as pd

from seedlab.analyses import intervals, standard_errors
from seedlab.analyses.far_runs import far_run_remarks
from seedlab.analyses.intervals import NO_INTERVAL, Interval, sample_variance
from seedlab.runs.directions import bounds
from seedlab.runs.remarks import Remark
from seedlab.runs.runs import Runs, check_runs
from seedlab.runs.wording import number

COLUMNS = ["n", "failed", "min", "median", "mean", "max", "std", "ci_low", "ci_high"]


class Summary(pd.DataFrame):
    """A DataFrame that shows every column, with ``attrs["notes"]`` underneath."""

    @property
    def _constructor(self) -> type:
        return Summary

    def __repr__(self) -> str:
        return "\n".join([self.to_string(float_format=number), *self.attrs.get("notes", [])])

    def _repr_html_(self) -> str:
        notes = "".join(f"<p>{escape(note)}</p>" for note in self.attrs.get("notes", []))
        return self.to_html(float_format=number) + notes


def summarize(runs: Runs, *, holdout_ratio: float | None = None) -> pd.DataFrame:
    """Return a row per metric: n, failed, min, median, mean, max, std, ci_low, ci_high.

    ``n`` counts the finished runs, and ``std`` is their sample standard deviation. ``ci_low`` to
    ``ci_high`` is an interval for the typical (median) run on these same rows, whatever shape
    the scores have. One run, or tied scores, get no interval.

    Remarks are shown under the table and kept in its ``attrs["notes"]``. They name any run that
    lies far from the rest, and say what share of runs could be worse than the worst seen, which
    is also ``attrs["could_be_worse"]``. ``holdout_ratio`` is as for :func:`compare`.

    Examples
    --------
    >>> import seedlab
    >>> published = seedlab.load_published("import-review")
    >>> runs = seedlab.Runs.from_frame(published, metrics=["balanced_accuracy"])
    >>> seedlab.summarize(runs)[["n", "min", "mean", "max", "std"]]
                        n    min   mean    max    std
    balanced_accuracy  12 0.5050 0.5608 0.6080 0.0361
    Up to 22% of all runs could be worse than the worst seen here.
    """
    check_runs(runs)
    rows = [describe(runs, name, holdout_ratio) for name in runs.metrics]
    summary = Summary(rows, index=list(runs.metrics), columns=COLUMNS)
    summary.attrs["notes"] = [str(remark) for remark in summary_remarks(runs, holdout_ratio)]
    summary.attrs["could_be_worse"] = _could_be_worse(runs)
    return summary


def describe(runs: Runs, metric: str, holdout_ratio: float | None = None) -> list[float]:
    scores = runs.values(metric)
    spread = [np.nan] * 4
    if len(scores):
        spread = [scores.min(), np.median(scores), scores.mean(), scores.max()]
    sd = np.sqrt(sample_variance(scores))
    return [len(scores), runs.failed, *spread, sd, *_typical_run(runs, metric, holdout_ratio)]


def interval_for_the_mean(runs: Runs, metric: str, holdout_ratio: float | None = None) -> Interval:
    scores, ratio = runs.values(metric), holdout_ratio or runs.holdout_ratio
    if not sample_variance(scores) > 0:
        return NO_INTERVAL
    if runs.n_splits == 1:
        return intervals.mean_interval(scores)
    if not ratio:
        return NO_INTERVAL
    per_split = runs.scores(metric).groupby("split").mean()
    variance = intervals.corrected_variance(per_split, ratio)
    return intervals.t_interval(scores.mean(), variance, len(per_split) - 1)


def _typical_run(runs: Runs, metric: str, holdout_ratio: float | None) -> Interval:
    """The t interval is safer for a handful of runs, and counting is safer for odd shapes."""
    by_formula, scores = interval_for_the_mean(runs, metric, holdout_ratio), runs.values(metric)
    if np.isnan(by_formula.low):
        return NO_INTERVAL
    independent = scores if runs.n_splits == 1 else runs.scores(metric).groupby("split").median()
    ends = [*by_formula, *intervals.median_interval(independent), np.median(scores)]
    lowest, highest = bounds(metric, scores)
    return Interval(max(np.nanmin(ends), lowest), min(np.nanmax(ends), highest))


def _could_be_worse(runs: Runs) -> float:
    n = int(runs.ok.sum()) if runs.n_splits == 1 else runs.finished["split"].nunique()
    return intervals.share_could_be_worse(n) if n else np.nan


def summary_remarks(runs: Runs, holdout_ratio: float | None = None) -> list[Remark]:
    if holdout_ratio is not None and not holdout_ratio > 0:
        raise ValueError(f"`holdout_ratio` is {holdout_ratio}; give scored rows per training row.")
    remarks, cautions = runs.remarks, []
    for name in runs.metrics:
        remarks += far_run_remarks(runs, name)
        if sample_variance(runs.values(name)) == 0:
            cautions.append(f"All {name} scores are tied, so they get no interval.")
    if runs.ok.sum() < 2:
        cautions.append("An interval over seeds needs at least two finished runs.")
        if runs.ok.any() and len(runs.predictions) == 1 and runs.metric().per_row:
            rows = standard_errors.interval_over_rows(runs.metric(), runs.predicted())
            cautions.append(
                f"The 95% interval for its {runs.metric().name} on new rows is {rows!r}."
            )
    elif runs.n_splits > 1 and (holdout_ratio or runs.holdout_ratio):
        cautions.append("The interval is over splits, and approximate.")
    elif runs.n_splits > 1:
        cautions.append("No interval: splits share rows, so it needs `holdout_ratio`.")
    if runs.ok.any() and not runs.seed_has_no_effect:
        share = _could_be_worse(runs)
        shown = f"{share:.0%}" if share >= 0.01 else "1%"
        cautions.append(f"Up to {shown} of all runs could be worse than the worst seen here.")
    return remarks + [Remark("caution", text) for text in cautions]
