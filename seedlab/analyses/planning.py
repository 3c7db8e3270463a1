"""How many seeds a question needs."""

from bisect import bisect_left
from functools import lru_cache

import numpy as np
from scipy import special, stats

from seedlab.analyses.rank_tests import mostly_positive, outranks

_MOST_SEEDS = 10**9
_MOST_SIMULATED, _STUDIES = 20, 10_000


def power(
    *, sd: float, difference: float, seeds: int, paired: bool = False, alpha: float = 0.05
) -> float:
    """How often :func:`compare` finds a true ``difference`` over seeds, with ``seeds`` per recipe.

    It is good to about 0.01 for bell-shaped scores. Collapses lower it.

    Examples
    --------
    >>> import seedlab
    >>> round(seedlab.power(sd=1, difference=1, seeds=5), 2)
    0.2
    """
    if not (0 < sd < np.inf and 0 < abs(difference) < np.inf):
        raise ValueError(
            f"sd is {sd} and difference is {difference}; give an SD above 0 (tied pilot runs "
            "show no spread) and the smallest difference that matters, other than 0."
        )
    if seeds < 2 or not 0 < alpha < 1:
        raise ValueError("A test needs two seeds or more, and an alpha between 0 and 1.")
    method = _simulated if seeds <= _MOST_SIMULATED else _approximated
    return method(min(abs(difference) / sd, 1e4), int(seeds), paired, alpha)


@lru_cache(1000)
def _simulated(gain: float, seeds: int, paired: bool, alpha: float) -> float:
    """No formula covers the t test and the rank test together, so try many studies."""
    old, new = np.random.default_rng(0).normal(size=(2, _STUDIES, seeds))
    new += gain
    if paired:
        test = stats.ttest_1samp(new, 0, axis=1, alternative="greater")
        ranks_agree = mostly_positive(new, alpha)
    else:
        test = stats.ttest_ind(new, old, axis=1, equal_var=False, alternative="greater")
        ranks_agree = outranks(new, old, alpha)
    return float(np.mean((test.pvalue < alpha / 2) & ranks_agree))


def _approximated(gain: float, seeds: int, paired: bool, alpha: float) -> float:
    """With many runs the two tests' statistics are bell-shaped, and correlated by √(3/π)."""
    samples = 1 if paired else 2
    df, signal = samples * (seeds - 1), gain * np.sqrt(seeds / samples)
    critical = special.stdtrit(df, 1 - alpha / 2)
    correlation = np.sqrt(3 / np.pi)
    # How far each statistic is expected to clear its bar, in its own standard deviations.
    clearance = (np.array([1, correlation]) * signal - critical) / np.sqrt(1 + critical**2 / 2 / df)
    both = stats.multivariate_normal(cov=[[1, correlation], [correlation, 1]], seed=0)
    return float(both.cdf(clearance.clip(max=10)))


def seeds_needed(
    *,
    sd: float,
    difference: float,
    pilot_runs: int | None = None,
    paired: bool = False,
    power: float = 0.8,
    alpha: float = 0.05,
) -> int:
    """Seeds per recipe for :func:`compare` to find ``difference`` on fixed rows, at this power.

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
    >>> import seedlab
    >>> seedlab.seeds_needed(sd=0.01, difference=0.005)
    70
    """
    if not 0 < power < 1:
        raise ValueError(f"power is {power}; give a share between 0 and 1, such as 0.8.")
    if pilot_runs is not None:
        if pilot_runs < 2:
            raise ValueError("One pilot run shows no spread; run at least two.")
        sd *= np.sqrt((pilot_runs - 1) / special.chdtri(pilot_runs - 1, 0.8))

    def reached(seeds: int) -> float:
        return _power(sd=sd, difference=difference, seeds=seeds, paired=paired, alpha=alpha)

    few_will_do = reached(_MOST_SIMULATED + 1) >= power
    low, high = (2, _MOST_SIMULATED + 1) if few_will_do else (_MOST_SIMULATED + 1, _MOST_SEEDS)
    needed = bisect_left(range(_MOST_SEEDS), power, low, high, key=reached)
    if needed == _MOST_SEEDS:
        raise ValueError("That would take over a billion seeds; are sd and difference in one unit?")
    return needed


_power = power  # seeds_needed has a parameter of the same name
