"""Everything that a bundle concludes, worked out from its runs."""

from typing import Any

import numpy as np

from seedlab.analyses.disagreement import disagreement
from seedlab.analyses.summary import interval_for_the_mean, summarize
from seedlab.evidence.bundles import Bundle
from seedlab.evidence.headline import guessing
from seedlab.runs.runs import Runs
from seedlab.runs.wording import jsonable


def findings(bundle: Bundle) -> dict[str, Any]:
    runs, criterion = bundle.runs, bundle.capsule.criterion
    summary = summarize(runs).to_dict("index")
    if bundle.format_version == 1:  # whose intervals were for the mean
        for name, row in summary.items():
            row["ci_low"], row["ci_high"] = interval_for_the_mean(runs, name)
    guess = guessing(runs, bundle.guesses)
    assert guess is not None
    found: dict[str, Any] = {
        "summary": summary,
        "chance": guess.table[list(runs.metrics)].mean().to_dict(),  # the constant guess's scores
        "disagreement": None,
        "criterion": None,
        "trials_agree": largest_gap(*bundle.trials) == 0,
    }
    if first_split(runs).ok.sum() > 1:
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
    return runs.select(split=runs.table["split"].iloc[0]) if runs.n_splits > 1 else runs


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
