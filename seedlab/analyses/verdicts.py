"""What a comparison found, and how to say it without claiming too much."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from seedlab.analyses import rank_tests
from seedlab.analyses.estimates import Estimate
from seedlab.analyses.far_runs import far_run_remarks
from seedlab.analyses.intervals import NO_INTERVAL, Interval, sample_variance
from seedlab.analyses.standard_errors import TIME_BLOCKS
from seedlab.runs.remarks import Remark, with_remarks
from seedlab.runs.runs import Runs
from seedlab.runs.wording import Result, number, p_text

SCOPES = {
    "seeds": "Covers new seeds only, on these same training and evaluation rows.",
    "rows": "Covers new evaluation rows only, for these very models. Other seeds may differ.",
    "seeds and rows": "Covers new seeds and new evaluation rows, for this one training set.",
    "splits": "Covers new seeds and new splits of this one table, approximately.",
}
DIRECTIONS = {True: "higher is better", False: "lower is better", None: "direction unknown"}


@dataclass(frozen=True, eq=False, repr=False)
class Comparison(Result):
    """A candidate recipe against a baseline. A figure that the runs cannot support is NaN.

    Attributes
    ----------
    difference, interval, p_value
        The candidate's mean minus the baseline's, in the metric's own units.
    verdict
        ``"better"``, ``"worse"``, ``"equivalent"`` or ``"inconclusive"``; ``reason`` explains it.
        It speaks of typical runs, and not of rare collapses that these runs may have missed.
    over
        What the interval generalises over: seeds, rows, both, or splits.
    chance, chance_interval
        The chance that one finished candidate run beats one baseline run on these rows. If the
        metric's direction is unknown, the chance that it scores higher.
    ks_p_value, brown_forsythe_p_value
        Tests for any difference between the two distributions of scores, and in their spread.
    stop, next_look
        With ``looks``: whether to stop now, and if not, how many runs each recipe needs next.
    """

    baseline: Runs
    candidate: Runs
    metric: str
    higher_is_better: bool | None
    over: str
    paired: bool
    margin: float | None
    alpha: float  # the rate of false verdicts allowed here. It is 0 before the first look.
    estimate: Estimate
    next_look: int | None = None

    @property
    def difference(self) -> float:
        return float(self.estimate.difference)

    @property
    def interval(self) -> Interval:
        return self.estimate.interval(self.alpha) if self.alpha else NO_INTERVAL

    @property
    def p_value(self) -> float:
        return self.estimate.p_value if self.alpha else np.nan

    @property
    def level(self) -> float:
        return 1 - self.alpha

    @property
    def verdict(self) -> str:
        return self._judgement[0]

    @property
    def reason(self) -> str:
        return self._judgement[1]

    @property
    def stop(self) -> bool:
        return self.next_look is None or self.verdict != "inconclusive"

    @property
    def gain(self) -> Estimate:
        """The estimate, turned so that more is better."""
        return self.estimate.negated() if self.higher_is_better is False else self.estimate

    @cached_property
    def chance(self) -> float:
        if self.over == "splits":
            old, new = self.baseline.scores(self.metric), self.candidate.scores(self.metric)
            splits = old.index.unique("split")
            pairs = [(old.loc[[k]].to_numpy(), new.loc[[k]].to_numpy()) for k in splits]
        elif self._scores_vary:
            pairs = [(self.baseline.values(self.metric), self.candidate.values(self.metric))]
        else:
            return np.nan
        higher = float(np.mean([rank_tests.chance_higher(*pair) for pair in pairs]))
        return 1 - higher if self.higher_is_better is False else higher

    @property
    def chance_interval(self) -> Interval:
        if self.over == "splits" or self.paired or not self.alpha:
            return NO_INTERVAL
        sizes = int(self.baseline.ok.sum()), int(self.candidate.ok.sum())
        return rank_tests.chance_interval(self.chance, *sizes, self.level)

    @property
    def ks_p_value(self) -> float:
        return self._shape_tests[0]

    @property
    def brown_forsythe_p_value(self) -> float:
        return self._shape_tests[1]

    @property
    def table(self) -> pd.DataFrame:
        rows = {}
        for name, runs in [("baseline", self.baseline), ("candidate", self.candidate)]:
            scores = runs.scores(self.metric)
            rows[name] = {"n": len(scores), "failed": runs.failed}
            rows[name] |= scores.agg(["min", "mean", "max", "std"]).round(12).to_dict()
        return pd.DataFrame.from_dict(rows, orient="index")

    @property
    def remarks(self) -> list[Remark]:
        remarks = []
        if "rows" in self.over and self.baseline.predicted().in_time_order:
            text = f"Rows are in time order, so they count as {TIME_BLOCKS} blocks."
            remarks.append(Remark("caution", f"{text} That assumes no drift over time."))
        for name, runs in [("Baseline", self.baseline), ("Candidate", self.candidate)]:
            for remark in [*runs.remarks, *far_run_remarks(runs, self.metric)]:
                remarks.append(Remark(remark.kind, f"{name}: {remark}"))
        return remarks

    @property
    def finding(self) -> str:
        """The difference, its interval and its direction, in one line."""
        text = f"{self.metric}: candidate - baseline = {number(self.difference, '+')}"
        if not np.isnan(self.p_value):
            low, high = (number(end, "+") for end in self.interval)
            level = f"{min(100 * self.level, 99.999):.5g}%"
            text += f" ({level} interval {low} to {high}, {p_text(self.p_value)})"
        return f"{text}, {DIRECTIONS[self.higher_is_better]}."

    @property
    def sentence(self) -> str:
        lines = [self.finding, f"{self.verdict.capitalize()}: {self.reason}"]
        if not np.isnan(self.p_value) or self.verdict != "inconclusive":
            lines.append(SCOPES[self.over] + " Runs are paired by seed." * self.paired)
        if not np.isnan(self.chance):
            beats = "scores above" if self.higher_is_better is None else "beats"
            lines.append(f"A candidate run {beats} a baseline run in {self.chance:.0%} of pairs.")
        if self.next_look:
            carry_on = f"Carry on to {self.next_look} runs of each."
            lines.append("You may stop here." if self.stop else carry_on)
        return with_remarks("\n".join(lines), self.remarks, "\n")

    @cached_property
    def _scores_vary(self) -> bool:
        sides = (self.baseline, self.candidate)
        return sum(sample_variance(runs.values(self.metric)) for runs in sides) > 0

    @cached_property
    def _shape_tests(self) -> tuple[float, float]:
        if self.over == "splits" or not self._scores_vary:
            return np.nan, np.nan
        old, new = self.baseline.values(self.metric), self.candidate.values(self.metric)
        return rank_tests.shape_tests(old, new)

    @cached_property
    def _judgement(self) -> tuple[str, str]:
        gain, loss, alpha = self.gain, self.gain.swapped(), self.alpha
        who = "these models" if self.over == "rows" else "typical runs"
        if not alpha:
            return "inconclusive", "the first look has not been reached."
        if np.isnan(gain.variance):
            return "inconclusive", "one run shows no spread, so there can be no verdict."
        if gain.tie_p_value > alpha:
            return "inconclusive", "these scores do not vary, and so few could tie by luck."
        if self.margin and gain.exceeds(-self.margin, alpha) and loss.exceeds(-self.margin, alpha):
            old, new = self.baseline, self.candidate
            if old.failed / len(old) != new.failed / len(new):
                return "inconclusive", "the finished runs match, but one recipe fails more often."
            return "equivalent", f"{who} differ by less than the margin of ±{self.margin:g}."
        for verdict, leader, lead in [("better", "candidate", gain), ("worse", "baseline", loss)]:
            if not lead.mean_exceeds(0, alpha):
                continue
            if self.higher_is_better is None:
                return (
                    "inconclusive",
                    "the scores differ; say which way is better, with `higher_is_better`.",
                )
            if not lead.ranks_exceed(0, alpha):
                return "inconclusive", (
                    f"the {leader}'s mean leads, but ranking the runs, with any failures last, "
                    "does not show that its typical run does."
                )
            return verdict, f"{who} favour the {leader}."
        if gain.variance == 0:
            return "inconclusive", "the scores are the same; give a margin to show equivalence."
        return "inconclusive", "the interval includes zero, which does not show equality."
