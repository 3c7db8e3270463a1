"""Measure how often each default method is wrong: python -m tools.measuring.calibrate

Prints the tables on the methods page. To be quick it calls the functions that `summarize`,
`compare` and `variance_components` call, without building a table of runs for each study.
"""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd
from numpy.random import Generator
from numpy.typing import NDArray
from scipy import special, stats

from seedlab.analyses import intervals, variance
from seedlab.analyses import rank_tests as overlap
from seedlab.analyses import standard_errors as differences
from seedlab.runs.metrics import BUILT_IN
from seedlab.runs.predictions import Predictions

RUNS = (3, 5, 12, 30)
Study = Callable[[Generator, int], bool | None]  # was it right? None if it made no claim

# How scores are drawn, with their true mean and SD.
SHAPES: dict[str, tuple[Callable[[Generator, int], NDArray], float, float]] = {
    "bell-shaped": (lambda rng, n: rng.normal(size=n), 0, 1),
    "skewed": (lambda rng, n: -rng.exponential(size=n), -1, 1),
    "tied": (lambda rng, n: (54 + rng.binomial(3, 0.6, n)) / 60, 55.8 / 60, 0.72**0.5 / 60),
    "collapsed": (lambda rng, n: rng.normal(size=n) - 20 * (rng.random(n) < 0.1), -2, 37**0.5),
}


def covers(interval: intervals.Interval, truth: float) -> bool | None:
    return None if np.isnan(interval.low) else interval.low <= truth <= interval.high


def covers_zero(difference: float, term: differences.Term) -> bool | None:
    return covers(intervals.t_interval(difference, *term), 0)


def mean(shape: str, rng: Generator, n: int) -> bool | None:
    return covers(intervals.mean_interval(SHAPES[shape][0](rng, n)), SHAPES[shape][1])


def sd(shape: str, rng: Generator, n: int) -> bool | None:
    return covers(intervals.sd_interval(SHAPES[shape][0](rng, n)), SHAPES[shape][2])


def welch(shape: str, rng: Generator, n: int) -> bool | None:
    old, new = SHAPES[shape][0](rng, n), SHAPES[shape][0](rng, n)
    return covers_zero(new.mean() - old.mean(), differences.over_seeds([old, new]))


def next_run(rng: Generator, n: int) -> bool | None:
    return covers(intervals.prediction_interval(rng.normal(size=n)), rng.normal())


def paired(rng: Generator, n: int) -> bool | None:
    old, new = rng.normal(size=n) + rng.normal(size=(2, n))
    return covers_zero(np.mean(new - old), differences.over_seeds([new - old]))


def chance(rng: Generator, n: int) -> bool | None:
    seen = overlap.chance_higher(rng.normal(size=n), rng.normal(0.5, size=n))
    return covers(overlap.chance_interval(seen, n, n), special.ndtr(0.5 / np.sqrt(2)))


def shape_test(which: int, rng: Generator, n: int) -> bool | None:
    p_value = overlap.shape_tests(rng.normal(size=n), rng.normal(size=n))[which]
    return None if np.isnan(p_value) else p_value >= 0.05


def over_rows(name: str, with_rows: bool, rng: Generator, n: int) -> bool | None:
    """Two recipes that are equally good overall, though each has its own easy and hard rows."""
    truth = (rng.random(200) < 0.3).astype(int)
    shared, metric, recipes = rng.normal(0.9 - 0.7 * truth), BUILT_IN[name], []
    for _ in range(2):
        ease = shared + rng.normal(0, 0.4, 200) + rng.normal(0, 0.05, (n, 1))
        right = ease + rng.normal(0, 0.5, (n, 200)) > 0
        labels = np.where(right, truth, 1 - truth)
        recipes.append(Predictions(pd.RangeIndex(200), truth, labels, None, np.array([0, 1])))
    samples = [metric.score(each) for each in recipes]
    if not with_rows:
        term = differences.over_seeds(samples)
    elif metric.per_row:
        old, new = (differences.row_table(metric, each) for each in recipes)
        term = differences.over_seeds_and_rows(samples, [-old, new])
    else:
        term = differences.over_resampled_rows(samples, metric, *recipes)
    return covers_zero(samples[1].mean() - samples[0].mean(), term)


