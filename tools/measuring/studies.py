"""Simulated studies whose truth is known. Each makes only the calls that a user would.

A study returns whether its claim was wrong, or None if it made no claim.
"""

from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any

import numpy as np
import pandas as pd
from numpy.random import Generator
from scipy import signal, special

import seedlab
from seedlab import Runs
from tools.measuring.shapes import SHAPES, Draw, population

Study = Callable[[Generator, Any], bool | None]


def runs_of(scores: Any, **columns: Any) -> Runs:
    return Runs.from_frame({"score": scores, **columns}, metrics={"score": True})


def misses(interval: Any, truth: float) -> bool | None:
    low, high = interval
    return None if np.isnan(low) else not low <= truth <= high


def names_a_winner(old: Runs, new: Runs, **options: Any) -> bool:
    return seedlab.compare(old, new, **options).verdict != "inconclusive"


@cache
def _median(draw: Draw) -> float:
    return float(np.median(population(draw)))


@lru_cache(4)
def _pool(draw: Draw, n: int, size: int) -> list[Runs]:
    """Wrapping scores takes longer than comparing them, so the studies of one shape share runs."""
    rng = np.random.default_rng(n)
    return [runs_of(draw(rng, n)) for _ in range(size)]


def typical_run(draw: Draw, n: int, studies: int) -> list[bool | None]:
    summaries = (seedlab.summarize(runs).to_numpy()[0] for runs in _pool(draw, n, studies))
    return [misses(row[-2:], _median(draw)) for row in summaries]


def identical_recipes(draw: Draw, sizes: tuple[int, int], studies: int) -> list[bool | None]:
    old, new = (_pool(draw, n, studies) for n in sizes)
    return [names_a_winner(old[k - 1], new[k]) for k in range(studies)]


def mean(shape: str, rng: Generator, n: int) -> bool | None:
    return misses(seedlab.mean_interval(SHAPES[shape](rng, n)), _moments(shape)[0])


def sd(shape: str, rng: Generator, n: int) -> bool | None:
    return misses(seedlab.sd_interval(SHAPES[shape](rng, n)), _moments(shape)[1])


@cache
def _moments(shape: str) -> tuple[float, float]:
    return population(SHAPES[shape]).mean(), population(SHAPES[shape]).std()


def next_run(rng: Generator, n: int) -> bool | None:
    return misses(seedlab.prediction_interval(rng.normal(size=n)), rng.normal())


def welch_alone(rng: Generator, n: int) -> bool | None:
    old, new = (runs_of(SHAPES["30% collapse"](rng, size)) for size in (n, 3))
    return misses(seedlab.compare(old, new).interval, 0)


def paired(rng: Generator, n: int) -> bool:
    old, new = rng.normal(size=n) + rng.normal(size=(2, n))
    return names_a_winner(runs_of(old, seed=range(n)), runs_of(new, seed=range(n)), paired=True)


def chance(rng: Generator, n: int) -> bool | None:
    result = seedlab.compare(runs_of(rng.normal(size=n)), runs_of(rng.normal(0.5, size=n)))
    return misses(result.chance_interval, special.ndtr(0.5 / np.sqrt(2)))


def side_test(name: str, rng: Generator, n: int) -> bool | None:
    result = seedlab.compare(runs_of(rng.normal(size=n)), runs_of(rng.normal(size=n)))
    return None if np.isnan(getattr(result, name)) else getattr(result, name) < 0.05


def over_rows(metric: str, over: str | None, rng: Generator, n: int) -> bool:
    """Two recipes that are equally good overall, though each has its own easy and hard rows."""
    truth = (rng.random(200) < 0.3).astype(int)
    shared, recipes = rng.normal(0.9 - 0.7 * truth), []
    for _ in range(2):
        ease = shared + rng.normal(0, 0.4, 200) + rng.normal(0, 0.05, (n, 1))
        right = ease + rng.normal(0, 0.5, (n, 200)) > 0
        labels = dict(enumerate(np.where(right, truth, 1 - truth)))
        recipes.append(Runs.from_predictions(truth, labels, metrics=metric))
    return names_a_winner(*recipes, over=over)


def _errors(luck: Any, rng: Generator, **structure: Any) -> Runs:
    """Three runs of a regression, whose error on each row follows the recipe's luck there."""
    predictions = dict(enumerate(10 + luck + rng.normal(0, 0.1, (3, len(luck)))))
    y = np.zeros(len(luck))
    return Runs.from_predictions(y, predictions, metrics="mean_absolute_error", **structure)


