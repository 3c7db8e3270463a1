"""What a comparison found, and how to say it without claiming too much."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from seedlab.analyses.intervals import Interval
from seedlab.runs.runs import Runs
from seedlab.runs.wording import Result, number, p_text

SCOPES = {
    "seeds": "Covers new seeds only, on these same training and evaluation rows.",
    "seeds and rows": "Covers new seeds and new evaluation rows, for this one training set.",
    "splits": "Covers new seeds and new splits of this one table, approximately.",
}


@dataclass(frozen=True, eq=False, repr=False)
class Comparison(Result):
    """A candidate recipe against a baseline. A figure that the runs cannot support is NaN.

    Attributes
    ----------
    difference, interval, p_value
        The candidate's mean minus the baseline's, in the metric's own units.
    verdict
        ``"better"``, ``"worse"``, ``"equivalent"`` or ``"inconclusive"``; ``reason`` explains it.
    over
        What the interval generalises over: ``"seeds"``, ``"seeds and rows"`` or ``"splits"``.
    chance, chance_interval
        The chance that one candidate run beats one baseline run on these rows. If the metric's
        direction is unknown, the chance that it scores higher.
    ks_p_value, brown_forsythe_p_value
        Tests for any difference between the two distributions of scores, and in their spread.
    """

    metric: str
    higher_is_better: bool | None
    difference: float
    interval: Interval
    p_value: float
    over: str
    paired: bool
    level: float
    margin: float | None
    chance: float
    chance_interval: Interval
    ks_p_value: float
    brown_forsythe_p_value: float
    baseline: Runs
    candidate: Runs

    @property
    def verdict(self) -> str:
        return self._judge()[0]

    @property
    def reason(self) -> str:
        return self._judge()[1]

    @property
    def table(self) -> pd.DataFrame:
        rows = {}
        for name, runs in [("baseline", self.baseline), ("candidate", self.candidate)]:
            scores = runs.scores(self.metric)
            rows[name] = {"n": len(scores), "failed": runs.failed}
            rows[name] |= scores.agg(["min", "mean", "max", "std"]).round(12).to_dict()
        return pd.DataFrame.from_dict(rows, orient="index")

    @property
    def sentence(self) -> str:
        found = f"{self.metric}: candidate - baseline = {number(self.difference, '+')}"
        lines = [found, f"{self.verdict.capitalize()}: {self.reason}"]
        if not np.isnan(self.p_value):
            low, high = (number(end, "+") for end in self.interval)
            lines[0] += f" ({self.level:.0%} interval {low} to {high}, {p_text(self.p_value)})"
            lines.append(SCOPES[self.over] + " Runs are paired by seed." * self.paired)
        way = {True: "higher is better", False: "lower is better", None: "direction unknown"}
        lines[0] += f", {way[self.higher_is_better]}."
        if not np.isnan(self.chance):
            beats = "scores above" if self.higher_is_better is None else "beats"
            lines.append(f"A candidate run {beats} a baseline run in {self.chance:.0%} of pairs.")
        for name, runs in [("Baseline", self.baseline), ("Candidate", self.candidate)]:
            lines += [f"{name}: {note}" for note in runs.remarks]
        return "\n".join(lines)

    def _judge(self) -> tuple[str, str]:
        low, high = self.interval
        if min(len(self.baseline.finished), len(self.candidate.finished)) < 2:
            return "inconclusive", "one run shows no spread, so there can be no verdict."
        if np.isnan(low):
            return "inconclusive", "these scores do not vary, so their uncertainty is unknown."
        extra_failures = np.sign(
            self.candidate.failed / len(self.candidate) - self.baseline.failed / len(self.baseline)
        )
        if self.margin is not None and -self.margin < low and high < self.margin:
            if extra_failures:
                return "inconclusive", "the finished runs match, but one recipe fails more often."
            return "equivalent", f"the whole interval is within the margin of ±{self.margin:g}."
        if low <= 0 <= high:
            return "inconclusive", "the interval includes zero, which does not show equality."
        if self.higher_is_better is None:
            return "inconclusive", "the scores differ, but nobody said whether higher is better."
        better = (low > 0) == self.higher_is_better
        if extra_failures == (1 if better else -1):
            leader = "candidate" if better else "baseline"
            return "inconclusive", f"the {leader}'s finished runs lead, but it fails more often."
        side = "candidate" if better else "baseline"
        return "better" if better else "worse", f"the whole interval favours the {side}."
