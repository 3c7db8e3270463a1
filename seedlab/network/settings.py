"""The settings that training needs, checked once. Networks in a stack share them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields
from numbers import Integral, Real
from typing import Any

import numpy as np


@dataclass(frozen=True)
class Settings:
    hidden_layer_sizes: int | Sequence[int]
    activation: str
    solver: str
    alpha: float
    batch_size: int | str
    learning_rate_init: float
    momentum: float
    max_iter: int
    shuffle: bool
    tol: float
    early_stopping: bool
    validation_fraction: float
    n_iter_no_change: int
    dropout: float
    input_noise: float
    keep_epochs: bool

    def rows_per_batch(self, n_rows: int) -> int:
        return min(200 if self.batch_size == "auto" else int(self.batch_size), n_rows)


def checked_settings(network: object) -> Settings:
    for names, wanted, allows in _RULES:
        for name in names:
            value = getattr(network, name)
            if not allows(value):
                raise ValueError(f"Network does not support {name}={value!r}; use {wanted}.")
    return Settings(**{each.name: getattr(network, each.name) for each in fields(Settings)})


def _whole(value: Any) -> bool:
    return isinstance(value, Integral) and int(value) > 0


def _size(value: Any) -> bool:
    return isinstance(value, Real) and 0 <= float(value) < np.inf


_RULES: list[tuple[list[str], str, Callable[[Any], bool]]] = [
    (["hidden_layer_sizes"], "whole numbers above 0", lambda v: all(map(_whole, np.ravel(v)))),
    (["activation"], "'relu' or 'tanh'", lambda v: v in ("relu", "tanh")),
    (["solver"], "'adam' or 'sgd'", lambda v: v in ("adam", "sgd")),
    (["batch_size"], "'auto' or a whole number above 0", lambda v: v == "auto" or _whole(v)),
    (["max_iter", "n_iter_no_change"], "a whole number above 0", _whole),
    (["learning_rate_init"], "a number above 0", lambda v: _size(v) and v > 0),
    (["alpha", "tol", "input_noise"], "a number, 0 or more", _size),
    (["dropout", "momentum", "validation_fraction"], "0 to below 1", lambda v: _size(v) and v < 1),
    (["shuffle", "early_stopping", "keep_epochs"], "True or False", lambda v: v in (True, False)),
]
