"""What many fitted models said about the same rows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from seedlab.runs.wording import listing

Output = Mapping[str, NDArray]  # one run's share of Predictions.arrays


@dataclass(frozen=True, eq=False)
class Predictions:
    """Some rows, and each run's predictions for them. A class is its position in ``classes``."""

    names: pd.Index  # (rows,)
    truth: NDArray  # (rows,)
    predicted: NDArray  # (runs, rows)
    probabilities: NDArray | None = None  # (runs, rows, classes)
    classes: NDArray | None = None  # None for regression
    groups: NDArray | None = None  # (rows,), where rows of one group are not independent
    decisions: NDArray | None = None  # like probabilities, from a model that can only rank
    in_time_order: bool = False

    @classmethod
    def for_rows(cls, names: pd.Index, y: Any, classes: NDArray | None, **details: Any) -> Self:
        """The rows alone, before any run has predicted them."""
        truth = encode(y, classes)
        return cls(names, truth, np.empty((0, len(truth)), truth.dtype), None, classes, **details)

    @property
    def arrays(self) -> dict[str, NDArray]:
        """Everything that has an entry per run and row."""
        arrays = {
            "predicted": self.predicted,
            "probabilities": self.probabilities,
            "decisions": self.decisions,
        }
        return {name: array for name, array in arrays.items() if array is not None}

    def holding(self, outputs: Sequence[Output]) -> Self:
        """The same rows, with these runs' outputs."""
        if not outputs:
            return self.of_runs(slice(0))
        arrays: dict[str, Any] = dict.fromkeys(self.arrays)
        for name in outputs[0]:
            if all(name in output for output in outputs):
                arrays[name] = np.array([output[name] for output in outputs])
        return replace(self, **arrays)

    def of_runs(self, runs: Any) -> Self:
        arrays: dict[str, Any] = {name: array[runs] for name, array in self.arrays.items()}
        return replace(self, **arrays)

    def of_rows(self, rows: NDArray) -> Self:
        arrays: dict[str, Any] = {name: a.take(rows, axis=1) for name, a in self.arrays.items()}
        groups = None if self.groups is None else self.groups[rows]
        return replace(
            self, names=self.names[rows], truth=self.truth[rows], groups=groups, **arrays
        )

    def decode(self, values: NDArray) -> NDArray:
        return values if self.classes is None else self.classes[values]

    @property
    def holds_outcomes(self) -> bool:
        """Whether ``predicted`` is a score for each row, with no truth to set it against."""
        return self.classes is None and bool(np.isnan(self.truth[0]))

    @property
    def identical(self) -> bool:
        """Whether there are several runs and all made the same predictions, up to rounding."""
        *_, finest = self.arrays.values()
        tolerance = 1e-12 * np.abs(finest[:1]).max(initial=0)
        return len(finest) > 1 and all(np.abs(run - finest[0]).max() <= tolerance for run in finest)

    def confidence(self, purpose: str) -> NDArray:
        """Runs × rows × classes: anything that is higher where a class is more likely."""
        return self.need_probabilities(purpose) if self.decisions is None else self.decisions

    def need_probabilities(self, purpose: str) -> NDArray:
        if self.probabilities is None:
            raise ValueError(
                f"{purpose} needs probabilities, and these runs have none; work from labels "
                "(accuracy, say), or use a model with predict_proba."
            )
        return self.probabilities


def encode(values: Any, classes: NDArray | None) -> NDArray:
    """Turn labels into positions in the sorted ``classes``, or quantities into floats."""
    if classes is None:
        return np.asarray(values, dtype=float).ravel()
    values = np.asarray(values).ravel()
    try:
        positions = np.searchsorted(classes, values).clip(max=len(classes) - 1)
    except TypeError:  # text among numbers, or the reverse
        positions = np.zeros(len(values), int)
    unknown = values[classes[positions] != values].tolist()
    if unknown:
        raise ValueError(f"{unknown[0]!r} is not one of the classes: {listing(classes.tolist())}.")
    return positions.astype(np.min_scalar_type(-len(classes)))


def from_probabilities(own: NDArray, columns: NDArray, n_classes: int) -> dict[str, NDArray]:
    """One run's output. ``columns`` places its classes, since it may not have met them all."""
    # Kept at the model's own precision, which decides how near to 0 a probability can be.
    probabilities = np.zeros((len(own), n_classes), np.result_type(own, np.float16))
    probabilities[:, columns] = own
    return {"predicted": columns[own.argmax(axis=1)], "probabilities": probabilities}
