"""The difference between two recipes, and whether it clears a given line."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import special

from seedlab.analyses import rank_tests, standard_errors
from seedlab.analyses.intervals import Interval, corrected_variance, t_interval
from seedlab.analyses.matching import paired_runs
from seedlab.runs.runs import Runs


@dataclass(frozen=True)
class Estimate:
    """Candidate − baseline, by the means. And every run's score, to check that by the ranks."""

    difference: float
    variance: float  # NaN if there are too few runs to say
    df: float
    old: NDArray  # NaN for a run that failed
    new: NDArray
    paired: bool
    units: int  # how many independent scores there are
    row_variance: float = 0.0  # the part that more seeds cannot remove

    def interval(self, alpha: float) -> Interval:
        return t_interval(self.difference, self.variance, self.df, 1 - alpha)

    @property
    def p_value(self) -> float:
        if not self.variance > 0:
            return np.nan
        return float(2 * special.stdtr(self.df, -abs(self.difference) / np.sqrt(self.variance)))

    @property
    def tie_p_value(self) -> float:
        """At most this often does luck give each recipe a constant score of its own."""
        return 0.5 ** (self.units - 1) if self.variance == 0 else np.nan

    def negated(self) -> "Estimate":
        """For a metric where lower is better."""
        return replace(self, difference=-self.difference, old=-self.old, new=-self.new)

    def swapped(self) -> "Estimate":
        return replace(self, difference=-self.difference, old=self.new, new=self.old)

    def exceeds(self, line: float, alpha: float) -> bool:
        """Whether typical runs gain more than ``line``, by the means and the ranks alike."""
        return self.mean_exceeds(line, alpha) and self.ranks_exceed(line, alpha)

    def mean_exceeds(self, line: float, alpha: float) -> bool:
        if self.tie_p_value <= alpha:
            return self.difference > line
        return self.interval(alpha).low > line

    def ranks_exceed(self, line: float, alpha: float) -> bool:
        """A run that failed ranks below every run that finished."""
        old, new = rank_tests.without_rounding_noise(self.old, self.new - line)
        # A handful of equal differences can be luck, unless the scores themselves lie apart.
        if self.paired and (self.variance > 0 or 0.5 ** (len(old) - 1) <= alpha or line < 0):
            worst = -1e9  # the scores now lie between -1 and 1
            gains = np.nan_to_num(new, nan=worst) - np.nan_to_num(old, nan=worst)
            return bool(rank_tests.mostly_positive(gains.round(11), alpha))
        old, new = np.nan_to_num(old, nan=-np.inf), np.nan_to_num(new, nan=-np.inf)
        return bool(rank_tests.outranks(new, old, alpha))


def on_one_split(baseline: Runs, candidate: Runs, metric: str, over: str, paired: bool) -> Estimate:
    old, new = baseline.all_scores(metric), candidate.all_scores(metric)
    mine, theirs = np.flatnonzero(baseline.ok), np.flatnonzero(candidate.ok)
    before, after = old[mine], new[theirs]
    if paired:
        mine, theirs = paired_runs(baseline, candidate)
        old, new = old[mine], new[theirs]
        both = np.isfinite(old + new)
        if both.sum() < 2:
            raise ValueError("Fewer than two seeds finished under both recipes; run more seeds.")
        mine, theirs, before, after = mine[both], theirs[both], old[both], new[both]
    difference, units = after.mean() - before.mean(), len(before) + len(after)
    if "seeds" in over and min(len(before), len(after)) < 2:
        return Estimate(difference, np.nan, np.nan, old, new, paired, units)

    from_seeds, from_rows = [], []
    if "seeds" in over:
        from_seeds = standard_errors.seed_terms([after - before] if paired else [before, after])
    if "rows" in over:
        stored_old = baseline.predicted()
        stored_new = candidate.predicted()
        if paired:  # only finished runs have predictions, so count places among those
            stored_old = stored_old.of_runs(baseline.ok.cumsum()[mine] - 1)
            stored_new = stored_new.of_runs(candidate.ok.cumsum()[theirs] - 1)
        from_rows = standard_errors.row_terms(
            baseline.metric(metric),
            stored_old,
            stored_new,
            paired=paired,
            with_seeds=over != "rows",
        )
        if over == "rows":
            units = standard_errors.independent_units(stored_old).max() + 1
    variance, df = standard_errors.add(from_seeds + from_rows)
    row_variance = sum(term for term, _ in from_rows)
    return _tidy(Estimate(difference, variance, df, old, new, paired, units, row_variance))


def over_splits(baseline: Runs, candidate: Runs, metric: str, ratio: float | None) -> Estimate:
    before, after = (runs.scores(metric).groupby("split").mean() for runs in (baseline, candidate))
    if not before.index.equals(after.index):
        raise ValueError("The recipes have scores for different splits; run both on every split.")
    if ratio is None or not ratio > 0:
        raise ValueError(
            "Splits share rows, and the correction for that needs their sizes; pass "
            "`holdout_ratio`, scored rows per training row: 0.25 for five folds."
        )
    gains = (after - before).to_numpy()
    old, new = _typical_per_split(baseline, metric), _typical_per_split(candidate, metric)
    variance = corrected_variance(gains, ratio)
    return _tidy(Estimate(gains.mean(), variance, len(gains) - 1, old, new, True, 2 * len(gains)))


def _typical_per_split(runs: Runs, metric: str) -> NDArray:
    """Each split's median score, or NaN where half of its runs failed."""
    scores = pd.Series(runs.all_scores(metric)).groupby(runs.table["split"])
    return scores.median().where(scores.count() > scores.size() / 2).to_numpy()


def _tidy(estimate: Estimate) -> Estimate:
    """Rounding error is not evidence."""
    noise = 1e-12 * np.nanmax(np.abs([*estimate.old, *estimate.new, 0]))
    if np.sqrt(estimate.variance) <= noise:
        estimate = replace(estimate, variance=0.0)
    return replace(estimate, difference=0.0) if abs(estimate.difference) <= noise else estimate
