"""Did my change help?"""

from collections.abc import Iterable

import numpy as np

from seedlab.analyses import estimates
from seedlab.analyses.intervals import tail
from seedlab.analyses.looks import check_looks, thresholds
from seedlab.analyses.matching import on_the_same_rows, shared_metric
from seedlab.analyses.verdicts import SCOPES, Comparison
from seedlab.runs.remarks import Remark
from seedlab.runs.runs import Runs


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
    looks: Iterable[int] | None = None,
) -> Comparison:
    """Estimate candidate − baseline, with an interval and a verdict that says what it covers.

    The interval is for the difference in means. The verdict is about typical runs: it also needs
    the runs, put in order, to agree. A run that failed ranks last.

    Parameters
    ----------
    over
        ``"seeds"``, ``"rows"``, ``"seeds and rows"`` or ``"splits"``. By default the widest that
        the runs support: splits if there are several, and rows too if there are predictions.
        A single run shows nothing about seeds, so with predictions it is compared over rows.
    paired
        Declare that runs with the same seed belong together. Decide this before seeing scores.
    margin
        The largest difference too small to matter. Without it nothing is called equivalent.
    higher_is_better
        Needed only when the metric's name does not say.
    holdout_ratio
        Scored rows per training row. Needed only for a table of scores over several splits.
    looks
        The numbers of runs per recipe at which you will look, fixed before the first run. Pass
        the runs so far, and run more unless the result's ``stop`` is True.

    Examples
    --------
    >>> import seedlab
    >>> old = seedlab.Runs.from_frame({"accuracy": [0.80, 0.82, 0.81]}, metrics="accuracy")
    >>> new = seedlab.Runs.from_frame({"accuracy": [0.86, 0.85, 0.87]}, metrics="accuracy")
    >>> result = seedlab.compare(old, new, "accuracy")
    >>> result.verdict, result.interval
    ('better', 0.0273 to 0.0727)
    """
    name, higher = shared_metric(baseline, candidate, metric, higher_is_better)
    baseline, candidate = on_the_same_rows(baseline, candidate)
    if margin is not None and not margin > 0:
        raise ValueError(f"margin is {margin}; give a positive number in the metric's own units.")
    alpha, next_look = 2 * tail(level), None
    if looks is not None:
        baseline, candidate, alpha, next_look = _at_last_look(baseline, candidate, looks, alpha)
    if not (baseline.ok.any() and candidate.ok.any()):
        raise ValueError("Every run of one recipe failed, so there is nothing to compare; fix it.")
    over = _scope(baseline, candidate, name, over)
    if over == "splits":
        ratio = holdout_ratio or baseline.holdout_ratio or candidate.holdout_ratio
        estimate = estimates.over_splits(baseline, candidate, name, ratio)
    else:
        estimate = estimates.on_one_split(baseline, candidate, name, over, paired)
    return Comparison(
        baseline, candidate, name, higher, over, paired, margin, alpha, estimate, next_look
    )


def _at_last_look(
    baseline: Runs, candidate: Runs, looks: Iterable[int], alpha: float
) -> tuple[Runs, Runs, float, int | None]:
    """The runs up to the last look reached, that look's threshold, and the look after it."""
    looks = check_looks(looks)
    if baseline.n_splits > 1:
        raise ValueError("looks counts seeds on one split; pick one with runs.select(split=0).")
    n_reached = sum(n <= min(len(baseline), len(candidate)) for n in looks)
    if n_reached == 0:
        return baseline, candidate, 0.0, looks[0]
    n, sides = looks[n_reached - 1], []
    for runs in (baseline, candidate):
        if len(runs) > n:
            later = Remark("input", f"This look takes the first {n} of {len(runs)} runs.")
            runs = runs.keep(np.arange(len(runs)) < n).remarked(later)
        sides.append(runs)
    next_look = looks[n_reached] if n_reached < len(looks) else None
    return sides[0], sides[1], thresholds(looks, alpha)[n_reached - 1], next_look


def _scope(baseline: Runs, candidate: Runs, metric: str, over: str | None) -> str:
    supported = ["seeds"]  # the default comes last
    old, new = baseline.metric(metric), candidate.metric(metric)
    recomputable = old.has_formula and new.has_formula and old.formula == new.formula
    if baseline.n_splits > 1:
        supported = ["splits"]
    elif baseline.predictions and candidate.predictions and recomputable:
        supported += ["rows", "seeds and rows"]
        if min(len(baseline), len(candidate)) == 1:
            supported = ["seeds", "seeds and rows", "rows"]
    if over is not None and over not in supported:
        need = "is unknown" if over not in SCOPES else "does not fit these runs"
        raise ValueError(f"over={over!r} {need}; choose from {supported}.")
    return over or supported[-1]
