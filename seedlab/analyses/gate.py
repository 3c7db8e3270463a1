"""A gate for every change: it passes only what is shown to be no worse."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import stats

from seedlab.analyses.comparison import compare
from seedlab.analyses.far_runs import far_from_the_rest
from seedlab.analyses.matching import shared_metric
from seedlab.analyses.planning import seeds_needed
from seedlab.analyses.verdicts import SCOPES, Comparison
from seedlab.runs.directions import known_direction
from seedlab.runs.remarks import with_remarks
from seedlab.runs.runs import Runs
from seedlab.runs.wording import Result, count


@dataclass(frozen=True, eq=False, repr=False)
class Gate(Result):
    """Whether a change may go in. It is true only if it passed.

    Attributes
    ----------
    verdict
        ``"pass"``, ``"fail"`` or ``"undecided"``; ``reason`` explains it.
    more_runs
        If undecided, how many more runs of each recipe would probably settle it. None if more
        runs cannot, as when the doubt comes from the rows.
    comparison
        The :class:`Comparison` behind it, or None if no candidate run finished.
    """

    verdict: str
    reason: str
    comparison: Comparison | None
    more_runs: int | None = None

    def __bool__(self) -> bool:
        return self.verdict == "pass"

    @property
    def sentence(self) -> str:
        lines, found = [f"{self.verdict.capitalize()}: {self.reason}"], self.comparison
        if self.more_runs:
            lines.append(
                f"About {count(self.more_runs, 'more run')} of each would probably settle it."
            )
        if found is None:
            return lines[0]
        return with_remarks(
            "\n".join([*lines, found.finding, SCOPES[found.over]]), found.remarks, "\n"
        )


def gate(
    baseline: Runs, candidate: Runs, metric: str | None = None, *, margin: float, **options: Any
) -> Gate:
    """Pass a candidate only if it is shown to lose less than ``margin``.

    "Not shown worse" is not enough. A candidate that crashes or collapses more often than the
    baseline never passes. ``options`` are those of :func:`compare`, apart from ``looks``.

    Examples
    --------
    >>> import seedlab
    >>> old = seedlab.Runs.from_frame({"f1": [0.900, 0.902, 0.901, 0.899, 0.898]}, metrics="f1")
    >>> new = seedlab.Runs.from_frame({"f1": [0.897, 0.899, 0.898, 0.896, 0.895]}, metrics="f1")
    >>> seedlab.gate(old, new, margin=0.01).verdict
    'pass'
    """
    name, higher = shared_metric(baseline, candidate, metric, options.get("higher_is_better"))
    known_direction(name, higher)
    if "looks" in options or margin is None:
        raise ValueError("A gate needs a margin, and takes no looks; fix the number of runs first.")
    if baseline.ok.any() and not candidate.ok.any():
        return Gate("fail", "every run of the candidate failed.", None)
    found = compare(baseline, candidate, name, margin=margin, **options)
    if found.gain.swapped().exceeds(margin, found.alpha):
        return Gate("fail", f"the candidate loses more than the margin of {margin:g}.", found)
    unreliable = _judge_reliability(found, margin)
    if unreliable is not None:
        return unreliable
    if not candidate.failed and any(remark.kind == "failure" for remark in candidate.remarks):
        return Gate(
            "undecided", "some runs have no score; mark them as failed, or remove them.", found
        )
    if found.gain.exceeds(-margin, found.alpha):
        return Gate("pass", f"typical runs lose less than the margin of {margin:g}, if any.", found)
    reason = f"the candidate is not shown to lose less than the margin of {margin:g}, nor more."
    more = _more_runs(found, margin)
    if more is None:
        reason += " More runs would hardly help: it takes more rows or splits, or another margin."
    return Gate("undecided", reason, found, more)


def _judge_reliability(found: Comparison, margin: float) -> Gate | None:
    """Typical runs say nothing of crashes and collapses, so count those."""
    sign = 1 if found.higher_is_better else -1
    old, new = (sign * runs.values(found.metric) for runs in (found.baseline, found.candidate))
    both = np.concatenate([old, new])
    far = np.concatenate([far_from_the_rest(old), far_from_the_rest(new)]) | far_from_the_rest(both)
    collapsed = far & (both < np.median(old) - margin)
    failed = np.array([found.baseline.failed, found.candidate.failed])
    sizes = np.array([len(found.baseline), len(found.candidate)])
    if found.over != "splits":  # where a far run may only have met a hard split
        bad = failed + np.array([collapsed[: len(old)].sum(), collapsed[len(old) :].sum()])
    else:
        bad = failed
    if bad[1] / sizes[1] <= bad[0] / sizes[0]:
        return None
    reason = (
        f"{bad[1]} of the candidate's {count(int(sizes[1]), 'run')} crashed or collapsed, against "
        f"{bad[0]} of the baseline's {sizes[0]}."
    )
    for times in [1, 2, 3, 4, 6, 8, 12, 16, 32, 64, 128]:  # as many runs again, at the same rates
        counts = times * np.array([bad, sizes - bad])
        if stats.fisher_exact(counts, alternative="less").pvalue < found.alpha / 2:
            break
    if times == 1:
        return Gate("fail", reason, found)
    return Gate("undecided", reason, found, int((times - 1) * sizes.min()))


def _more_runs(found: Comparison, margin: float) -> int | None:
    """If the true difference is the one seen, how many it takes to place it on one side."""
    gain, n = found.gain, int(min(found.baseline.ok.sum(), found.candidate.ok.sum()))
    if found.over in ("rows", "splits"):
        return None
    if not gain.variance > 0:  # one run, or a few tied ones
        return max(3 - n, 1)
    # Standard errors to clear a line, and more to do so four times in five.
    clearance = stats.norm.isf(found.alpha / 2) + stats.norm.ppf(0.8)
    room = (gain.difference + margin) ** 2 - clearance**2 * gain.row_variance
    from_seeds = gain.variance - gain.row_variance
    if room <= 1e-6 * gain.variance:
        return None
    if from_seeds <= 0:
        return 1
    sd = np.sqrt(from_seeds * n / (1 if found.paired else 2))
    needed = seeds_needed(sd=sd, difference=np.sqrt(room), paired=found.paired, alpha=found.alpha)
    return max(needed - n, 1)
