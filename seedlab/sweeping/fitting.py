"""One fit: train a fresh model, and keep what it predicts or why it failed."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.pipeline import Pipeline

from seedlab.network import stack
from seedlab.runs.predictions import Output, Predictions, encode, from_probabilities
from seedlab.runs.runs import Runs
from seedlab.runs.splits import Part
from seedlab.sweeping.build_model import build
from seedlab.sweeping.isolation import Caught, isolated, torch_if_loaded


@dataclass
class Fit:
    """What came of one run."""

    seed: int
    split: int = 0
    outputs: dict[str, Output] = field(default_factory=dict)  # per part
    scores: dict[str, float] = field(default_factory=dict)  # from a function that scores itself
    error: str = ""
    epochs: float | None = None
    model: Any = None
    warnings: set[Caught] = field(default_factory=set)
    source: Runs | None = None  # if it was read from Runs, which know its rows and metrics

    @property
    def key(self) -> tuple[int, int]:
        return self.split, self.seed


@dataclass(frozen=True)
class Job:
    """Everything but the seed that a fit needs, ready to send to another process."""

    recipe: Any
    train: Part
    parts: Mapping[str, Part]  # the rows to predict. The first part is the one to score.
    classes: NDArray | None
    split: int = 0
    vary: Sequence[str] = ()
    keep_models: bool = False

    def fit(self, seed: int) -> list[Fit]:
        """A batch of one, where a stack of networks gives a batch of many."""
        torch = torch_if_loaded()
        with isolated(0 if self.vary else seed) as caught:
            try:
                model = build(self.recipe, seed, self.vary)
                # Copies, because a step with copy=False would change the rows for later runs.
                model.fit(self.train.X.copy(), self.train.y.copy())
                outputs = {}
                for name, part in self.parts.items():
                    outputs[name] = predict(model, part.X, self.classes)
                fit = self.finished(seed, model, outputs)
            except Exception as error:
                fit = Fit(seed, self.split, error=describe_error(error))
        fit.warnings = caught
        # If this very fit imported PyTorch, it did so too late to be seeded.
        return [fit] if torch is torch_if_loaded() else self.fit(seed)

    def finished(self, seed: int, model: Any, outputs: dict[str, Output]) -> Fit:
        curve = getattr(last_step(model), "loss_curve_", None)
        epochs = None if curve is None else len(curve)
        kept = model if self.keep_models else None
        return Fit(seed, self.split, outputs, epochs=epochs, model=kept)


def rows_to_predict(jobs: Sequence[Job]) -> dict[str, dict[int, Predictions]]:
    """Per part that every job has, then per split."""
    shared = [name for name in jobs[0].parts if all(name in job.parts for job in jobs)]
    return {
        name: {job.split: rows_of(job.parts[name], job.classes) for job in jobs} for name in shared
    }


def rows_of(part: Part, classes: NDArray | None) -> Predictions:
    return Predictions.for_rows(
        part.names, part.y, classes, groups=part.groups, in_time_order=part.in_time_order
    )


def describe_error(error: Exception) -> str:
    return f"{type(error).__name__}: {error}".splitlines()[0]


def last_step(model: Any) -> Any:
    return model[-1] if isinstance(model, Pipeline) else model


def predict(model: Any, X: Any, classes: NDArray | None) -> Output:
    if type(model) is Pipeline:  # preprocess once, for labels and probabilities
        X = X.copy()
        for _, step in model.steps[:-1]:
            X = X if step in (None, "passthrough") else step.transform(X)
        model = model[-1]
    output = {}
    if classes is not None and hasattr(model, "predict_proba"):
        columns = encode(model.classes_, classes)
        output = from_probabilities(
            np.asarray(model.predict_proba(X.copy())), columns, len(classes)
        )
    elif classes is not None and hasattr(model, "decision_function"):
        output = _decisions(model, X.copy(), classes)
    if "predicted" not in output or not _predicts_the_most_probable(model):
        # A model may have its own cutoff, or its own way to break a tie.
        output["predicted"] = encode(model.predict(X.copy()), classes)
    if not np.isfinite(output.get("probabilities", output["predicted"])).all():
        raise FloatingPointError("training diverged: some predictions are not finite")
    return output


def _predicts_the_most_probable(model: Any) -> bool:
    """For these, predict() would only compute the probabilities a second time."""
    return stack.is_network(model) or type(model).__module__ == "sklearn.ensemble._forest"


def _decisions(model: Any, X: Any, classes: NDArray) -> dict[str, NDArray]:
    own = np.asarray(model.decision_function(X))
    if own.ndim == 1:
        own = np.column_stack([-own, own])
    elif getattr(model, "decision_function_shape", None) == "ovo":
        return {}  # a column per pair of classes
    if own.shape[1] != len(getattr(model, "classes_", ())):
        return {}
    decisions = np.full((len(own), len(classes)), own.min() - 1.0)  # for a class it never met
    decisions[:, encode(model.classes_, classes)] = own
    return {"decisions": decisions}
