"""Average the runs into one model, and compare it with its members."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from seedlab.analyses.disagreement import count_votes
from seedlab.runs.predictions import Predictions
from seedlab.runs.remarks import with_remarks
from seedlab.runs.runs import Runs, check_runs
from seedlab.runs.wording import Result


@dataclass(frozen=True, eq=False, repr=False)
class Ensemble(Result):
    """An ensemble beside its members.

    Attributes
    ----------
    table
        A column per metric. The rows are the first seed, ``average member`` and ``ensemble``.
    members
        Each member's scores on the same rows.
    labels
        The ensemble's prediction for each row.
    """

    table: pd.DataFrame
    members: Runs
    labels: pd.Series
    method: str

    @property
    def sentence(self) -> str:
        text = f"{self.method} of {len(self.members.finished):,} runs"
        where = f", scored on the {self.members.part} rows" if self.members.part else ""
        return with_remarks(f"{text}{where}.", self.members.remarks)


def ensemble(runs: Runs, *, on: str | None = None) -> Ensemble:
    """Average the runs' probabilities, then take the most probable class.

    Models without probabilities vote, and regression models are averaged. A tie goes to the
    first class. ``on="test"`` opens the test rows: decide what you will compare before you do.

    Examples
    --------
    >>> import seedlab
    >>> runs = seedlab.sweep(seedlab.import_recipe(), seedlab.import_split(), seeds=[3, 7, 11])
    >>> list(seedlab.ensemble(runs, on="test").table.index)
    ['seed 3', 'average member', 'ensemble']
    """
    members = check_runs(runs)
    if on:
        members = members.on(on)
    combined, method = _combine(members.predicted())
    scorers = [metric for metric in members.metrics.values() if metric.has_formula]
    scores = members.finished[[metric.name for metric in scorers]]
    rows = {
        f"seed {members.finished['seed'].iloc[0]}": scores.iloc[0],
        "average member": scores.mean(),
        "ensemble": pd.Series({m.name: m.score(combined)[0] for m in scorers}),
    }
    labels = pd.Series(combined.decode(combined.predicted[0]), combined.names, name="ensemble")
    return Ensemble(pd.DataFrame(rows).T, members, labels, method)


def ensemble_sizes(
    runs: Runs, metric: str | None = None, *, sizes: Iterable[int] | None = None, draws: int = 100
) -> pd.DataFrame:
    """Score ensembles of each size: the mean, min and max over ``draws`` choices of members.

    The choices are random but always the same. They overlap more as the size nears the number
    of runs, so the gap between min and max closes faster than it would with fresh members.
    """
    stored, scorer = check_runs(runs).predicted(), runs.metric(metric)
    n = len(stored.predicted)
    sizes = list(range(1, min(n, 30) + 1) if sizes is None else sizes)
    if not all(1 <= size <= n for size in sizes):
        raise ValueError(f"sizes must lie between 1 and the {n} finished runs; sweep more seeds.")
    rng = np.random.default_rng(0)
    rows = {}
    for size in sizes:
        if size == 1:
            scores = scorer.score(stored)
        else:
            scores = np.empty(draws if size < n else 1)
            for draw in range(len(scores)):
                combined, _ = _combine(stored.of_runs(rng.choice(n, size, replace=False)))
                scores[draw] = scorer.score(combined)[0]
        rows[size] = {"mean": scores.mean(), "min": scores.min(), "max": scores.max()}
    return pd.DataFrame(rows).T.rename_axis(index="size", columns=scorer.name)


def _combine(members: Predictions) -> tuple[Predictions, str]:
    if members.holds_outcomes:
        raise ValueError("An ensemble needs predictions, and these runs hold only rows' scores.")
    if members.classes is None:
        return replace(members, predicted=members.predicted.mean(axis=0)[None]), "Mean prediction"
    if members.probabilities is None:
        winners = count_votes(members).argmax(axis=1)[None]
        decisions = None if members.decisions is None else members.decisions.mean(axis=0)[None]
        return replace(members, predicted=winners, decisions=decisions), "Majority vote"
    mean = members.probabilities.mean(axis=0)[None]
    return replace(members, predicted=mean.argmax(2), probabilities=mean), "Mean probability"
