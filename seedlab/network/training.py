"""The training loop. One network is simply a stack of one."""

from dataclasses import dataclass, field

import numpy as np
from numpy.random import RandomState
from numpy.typing import NDArray

from seedlab.network import layers, randomness
from seedlab.network.settings import Settings


@dataclass
class State:
    """All that one network needs to carry on training exactly where it left off."""

    weights: NDArray
    moments: NDArray  # the optimiser's memory: running sums of gradients, and of their squares
    streams: dict[str, RandomState]
    order: NDArray  # the training rows, as last shuffled
    holdout: NDArray
    best_weights: NDArray
    best_score: float = -np.inf
    epochs_without_gain: int = 0
    losses: list[float] = field(default_factory=list)
    holdout_scores: list[float] = field(default_factory=list)
    weights_by_epoch: list[NDArray] = field(default_factory=list)


def start(
    settings: Settings, streams: dict[str, RandomState], sizes: list[int], labels: NDArray
) -> State:
    weights = randomness.draw("init", streams, randomness.initial_weights, sizes)
    order, held = np.arange(len(labels)), np.arange(0)
    if settings.early_stopping:
        share = settings.validation_fraction
        order, held = randomness.draw("holdout", streams, randomness.holdout, labels, share)
    return State(weights, np.zeros((2, len(weights))), streams, order, held, weights)


def is_finished(settings: Settings, state: State) -> bool:
    out_of_patience = state.epochs_without_gain > settings.n_iter_no_change
    diverged = bool(state.losses) and not state.losses[-1] < np.inf
    return out_of_patience or diverged or len(state.losses) >= settings.max_iter


@np.errstate(all="ignore")  # one network may diverge; that is reported when training ends
def train(
    settings: Settings, states: list[State], sizes: list[int], X: NDArray, labels: NDArray
) -> None:
    """Train every state with the same settings. Each leaves the stack when it finishes."""
    X = layers.with_ones(X)
    targets = np.eye(labels.max() + 1)[:, -sizes[-1] :][labels]
    while True:
        states = [state for state in states if not is_finished(settings, state)]
        if not states:
            return
        weights = np.array([state.weights for state in states])
        moments = np.stack([state.moments for state in states], axis=1)
        losses = _epoch(settings, states, weights, moments, sizes, X, targets)
        scores = -losses
        if settings.early_stopping:
            held = np.array([state.holdout for state in states])
            inputs, matrices = X.take(held, axis=0).mT, layers.as_matrices(weights, sizes)
            _, probabilities = layers.forward(inputs, matrices, settings.activation)
            scores = (layers.most_probable(probabilities) == labels[held]).mean(axis=1)
        for k, state in enumerate(states):
            state.weights, state.moments = weights[k].copy(), moments[:, k].copy()
            _record_epoch(settings, state, losses.item(k), scores.item(k))


def _epoch(
    settings: Settings,
    states: list[State],
    weights: NDArray,
    moments: NDArray,
    sizes: list[int],
    X: NDArray,
    targets: NDArray,
) -> NDArray:
    """Show each network every training row once, and return its mean loss."""
    if settings.shuffle:
        for state in states:
            state.streams.get("order", state.streams["shared"]).shuffle(state.order)
    order = np.array([state.order for state in states])
    n_rows = order.shape[1]
    batch_size = settings.rows_per_batch(n_rows)
    starts = range(0, n_rows, batch_size)

    gradient, decay = np.empty_like(weights), np.empty_like(weights)
    matrices, gradients = layers.as_matrices(weights, sizes), layers.as_matrices(gradient, sizes)
    decays = layers.as_matrices(decay, sizes)
    targets = targets.take(order, axis=0).mT
    outputs, penalties = np.empty(targets.shape), np.zeros(len(states))

    optimiser = _adam if settings.solver == "adam" else _sgd
    steps_so_far = len(states[0].losses) * len(starts)
    for step, first in enumerate(starts, start=steps_so_far + 1):
        batch = slice(first, first + batch_size)
        inputs = X.take(order[:, batch], axis=0).mT
        masks = _noise_and_dropout(settings, states, inputs, sizes)
        values, probabilities = layers.forward(inputs, matrices, settings.activation, masks)
        outputs[:, :, batch] = probabilities
        n = inputs.shape[2]
        error = (probabilities - targets[:, :, batch]) / n
        layers.backward(error, values, matrices, gradients, settings.activation, masks)
        np.multiply(weights, settings.alpha / n, out=decay)
        for matrix in decays:
            matrix[:, -1] = 0  # biases go unpunished
        gradient += decay
        penalties += np.vecdot(decay, weights) * (n / 2)
        weights -= optimiser(settings, gradient, moments, step)
    return (layers.log_losses(outputs, targets) + penalties) / n_rows


def _noise_and_dropout(
    settings: Settings, states: list[State], inputs: NDArray, sizes: list[int]
) -> list[NDArray]:
    """Add noise to the inputs, and return a dropout mask per hidden layer."""
    n = inputs.shape[2]
    if settings.input_noise:
        streams = [state.streams["noise"] for state in states]
        inputs[:, :-1] += randomness.input_noise(streams, (sizes[0], n), settings.input_noise)
    if not settings.dropout:
        return []
    streams = [state.streams["dropout"] for state in states]
    return [randomness.dropout_masks(streams, (k, n), settings.dropout) for k in sizes[1:-1]]


def _adam(settings: Settings, gradient: NDArray, moments: NDArray, step: int) -> NDArray:
    """Step along the recent mean gradient, divided by its recent size."""
    total, squares = moments  # sums in which older steps count for less and less
    total *= 0.9
    total += gradient
    squares *= 0.999
    squares += gradient**2
    to_mean, to_size = 1 - 0.9, (1 - 0.999) ** 0.5  # what turns the sums into averages
    size = np.sqrt(squares)
    size += 1e-8 / to_size
    # The sums start from zero, so the first steps need scaling.
    rate = settings.learning_rate_init * (1 - 0.999**step) ** 0.5 / (1 - 0.9**step)
    change = total / size
    change *= rate * to_mean / to_size
    return change


def _sgd(settings: Settings, gradient: NDArray, moments: NDArray, step: int) -> NDArray:
    """Gradient descent with Nesterov's momentum."""
    change, velocity = settings.learning_rate_init * gradient, moments[0]
    velocity *= settings.momentum
    velocity += change
    return change + settings.momentum * velocity


def _record_epoch(settings: Settings, state: State, loss: float, score: float) -> None:
    """Early stopping: count the epochs since the score last rose, and remember the best one."""
    state.losses.append(loss)
    if settings.early_stopping:
        state.holdout_scores.append(score)
    if settings.keep_epochs:
        state.weights_by_epoch.append(state.weights)
    gained = score >= state.best_score + settings.tol
    state.epochs_without_gain = 0 if gained else state.epochs_without_gain + 1
    if score > state.best_score or not settings.early_stopping:
        state.best_weights = state.weights
    state.best_score = max(score, state.best_score)
