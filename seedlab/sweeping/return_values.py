"""Make sense of what a training function returned, at once, so that a mistake costs one run."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from seedlab.runs.own_predictions import as_array
from seedlab.runs.row_matching import matched
from seedlab.runs.runs import Runs
from seedlab.runs.wording import suggest
from seedlab.sweeping.epochs import best_epochs
from seedlab.sweeping.fitting import Fit
from seedlab.sweeping.gathering import as_fits

PREDICTIONS = "predictions"


def snapshot(value: Any) -> Any:
    """A copy made now, since a function may reuse one dictionary or array for every epoch."""
    if isinstance(value, Iterator):
        return [snapshot(each) for each in value]
    if isinstance(value, Mapping):
        return {name: snapshot(each) for name, each in value.items()}
    if hasattr(value, "detach"):
        return as_array(value)
    return value.copy() if hasattr(value, "copy") else value


@dataclass(frozen=True)
class Reader:
    y: Any
    metrics: Any
    select: str | None
    higher_is_better: bool | None

    def read(self, fit: Fit, result: Any, example: Fit | None) -> Fit:
        """Fill the fit in. ``example`` is an earlier run, which this one must resemble."""
        row = self._best_row(result) if self.select else self._only_row(result)
        predictions = row.pop(PREDICTIONS, None)
        fit.scores = _numbers(row)
        fit.scores.pop("seed", None)
        fit.epochs = fit.scores.pop("epochs", None)
        if predictions is not None:
            fit = self._with_predictions(fit, predictions, example)
        if example and bool(example.outputs) != bool(fit.outputs):
            raise ValueError("train returned predictions for some seeds, but not for others.")
        if not fit.scores:
            raise ValueError("train returned no score.")
        return fit

    def _only_row(self, result: Any) -> dict[str, Any]:
        if isinstance(result, pd.Series) and self.y is None:
            result = result.to_dict()
        if isinstance(result, Mapping):
            row = dict(result)
        else:
            predicted = self.y is not None or isinstance(result, Runs)
            row = {PREDICTIONS if predicted else "score": result}
        if any(
            hasattr(v, "__len__") and np.ndim(np.asarray(v, object))
            for k, v in row.items()
            if k != PREDICTIONS
        ):
            raise ValueError(
                "train returned many values at once. A log of epochs needs select= to name the "
                "validation score that picks the epoch, and predictions need y=."
            )
        return row

    def _best_row(self, result: Any) -> dict[str, Any]:
        if isinstance(result, Mapping):  # a list per metric, as Keras's history has
            result = pd.DataFrame(result) if any(map(np.ndim, result.values())) else None
        if isinstance(result, pd.DataFrame):
            result = result.reset_index(drop=result.index.name != "epoch").to_dict("records")
        if not (
            isinstance(result, list) and result and all(isinstance(r, Mapping) for r in result)
        ):
            raise ValueError("select= needs train to return a log, with a dictionary per epoch.")
        if len(set(map(id, result))) < len(result):
            raise ValueError("train's log holds one dictionary many times; append a copy of it.")
        rows = [dict(row) for row in result]
        predictions = [row.pop(PREDICTIONS, None) for row in rows]
        log = pd.DataFrame(map(_numbers, rows))
        if self.select not in log:
            raise ValueError(f"train logs no {self.select!r}; {suggest(self.select, log)}")
        best = best_epochs(log.assign(seed=0), str(self.select), self.higher_is_better)
        epochs = log["epoch"] if "epoch" in log else log.index + 1
        chosen = [p for p, e in zip(predictions, epochs, strict=True) if e == best["epochs"].item()]
        return best.iloc[0].to_dict() | {
            PREDICTIONS: next((p for p in chosen if p is not None), None)
        }

    def _with_predictions(self, fit: Fit, predictions: Any, example: Fit | None) -> Fit:
        runs = predictions
        if not isinstance(runs, Runs):
            if self.y is None:
                raise ValueError("train returned predictions, so pass their true values as y=.")
            runs = Runs.from_predictions(self.y, {fit.seed: predictions}, metrics=self.metrics)
        if len(runs) != 1 or runs.failed:
            raise ValueError("train must return the predictions of one finished run.")
        if example and example.source and example.outputs:
            earlier, sides = (
                example.source.predicted(),
                (f"seed {example.seed}", f"seed {fit.seed}"),
            )
            own = matched(earlier, runs.predicted(), sides)[1]
            if not np.array_equal(np.asarray(own.classes), np.asarray(earlier.classes)):
                raise ValueError(f"Seed {fit.seed} has other classes than seed {example.seed}.")
            runs = replace(runs, predictions={0: own})
        (read,) = as_fits(replace(runs, table=runs.table.assign(seed=fit.seed)))
        return replace(fit, outputs=read.outputs, scores=fit.scores | read.scores, source=runs)


def _numbers(row: Mapping[str, Any]) -> dict[str, float]:
    try:
        return {name: float(value) for name, value in row.items()}
    except (TypeError, ValueError):
        raise ValueError(f"train returned {row!r:.60}; return numbers, by name.") from None
