"""Intervals from a handful of scores."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import special

from seedlab.runs.wording import number


class Interval(NamedTuple):
    """A range of plausible values. Both ends are NaN when the runs cannot support one."""

    low: float
    high: float

    def __repr__(self) -> str:
        return "none" if np.isnan(self.low) else f"{number(self.low)} to {number(self.high)}"


NO_INTERVAL = Interval(np.nan, np.nan)


def sample_variance(scores: Any) -> float:
    """The variance with n − 1. Exactly 0 for tied scores, where rounding would leave 1e-32."""
    scores = _as_scores(scores)
    if len(scores) < 2:
        return np.nan
    return 0.0 if np.ptp(scores) <= 1e-12 * np.abs(scores).max() else float(scores.var(ddof=1))


def t_interval(centre: float, variance: float, df: float, level: float = 0.95) -> Interval:
    """centre ± t × standard error, given the variance of that centre."""
    if not variance > 0:
        return NO_INTERVAL
    reach = special.stdtrit(df, 1 - tail(level)) * np.sqrt(variance)
    return Interval(float(centre - reach), float(centre + reach))


def mean_interval(scores: Any, *, level: float = 0.95) -> Interval:
    """Student's t interval for the mean score over all seeds, if scores are bell-shaped.

    Examples
    --------
    >>> import seedlab
    >>> seedlab.mean_interval([87.2, 89.1, 85.8])
    83.2522 to 91.4811
    """
    n = len(scores)
    return t_interval(np.mean(scores), sample_variance(scores) / n, n - 1, level)


def median_interval(scores: Any, *, level: float = 0.95) -> Interval:
    """An interval for the median run that needs only counting, so scores may have any shape.

    Each run falls below the median as often as a coin lands heads, so it is rare for nearly all
    to fall on one side. Below six runs this is their range, which holds the median 94% of the
    time from five runs, and 75% from three.

    Examples
    --------
    >>> import seedlab
    >>> seedlab.median_interval([50, 86, 87, 87, 88, 88, 89, 89, 91])
    86.0000 to 89.0000
    """
    scores, n = np.sort(_as_scores(scores)), len(scores)
    if not sample_variance(scores) > 0:
        return NO_INTERVAL
    at_most_so_many_heads = special.bdtr(np.arange(n // 2), n, 0.5)
    dropped = max((at_most_so_many_heads <= tail(level)).sum() - 1, 0)
    return Interval(float(scores[dropped]), float(scores[-1 - dropped]))


def share_could_be_worse(n_runs: int) -> float:
    """If more than this share of all runs were worse, 95% of such studies would have met one."""
    return 1 - 0.05 ** (1 / n_runs)


def prediction_interval(scores: Any, *, level: float = 0.95) -> Interval:
    """Where the score of one more run would fall, if scores are bell-shaped.

    Examples
    --------
    >>> import seedlab
    >>> seedlab.prediction_interval([87.2, 89.1, 85.8])
    79.1377 to 95.5956
    """
    n = len(scores)
    return t_interval(np.mean(scores), sample_variance(scores) * (1 + 1 / n), n - 1, level)


def sd_interval(scores: Any, *, level: float = 0.95) -> Interval:
    """The chi-square interval for the standard deviation. It assumes bell-shaped scores."""
    variance, df = sample_variance(scores), len(scores) - 1
    if not variance > 0:
        return NO_INTERVAL
    low, high = np.sqrt(df * variance / special.chdtri(df, [tail(level), 1 - tail(level)]))
    return Interval(float(low), float(high))


def rank_interval(correlation: float, n: int) -> Interval:
    """Fisher's 95% interval, with Bonett and Wright's standard error for a rank correlation."""
    if n < 4 or not abs(correlation) < 1 - 1e-12:
        return NO_INTERVAL
    reach = special.ndtri(0.975) * np.sqrt((1 + correlation**2 / 2) / (n - 3))
    return Interval(*np.tanh(np.arctanh(correlation) + np.array([-reach, reach])).tolist())


def corrected_variance(per_split: Any, holdout_ratio: float) -> float:
    """The variance of a mean over splits that share rows (Nadeau and Bengio, 2003)."""
    return sample_variance(per_split) * (1 / len(per_split) + holdout_ratio)


def tail(level: float) -> float:
    if not 0 < level < 1:
        raise ValueError(f"level is {level}; give a share between 0 and 1, such as 0.95.")
    return (1 - level) / 2


def _as_scores(scores: Any) -> NDArray:
    scores = np.asarray(scores, dtype=float)
    if scores.ndim != 1 or not np.isfinite(scores).all():
        raise ValueError("scores must be a list of finite numbers; count failed runs separately.")
    return scores
