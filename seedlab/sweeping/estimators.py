"""Fit one recipe once per seed."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import Any

import joblib
import numpy as np
from numpy.typing import NDArray
from sklearn.base import is_classifier

from seedlab.runs.metrics import Metric, default_metrics, resolve_metrics
from seedlab.runs.runs import Runs
from seedlab.runs.seeds import check_seeds
from seedlab.runs.splits import Part, Split
from seedlab.sweeping.build_model import build, call_recipe, is_estimator
from seedlab.sweeping.collecting import Key, Plan, collect
from seedlab.sweeping.describe_recipe import describe_recipe
from seedlab.sweeping.fitting import Fit, Job, rows_to_predict
from seedlab.sweeping.gathering import gather
from seedlab.sweeping.ingredients import ingredients
from seedlab.sweeping.isolation import isolated
from seedlab.sweeping.scheduling import chosen_jobs, run_stacks, run_tasks
from seedlab.sweeping.stacking import plan_stacks

_RUNS_FOR_PROCESSES = 800  # threads start at once, but processes then go faster


def sweep(
    recipe: Any,
    split: Split | Sequence[Split],
    seeds: Iterable[int],
    *,
    metrics: Any = None,
    vary: str | Sequence[str] = (),
    keep_models: bool = False,
    store: str | Path | None = None,
    n_jobs: int | None = None,
) -> Runs:
    """Train a fresh model for each seed, and score it on the validation rows.

    The same call always gives the same runs, on one core or many: the global generators of
    Python, NumPy and PyTorch follow the seed too. A run that raises an error
    or diverges stays in the table as failed. Test rows are predicted, but not scored until you
    ask with ``runs.on("test")``.

    Parameters
    ----------
    recipe
        An estimator or pipeline. If it has one ``random_state``, that gets the run's seed;
        if several, each gets its own, derived from it. Or a function that takes a seed and
        returns an unfitted estimator, whose seeds are then left alone.
    split
        One split, or a list to run every seed on each.
    seeds
        Distinct whole numbers.
    metrics
        scikit-learn's names (losses are positive), or your own: see :func:`metric`. By default
        balanced accuracy and log loss, or mean absolute error and R² for regression.
    vary
        Give the seed only to the parameters with these names, and hold every other source still.
    keep_models
        Keep the fitted models in ``runs.models``, for :func:`rescore`.
    store
        A folder in which each run is saved as it ends. The same call then carries on from there,
        also with more seeds, and refuses the folder if the data or the recipe has changed.
        Without one, an interrupted sweep saves its runs in a temporary folder, and says where.
    n_jobs
        Workers. By default one for a short sweep and every core for a long one.

    Examples
    --------
    >>> import seedlab
    >>> runs = seedlab.sweep(seedlab.import_recipe(), seedlab.import_split(), seeds=[3, 7, 11])
    >>> list(runs.table.columns)
    ['seed', 'status', 'balanced_accuracy', 'log_loss', 'epochs']
    """
    seeds, splits = check_seeds(seeds), _check_splits(split)
    vary = [vary] if isinstance(vary, str) else list(vary)
    if vary and not is_estimator(recipe):
        raise ValueError("A function sets its own seeds; drop vary, or pass an estimator.")
    if store is not None and keep_models:
        raise ValueError("A store holds predictions but no models; drop store or keep_models.")
    example = _example_models(recipe, seeds, vary)[0]
    scorers = metrics_for(example, metrics)
    jobs = []
    for number, each in enumerate(splits):
        classes = classes_in(each, example)
        jobs.append(Job(recipe, each.train, _held_out(each), classes, number, vary, keep_models))
    return sweep_jobs(jobs, splits, seeds, scorers, n_jobs, store)


def sweep_jobs(
    jobs: Sequence[Job],
    splits: Sequence[Split],
    seeds: list[int],
    metrics: dict[str, Metric],
    n_jobs: int | None,
    store: str | Path | None = None,
) -> Runs:
    """Run every seed on each split's job."""
    rows = rows_to_predict(jobs)
    records = tuple(split.record() for split in splits)
    recipe = describe_recipe(_example_models(jobs[0].recipe, seeds, jobs[0].vary))

    def as_runs(fits: list[Fit]) -> Runs:
        models = [fit.model for fit in fits] if jobs[0].keep_models else None
        return gather(fits, metrics, rows, splits=records, recipe=recipe, models=models)

    def identity() -> dict[str, str]:
        data = " ".join(record.fingerprint for record in records)
        return ingredients([jobs[0].recipe, jobs[0].vary]) | {"the data or its split": data}

    wanted = [(job.split, seed) for job in jobs for seed in seeds]
    plan = Plan(wanted, lambda missing, _: fit_batches(jobs, missing, n_jobs), as_runs, identity)
    return collect(plan, store)


def fit_batches(jobs: Sequence[Job], keys: list[Key], n_jobs: int | None) -> Iterator[list[Fit]]:
    """Fit these runs: a stack at a time if they allow it, otherwise one by one."""
    workers = joblib.effective_n_jobs(chosen_jobs(n_jobs) or -1)
    stacks: list[Callable[[], list[Fit]]] = []
    repay_threads = len(keys) < _RUNS_FOR_PROCESSES
    for split, its_keys in groupby(keys, key=lambda key: key[0]):
        plan = plan_stacks(jobs[split], [seed for _, seed in its_keys], workers)
        if plan is None:
            return run_tasks([partial(jobs[k].fit, seed) for k, seed in keys], n_jobs)
        stacks += plan.tasks
        repay_threads &= plan.repay_threads
    return run_stacks(stacks, n_jobs, repay_threads)


def _example_models(recipe: Any, seeds: list[int], vary: Sequence[str]) -> list[Any]:
    """Unfitted models for two seeds, to see what the recipe is and what the seed sets in it."""
    examples, errors = [], []
    for seed in [0, 1] if is_estimator(recipe) else seeds[:10]:
        try:
            with isolated(seed):
                examples.append(call_recipe(build(recipe, seed, vary), seed))
        except Exception as error:  # if only some seeds raise, those become failed runs
            errors.append(error)
        if len(examples) == 2:
            break
    if not examples:
        raise errors[0]
    return examples


def _check_splits(split: Any) -> list[Split]:
    splits = list(split) if isinstance(split, Iterable) else [split]
    if not splits or not all(isinstance(each, Split) for each in splits):
        raise ValueError("split is not a Split or a list of them; make one with freeze_split.")
    if len(splits) > 1 and len({each.fingerprint for each in splits}) < len(splits):
        raise ValueError("The same split is listed twice; give each split a seed of its own.")
    return splits


def metrics_for(model: Any, metrics: Any) -> dict[str, Metric]:
    usual = default_metrics(is_classifier(model), hasattr(model, "predict_proba"))
    return resolve_metrics(usual if metrics is None else metrics)


def _held_out(split: Split) -> dict[str, Part]:
    parts = {"validation": split.validation, "test": split.test}
    return {name: part for name, part in parts.items() if len(part)}


def classes_in(split: Split, model: Any) -> NDArray | None:
    if not is_classifier(model):
        return None
    return np.unique(np.concatenate([part.y for part in (split.train, *_held_out(split).values())]))
