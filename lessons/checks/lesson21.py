from typing import Any

import numpy as np

import seedlab

from . import Wrong, close, expect


def exercise_1(answer: Any, reported: np.ndarray) -> str:
    passes = np.sort(reported) <= 0.05 / (20 - np.arange(len(reported)))
    expect(
        answer,
        passes.cumprod().sum(),
        "Sort the p-values, and divide 0.05 by the number of comparisons left at each step.",
        (len(reported), "That is all of them. The comparisons in the footnote count too."),
        ((reported <= 0.05 / 20).sum(), "That is Bonferroni's count. Holm's threshold loosens."),
        (
            passes.sum(),
            "That counts all that are below their thresholds. Stop at the first failure.",
        ),
    )
    return "A comparison counts whether or not it is shown."


def exercise_2(answer: Any) -> str:
    def needed(comparisons: int, winners: int = 2) -> float:
        return np.ceil(np.log2(winners * comparisons / 0.05))

    expect(
        answer,
        needed(28),
        "Find the first n at which 2 * 0.5**n is at most 0.05 divided by the number of pairs.",
        (needed(1), "That is enough for one comparison. Correct for every pair."),
        (needed(8), "That would do for eight comparisons, but eight methods make more pairs."),
        (
            needed(28, winners=1),
            "One short. Either method could win them all, so double the chance.",
        ),
        (needed(56), "More than you need. Did you count each pair twice?"),
    )
    return "More seeds could not stand in for those data sets."


def exercise_3(answer: Any, cells: dict[tuple[str, str], seedlab.Runs]) -> str:
    ten = {key: runs.select(seeds=range(1, 11)) for key, runs in cells.items()}
    truth = seedlab.results_table(ten, "accuracy")
    if not isinstance(answer, type(truth)):
        raise Wrong("Give what seedlab.results_table returns, with nothing taken out of it.")
    if not (
        answer.n.reindex_like(truth.n).notna().all(axis=None) and answer.n.size == truth.n.size
    ):
        raise Wrong("Keep all six methods as lines, and all six data sets as columns.")
    if not (answer.n == 10).all(axis=None):
        raise Wrong("Each cell should hold ten runs.")
    if not close(answer.mean.reindex_like(truth.mean), truth.mean):
        raise Wrong("The means are not ours. Keep seeds 1 to 10.")
    if not answer.bold.reindex_like(truth.bold).equals(truth.bold):
        raise Wrong(
            "The bold is not ours. Pass runs that hold their rows and groups, as cells does."
        )
    return "The means and the bold match ours. Now set your claim beside the solution's."
