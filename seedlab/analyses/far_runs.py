"""Find the runs that lie far from the rest, such as those that collapsed."""

import numpy as np
from numpy.typing import NDArray
from scipy import special

from seedlab.runs.remarks import Remark
from seedlab.runs.runs import Runs
from seedlab.runs.wording import listing, number


def far_from_the_rest(scores: NDArray) -> NDArray:
    """Start from the half nearest the median, and add runs until the next is many SDs away."""
    n = len(scores)
    if n < 3:
        return np.zeros(n, bool)
    offsets = scores - np.median(scores)
    nearest_first = np.abs(offsets).argsort(kind="stable")
    ordered = offsets[nearest_first]
    sizes = np.arange(n // 2 + 1, n)  # of "the rest"
    means = ordered.cumsum()[sizes - 1] / sizes
    variances = ((ordered**2).cumsum()[sizes - 1] - sizes * means**2) / (sizes - 1)
    sds, scale = np.sqrt(variances.clip(min=0)), np.abs(scores).max()
    sds[sds <= 1e-9 * scale] = 0.01 * scale  # beside tied scores, one small step is not far
    # A few runs say little about their SD, so then the distance must be larger.
    far = np.maximum(special.stdtrit(sizes - 1, 1 - 0.01 / n), 5) * sds
    breaks = sizes[np.abs(ordered[sizes] - means) > far]
    return nearest_first.argsort() >= breaks.min(initial=n)


def usual_distance(cells: list[Runs], metric: str) -> float:
    """How far a run usually lands from the median of its own recipe, over several recipes."""
    scores = [runs.values(metric) for runs in cells]
    distances = [np.abs(each - np.median(each)) for each in scores if len(each)]
    return float(np.median(np.concatenate(distances))) if distances else 0.0


def far_run_remarks(runs: Runs, metric: str, at_least: float = 0) -> list[Remark]:
    scores = runs.values(metric)
    far = far_from_the_rest(scores)
    if far.any():
        far &= np.abs(scores - np.median(scores)) >= at_least
    if 1 < runs.n_splits <= len(scores) / 3:  # a whole split that is easy or hard is no far run
        usual = runs.finished.groupby("split")[metric].transform("median").to_numpy()
        far &= far_from_the_rest(scores - usual + np.median(scores))
    if not far.any():
        return []
    named = []
    for (position, run), score in zip(runs.finished[far].iterrows(), scores[far], strict=True):
        name = " ".join(f"{key} {run[key]}" for key in ("split", "seed") if key in run)
        named.append(f"{name or f'run {position + 1}'} ({number(score)})")
    median = number(np.median(scores))
    text = f"Far from the other runs in {metric}, where the median is {median}"
    return [Remark("caution", f"{text}: {listing(named, 5)}.")]
