"""Did my change help?"""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy import special

from seedlab.analyses import rank_tests, standard_errors
from seedlab.analyses.intervals import NO_INTERVAL, sample_variance, t_interval
from seedlab.analyses.verdicts import SCOPES, Comparison
from seedlab.runs.runs import Runs, check_runs


def compare(
    baseline: Runs,
    candidate: Runs,
    metric: str | None = None,
    *,
    over: str | None = None,
    paired: bool = False,
    margin: float | None = None,
    higher_is_better: bool | None = None,
    holdout_ratio: float | None = None,
    level: float = 0.95,
) -> Comparison:
    """Estimate candidate − baseline, with an interval and a verdict that says what it covers.

    Parameters
    ----------
    over
        ``"seeds"``, ``"seeds and rows"`` or ``"splits"``. By default the widest that the runs
        support: splits if there are several, rows if there are predictions, otherwise seeds.
    paired
        Declare that runs with the same seed belong together. Decide this before seeing scores.
    margin
        The largest difference too small to matter. Without it nothing is called equivalent.
    higher_is_better
        Needed only when the metric's name does not say.
    holdout_ratio
        Scored rows per training row. Needed only for a table of scores over several splits.

    Examples
    --------
    >>> old = Runs.from_frame({"accuracy": [0.80, 0.82, 0.81]}, metrics="accuracy")
    >>> new = Runs.from_frame({"accuracy": [0.86, 0.85, 0.87]}, metrics="accuracy")
    >>> result = compare(old, new, "accuracy")
    >>> result.verdict, result.interval
    ('better', 0.0273 to 0.0727)
    """
    name = check_runs(baseline).metric(metric).name
    higher = _direction(baseline, check_runs(candidate), name, higher_is_better)
    _check_same_rows(baseline, candidate)
    over = _scope(baseline, candidate, over)
    if margin is not None and not margin > 0:
        raise ValueError(f"margin is {margin}; give a positive number in the metric's own units.")
    before, after = baseline.scores(name), candidate.scores(name)
    if before.empty or after.empty:
        raise ValueError("Every run of one recipe failed, so there is nothing to compare; fix it.")

    difference, variance, df = after.mean() - before.mean(), 0.0, np.nan
    chance = any_difference = in_spread = np.nan
    if over == "splits":
        ratio = holdout_ratio or baseline.holdout_ratio or candidate.holdout_ratio
        difference, variance, df = _over_splits(before, after, ratio)
        chances = [
            rank_tests.chance_higher(before.loc[[k]], after.loc[[k]]) for k in _splits_of(before)
        ]
        chance = sum(chances) / len(chances)
    elif min(len(before), len(after)) > 1:
        difference, variance, df = _on_one_split(baseline, candidate, name, over, paired)
        if sample_variance(before) + sample_variance(after) > 0:
            chance = rank_tests.chance_higher(before.to_numpy(), after.to_numpy())
            any_difference, in_spread = rank_tests.shape_tests(before.to_numpy(), after.to_numpy())
    if np.sqrt(variance) <= 1e-12 * max(before.abs().max(), after.abs().max()):
        # What is left is rounding error, not evidence.
        variance = chance = any_difference = in_spread = np.nan
    chance = 1 - chance if higher is False else chance
    independent = over != "splits" and not paired and not np.isnan(chance)
    return Comparison(
        metric=name,
        higher_is_better=higher,
        difference=float(difference),
        interval=t_interval(difference, variance, df, level),
        p_value=float(2 * special.stdtr(df, -abs(difference) / np.sqrt(variance))),
        over=over,
        paired=paired,
        level=level,
        margin=margin,
        chance=float(chance),
        chance_interval=(
            rank_tests.chance_interval(chance, len(before), len(after), level)
            if independent
            else NO_INTERVAL
        ),
        ks_p_value=any_difference,
        brown_forsythe_p_value=in_spread,
        baseline=baseline,
        candidate=candidate,
    )


