"""The arithmetic of a small neural network, for a stack of networks at once.

Each network's weights are one row of a 2-D array, so one NumPy call serves them all. A layer's
values have the shape (networks, units + 1, examples): the last unit is always 1, and the weights
that leave it are the next layer's biases.
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit


def as_matrices(weights: NDArray, sizes: Sequence[int]) -> list[NDArray]:
    """View each row as one (inputs + 1) × outputs matrix per layer, without copying."""
    matrices, start = [], 0
    for inputs, outputs in pairwise(sizes):
        end = start + (inputs + 1) * outputs
        matrices.append(weights[:, start:end].reshape(len(weights), inputs + 1, outputs))
        start = end
    return matrices


def with_ones(X: NDArray) -> NDArray:
    return np.hstack([X, np.ones((len(X), 1))])


def forward(
    inputs: NDArray, matrices: list[NDArray], activation: str, masks: Sequence[NDArray] = ()
) -> tuple[list[NDArray], NDArray]:
    """Return each layer's values, and the probabilities. ``masks`` drop hidden units out."""
    values = [inputs]
    for layer, matrix in enumerate(matrices[:-1]):
        hidden = np.empty((len(matrix), matrix.shape[2] + 1, inputs.shape[2]))
        units = np.matmul(matrix.mT, values[-1], out=hidden[:, :-1])
        hidden[:, -1] = 1
        if activation == "relu":
            hidden.clip(0, np.inf, out=hidden)
        else:
            np.tanh(units, out=units)
        if masks:
            units *= masks[layer]
        values.append(hidden)
    scores = matrices[-1].mT @ values[-1]
    return values, _as_probabilities(scores)


def _as_probabilities(scores: NDArray) -> NDArray:
    if scores.shape[1] == 1:  # two classes need one output: the probability of the second
        return expit(scores)
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    return odds / odds.sum(axis=1, keepdims=True)


def backward(
    error: NDArray,
    values: list[NDArray],
    matrices: list[NDArray],
    gradients: list[NDArray],
    activation: str,
    masks: Sequence[NDArray] = (),
) -> None:
    """Pass the output's error back through the layers, filling in each weight's gradient."""
    for layer in reversed(range(len(matrices))):
        np.matmul(values[layer], error.mT, out=gradients[layer])
        if layer == 0:
            break
        units, matrix = values[layer][:, :-1], matrices[layer][:, :-1]
        error = matrix * error if error.shape[1] == 1 else matrix @ error  # one output needs no sum
        if masks:
            error *= masks[layer - 1]
            units = units / np.maximum(masks[layer - 1], 1)
        error *= units > 0 if activation == "relu" else 1 - units**2  # the activation's slope


def most_probable(probabilities: NDArray) -> NDArray:
    return probabilities[:, 0] > 0.5 if probabilities.shape[1] == 1 else probabilities.argmax(1)


def log_losses(probabilities: NDArray, targets: NDArray) -> NDArray:
    """Each network's summed log loss. ``targets`` holds a 1 for the true class and 0 otherwise."""
    tiny = np.finfo(float).eps
    if probabilities.shape[1] == 1:
        given_to_truth = np.abs(1 - targets - probabilities)[:, 0]
    else:
        given_to_truth = (probabilities * targets).sum(axis=1)
    return -np.log(given_to_truth.clip(tiny, 1 - tiny)).sum(axis=1)