def over_time(declared: bool, rng: Generator, autocorrelation: float) -> bool:
    luck = signal.lfilter([1], [1, -autocorrelation], rng.normal(size=(2, 250)))[:, 100:]
    return names_a_winner(*(_errors(each / 2, rng, in_time_order=declared) for each in luck))


def unequal_groups(rng: Generator, n_groups: int) -> bool:
    """The largest group has half of the rows, the next a quarter, and so on down to two."""
    groups = np.repeat(range(n_groups), np.maximum(256 // 2 ** np.arange(n_groups), 2))
    luck = rng.normal(size=(2, n_groups))[:, groups] + rng.normal(size=(2, len(groups)))
    return names_a_winner(*(_errors(each / 2, rng, groups=groups) for each in luck))


def questions(group: str | None, rng: Generator, n_passages: int) -> bool:
    """One run a side. A passage has five questions, sampled twice, and suits one model more."""
    lines = pd.DataFrame({"question": np.arange(10 * n_passages) // 2})
    lines["passage"] = lines["question"] // 5
    models = []
    for ease in rng.normal(size=(2, n_passages)):
        lines["acc"] = 1.0 * (rng.normal(ease[lines["passage"]]) > 0)
        models.append(Runs.from_outcomes(lines, metric="acc", row="question", group=group))
    return names_a_winner(*models)


def over_splits(holdout_ratio: float, rng: Generator, n: int) -> bool:
    """Nearest-mean classifiers on two equally useful features, over 80/20 splits of one table."""
    y = np.arange(200) % 2
    X = rng.normal(y[:, None], 1, (200, 2))
    held = rng.permuted(np.tile(np.arange(200) < 40, (n, 1)), axis=1)
    zeros, ones = ((~held & (y == k)) @ X / (~held & (y == k)).sum(1)[:, None] for k in (0, 1))
    right = (np.abs(X - ones[:, None]) < np.abs(X - zeros[:, None])) == y[:, None]
    accuracies = (right * held[:, :, None]).sum(axis=1) / 40
    old, new = (runs_of(each, split=range(n)) for each in accuracies.T)
    return names_a_winner(old, new, holdout_ratio=holdout_ratio)


def component(source: str, shape: str, rng: Generator, n: int) -> bool:
    """Whether the lower end of a source's SD is too high, in a square grid."""
    grid = rng.normal(size=(n, 1)) + SHAPES[shape](rng, n * n).reshape(n, n)
    runs = runs_of(grid.ravel(), split=np.arange(n * n) // n, seed=np.arange(n * n) % n)
    truth = {"split": 1, "training": _moments(shape)[1]}[source]
    return seedlab.variance_components(runs).table["sd_low"][source] > truth


def ranks(rng: Generator, n: int) -> bool | None:
    first, second = rng.normal(size=n) + rng.normal(size=(2, n))
    runs = Runs.from_frame({"a": first, "b": second}, metrics=["a", "b"])
    interval = seedlab.rank_correlation(runs, "a", against="b").interval
    return misses(interval, 6 / np.pi * np.arcsin(0.25))


def noise_floor(rng: Generator, n_pairs: int) -> float | None:
    """The share of new pairs that pass the 95th percentile."""
    table = pd.DataFrame({"depth": np.arange(2 * n_pairs) // 2, "f1": rng.normal(size=2 * n_pairs)})
    p95 = seedlab.noise_floor(table, "f1", configuration="depth").p95
    return None if np.isnan(p95) else 2 * special.ndtr(-p95 / np.sqrt(2))


def looking(declared: bool, rng: Generator, n_looks: int) -> bool:
    """A look after every five runs."""
    looks, scores = range(5, 5 * n_looks + 1, 5), rng.normal(size=(2, 5 * n_looks))
    options = {"looks": looks} if declared else {}
    return any(
        names_a_winner(runs_of(scores[0, :n]), runs_of(scores[1, :n]), **options) for n in looks
    )


def table(shape: str, rng: Generator, n: int) -> bool:
    """Five equal methods on three data sets."""
    cells = {(m, data): runs_of(SHAPES[shape](rng, n)) for m in range(5) for data in range(3)}
    return not seedlab.results_table(cells, "score").bold.all(axis=None)


def gate(shape: str, rng: Generator, n: int) -> bool:
    """Whether a candidate passes that loses exactly the margin."""
    old, new = SHAPES[shape](rng, n), SHAPES[shape](rng, n) - 1
    return bool(seedlab.gate(runs_of(old), runs_of(new), margin=1))
