"""Time one sweep, in one way: python -m tools.measuring.bench_sweeps WAY WORK SEEDS"""

import sys
import tempfile
from collections.abc import Callable
from functools import partial
from typing import Any

import joblib
from sklearn.base import clone
from sklearn.datasets import load_digits
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import balanced_accuracy_score, log_loss
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline

import seedlab
from tools.measuring.bench_growth import seconds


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
    recipe, split = recipe_and_split(
        work, MLPClassifier if way in ("loop", "joblib") else seedlab.Network
    )
    store = tempfile.TemporaryDirectory()
    ways: dict[str, Callable[[range], Any]] = {
        "sweep": partial(seedlab.sweep, recipe, split),
        "store": partial(seedlab.sweep, recipe, split, store=store.name),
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


if __name__ == "__main__":
    print(time_sweep(*sys.argv[1:]))
