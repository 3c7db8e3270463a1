"""Read a table of runs over many configurations: its noise floor, and the effect of one choice."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from seedlab.analyses.intervals import NO_INTERVAL, Interval
from seedlab.runs.directions import known_direction
from seedlab.runs.remarks import Remark, with_remarks
from seedlab.runs.runs import Runs
from seedlab.runs.wording import Result, check_columns, count, number, p_text, suggest


@dataclass(frozen=True, eq=False, repr=False)
class NoiseFloor(Result):
    """The ``gaps`` between two seeds of one configuration: ``median``, ``p95`` and ``max``."""

    metric: str
    gaps: pd.Series
    median: float
    p95: float
    max: float
    remarks: list[Remark]

    @property
    def sentence(self) -> str:
        text = (
            f"{self.metric}: over {count(len(self.gaps), 'pair')} of runs that differ only in "
            f"their seed, the median gap is {number(self.median)}, the 95th percentile "
            f"{number(self.p95)} and the largest {number(self.max)}."
        )
        return with_remarks(text, self.remarks)


def noise_floor(
    table: pd.DataFrame, metric: str, *, configuration: str | Sequence[str] = "configuration"
) -> NoiseFloor:
    """Measure how far apart two runs of the same configuration land.

    ``configuration`` lists the columns that two rows must share to differ only in their seed.
    Their runs are paired in the table's order, and no run is used twice.

    Examples
    --------
    >>> table = pd.DataFrame({"depth": [2, 2, 3, 3], "f1": [80, 81, 85, 88]})
    >>> noise_floor(table, "f1", configuration="depth").max
    3.0
    """
    if configuration == "configuration" and {"configuration", "seed"} <= set(table):
        # From sweep_configurations, where one number may hold several options of a choice.
        configuration = list(table.loc[:, "configuration":"seed"].columns[:-1]) or configuration
    runs, remarks = _scored(table, metric, configuration)
    pairs = runs.groupby(["key", runs.groupby("key").cumcount() // 2])["score"]
    gaps = (pairs.max() - pairs.min())[pairs.size() == 2].reset_index(drop=True).rename(metric)
    if gaps.empty:
        raise ValueError("No configuration has two finished runs; repeat each with another seed.")
    unpaired = len(runs) - 2 * len(gaps)
    if unpaired:
        remarks.append(Remark("input", f"{count(unpaired, 'run')} had no partner."))
    return NoiseFloor(metric, gaps, gaps.median(), gaps.quantile(0.95), float(gaps.max()), remarks)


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

    ``configuration`` lists the columns that must match. Repeated runs are averaged first.

    Examples
    --------
    >>> table = pd.DataFrame({"depth": [2, 2, 3, 3], "top": list("abab"), "f1": [80, 81, 85, 88]})
    >>> compare_choice(table, "f1", choice="top", baseline="a", candidate="b",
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
    runs, remarks = _scored(table[sides[0] | sides[1]], metric, others)
    names = [str(baseline), str(candidate)]
    means = [runs[side[runs.index]].groupby("key")["score"].mean() for side in sides]
    pairs = pd.concat(means, axis=1, keys=names).dropna().reset_index(drop=True)
    if pairs.empty:
        raise ValueError("No configuration finished with both options; check the columns to match.")
    summary = pairs.agg(["mean", "std"]).T
    summary["failed"] = [side.sum() - side[runs.index].sum() for side in sides]
    difference = pairs["difference"] = pairs[names[1]] - pairs[names[0]]
    lead = np.sign(difference.round(12)) * (1 if higher else -1)
    interval, p_value = NO_INTERVAL, np.nan
    if lead.any():
        test = stats.binomtest(int((lead > 0).sum()), int((lead != 0).sum()))
        ends = 0.5 + (np.array(test.proportion_ci()) - 0.5) * test.n / len(lead)  # ties back in
        interval, p_value = Interval(*ends.tolist()), float(test.pvalue)
    win_rate, median = float(lead.mean() + 1) / 2, float(difference.median())
    return ChoiceComparison(metric, pairs, win_rate, interval, p_value, median, summary, remarks)


def _scored(
    table: pd.DataFrame, metric: str, configuration: Any
) -> tuple[pd.DataFrame, list[Remark]]:
    """The finished runs, each with a ``score`` and a ``key`` that numbers its configuration."""
    columns = check_columns(table, configuration)
    check_columns(table, metric)
    table = table if table.index.is_unique else table.reset_index(drop=True)
    runs = Runs.from_frame(table.filter([metric, "status"]), metrics=[metric])
    key = table[columns].astype(str).groupby(columns, dropna=False, sort=False).ngroup()
    scored = pd.DataFrame({"key": key, "score": runs.table[metric].to_numpy()})
    return scored.iloc[runs.finished.index], runs.remarks
