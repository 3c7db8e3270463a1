"""How many seeds a question needs."""

from bisect import bisect_left

import numpy as np
from scipy import special, stats

_MOST_SEEDS = 10**9


def power(
    *, sd: float, difference: float, seeds: int, paired: bool = False, alpha: float = 0.05
) -> float:
    """The chance that a t test over seeds detects a true ``difference``, with ``seeds`` per recipe.

    Examples
    --------
    >>> round(power(sd=1, difference=1, seeds=5), 2)
    0.29
    """
    if not (0 < sd < np.inf and 0 < abs(difference) < np.inf):
        raise ValueError(
            f"sd is {sd} and difference is {difference}; give an SD above 0 (tied pilot runs "
            "show no spread) and the smallest difference that matters, other than 0."
        )
    if seeds < 2 or not 0 < alpha < 1:
        raise ValueError("A test needs two seeds or more, and an alpha between 0 and 1.")
    samples = 1 if paired else 2
    df, signal = samples * (seeds - 1), abs(difference) / sd * np.sqrt(seeds / samples)
    # t² follows the noncentral F distribution, which covers both of t's tails at once.
    return float(stats.ncf.sf(special.fdtri(1, df, 1 - alpha), 1, df, min(signal, 1e4) ** 2))


def seeds_needed(
    *,
    sd: float,
    difference: float,
    pilot_runs: int | None = None,
    paired: bool = False,
    power: float = 0.8,
    alpha: float = 0.05,
) -> int:
    """Seeds per recipe to detect ``difference`` on fixed rows, with the given power.

    More seeds cannot reduce the luck of the evaluation rows.

    Parameters
    ----------
    sd
        The SD of one recipe's scores. For a paired design, of the differences within pairs.
    pilot_runs
        How many runs ``sd`` was measured on. A pilot's SD is too low more often than not, so
        the plan then uses its 80% upper bound.

    Examples
    --------
    >>> seeds_needed(sd=0.01, difference=0.005)
    64
    """
    if not 0 < power < 1:
        raise ValueError(f"power is {power}; give a share between 0 and 1, such as 0.8.")
    if pilot_runs is not None:
        if pilot_runs < 2:
            raise ValueError("One pilot run shows no spread; run at least two.")
        sd *= np.sqrt((pilot_runs - 1) / special.chdtri(pilot_runs - 1, 0.8))

    def reached(seeds: int) -> float:
        return _power(sd=sd, difference=difference, seeds=seeds, paired=paired, alpha=alpha)

    needed = bisect_left(range(_MOST_SEEDS), power, lo=2, key=reached)
    if needed == _MOST_SEEDS:
        raise ValueError("That would take over a billion seeds; are sd and difference in one unit?")
    return needed


_power = power  # seeds_needed has a parameter of the same name
