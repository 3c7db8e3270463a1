"""What picking the best run appears to gain, and whether the gain carries over."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import special, stats

from seedlab.analyses.intervals import Interval, rank_interval, sample_variance
from seedlab.runs.remarks import Remark, with_remarks
from seedlab.runs.runs import Runs, check_runs
from seedlab.runs.wording import Result


def expected_best(
    runs: Runs, k: int, metric: str | None = None, *, scored_on: Runs | None = None
) -> float:
    """The best score among ``k`` finished runs, averaged over every way to choose them.

    With ``scored_on``, the same models scored on other rows: the best is still picked by
    ``runs``, and its score on those other rows is reported. Tied runs are picked equally often.

    Examples
    --------
    >>> import seedlab
    >>> runs = seedlab.Runs.from_frame({"accuracy": [0.5, 0.6, 0.7]}, metrics="accuracy")
    >>> round(seedlab.expected_best(runs, 2), 3)
    0.667
    """
    scores, chosen = check_runs(runs).scores(metric), runs.metric(metric)
    n = len(scores)
    if not isinstance(k, int | np.integer) or not 1 <= k <= n:
        raise ValueError(f"k is {k}, but there are {n} finished runs; choose k from 1 to {n}.")
    if chosen.higher_is_better is None:
        raise ValueError(f"Is a higher {chosen.name} better? Say so when you make these runs.")
    reported = scores if scored_on is None else _same_models(runs, scored_on, chosen.name)
    merit = scores.to_numpy() * (1 if chosen.higher_is_better else -1)
    shared_among_ties = reported.groupby(merit.round(12)).transform("mean").to_numpy()
    worst_first = shared_among_ties[merit.argsort()]
    # The run of rank i is the best of C(i - 1, k - 1) of the C(n, k) choices.
    ranks = np.arange(k, n + 1)
    weights = special.softmax(special.gammaln(ranks) - special.gammaln(ranks - k + 1))
    return float(weights @ worst_first[k - 1 :])


@dataclass(frozen=True, eq=False, repr=False)
class RankCorrelation(Result):
    """Spearman's ``correlation`` between two ``scores`` of each run, with a 95% ``interval``."""

    correlation: float
    interval: Interval
    scores: pd.DataFrame
    remarks: list[Remark]

    @property
    def sentence(self) -> str:
        first, second = self.scores.columns
        text = f"{self.correlation:.3f} (95% interval {self.interval})"
        if np.isnan(self.correlation):
            text = "undefined, because the scores are tied"
        start = f"Over {len(self.scores):,} runs, the rank correlation of {first} with {second}"
        return with_remarks(f"{start} is {text}.", self.remarks)


def rank_correlation(
    runs: Runs, metric: str | None = None, *, against: str | Runs | None = None
) -> RankCorrelation:
    """Do the runs that rank high on validation rank high on test? 1 is always, 0 is no relation.

    By default this opens the test rows. ``against`` names another score column instead, or gives
    the same models scored on other rows.
    """
    scores, name = check_runs(runs).scores(metric), runs.metric(metric).name
    if isinstance(against, str):
        pair = pd.concat([scores, runs.scores(against)], axis=1)
    else:
        other = runs.on("test") if against is None else against
        labels = [f"{(each.scored_on or 'other').split()[0]} {name}" for each in (runs, other)]
        pair = pd.concat([scores, _same_models(runs, other, name)], axis=1, keys=labels)
    n = len(pair)
    if n < 3 or runs.n_splits > 1:
        raise ValueError("A rank correlation needs three or more finished runs on one split.")
    correlation = np.nan
    if all(sample_variance(column) > 0 for _, column in pair.items()):
        correlation = float(stats.spearmanr(pair.round(12)).statistic)
    return RankCorrelation(correlation, rank_interval(correlation, n), pair, runs.remarks)


def _same_models(runs: Runs, other: Runs, metric: str) -> pd.Series:
    scores = check_runs(other).scores(metric)
    if not scores.index.equals(runs.scores(metric).index) or runs.splits != other.splits:
        raise ValueError(
            "These are not the same models; use runs.on('test') or rescore(runs, ...)."
        )
    return scores
