"""Sweep any training function, from any framework."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from seedlab.runs.directions import higher_is_better as direction_from_name
from seedlab.runs.metrics import Metric
from seedlab.runs.runs import Runs
from seedlab.runs.seeds import check_seeds
from seedlab.sweeping.epochs import best_epochs
from seedlab.sweeping.fitting import Fit, describe_error
from seedlab.sweeping.gathering import check_any_finished, gather, warn_once
from seedlab.sweeping.isolation import isolated
from seedlab.sweeping.scheduling import progress_bar, run_tasks


def sweep_function(
    train: Callable[[int], Any],
    seeds: Iterable[int],
    *,
    select: str | None = None,
    higher_is_better: bool | None = None,
    n_jobs: int = 1,
) -> Runs:
    """Call ``train(seed)`` for each seed, and collect the scores that it returns.

    Python's and NumPy's global generators are seeded for each call and restored afterwards. A
    framework's own generator is for ``train`` to seed. A call that raises counts as a failed run.

    Parameters
    ----------
    train
        Returns one score, a dictionary of scores, or a log with a dictionary or row per epoch.
    select
        For a log: the validation score whose best epoch supplies every score.
    higher_is_better
        The direction of ``select`` or of a lone score, if its name does not say.

    Examples
    --------
    >>> def train(seed):
    ...     return {"accuracy": np.random.default_rng(seed).normal(0.9, 0.01)}
    >>> list(sweep_function(train, seeds=[1, 2, 3]).table.columns)
    ['seed', 'status', 'accuracy']
    """
    seeds, fits = check_seeds(seeds), []
    if not callable(train):
        raise ValueError("train must be a function of the seed; for an estimator, use sweep.")
    with progress_bar(len(seeds)) as bar:
        for fit, result in run_tasks([partial(_call, train, seed) for seed in seeds], n_jobs):
            if not fit.error:
                fit.scores = _scores(result, select, higher_is_better)
                fit.epochs = fit.scores.pop("epochs", None)
            fits.append(fit)
            bar.update()
    warn_once(fits)
    names = list(dict.fromkeys(name for fit in fits for name in fit.scores)) or [select or "score"]
    metrics = {name: Metric(name, direction_from_name(name)) for name in names}
    if higher_is_better is not None and (select or len(names) == 1):
        metrics[select or names[0]] = Metric(select or names[0], higher_is_better)
    return check_any_finished(gather(fits, metrics, {}))


def _call(train: Callable[[int], Any], seed: int) -> tuple[Fit, Any]:
    with isolated(seed, single_thread=False) as caught:
        try:
            result = train(seed)
            result = list(result) if hasattr(result, "__next__") else result
            return Fit(seed, warnings=caught), result
        except Exception as error:
            return Fit(seed, error=describe_error(error), warnings=caught), None


def _scores(result: Any, select: str | None, higher_is_better: bool | None) -> dict[str, float]:
    rows = _rows(result, select)
    if select and any(rows):
        log = pd.DataFrame(rows).assign(seed=0)
        rows = best_epochs(log, select, higher_is_better).to_dict("records")
    return {name: value for name, value in rows[0].items() if name != "seed"}


def _rows(result: Any, select: str | None) -> list[dict[str, float]]:
    """Bring what ``train`` returned into one shape, at once, so that a mistake costs one run."""
    if isinstance(result, Mapping) and any(np.ndim(value) for value in result.values()):
        result = pd.DataFrame(result)  # a list per metric, as Keras's history has
    if isinstance(result, pd.DataFrame):
        result = result.reset_index(drop=result.index.name != "epoch").to_dict("records")
    if isinstance(result, list) != bool(select):
        raise ValueError(
            "A log of epochs needs select= to name the validation score that picks the epoch, "
            "and select= needs such a log."
        )
    rows = result if select else [result if hasattr(result, "items") else {"score": result}]
    try:
        return [{name: float(value) for name, value in row.items()} for row in rows] or [{}]
    except (TypeError, ValueError, AttributeError):
        raise ValueError(f"train returned {result!r:.60}; return numbers, by name.") from None