def _on_one_split(
    baseline: Runs, candidate: Runs, name: str, over: str, paired: bool
) -> tuple[float, float, float]:
    before, after = baseline.scores(name).to_numpy(), candidate.scores(name).to_numpy()
    mine, theirs = _pairs(baseline, candidate) if paired else (slice(None), slice(None))
    before, after = before[mine], after[theirs]
    difference, samples = (
        after.mean() - before.mean(),
        [after - before] if paired else [before, after],
    )
    if over == "seeds":
        return difference, *standard_errors.over_seeds(samples)
    metric = baseline.metric(name)
    old, new = baseline.predicted().of_runs(mine), candidate.predicted().of_runs(theirs)
    if len(old.truth) < 2 or (old.groups is not None and np.ptp(old.groups) == 0):
        raise ValueError(
            "One row or group cannot show how rows vary; add more, or use over='seeds'."
        )
    if metric.per_row is None:
        return difference, *standard_errors.over_resampled_rows(samples, metric, old, new)
    tables = [-standard_errors.row_table(metric, old), standard_errors.row_table(metric, new)]
    by_row = [tables[0] + tables[1]] if paired else tables
    return difference, *standard_errors.over_seeds_and_rows(samples, by_row)


def _pairs(baseline: Runs, candidate: Runs) -> tuple[np.ndarray, np.ndarray]:
    """Where each seed that finished under both recipes stands among each one's finished runs."""
    known = all(
        "seed" in r.table and r.finished["seed"].notna().all() for r in (baseline, candidate)
    )
    if not known or set(baseline.table["seed"].dropna()) != set(candidate.table["seed"].dropna()):
        raise ValueError("A paired design needs the same seeds for both recipes; compare unpaired.")
    mine, theirs = baseline.scores().index, candidate.scores().index
    if len(both := mine.intersection(theirs)) < 2:
        raise ValueError("Fewer than two seeds finished under both recipes; run more seeds.")
    return mine.get_indexer(both), theirs.get_indexer(both)


def _over_splits(
    before: pd.Series, after: pd.Series, ratio: float | None
) -> tuple[float, float, float]:
    if _splits_of(before) != _splits_of(after):
        raise ValueError("The recipes have scores for different splits; run both on every split.")
    if ratio is None or not ratio > 0:
        raise ValueError(
            "Splits share rows, and the correction for that needs their sizes; pass "
            "`holdout_ratio`, scored rows per training row: 0.25 for five folds."
        )
    per_split = (after.groupby("split").mean() - before.groupby("split").mean()).to_numpy()
    return per_split.mean(), *standard_errors.over_splits(per_split, ratio)


def _splits_of(scores: pd.Series) -> list:
    return sorted(scores.index.unique("split"))


def _direction(baseline: Runs, candidate: Runs, name: str, given: bool | None) -> bool | None:
    known = {runs.metric(name).higher_is_better for runs in (baseline, candidate)} - {None}
    if given is None and len(known) > 1:
        raise ValueError(f"The runs disagree on which way {name} points; pass higher_is_better.")
    return bool(given) if given is not None else next(iter(known), None)


def _check_same_rows(baseline: Runs, candidate: Runs) -> None:
    if baseline.scored_on and candidate.scored_on and baseline.scored_on != candidate.scored_on:
        raise ValueError(
            f"The baseline was scored on {baseline.scored_on} rows and the candidate on "
            f"{candidate.scored_on} rows, which would confound the difference; "
            "score both on the same."
        )
    old, new = ([replace(s, seed=0, method="") for s in r.splits] for r in (baseline, candidate))
    if (old and new and old != new) or baseline.n_splits != candidate.n_splits:
        same_data = not (old and new) or old[0].data_fingerprint == new[0].data_fingerprint
        raise ValueError(
            f"The recipes were run on different {'splits' if same_data else 'data'}, which would "
            "confound the difference; sweep both on the same split, and change features inside "
            "the pipeline."
        )


def _scope(baseline: Runs, candidate: Runs, over: str | None) -> str:
    supported = ["seeds"]
    if baseline.n_splits > 1:
        supported = ["splits"]
    elif baseline.predictions and candidate.predictions:
        supported.append("seeds and rows")
    if over is not None and over not in supported:
        need = "is unknown" if over not in SCOPES else "does not fit these runs"
        raise ValueError(f"over={over!r} {need}; choose from {supported}.")
    return over or supported[-1]
