"""The same jobs in seedlab and in what you might use instead, from the same table in memory."""

import contextlib
import io
from collections.abc import Callable
from functools import partial
from timeit import Timer
from typing import Any

import numpy as np
import pandas as pd
from autorank import autorank
from errorbars.io import ColumnMap, load_dataframe
from errorbars.leaderboard import build_leaderboard
from evalci import cluster_ci, multi_compare

import seedlab
from tools.measuring.bench_inputs import questions, results

Ways = dict[str, Callable[[], Any]]


def fastest_seconds(work: Callable[[], Any]) -> float:
    """The first call may load modules, so quick work is repeated."""
    first = Timer(work).timeit(1)
    return first if first > 3 else min(Timer(work).repeat(min(20, int(1 / first) + 1), 1))


def clustered_comparison(n_questions: int) -> Ways:
    table = questions(n_questions)

    def ours() -> Any:
        columns = {"metric": "score", "row": "question_id", "group": "cluster_id"}
        old, new = (seedlab.Runs.from_outcomes(own, **columns) for _, own in table.groupby("model"))
        return seedlab.compare(old, new, higher_is_better=True).verdict

    def with_evalci() -> Any:
        wide = table.pivot(index=["question_id", "cluster_id"], columns="model", values="score")
        return cluster_ci(wide.diff(axis=1).iloc[:, 1], wide.index.get_level_values("cluster_id"))

    ways: Ways = {"seedlab": ours, "errorbars": partial(_leaderboard, table)}
    return ways | ({"evalci": with_evalci} if n_questions <= 1000 else {})  # it resamples, slowly


def leaderboard(n_models: int) -> Ways:
    table = questions(1000, n_models)

    def ours() -> Any:
        columns = {"metric": "score", "row": "question_id", "group": "cluster_id"}
        cells = {
            (model, "all"): seedlab.Runs.from_outcomes(own, **columns)
            for model, own in table.groupby("model")
        }
        return seedlab.results_table(cells, "score", higher_is_better=True).bold

    items = table.rename(columns={"question_id": "item_id"})
    with_evalci = partial(multi_compare, items, method="mcnemar")  # which ignores the passages
    return {"seedlab": ours, "errorbars": partial(_leaderboard, table), "evalci": with_evalci}


def results_table(size: int) -> Ways:
    table = results(size, size)

    def with_autorank() -> None:
        """Like ours: a test within each data set, and one across them."""
        means = table.pivot_table("accuracy", "dataset", "method")
        within = [
            own.pivot(index="seed", columns="method")["accuracy"]
            for _, own in table.groupby("dataset")
        ]
        with contextlib.redirect_stdout(io.StringIO()):
            for scores in [*within, means]:
                autorank(scores, force_mode="nonparametric")

    return {
        "seedlab": lambda: seedlab.results_table(table, "accuracy").bold,
        "autorank": with_autorank,
    }


def comparison_over_rows(n_rows: int) -> Ways:
    rng, truth = np.random.default_rng(0), np.zeros(n_rows, int)
    truth[::2] = 1
    sides = [np.where(rng.random((100, n_rows)) < 0.8, truth, 1 - truth) for _ in range(2)]
    old, new = (
        seedlab.Runs.from_predictions(truth, dict(enumerate(side)), metrics=["accuracy"])
        for side in sides
    )

    def bootstrap() -> Any:
        """1,000 resamples of the seeds and the rows, as matrix products."""
        rows, means = rng.multinomial(n_rows, np.full(n_rows, 1 / n_rows), 1000), []
        for side in sides:
            seeds = rng.multinomial(100, np.full(100, 1 / 100), 1000)
            means.append((rows @ (side == truth).T.astype(float) * seeds).mean(axis=1) / n_rows)
        return np.percentile(means[1] - means[0], [2.5, 97.5])

    return {"seedlab": lambda: seedlab.compare(old, new).verdict, "a bootstrap": bootstrap}


def _leaderboard(table: pd.DataFrame) -> Any:
    return build_leaderboard(load_dataframe(table, ColumnMap(cluster_id="cluster_id")))


JOBS = {
    "Clustered comparison, 1,000 questions": partial(clustered_comparison, 1000),
    "Clustered comparison, 20,000 questions": partial(clustered_comparison, 20_000),
    "Table of 10 models × 1,000 questions": partial(leaderboard, 10),
    "Table of 5 methods × 5 data sets × 10 seeds": partial(results_table, 5),
    "Table of 20 × 20 × 10": partial(results_table, 20),
    "`compare`, 100 runs × 10,000 rows": partial(comparison_over_rows, 10_000),
}

if __name__ == "__main__":
    for job, prepare in JOBS.items():
        times = {name: fastest_seconds(work) for name, work in prepare().items()}
        ours = times.pop("seedlab")
        rival = min(times, key=times.__getitem__)
        print(
            f"| {job} | {ours * 1000:,.1f} ms | {rival} | {times[rival] / ours:.1f}× |", flush=True
        )
