"""The scikit-learn face of the network."""

import copy
import warnings
from collections.abc import Iterator, Sequence
from numbers import Integral
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from seedlab.network import checkpoints, layers, training
from seedlab.network.randomness import SOURCES, open_streams
from seedlab.network.settings import checked_settings
from seedlab.runs.fingerprints import fingerprint
from seedlab.runs.seeds import check_seed

SEED_PARAMETERS = ("random_state", *(f"{source}_seed" for source in SOURCES))


class Network(ClassifierMixin, BaseEstimator):
    """A small neural network classifier whose every source of randomness can be seeded alone.

    Parameters that it shares with ``MLPClassifier`` mean the same, and with the same
    ``random_state`` it makes the same draws and reaches the same model. It computes in 64 bits.
    :func:`sweep` trains many seeds of it at once.

    Parameters
    ----------
    activation
        ``"relu"`` or ``"tanh"``.
    solver
        ``"adam"`` or ``"sgd"``.
    dropout
        The share of hidden units switched off at random for each training example.
    input_noise
        The standard deviation of noise added to the features during training.
    init_seed, holdout_seed, order_seed, dropout_seed, noise_seed
        A seed for the initial weights, the early-stopping holdout, the batch order, dropout or
        the noise. Setting one changes that source only; the rest still follow ``random_state``.
    keep_epochs
        Keep the weights after every epoch, for :func:`learning_curves`.

    Examples
    --------
    >>> import seedlab
    >>> recipe = seedlab.import_recipe(seedlab.Network)
    >>> len(seedlab.sweep(recipe, seedlab.import_split(), range(20), vary="init_seed"))
    20
    """

    def __init__(
        self,
        hidden_layer_sizes: int | Sequence[int] = (100,),
        activation: str = "relu",
        *,
        solver: str = "adam",
        alpha: float = 0.0001,
        batch_size: int | str = "auto",
        learning_rate_init: float = 0.001,
        momentum: float = 0.9,
        max_iter: int = 200,
        shuffle: bool = True,
        tol: float = 1e-4,
        early_stopping: bool = False,
        validation_fraction: float = 0.1,
        n_iter_no_change: int = 10,
        dropout: float = 0.0,
        input_noise: float = 0.0,
        keep_epochs: bool = False,
        random_state: Any = None,
        init_seed: int | None = None,
        holdout_seed: int | None = None,
        order_seed: int | None = None,
        dropout_seed: int | None = None,
        noise_seed: int | None = None,
    ) -> None:
        self.hidden_layer_sizes = hidden_layer_sizes
        self.activation = activation
        self.solver = solver
        self.alpha = alpha
        self.batch_size = batch_size
        self.learning_rate_init = learning_rate_init
        self.momentum = momentum
        self.max_iter = max_iter
        self.shuffle = shuffle
        self.tol = tol
        self.early_stopping = early_stopping
        self.validation_fraction = validation_fraction
        self.n_iter_no_change = n_iter_no_change
        self.dropout = dropout
        self.input_noise = input_noise
        self.keep_epochs = keep_epochs
        self.random_state = random_state
        self.init_seed = init_seed
        self.holdout_seed = holdout_seed
        self.order_seed = order_seed
        self.dropout_seed = dropout_seed
        self.noise_seed = noise_seed

    def fit(self, X: Any, y: Any) -> Self:
        """Train from new initial weights."""
        fit_together([self], X, y)
        return self._raise_or_warn()

    def resume(self, X: Any, y: Any, *, max_iter: int | None = None) -> Self:
        """Carry on training on the same rows, up to ``max_iter`` epochs in all."""
        X = self._checked(X)
        if fingerprint(X, np.asarray(y)) != self.data_fingerprint_:
            raise ValueError("These are not the rows it was trained on; pass the same X and y.")
        self.max_iter = self.max_iter if max_iter is None else max_iter
        state = copy.deepcopy(self.state_)  # a Ctrl-C in mid-epoch must not spoil the original
        labels = np.searchsorted(self.classes_, y)
        training.train(checked_settings(self), [state], self.sizes_, X, labels)
        self.state_ = state
        return self._raise_or_warn()

    def predict_proba(self, X: Any) -> NDArray:
        """Return a row per example and a column per class."""
        return self._probabilities(self._checked(X), self.state_.best_weights)

    def predict(self, X: Any) -> NDArray:
        """Return the most probable class."""
        positions = self.predict_proba(X).argmax(axis=1)
        return self.classes_[positions]

    def staged_predict_proba(self, X: Any) -> Iterator[NDArray]:
        """Yield the probabilities as they stood after each epoch."""
        X = self._checked(X)
        if len(self.state_.weights_by_epoch) != self.n_iter_:
            raise ValueError("Earlier epochs were not kept; fit with keep_epochs=True.")
        return (self._probabilities(X, weights) for weights in self.state_.weights_by_epoch)

    def save(self, path: str | Path) -> None:
        """Write a checkpoint: settings, weights, optimiser state and generator states."""
        check_is_fitted(self)
        settings = self.get_params()
        if not isinstance(self.random_state, Integral):
            settings["random_state"] = None  # its position is saved with the other streams
        fitted = {name: value for name, value in vars(self).items() if name.endswith("_")}
        checkpoints.save(path, fitted.pop("state_"), {"settings": settings, "fitted": fitted})

    @classmethod
    def load(cls, path: str | Path) -> Self:
        """Read a checkpoint, ready to predict or to :meth:`resume`."""
        state, details = checkpoints.load(path)
        network = cls(**details["settings"])
        network.__dict__.update(details["fitted"], state_=state)
        for name in {"classes_", "feature_names_in_"} & set(vars(network)):
            setattr(network, name, pd.Index(getattr(network, name)).to_numpy())
        return network

    @property
    def history_(self) -> pd.DataFrame:
        """A row per epoch: the training loss and, with early stopping, the holdout accuracy."""
        history = pd.DataFrame({"loss": self.loss_curve_}, pd.RangeIndex(1, self.n_iter_ + 1))
        if self.early_stopping:
            history["holdout_accuracy"] = self.validation_scores_
        return history.rename_axis("epoch")

    @property
    def best_epoch_(self) -> int:
        """The epoch whose weights make the predictions."""
        return int(np.argmax(self.validation_scores_)) + 1 if self.early_stopping else self.n_iter_

    @property
    def n_iter_(self) -> int:
        return len(self.state_.losses)

    @property
    def loss_curve_(self) -> list[float]:
        return self.state_.losses

    @property
    def validation_scores_(self) -> list[float]:
        return self.state_.holdout_scores

    @property
    def coefs_(self) -> list[NDArray]:
        return [m[0, :-1] for m in layers.as_matrices(self.state_.best_weights[None], self.sizes_)]

    @property
    def intercepts_(self) -> list[NDArray]:
        return [m[0, -1] for m in layers.as_matrices(self.state_.best_weights[None], self.sizes_)]

    def _open_streams(self) -> dict[str, np.random.RandomState]:
        in_use = {
            "init": True,
            "holdout": self.early_stopping,
            "order": self.shuffle,
            "dropout": self.dropout,
            "noise": self.input_noise,
        }
        seeds = {}
        for source in SOURCES:
            seed = getattr(self, f"{source}_seed")
            if in_use[source]:
                seeds[source] = None if seed is None else check_seed(seed)
        return open_streams(self.random_state, seeds)

    def _checked(self, X: Any) -> NDArray:
        check_is_fitted(self, "state_")
        return validate_data(self, X, dtype=np.float64, reset=False)

    def _probabilities(self, X: NDArray, weights: NDArray) -> NDArray:
        matrices = layers.as_matrices(weights[None], self.sizes_)
        # A block of rows fits in the processor's cache, where a large table would not.
        blocks = (layers.with_ones(X[k : k + 1024]).T[None] for k in range(0, len(X), 1024))
        output = np.vstack([layers.forward(b, matrices, self.activation)[1][0].T for b in blocks])
        return np.hstack([1 - output, output]) if output.shape[1] == 1 else output

    def _error_or_warning(self) -> Exception | None:
        """An error if training diverged, a warning if it was cut short, otherwise None."""
        if not (np.isfinite(self.state_.weights).all() and np.isfinite(self.loss_curve_[-1])):
            return ValueError("Training diverged; scale the features or lower the learning rate.")
        fixed_length = self.n_iter_no_change >= self.max_iter  # it was never meant to stop early
        if self.state_.epochs_without_gain <= self.n_iter_no_change and not fixed_length:
            return ConvergenceWarning(f"Training was cut off at max_iter={self.max_iter} epochs.")
        return None

    def _validate_params(self) -> None:
        checked_settings(self)

    def _raise_or_warn(self) -> Self:
        problem = self._error_or_warning()
        if isinstance(problem, Warning):
            warnings.warn(problem, stacklevel=3)
        elif problem:
            raise problem
        return self

    classes_: NDArray
    sizes_: list[int]
    state_: training.State
    data_fingerprint_: str


def fit_together(networks: list[Network], X: Any, y: Any) -> None:
    """Fit networks that differ only in their seeds, as one stack."""
    first = networks[0]
    settings = checked_settings(first)
    first.__dict__.pop("state_", None)
    X, y = validate_data(first, X, y, dtype=np.float64)
    check_classification_targets(y)
    first.classes_, labels = np.unique(y, return_inverse=True)
    if len(first.classes_) < 2:
        raise ValueError("y holds only one class; a classifier needs examples of two or more.")
    outputs = len(first.classes_) if len(first.classes_) > 2 else 1
    first.sizes_ = [X.shape[1], *np.ravel(first.hidden_layer_sizes).tolist(), outputs]
    first.data_fingerprint_ = fingerprint(X, y)
    fitted = {name: value for name, value in vars(first).items() if name.endswith("_")}

    if first.early_stopping and not 1 < first.validation_fraction * len(y) <= len(y) - 2:
        raise ValueError("validation_fraction leaves under two rows on one side; change it.")
    states = [training.start(settings, n._open_streams(), first.sizes_, labels) for n in networks]
    training.train(settings, states, first.sizes_, X, labels)
    for network, state in zip(networks, states, strict=True):
        network.__dict__.update(fitted, state_=state)
