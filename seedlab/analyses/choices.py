"""The effect of one design choice, over many configurations of everything else."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from seedlab.analyses.intervals import NO_INTERVAL, Interval
from seedlab.analyses.noise_floor import scored_runs
from seedlab.runs.directions import known_direction
from seedlab.runs.remarks import Remark, with_remarks
from seedlab.runs.wording import Result, check_columns, count, number, p_text, suggest


@dataclass(frozen=True, eq=False, repr=False)
class ChoiceComparison(Result):
    """Two options of one choice, compared configuration by configuration.

    Attributes
    ----------
    pairs
        A row per configuration: each option's score, and candidate − baseline as ``difference``.
    win_rate, interval, p_value
        The share of configurations that the candidate wins, with ties as half. The 95%
        interval and the sign test take the number of ties as given.
    table
        Each option's mean, and its SD over the configurations.
    """

    metric: str
    pairs: pd.DataFrame
    win_rate: float
    interval: Interval
    p_value: float
    median_difference: float
    table: pd.DataFrame
    remarks: list[Remark]

    @property
    def sentence(self) -> str:
        baseline, candidate = self.table.index
        low, high = self.interval
        sure = f" (95% interval {low:.1%} to {high:.1%}, {p_text(self.p_value)})"
        lines = [
            f"{self.metric}: {candidate} beats {baseline} in {self.win_rate:.1%} of "
            f"{count(len(self.pairs), 'configuration')}{'' if np.isnan(low) else sure}.",
            f"Median {candidate} - {baseline} = {number(self.median_difference, '+')}. "
            "Covers new configurations and seeds, on these same rows.",
        ]
        return with_remarks("\n".join(lines), self.remarks, "\n")


def compare_choice(
    table: pd.DataFrame,
    metric: str,
    *,
    choice: str,
    baseline: Any,
    candidate: Any,
    configuration: str | Sequence[str] = "configuration",
    higher_is_better: bool | None = None,
) -> ChoiceComparison:
    """Compare two values of the column ``choice``, wherever everything else is the same.

    ``configuration`` lists the columns that must match. Repeated runs are averaged first. Where
    one option failed more often than the other, it loses that configuration.

    Examples
    --------
    >>> import pandas as pd
    >>> import seedlab
    >>> table = pd.DataFrame({"depth": [2, 2, 3, 3], "top": list("abab"), "f1": [80, 81, 85, 88]})
    >>> seedlab.compare_choice(table, "f1", choice="top", baseline="a", candidate="b",
    ...                configuration="depth").median_difference
    2.0
    """
    higher = known_direction(metric, higher_is_better)
    (choice,) = check_columns(table, choice)
    others = [name for name in check_columns(table, configuration) if name != choice]
    if baseline == candidate or not others:
        raise ValueError("Name two different options, and at least one other column to match on.")
    table = table.reset_index(drop=True)
    sides = [table[choice].map(lambda v, o=option: v == o) for option in (baseline, candidate)]
    for option, side in zip((baseline, candidate), sides, strict=True):
        if not side.any():
            raise ValueError(f"No run has {choice} {option!r}; {suggest(option, table[choice])}")
    chosen = sides[0] | sides[1]
    runs, remarks = scored_runs(table[chosen], metric, others)
    names = [str(baseline), str(candidate)]
    old, new = (runs[side[chosen].to_numpy()].groupby("key")["score"] for side in sides)
    pairs = pd.concat([old.mean(), new.mean()], axis=1, keys=names, join="inner").dropna(how="all")
    if pairs.empty:
        raise ValueError("No configuration finished with both options; check the columns to match.")
    summary = pairs.dropna().agg(["mean", "std"]).T
    summary["failed"] = [(each.size() - each.count()).sum() for each in (old, new)]
    pairs["difference"] = pairs[names[1]] - pairs[names[0]]

    finishes_more = np.sign(new.count() / new.size() - old.count() / old.size())[pairs.index]
    scores_better = np.sign(pairs["difference"].round(12)) * (1 if higher else -1)
    lead = finishes_more.where(finishes_more != 0, scores_better)
    if finishes_more.any():
        crashed = count((finishes_more != 0).sum(), "configuration")
        remarks.append(
            Remark("failure", f"In {crashed} one option failed more often, and so lost.")
        )
    unmatched = runs["key"].nunique() - len(pairs)
    if unmatched:
        text = f"{count(unmatched, 'configuration')} lacked an option, or any finished run."
        remarks.append(Remark("input", text))

    interval, p_value = NO_INTERVAL, np.nan
    if lead.any():
        test = stats.binomtest(int((lead > 0).sum()), int((lead != 0).sum()))
        ends = 0.5 + (np.array(test.proportion_ci()) - 0.5) * test.n / len(lead)  # ties back in
        interval, p_value = Interval(*ends.tolist()), float(test.pvalue)
    win_rate, median = float(lead.mean() + 1) / 2, float(pairs["difference"].median())
    pairs = pairs.reset_index(drop=True)
    return ChoiceComparison(metric, pairs, win_rate, interval, p_value, median, summary, remarks)
