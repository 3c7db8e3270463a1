"""Each analysis at a usual size and at ten times that, to show that its time grows no faster."""

import gc
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from time import perf_counter
from typing import Any

import numpy as np

import seedlab
from tools.measuring.bench_inputs import questions, results


def seconds(work: Callable[[], Any]) -> float:
    gc.collect()  # or this work would pay for earlier garbage
    start = perf_counter()
    work()
    return perf_counter() - start


def with_predictions(scale: float, folder: Path) -> dict[str, float]:
    n_runs, truth = max(round(100 * scale), 4), np.arange(10_000) % 2
    rng = np.random.default_rng(0)
    first, second = (dict(enumerate(rng.random((n_runs, len(truth))))) for _ in range(2))
    times = {
        "`Runs.from_predictions`": seconds(lambda: seedlab.Runs.from_predictions(truth, first))
    }
    old, new = (seedlab.Runs.from_predictions(truth, each) for each in (first, second))
    calls: dict[str, Callable[[], Any]] = {
        "`summarize`": lambda: str(seedlab.summarize(old)),
        "`disagreement`": lambda: seedlab.disagreement(old).pairwise,
        "`ensemble`": lambda: seedlab.ensemble(old).table,
        "`compare`": lambda: str(seedlab.compare(old, new)),
        "`compare`, three looks": lambda: seedlab.compare(old, new, looks=[2, 3, n_runs]).stop,
        "`gate`": lambda: str(seedlab.gate(old, new, margin=0.01)),
        "`report`": lambda: seedlab.report(old, folder / "report.html"),
        "`runs.save`": lambda: old.save(folder / "saved"),
        "`load_runs`": lambda: seedlab.load_runs(folder / "saved"),
    }
    return times | {name: seconds(call) for name, call in calls.items()}


def with_questions(scale: float, folder: Path) -> dict[str, float]:
    old, new = (own for _, own in questions(round(100_000 * scale)).groupby("model"))
    read = partial(
        seedlab.Runs.from_outcomes, metric="score", row="question_id", group="cluster_id"
    )
    old_runs, new_runs = read(old), read(new)
    return {
        "`Runs.from_outcomes`": seconds(lambda: read(old)),
        "`compare`": seconds(lambda: str(seedlab.compare(old_runs, new_runs))),
    }


def with_a_table(scale: float, folder: Path) -> dict[str, float]:
    table = results(max(round(5 * scale), 2), 50)
    return {"`results_table`": seconds(lambda: seedlab.results_table(table, "accuracy").to_latex())}


def with_a_store(scale: float, folder: Path) -> dict[str, float]:
    seeds, store = range(round(1000 * scale)), folder / "store"

    def train(seed: int) -> dict[str, float]:
        return {"accuracy": seed / len(seeds)}

    return {
        "`sweep_function`, saving each run": seconds(
            lambda: seedlab.sweep_function(train, seeds, store=store)
        ),
        "The same call again": seconds(lambda: seedlab.sweep_function(train, seeds, store=store)),
    }


INPUTS = {
    "100 runs × 10,000 rows": with_predictions,
    "100,000 questions": with_questions,
    "5 methods × 50 data sets": with_a_table,
    "1,000 runs": with_a_store,
}

if __name__ == "__main__":
    for size, measure in INPUTS.items():
        found = []
        for scale in (0.01, 1, 10):  # the first pass only loads the modules
            with tempfile.TemporaryDirectory() as folder:
                found.append(measure(scale, Path(folder)))
        _, usual, larger = found
        for call, time in usual.items():
            print(f"| {call} | {size} | {time:.3f} s | {larger[call] / time:.1f}× |", flush=True)