def over_splits(corrected: bool, rng: Generator, n: int) -> bool | None:
    """Nearest-mean classifiers on two equally useful features, over 80/20 splits of one table."""
    y = np.arange(200) % 2
    X = rng.normal(y[:, None], 1, (200, 2))
    held = rng.permuted(np.tile(np.arange(200) < 40, (n, 1)), axis=1)
    zeros, ones = ((~held & (y == k)) @ X / (~held & (y == k)).sum(1)[:, None] for k in (0, 1))
    right = (np.abs(X - ones[:, None]) < np.abs(X - zeros[:, None])) == y[:, None]
    gains = (np.diff(right.astype(int))[:, :, 0] * held).sum(axis=1) / 40
    return covers_zero(gains.mean(), differences.over_splits(gains, 0.25 * corrected))


def component(source: str, rng: Generator, n: int) -> bool | None:
    grid = rng.normal(size=(n, 1)) + rng.normal(0, 0.5, n) + rng.normal(size=(n, n))
    squares, df = variance.mean_squares(grid)
    interval = variance.sum_interval(variance.source_weights(n, n)[source] * squares, df)
    return covers(interval, {"split": 1, "training": 1.25}[source])


def ranks(rng: Generator, n: int) -> bool | None:
    first, second = stats.rankdata(rng.normal(size=n) + rng.normal(size=(2, n)), axis=1)
    interval = intervals.rank_interval(np.corrcoef(first, second)[0, 1], n)
    return covers(interval, 6 / np.pi * np.arcsin(0.25))


# Per table, per method: the study, and how many times it is repeated.
TABLES: dict[str, dict[str, tuple[Study, int]]] = {
    "Default interval": {
        "Mean": (partial(mean, "bell-shaped"), 2000),
        "SD": (partial(sd, "bell-shaped"), 2000),
        "One more run": (next_run, 2000),
        "Difference over seeds": (partial(welch, "bell-shaped"), 2000),
        "Difference over seeds, paired": (paired, 2000),
        "Seeds and rows, accuracy": (partial(over_rows, "accuracy", True), 1000),
        "Seeds and rows, balanced accuracy": (partial(over_rows, "balanced_accuracy", True), 1000),
        "Seeds and rows, F1 (resampled)": (partial(over_rows, "f1", True), 150),
        "Difference over splits": (partial(over_splits, True), 1000),
        "Chance that one run beats another": (chance, 1000),
        "Split variance": (partial(component, "split"), 2000),
        "Training variance": (partial(component, "training"), 2000),
        "Rank correlation": (ranks, 1000),
    },
    "Side test": {
        "Kolmogorov-Smirnov": (partial(shape_test, 0), 400),
        "Brown-Forsythe": (partial(shape_test, 1), 400),
    },
    "Awkward scores": {
        f"{label}, {shape}": (partial(study, shape), 1000)
        for shape in ("skewed", "tied", "collapsed")
        for label, study in [("Mean", mean), ("SD", sd), ("Difference", welch)]
    },
    "Shortcut": {
        "Seeds only, read as covering new rows": (partial(over_rows, "accuracy", False), 500),
        "Plain t over splits": (partial(over_splits, False), 500),
    },
}


def measure(study: Study, repetitions: int) -> list[float]:
    """The percentage of claims that were right, at each number of runs."""
    rates = []
    for n in RUNS:
        rng = np.random.default_rng(n)
        claims = [right for _ in range(repetitions) if (right := study(rng, n)) is not None]
        rates.append(100 * float(np.mean(claims)) if claims else np.nan)
    return rates


def table_row(method: str, rates: list[float], repetitions: int) -> str:
    cells = ["none" if np.isnan(rate) else f"{rate:.1f}" for rate in rates]
    return f"| {method} | {' | '.join(cells)} | {repetitions:,} |"


if __name__ == "__main__":
    for title, methods in TABLES.items():
        print(f"\n| {title} | 3 runs | 5 | 12 | 30 | Studies |\n|---|--:|--:|--:|--:|--:|")
        for method, (study, repetitions) in methods.items():
            print(table_row(method, measure(study, repetitions), repetitions))
