"""Sweep any training function, from any framework."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from seedlab.runs.directions import higher_is_better as direction_from_name
from seedlab.runs.metrics import Metric, resolve_metrics
from seedlab.runs.own_predictions import NoPredictions
from seedlab.runs.runs import Runs
from seedlab.runs.seeds import check_seeds
from seedlab.sweeping.collecting import Key, Plan, collect
from seedlab.sweeping.fitting import Fit, describe_error
from seedlab.sweeping.gathering import gather
from seedlab.sweeping.ingredients import ingredients
from seedlab.sweeping.isolation import isolated
from seedlab.sweeping.return_values import Reader, snapshot
from seedlab.sweeping.scheduling import run_tasks


def sweep_function(
    train: Callable[[int], Any],
    seeds: Iterable[int],
    *,
    y: Any = None,
    metrics: Any = None,
    select: str | None = None,
    higher_is_better: bool | None = None,
    store: str | Path | None = None,
    n_jobs: int = 1,
) -> Runs:
    """Call ``train(seed)`` for each seed, and collect the scores or predictions that it returns.

    The global generators of Python and NumPy, and of PyTorch if you have imported it, are seeded
    for each call and restored afterwards. Any other is for ``train`` to seed. A call that raises
    counts as a failed run.

    Parameters
    ----------
    train
        Returns one score, a dictionary of scores, or a log with a dictionary or row per epoch.
        With ``y`` it returns predictions, alone or under the key ``"predictions"``. For groups or
        a score per row, return ``Runs.from_predictions`` or ``Runs.from_outcomes`` of the one run.
    y, metrics
        The true values of the rows that ``train`` predicts, and how to score them, as for
        :meth:`Runs.from_predictions`.
    select
        For a log: the validation score whose best epoch supplies every score.
    higher_is_better
        The direction of ``select`` or of a lone score, if its name does not say.
    store
        A folder in which each run is saved as it ends, as for :func:`sweep`.

    Examples
    --------
    >>> import numpy as np
    >>> import seedlab
    >>> def train(seed):
    ...     return {"accuracy": np.random.default_rng(seed).normal(0.9, 0.01)}
    >>> list(seedlab.sweep_function(train, seeds=[1, 2, 3]).table.columns)
    ['seed', 'status', 'accuracy']
    """
    wanted = [(0, seed) for seed in check_seeds(seeds)]
    if not callable(train):
        raise ValueError("train must be a function of the seed; for an estimator, use sweep.")
    reader = Reader(y, metrics, select, higher_is_better)
    reading = {"y": y, "select": select, "higher_is_better": select and higher_is_better}
    plan = Plan(
        wanted,
        partial(_fit, train, reader, n_jobs),
        partial(_as_runs, reader),
        lambda: ingredients(train) | ingredients(reading, "sweep_function"),
    )
    return collect(plan, store)


def _fit(
    train: Callable[[int], Any], reader: Reader, n_jobs: int, missing: list[Key], done: list[Fit]
) -> Iterator[list[Fit]]:
    example = next((fit for fit in done if not fit.error), None)
    for fit, result in run_tasks([partial(_call, train, seed) for _, seed in missing], n_jobs):
        try:
            fit = fit if fit.error else reader.read(fit, result, example)
        except ValueError as error:
            if example is None and not isinstance(
                error, NoPredictions
            ):  # then every run would end the same way
                raise
            fit.error = str(error)
        example = example or (None if fit.error else fit)
        yield [fit]


def _call(train: Callable[[int], Any], seed: int) -> tuple[Fit, Any]:
    with isolated(seed, single_thread=False) as caught:
        try:
            return Fit(seed, warnings=caught), snapshot(train(seed))
        except Exception as error:
            return Fit(seed, error=describe_error(error), warnings=caught), None


def _as_runs(reader: Reader, fits: list[Fit]) -> Runs:
    sources = [fit.source for fit in fits if fit.source and not fit.error]
    metrics: dict[str, Metric] = {}
    if sources and sources[-1].predictions and reader.metrics is not None:
        metrics = resolve_metrics(reader.metrics)
    for source in reversed(sources):  # stored runs may have been scored in other ways
        metrics |= {name: each for name, each in source.metrics.items() if name not in metrics}
    for name in dict.fromkeys(name for fit in fits if not fit.error for name in fit.scores):
        metrics.setdefault(name, Metric(name, direction_from_name(name)))
    directed = reader.select or (next(iter(metrics)) if len(metrics) == 1 else None)
    if reader.higher_is_better is not None and directed in metrics:
        metrics[directed] = replace(metrics[directed], higher_is_better=reader.higher_is_better)
    return gather(fits, metrics, sources[-1].parts if sources else {})
