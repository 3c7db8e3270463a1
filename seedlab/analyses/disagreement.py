"""Which rows get a different answer from a different seed."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from seedlab.runs.predictions import Predictions
from seedlab.runs.remarks import Remark, with_remarks
from seedlab.runs.runs import Runs, check_runs
from seedlab.runs.wording import Result, significant


@dataclass(frozen=True, eq=False, repr=False)
class Disagreement(Result):
    """How much runs disagree, row by row.

    Attributes
    ----------
    pairwise
        The share of rows that two runs label differently, on average. NaN for regression.
    changed
        How many rows do not get the same prediction from every run. It grows as runs are added.
    rows
        Those that change first, the widest at the top. ``votes`` counts the runs that chose
        ``label``, and ``min``, ``mean``, ``max`` and ``range`` describe its probability. With two
        classes that is always the second, so there is no ``label`` column; with more it is the
        row's most popular class. For regression they describe the predicted value.
    """

    pairwise: float
    changed: int
    rows: pd.DataFrame
    n_runs: int
    classes: NDArray | None
    remarks: list[Remark]

    @property
    def finding(self) -> str:
        changed = f"{self.changed:,} of {len(self.rows):,} rows change"
        if "truth" not in self.rows:
            return f"{changed} score across {self.n_runs:,} runs."
        if self.classes is None:
            typical, widest = (significant(x) for x in self.rows["range"].agg(["median", "max"]))
            return (
                f"Across {self.n_runs:,} runs, a typical row's highest and lowest predictions "
                f"are {typical} apart, and the least stable row's {widest}."
            )
        return (
            f"{changed} label across {self.n_runs:,} runs. "
            f"Two runs disagree on {self.pairwise:.1%} of rows, on average."
        )

    @property
    def sentence(self) -> str:
        return with_remarks(self.finding, self.remarks)

    def _layout(self) -> tuple[str, pd.DataFrame]:
        return f"{self.sentence} The least stable rows:", self.rows.head(8)


def disagreement(runs: Runs) -> Disagreement:
    """Measure how often runs give the same row different labels.

    Examples
    --------
    >>> import seedlab
    >>> runs = seedlab.sweep(seedlab.import_recipe(), seedlab.import_split(), seeds=[3, 7, 11])
    >>> list(seedlab.disagreement(runs).rows.columns)
    ['truth', 'votes', 'changed', 'min', 'mean', 'max', 'range']
    """
    stored = check_runs(runs).predicted()
    n = len(stored.predicted)
    if n < 2:
        raise ValueError("Disagreement needs two finished runs or more; sweep more seeds.")
    rows = pd.DataFrame({"truth": stored.decode(stored.truth)}, index=stored.names)
    pairwise, values, instability = np.nan, stored.predicted, None
    if stored.classes is not None:
        votes = count_votes(stored)
        instability = 1 - (votes * (votes - 1)).sum(axis=1) / (n * (n - 1))
        pairwise = float(instability.mean())
        every_row, label = np.arange(len(rows)), np.ones(len(rows), dtype=int)
        if len(stored.classes) != 2:
            label = votes.argmax(axis=1)
            rows["label"] = stored.classes[label]
        rows["votes"] = votes[every_row, label]
        if stored.probabilities is not None:
            values = stored.probabilities[:, every_row, label]
    rows["changed"] = (stored.predicted != stored.predicted[0]).any(axis=0)
    if stored.classes is None or stored.probabilities is not None:
        low, high = values.min(axis=0), values.max(axis=0)
        rows = rows.assign(min=low, mean=values.mean(axis=0), max=high, range=high - low)
        instability = high - low
    if stored.holds_outcomes:
        del rows["truth"]
    # A row that changes label is less stable than one that does not, however wide its range.
    rows = rows.iloc[np.lexsort([-np.asarray(instability), ~rows["changed"]])]
    return Disagreement(pairwise, int(rows["changed"].sum()), rows, n, stored.classes, runs.remarks)


def count_votes(stored: Predictions) -> NDArray:
    """A rows × classes table of how many runs chose each class."""
    n_classes = len(np.asarray(stored.classes))
    return np.column_stack([(stored.predicted == k).sum(axis=0) for k in range(n_classes)])
