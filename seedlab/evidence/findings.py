"""Everything that a bundle concludes, worked out from its runs."""

from dataclasses import replace
from typing import Any

import numpy as np

from seedlab.analyses.disagreement import disagreement
from seedlab.analyses.summary import interval_for_the_mean, summarize
from seedlab.evidence.bundles import Bundle
from seedlab.runs.predictions import Predictions
from seedlab.runs.runs import Runs
from seedlab.runs.wording import jsonable


def findings(bundle: Bundle) -> dict[str, Any]:
    runs, criterion = bundle.runs, bundle.capsule.criterion
    summary = summarize(runs).to_dict("index")
    if bundle.format_version == 1:  # whose intervals were for the mean
        for name, row in summary.items():
            row["ci_low"], row["ci_high"] = interval_for_the_mean(runs, name)
    stored = list(runs.predictions.values())
    guesses = [_constant(p, guess) for p, guess in zip(stored, bundle.guesses, strict=True)]
    found: dict[str, Any] = {
        "summary": summary,
        "chance": {
            name: np.mean([m.score(g) for g in guesses]) for name, m in runs.metrics.items()
        },
        "disagreement": None,
        "criterion": None,
        "trials_agree": largest_gap(*bundle.trials) == 0,
    }
    if len(stored[0].predicted) > 1:
        rows = disagreement(first_split(runs))
        found["disagreement"] = {
            "pairwise": rows.pairwise,
            "changed": rows.changed,
            "rows": len(rows.rows),
        }
    if criterion:
        row = summary[criterion.metric]
        value = (row | {"range": row["max"] - row["min"]})[criterion.statistic]
        low, high = criterion.bounds
        # Runs that failed have no score, so they cannot be said to meet anything.
        found["criterion"] = {
            "value": value,
            "met": low <= round(value, 12) <= high and not runs.failed,
        }
    return jsonable(found)


def first_split(runs: Runs) -> Runs:
    return runs.select(split=0) if runs.n_splits > 1 else runs


def largest_gap(first: Runs, second: Runs) -> float:
    """The most that any score or prediction differs. Infinite if they are not the same runs."""
    keys = ["split", "seed", "status"]
    if not first.table.filter(keys).equals(second.table.filter(keys)):
        return np.inf
    pairs = [[runs.finished[list(first.metrics)].to_numpy() for runs in (first, second)]]
    for ours, theirs in zip(*(r.predictions.values() for r in (first, second)), strict=True):
        if not np.array_equal(ours.truth, theirs.truth):
            return np.inf
        pairs.append(
            [p.predicted if p.probabilities is None else p.probabilities for p in (ours, theirs)]
        )
    return float(max(np.abs(a - b).max(initial=0) for a, b in pairs))


def _constant(rows: Predictions, guess: Any) -> Predictions:
    if rows.classes is None:
        return replace(rows, predicted=np.full((1, len(rows.truth)), guess))
    probabilities = np.tile(guess, (1, len(rows.truth), 1))
    return replace(rows, predicted=probabilities.argmax(axis=2), probabilities=probabilities)
