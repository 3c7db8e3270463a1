"""Eleven shapes that a recipe's scores can have."""

from collections.abc import Callable
from functools import cache

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from tools.building import lottery

Draw = Callable[[Generator, int], NDArray]


def _collapsing(share: float) -> Draw:
    return lambda rng, n: rng.normal(size=n) - 20 * (rng.random(n) < share)


SHAPES: dict[str, Draw] = {
    "Bell": lambda rng, n: rng.normal(size=n),
    "Low tail": lambda rng, n: -rng.exponential(size=n),
    "Long low tail": lambda rng, n: -rng.lognormal(size=n),
    "5% collapse": _collapsing(0.05),
    "10% collapse": _collapsing(0.1),
    "30% collapse": _collapsing(0.3),
    "Near the ceiling": lambda rng, n: rng.binomial(50, 0.97, n) / 50,
    "Near the floor": lambda rng, n: rng.beta(0.8, 3.4, n),
    "Heavy tails": lambda rng, n: rng.standard_t(3, n),
    "Two equal humps": lambda rng, n: rng.normal(size=n) + 4 * (rng.random(n) < 0.5),
    "The course's runs": lambda rng, n: rng.choice(lottery.table()["validation"].to_numpy(), n),
}


@cache
def population(draw: Draw) -> NDArray:
    """So many scores that their median, mean and SD stand for the true ones."""
    return draw(np.random.default_rng(0), 400_001)
