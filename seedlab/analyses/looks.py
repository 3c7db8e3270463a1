"""Stopping early without fooling yourself: O'Brien and Fleming's boundaries."""

from collections.abc import Iterable
from functools import cache
from itertools import pairwise
from numbers import Integral

import numpy as np
from scipy import optimize, special, stats

_MOST_LOOKS = 20


def check_looks(looks: Iterable[int]) -> tuple[int, ...]:
    counts = tuple(looks) if isinstance(looks, Iterable) else ()
    whole = all(isinstance(n, Integral) for n in counts)
    if not (
        0 < len(counts) <= _MOST_LOOKS and whole and all(a < b for a, b in pairwise((1, *counts)))
    ):
        raise ValueError(
            f"looks is {looks!r}; list up to {_MOST_LOOKS} rising numbers of runs per recipe, "
            "from 2 upwards, such as [4, 8, 12]."
        )
    return counts


@cache
def thresholds(looks: tuple[int, ...], alpha: float) -> list[float]:
    """The p-value that each look must reach, for luck to cross any of them at the rate ``alpha``.

    With no real difference, the running total of the gains wanders like a random walk. The
    boundary is one fixed distance from zero, which an early look can rarely reach.
    """
    if len(looks) == 1:
        return [alpha]
    progress = np.array(looks) / looks[-1]
    covariance = np.minimum.outer(progress, progress)

    def excess(distance: float) -> float:
        walk = stats.multivariate_normal(cov=covariance, seed=0, maxpts=20_000)
        edge = np.full(len(looks), distance)
        return 1 - walk.cdf(edge, lower_limit=-edge) - alpha

    one_look = special.ndtri(1 - alpha / 2)
    distance = optimize.brentq(excess, 0.9 * one_look, one_look + 1, xtol=1e-4)
    return np.maximum(2 * special.ndtr(-distance / np.sqrt(progress)), 1e-12).tolist()
