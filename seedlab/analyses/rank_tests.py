"""Questions about two sets of scores other than whose mean is higher."""

import warnings

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, special, stats

from seedlab.analyses.intervals import NO_INTERVAL, Interval


def chance_higher(first: NDArray, second: NDArray) -> float:
    """The chance that a run from ``second`` scores above one from ``first``. Ties count half."""
    first, second = _without_rounding_noise(first, second)
    rank_sum = stats.rankdata(np.concatenate([second, first]))[: len(second)].sum()
    return float(rank_sum - len(second) * (len(second) + 1) / 2) / (len(first) * len(second))


def chance_interval(chance: float, m: int, n: int, level: float = 0.95) -> Interval:
    """Newcombe's score interval for that chance. It needs five runs of each recipe."""
    if min(m, n) < 5:
        return NO_INTERVAL

    def excess(true: float) -> float:
        spread = 1 + ((m + n) / 2 - 1) * ((1 - true) / (2 - true) + true / (1 + true))
        variance = true * (1 - true) * spread / (m * n)
        return (true - chance) ** 2 - special.ndtri((1 + level) / 2) ** 2 * variance

    inside = np.clip(chance, 1e-9, 1 - 1e-9)
    low = 0.0 if chance == 0 else optimize.brentq(excess, 0, inside)
    return Interval(low, 1.0 if chance == 1 else optimize.brentq(excess, inside, 1))


def shape_tests(first: NDArray, second: NDArray) -> tuple[float, float]:
    """P-values for any difference at all (Kolmogorov-Smirnov), and in spread (Brown-Forsythe)."""
    first, second = _without_rounding_noise(first, second)
    with warnings.catch_warnings(action="ignore"):  # SciPy warns of ties, and returns NaN or 0
        spread = stats.levene(first, second, center="median")
        any_difference = stats.ks_2samp(first, second).pvalue
    usable = min(len(first), len(second)) > 2 and spread.statistic < 1e12
    return float(any_difference), float(spread.pvalue) if usable else np.nan


def _without_rounding_noise(first: NDArray, second: NDArray) -> tuple[NDArray, NDArray]:
    scale = max(np.abs(first).max(), np.abs(second).max()) or 1
    return np.round(first / scale, 12), np.round(second / scale, 12)
