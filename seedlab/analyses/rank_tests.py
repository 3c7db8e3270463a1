"""Questions that only need the runs put in order, so that a collapse counts as one bad run."""

import warnings
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, special, stats

from seedlab.analyses.intervals import NO_INTERVAL, Interval

_MOST_PAIRS_FOR_EXACT = 2500


def outranks(leader: NDArray, other: NDArray, alpha: float) -> Any:
    """Mann and Whitney's test, along the last axis, that the leader's runs tend to be higher.

    Where runs are too few for it to reach ``alpha``, every run must beat every other.
    """
    m, n = leader.shape[-1], other.shape[-1]
    beats_all = leader.min(axis=-1) > other.max(axis=-1)
    if beats_all.all() or 2 / special.comb(m + n, m) > alpha:
        return beats_all
    method = "exact" if m * n <= _MOST_PAIRS_FOR_EXACT else "asymptotic"
    test = stats.mannwhitneyu(leader, other, alternative="greater", method=method, axis=-1)
    return test.pvalue <= alpha / 2


def mostly_positive(differences: NDArray, alpha: float) -> Any:
    """The same for differences within pairs, by Wilcoxon's signed-rank test."""
    all_positive = (differences > 0).all(axis=-1)
    if all_positive.all() or 2 * 0.5 ** differences.shape[-1] > alpha:
        return all_positive
    return signed_rank_p_value(differences) <= alpha / 2


def signed_rank_p_value(differences: NDArray) -> NDArray:
    method = "exact" if differences.shape[-1] <= 50 else "auto"
    with warnings.catch_warnings(action="ignore"):  # SciPy warns when every pair ties
        test = stats.wilcoxon(differences, alternative="greater", method=method, axis=-1)
    return np.nan_to_num(test.pvalue, nan=1.0)


def chance_higher(first: NDArray, second: NDArray) -> float:
    """The chance that a run from ``second`` scores above one from ``first``. Ties count half."""
    first, second = without_rounding_noise(np.sort(first), second)
    beaten, beaten_or_tied = first.searchsorted(second, "left"), first.searchsorted(second, "right")
    return float((beaten + beaten_or_tied).mean()) / 2 / len(first)


def chance_interval(chance: float, m: int, n: int, level: float = 0.95) -> Interval:
    """Newcombe's score interval for that chance. It needs five runs of each recipe."""
    if min(m, n) < 5 or np.isnan(chance):
        return NO_INTERVAL

    def excess(true: float) -> float:
        spread = 1 + ((m + n) / 2 - 1) * ((1 - true) / (2 - true) + true / (1 + true))
        variance = true * (1 - true) * spread / (m * n)
        return (true - chance) ** 2 - special.ndtri((1 + level) / 2) ** 2 * variance

    inside = np.clip(chance, 1e-9, 1 - 1e-9)
    low = 0.0 if chance == 0 else optimize.brentq(excess, 0, inside)
    high = 1.0 if chance == 1 else optimize.brentq(excess, inside, 1)
    return Interval(low, high)


def shape_tests(first: NDArray, second: NDArray) -> tuple[float, float]:
    """P-values for any difference at all (Kolmogorov-Smirnov), and in spread (Brown-Forsythe)."""
    first, second = without_rounding_noise(first, second)
    with warnings.catch_warnings(action="ignore"):  # SciPy warns of ties, and returns NaN or 0
        spread = stats.levene(first, second, center="median")
        any_difference = stats.ks_2samp(first, second).pvalue
    usable = min(len(first), len(second)) > 2 and spread.statistic < 1e12
    return float(any_difference), float(spread.pvalue) if usable else np.nan


def without_rounding_noise(first: NDArray, second: NDArray) -> tuple[NDArray, NDArray]:
    both = np.concatenate([first, second])
    scale = np.abs(both[np.isfinite(both)]).max(initial=0) or 1
    return np.round(first / scale, 12), np.round(second / scale, 12)
