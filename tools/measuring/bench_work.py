"""The work that tools/measuring/bench.py times, one measurement per process."""

import json
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from time import perf_counter
from typing import Any

import joblib
import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.datasets import load_digits
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import balanced_accuracy_score, log_loss
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline

import seedlab
from seedlab.runs.metrics import resolve_metrics
from seedlab.runs.predictions import Predictions


def seconds(work: Callable[[], Any]) -> float:
    start = perf_counter()
    work()
    return perf_counter() - start


def recipe_and_split(work: str, network: type) -> tuple[Any, seedlab.Split]:
    split, recipe = seedlab.import_split(), seedlab.import_recipe(network)
    if work == "course MLPClassifier":
        recipe = seedlab.import_recipe()
    elif work == "wider network":
        recipe = seedlab.import_recipe(network, hidden_layer_sizes=(256, 128))
    elif work == "digits network":
        split = seedlab.freeze_split(*load_digits(return_X_y=True), seed=1)
    elif work in ("longer table", "large forest"):
        rows = seedlab.draw_imports(12_000, seed=1)
        split = seedlab.freeze_split(
            rows[seedlab.IMPORT_FEATURES], rows[seedlab.IMPORT_TARGET], seed=1
        )
    if "forest" in work:
        recipe = make_pipeline(RandomForestClassifier(400 if "large" in work else 100))
    return recipe, split


def plain_run(recipe: Any, split: seedlab.Split, seed: int) -> tuple[float, float]:
    model = clone(recipe)
    model[-1].set_params(random_state=seed)
    X, y = split.validation.X, split.validation.y
    model.fit(split.train.X, split.train.y)
    return balanced_accuracy_score(y, model.predict(X)), log_loss(y, model.predict_proba(X))


def time_sweep(way: str, work: str, n: str) -> float:
    recipe, split = recipe_and_split(work, seedlab.Network if way == "sweep" else MLPClassifier)
    ways: dict[str, Callable[[range], Any]] = {
        "sweep": partial(seedlab.sweep, recipe, split),
        "loop": lambda seeds: [plain_run(recipe, split, seed) for seed in seeds],
        "joblib": lambda seeds: joblib.Parallel(-1)(
            joblib.delayed(plain_run)(recipe, split, seed) for seed in seeds
        ),
    }
    # Load what each way imports on first use, without starting any workers.
    small = recipe_and_split("course network", MLPClassifier)
    plain_run(*small, 0)
    seedlab.sweep(*small, [0])
    return seconds(partial(ways[way], range(int(n))))


def random_runs(n_seeds: int, n_rows: int, seed: int) -> seedlab.Runs:
    truth = np.arange(n_rows) % 2
    of_one = np.random.default_rng(seed).random((n_seeds, n_rows))
    probabilities = np.stack([1 - of_one, of_one], axis=2)
    stored = Predictions(
        pd.RangeIndex(n_rows), truth, (of_one > 0.5).astype("i1"), probabilities, truth[:2]
    )
    metrics = resolve_metrics(["balanced_accuracy", "log_loss"])
    parts = {"part": "validation", "other_parts": {"test": {0: stored}}}
    return seedlab.Runs.assemble({"seed": range(n_seeds)}, metrics, {0: stored}, **parts)


def time_analyses(n_seeds: str, n_rows: str) -> dict[str, float]:
    times = {}
    for size in [(5, 10), (int(n_seeds), int(n_rows))]:  # the first pass only loads the modules
        runs, other = random_runs(*size, seed=1), random_runs(*size, seed=2)
        calls: dict[str, list] = {
            "summarize": [runs],
            "disagreement": [runs],
            "ensemble": [runs],
            "compare": [runs, other],
            "expected_best": [runs, 5],
            "rank_correlation": [runs],
            "record": [runs],
        }
        for name, arguments in calls.items():
            times[f"`{name}`"] = seconds(partial(getattr(seedlab, name), *arguments))
    return times


def write_files(folder: str) -> None:
    rng = np.random.default_rng(0)
    for n in (1000, 10_000, 100_000):
        suppliers = [f"supplier {k}" for k in rng.integers(min(n // 2, 5000), size=n)]
        table = seedlab.draw_imports(n, seed=1).assign(supplier=suppliers)
        table.to_csv(Path(folder) / f"table-{n}.csv", index=False)
        scores = {"recipe": ["old", "new"] * (n // 2), "seed": range(n), "accuracy": rng.random(n)}
        pd.DataFrame(scores).to_csv(Path(folder) / f"scores-{n}.csv", index=False)


if __name__ == "__main__":
    way, *arguments = sys.argv[1:]
    others: dict[str, Callable[..., Any]] = {"analyses": time_analyses, "files": write_files}
    print(json.dumps(others.get(way, partial(time_sweep, way))(*arguments)))
