"""Run random configurations of a recipe, with fresh seeds for each."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.model_selection import ParameterGrid, ParameterSampler

from seedlab.runs.seeds import check_seed
from seedlab.runs.splits import Split
from seedlab.runs.wording import suggest
from seedlab.sweeping.build_model import is_estimator
from seedlab.sweeping.estimators import classes_in, fit_batches, metrics_for
from seedlab.sweeping.fitting import Fit, Job, rows_to_predict
from seedlab.sweeping.gathering import check_any_finished, gather, warn_once
from seedlab.sweeping.scheduling import progress_bar, run_tasks


def sweep_configurations(
    recipe: Any,
    split: Split,
    space: Mapping[str, Any],
    *,
    configurations: int,
    seed: int,
    runs_each: int = 2,
    choice: Mapping[str, Sequence[Any]] | None = None,
    metrics: Any = None,
    n_jobs: int | None = None,
) -> pd.DataFrame:
    """Draw configurations from a search space, and run each one with seeds of its own.

    Returns a row per run: ``configuration`` (its number), the settings, and the columns of
    ``runs.table``. It mixes recipes, which analyses of one recipe must not take: pass it to
    :func:`noise_floor` or :func:`compare_choice`.

    Parameters
    ----------
    recipe
        An estimator or pipeline.
    space
        Per parameter, a list of values or a SciPy distribution. In a pipeline a plain name such
        as ``"alpha"`` will do, if only one step has it.
    seed
        Decides the configurations, and the training seeds drawn for them.
    choice
        A parameter and its options. Every configuration is run with each of them.

    Examples
    --------
    >>> import seedlab
    >>> recipe, space = seedlab.import_recipe(seedlab.Network), {"alpha": [0.01, 0.1, 1]}
    >>> split = seedlab.import_split()
    >>> len(seedlab.sweep_configurations(recipe, split, space, configurations=2, seed=1))
    4
    """
    if not is_estimator(recipe):
        raise ValueError(
            "recipe must be an estimator or pipeline, so that its settings can change."
        )
    if min(configurations, runs_each) < 1:
        raise ValueError("configurations and runs_each must both be 1 or more.")
    shared = set(space) & set(choice or {})
    if shared:
        raise ValueError(f"{min(shared)!r} is in both space and choice; keep it in one of them.")
    paths = {name: _path(recipe, name) for name in [*space, *(choice or {})]}
    draws = ParameterSampler(dict(space), configurations, random_state=check_seed(seed))
    if len(draws) < configurations:
        raise ValueError(
            f"space holds only {len(draws)} configurations; ask for fewer or widen it."
        )
    plan = [
        (number, settings | option)
        for number, settings in enumerate(draws)
        for option in ParameterGrid(dict(choice or {}))
    ]
    seeds = np.random.default_rng(seed).choice(2**31, (len(plan), runs_each), replace=False)
    scorers = metrics_for(recipe, metrics)
    parts, classes = {"validation": split.validation}, classes_in(split, recipe)
    tasks = []
    for (_, settings), own_seeds in zip(plan, seeds.tolist(), strict=True):
        model = clone(recipe).set_params(**{paths[name]: v for name, v in settings.items()})
        job = Job(model, split.train, parts, classes)
        tasks.append(partial(_fit_all, job, own_seeds))

    by_seed: dict[int, Fit] = {}
    with progress_bar(seeds.size) as bar:
        for batch in run_tasks(tasks, n_jobs):
            by_seed |= {fit.seed: fit for fit in batch}
            bar.update(len(batch))
    fits = [by_seed[each] for each in seeds.ravel().tolist()]
    warn_once(fits)
    runs = check_any_finished(gather(fits, scorers, rows_to_predict([job])))
    described = [{"configuration": k, **settings} for k, settings in plan for _ in range(runs_each)]
    return pd.DataFrame(described).join(runs.table)


def _fit_all(job: Job, seeds: list[int]) -> list[Fit]:
    batches = fit_batches([job], [(0, seed) for seed in seeds], n_jobs=1)
    return [fit for batch in batches for fit in batch]


def _path(recipe: Any, name: str) -> str:
    known = recipe.get_params()
    found = [name] if name in known else [path for path in known if path.endswith(f"__{name}")]
    if len(found) != 1 or name.endswith("random_state"):
        options = suggest(name, found or {path.split("__")[-1] for path in known})
        if name.endswith("random_state"):
            options = "seeds are drawn for you, so leave it out."
        raise ValueError(f"{name!r} does not name one setting of the recipe; {options}")
    return found[0]
