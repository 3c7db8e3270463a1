"""Fit many seeds of a Network at once, with the very results of fitting them one by one."""

import copy
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import joblib
import numpy as np
from sklearn.pipeline import Pipeline

from seedlab.network import stack
from seedlab.runs.predictions import encode, from_probabilities
from seedlab.sweeping.build_model import build, call_recipe, is_estimator, seed_slots
from seedlab.sweeping.fitting import Fit, Job, describe_error, last_step
from seedlab.sweeping.isolation import Caught, global_generators, isolated, one_thread


@dataclass
class Stacker:
    """A job whose preprocessing is the same for every seed, and so was fitted once."""

    job: Job
    model: Any  # its earlier steps are fitted
    train: Any  # the training features, preprocessed
    tables: dict[str, Any]  # and those of each part to predict
    warnings: set[Caught]

    def fit(self, seeds: list[int], networks: list[Any]) -> list[Fit]:
        try:
            with one_thread():
                trained = stack.train_stack(networks, self.train, self.job.train.y, self.tables)
                return [self._as_fit(*pair) for pair in zip(seeds, trained, strict=True)]
        except Exception as error:
            return [Fit(seed, self.job.split, error=describe_error(error)) for seed in seeds]

    def _as_fit(self, seed: int, trained: stack.Trained) -> Fit:
        job, problem = self.job, trained.problem
        if problem and not isinstance(problem, Warning):
            return Fit(seed, job.split, error=describe_error(problem))
        classes = np.asarray(job.classes)
        columns = encode(trained.network.classes_, classes)
        outputs: dict[str, Any] = {}
        for part, probabilities in trained.probabilities.items():
            outputs[part] = from_probabilities(probabilities, columns, len(classes))
        model: Any = trained.network
        if isinstance(self.model, Pipeline):
            *steps, (name, _) = self.model.steps
            model = Pipeline([*steps, (name, trained.network)])
        fit = job.finished(seed, model, outputs)
        fit.warnings = set(self.warnings)
        if isinstance(problem, Warning):
            fit.warnings.add((type(problem), str(problem)))
        return fit


@dataclass
class Stacks:
    tasks: Sequence[Callable[[], list[Fit]]]
    repay_threads: bool


def plan_stacks(job: Job, seeds: list[int], workers: int) -> Stacks | None:
    """Return a task per stack, or None if these seeds cannot be stacked."""
    with isolated(seeds[0]) as caught:
        untouched = global_generators()
        try:
            model = build(job.recipe, seeds[0], job.vary)
            networks = _networks(job, model, seeds) if stack.is_network(last_step(model)) else []
            if not networks or not all(each and stack.is_seeded(each) for each in networks):
                return None
            stacker = _preprocess(job, model, caught)
            fewest, most = stack.stack_sizes(networks[0], *np.shape(stacker.train))
        except Exception:
            return None  # fitting one by one records the error against each seed
        # A step that drew from a global generator would have come out differently for each seed.
        if global_generators() != untouched:
            return None
    needed = math.ceil(len(seeds) / most)
    evenly = math.ceil(needed / workers) * workers  # the same number for every worker
    size = math.ceil(len(seeds) / max(needed, min(evenly, len(seeds) // fewest)))
    stacks = [slice(first, first + size) for first in range(0, len(seeds), size)]
    tasks = [partial(stacker.fit, seeds[each], networks[each]) for each in stacks]
    return Stacks(tasks, size >= fewest)


def _preprocess(job: Job, model: Any, caught: set[Caught]) -> Stacker:
    train = job.train.X.copy()
    tables = {name: part.X.copy() for name, part in job.parts.items()}
    if isinstance(model, Pipeline) and len(model) > 1:
        steps = model[:-1]
        train = steps.fit_transform(train, job.train.y.copy())
        tables = {name: steps.transform(table) for name, table in tables.items()}
        model = Pipeline([*steps.steps, model.steps[-1]])
    return Stacker(job, model, train, tables, caught)


def _networks(job: Job, model: Any, seeds: list[int]) -> list[Any]:
    """One network per seed, provided that the seed changes nothing but the network's own seeds."""
    if is_estimator(job.recipe):
        network, slots = last_step(model), seed_slots(model, job.vary)
        if any(slot.owner is not network for slot in slots):
            return []
        return [stack.reseeded(network, [slot.name for slot in slots], seed) for seed in seeds]
    models = [call_recipe(job.recipe, seed) for seed in seeds]
    networks = [last_step(model) for model in models]
    if len(set(map(id, networks))) < len(seeds) or not all(map(stack.is_network, networks)):
        return []  # one object changed in place for each seed, or not a network every time
    settings = {stack.all_but_the_seeds(network) for network in networks}
    preprocessing = {joblib.hash(getattr(model, "steps", [])[:-1]) for model in models}
    return list(map(copy.copy, networks)) if len(settings) == len(preprocessing) == 1 else []
