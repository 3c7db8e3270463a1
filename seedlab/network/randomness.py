"""The five things that a seed decides, each of which can be seeded alone."""

import math
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.random import RandomState
from numpy.typing import NDArray
from sklearn.utils import check_random_state

SOURCES = ("init", "holdout", "order", "dropout", "noise")


def open_streams(random_state: Any, seeds: Mapping[str, int | None]) -> dict[str, RandomState]:
    """Return the shared stream, and one for each source in ``seeds`` that needs its own.

    As in MLPClassifier, the shared stream gives the weights, then the holdout, then the orders.
    Dropout and noise never draw from it, so switching them on leaves those three as they were.
    """
    streams = {"shared": check_random_state(random_state)}
    for source, seed in seeds.items():
        if seed is not None:
            streams[source] = RandomState([seed, SOURCES.index(source)])
        elif source in ("dropout", "noise"):
            _, keys, position, *_ = streams["shared"].get_state()
            streams[source] = RandomState([*keys[:4], position, SOURCES.index(source)])
    return streams


def draw(source: str, streams: Mapping[str, RandomState], how: Any, *arguments: Any) -> Any:
    """Draw from the shared stream even if the source has its own, so later draws do not shift."""
    shared = how(streams["shared"], *arguments)
    return how(streams[source], *arguments) if source in streams else shared


def initial_weights(stream: RandomState, sizes: Sequence[int]) -> NDArray:
    layers = []
    for inputs, outputs in pairwise(sizes):
        bound = np.sqrt(6 / (inputs + outputs))  # Glorot's rule
        layers.append(stream.uniform(-bound, bound, (inputs + 1) * outputs))
    return np.concatenate(layers)


def holdout(stream: RandomState, labels: NDArray, share: float) -> tuple[NDArray, NDArray]:
    """Return the rows to train on, and the rows held out to decide when to stop."""
    n_held = math.ceil(share * len(labels))
    counts = np.bincount(labels)
    if len(counts) > 2:  # MLPClassifier stratifies only when there are two classes
        rows = stream.permutation(len(labels))
        return rows[n_held:], rows[:n_held]
    # The draws of train_test_split, which would take a quarter as long as the training itself.
    kept = _share_out(stream, counts, len(labels) - n_held)
    _share_out(stream, counts - kept, n_held)
    zeros, ones = (stream.permutation(np.flatnonzero(labels == k)) for k in (0, 1))
    train = stream.permutation(np.concatenate([zeros[: kept[0]], ones[: kept[1]]]))
    return train, stream.permutation(np.concatenate([zeros[kept[0] :], ones[kept[1] :]]))


def _share_out(stream: RandomState, counts: NDArray, n: int) -> NDArray:
    """Divide n between two classes in proportion. Only a tie for the odd row takes a draw."""
    remainders, shares = np.modf(counts / counts.sum() * n)
    missing = n - int(shares.sum())
    if missing:
        tied = remainders[0] == remainders[1]
        shares[(stream.permutation(2) if tied else np.argsort(-remainders))[:missing]] += 1
    return shares.astype(int)


def dropout_masks(streams: list[RandomState], shape: tuple[int, int], rate: float) -> NDArray:
    """0 for a dropped unit. The rest are scaled up, so that a layer's mean stays the same."""
    return (np.stack([stream.random_sample(shape) for stream in streams]) >= rate) / (1 - rate)


def input_noise(streams: list[RandomState], shape: tuple[int, int], sd: float) -> NDArray:
    return np.stack([stream.normal(0, sd, shape) for stream in streams])
