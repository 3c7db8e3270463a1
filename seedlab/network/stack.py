"""Train many seeds of a Network at once. This is all that a sweep knows about the network."""

import copy
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from numbers import Integral
from typing import Any

import joblib
import numpy as np
from numpy.typing import NDArray

from seedlab.network.estimator import SEED_PARAMETERS, Network, fit_together
from seedlab.network.settings import checked_settings

# A stack that outgrows the processor's cache slows down, so big networks get small stacks.
_NUMBERS_PER_STACK = 600_000
# With less to do in a step, threads mostly wait for one another, and two are slower than one.
_NUMBERS_PER_THREAD = 250_000


@dataclass
class Trained:
    network: Network
    probabilities: dict[str, NDArray]  # per table that it was asked to predict
    problem: Exception | None  # what fitting it alone would have raised, or warned of


def is_network(model: Any) -> bool:
    return type(model) is Network  # a subclass may train or predict in its own way


def reseeded(network: Network, names: Sequence[str], seed: int) -> Network | None:
    """A copy with ``seed`` in these parameters, or None if they are not all seeds."""
    if not set(names) <= set(SEED_PARAMETERS):
        return None
    network = copy.copy(network)
    for name in names:
        setattr(network, name, seed)
    return network


def all_but_the_seeds(network: Network) -> str | None:
    """A hash that is the same for networks that can share a stack."""
    return joblib.hash(checked_settings(network))


def is_seeded(network: Network) -> bool:
    return isinstance(network.random_state, Integral)


def stack_sizes(network: Network, n_rows: int, n_features: int) -> tuple[int, int]:
    """How many such networks to train at once: the fewest that repay a thread, and the most."""
    settings = checked_settings(network)
    sizes = np.array([n_features, *np.ravel(settings.hidden_layer_sizes)])
    n_weights = sizes[:-1] @ sizes[1:]
    n_held_out = n_rows * settings.validation_fraction * settings.early_stopping
    per_step = 2 * n_weights + settings.rows_per_batch(n_rows) * sizes.sum()
    per_epoch = n_held_out / 8 * sizes.sum() + n_rows
    most = max(1, int(_NUMBERS_PER_STACK / (per_step + per_epoch)))
    return math.ceil(_NUMBERS_PER_THREAD / per_step), most


def train_stack(
    networks: Sequence[Network], X: Any, y: Any, tables: Mapping[str, Any]
) -> Iterator[Trained]:
    """Fit copies of the networks together, and predict each table with each of them."""
    fitted = [copy.copy(network) for network in networks]
    fit_together(fitted, X, y)
    checked = {name: fitted[0]._checked(table) for name, table in tables.items()}
    for network in fitted:
        problem, probabilities = network._error_or_warning(), {}
        if problem is None or isinstance(problem, Warning):
            weights = network.state_.best_weights
            probabilities = {
                name: network._probabilities(t, weights) for name, t in checked.items()
            }
        yield Trained(network, probabilities, problem)
