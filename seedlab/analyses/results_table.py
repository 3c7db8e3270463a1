"""Methods × data sets, with bold for whatever is not shown worse than the best."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from itertools import compress
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from seedlab.analyses.comparison import compare
from seedlab.analyses.estimates import Estimate
from seedlab.analyses.far_runs import far_run_remarks, usual_distance
from seedlab.analyses.rank_tests import signed_rank_p_value
from seedlab.analyses.table_formats import ResultsTable
from seedlab.runs.directions import known_direction
from seedlab.runs.remarks import Remark
from seedlab.runs.runs import Runs
from seedlab.runs.wording import check_columns

Cells = Mapping[tuple[Any, Any], Runs]  # by method and data set
_ALPHA = 0.05
_FEWEST_TO_RANK = 5
_ALSO_CALLED = {
    "seed": "seed",
    "fold": "split",
    "split": "split",
    "state": "status",
    "status": "status",
}


def results_table(
    frame: pd.DataFrame | Cells,
    metric: str,
    *,
    method: str = "method",
    dataset: str | None = None,
    higher_is_better: bool | None = None,
    holdout_ratio: float | None = None,
) -> ResultsTable:
    """Summarise a table with a row per run as methods × data sets, for a paper.

    ``method`` and ``dataset`` name its columns. Those called ``dataset``, ``seed``, ``fold`` or
    ``split``, ``repeat`` and ``status`` are used if present. Or pass a dictionary of Runs by
    (method, data set). If all methods are equally good, at most 5% of whole tables show any
    difference.

    Examples
    --------
    >>> import pandas as pd
    >>> import seedlab
    >>> frame = pd.DataFrame({"method": list("aaabbb"), "f1": [70, 71, 72, 90, 91, 93]})
    >>> seedlab.results_table(frame, "f1").bold["f1"].to_dict()
    {'a': False, 'b': True}
    """
    cells = _cells(frame, metric, method, dataset) if isinstance(frame, pd.DataFrame) else frame
    keyed = isinstance(cells, Mapping) and all(
        type(key) is tuple and len(key) == 2 for key in cells
    )
    if not (keyed and cells and all(isinstance(runs, Runs) for runs in cells.values())):
        raise ValueError("Pass a DataFrame with a row per run, or Runs by (method, data set).")
    if higher_is_better is None:
        higher_is_better = next(iter(cells.values())).metric(metric).higher_is_better
    higher = known_direction(metric, higher_is_better)
    figures = _figures(cells, metric, sign=1 if higher else -1)
    contenders = _rounded(figures.pop("typical").replace(-np.inf, np.nan))  # NaN if half failed
    means = _rounded(figures["mean"]) * (1 if higher else -1)

    leads: dict[tuple[Any, Any], Estimate] = {}  # of the best over each other cell
    scopes = set()
    options: Any = {"higher_is_better": higher, "holdout_ratio": holdout_ratio}
    for data, typical in contenders.dropna(axis=1, how="all").items():
        best = _best(typical, means[data])
        for name in typical.dropna().index.drop(best):
            found = compare(cells[name, data], cells[best, data], metric, **options)
            leads[name, data] = found.gain
            scopes.add(found.over)
    worse, ranking = _shown_worse(leads, means.loc[:, contenders.notna().all()])
    bold = contenders.notna()
    for cell in worse:
        bold.at[cell] = False
    details: Any = {"over": sorted(scopes), "remarks": _remarks(cells, metric)}
    return ResultsTable(metric, higher, **figures, bold=bold, ranking=ranking, **details)


def _rounded(figures: pd.DataFrame) -> pd.DataFrame:
    """To 12 digits, so that scores which tie on paper also tie here."""
    return figures.map(lambda figure: float(f"{figure:.12g}"))


def _best(first: pd.Series, second: pd.Series) -> Any:
    """Ties go by the second figure and then by name, never by the order of the lines."""
    return max(first.index[first == first.max()], key=lambda name: (second[name], str(name)))


def _shown_worse(
    leads: dict[tuple[Any, Any], Estimate], means: pd.DataFrame
) -> tuple[list[tuple[Any, Any]], pd.DataFrame | None]:
    """The cells that are shown worse, and the ranking across data sets, under one correction."""
    ranks = means.rank(ascending=False).mean(axis=1)
    can_rank = len(means) > 1 and means.shape[1] >= _FEWEST_TO_RANK
    overall = _across_data_sets(means, ranks) if can_rank else {}
    # The best was picked from the scores, so any of the k(k - 1)/2 pairs could have been tested.
    picking = len(means) / 2
    p_values = np.array([*map(_p_value, leads.values()), *overall.values()]) * picking
    significant = _significant_together(p_values.clip(max=1))

    worse = []
    for cell in compress(leads, significant):
        if leads[cell].ranks_exceed(0, _ALPHA / picking / len(p_values)):
            worse.append(cell)
    if not overall:
        return worse, None
    worse_overall = list(compress(overall, significant[len(leads) :]))
    return worse, pd.DataFrame({"mean_rank": ranks, "bold": ~ranks.index.isin(worse_overall)})


def _cells(frame: pd.DataFrame, metric: str, method: str, dataset: str | None) -> Cells:
    if dataset is None and "dataset" in frame and method != "dataset":
        dataset = "dataset"
    keys = check_columns(frame, [method, dataset] if dataset else [method])
    if frame[keys].isna().any(axis=None):
        raise ValueError(f"Some rows have no {' or no '.join(keys)}; fill them in.")
    spelt = {
        str(name).lower(): frame[name]
        for name in frame.columns.drop([*keys, metric], errors="ignore")
    }
    frame = frame.assign(**{new: spelt[old] for old, new in _ALSO_CALLED.items() if old in spelt})
    if "repeat" in spelt and "split" in frame:
        frame["split"] = frame.groupby([spelt["repeat"], "split"]).ngroup()
    cells = {}
    for key, runs in frame.groupby(keys, sort=False, observed=True):
        try:
            cells[key[0], key[1] if dataset else metric] = Runs.from_frame(runs, metrics=metric)
        except ValueError as error:
            raise ValueError(f"For {' on '.join(map(str, key))}: {error}") from None
    return cells


def _figures(cells: Cells, metric: str, sign: int) -> dict[str, pd.DataFrame]:
    methods, datasets = (pd.Index(dict.fromkeys(names)) for names in zip(*cells, strict=True))
    found = np.full((5, len(methods), len(datasets)), np.nan)
    for (name, data), runs in cells.items():
        scores = runs.values(metric)
        mean = scores.mean() if len(scores) else np.nan
        sd = scores.std(ddof=1) if len(scores) > 1 else np.nan
        typical = np.median(np.nan_to_num(sign * runs.all_scores(metric), nan=-np.inf))
        place = methods.get_loc(name), datasets.get_loc(data)
        found[:, *place] = mean, sd, len(scores), runs.failed, typical
    names = ["mean", "sd", "n", "failed", "typical"]
    return {
        name: pd.DataFrame(each, methods, datasets) for name, each in zip(names, found, strict=True)
    }


def _p_value(gain: Estimate) -> float:
    p_value = np.fmin(gain.p_value, gain.tie_p_value)
    return 1.0 if np.isnan(p_value) or gain.difference <= 0 else float(p_value)


def _significant_together(p_values: NDArray) -> NDArray:
    """Holm's correction, which holds the rate of any false finding at all to _ALPHA."""
    rising = np.argsort(p_values)
    thresholds = _ALPHA / np.arange(len(p_values), 0, -1)
    no_failure_yet = np.logical_and.accumulate(p_values[rising] <= thresholds)
    return no_failure_yet[np.argsort(rising)]


def _across_data_sets(means: pd.DataFrame, ranks: pd.Series) -> dict[Any, float]:
    """Wilcoxon's test of each method against the best ranked, with a pair per data set."""
    best = _best(-ranks, means.mean(axis=1))
    leads = means.loc[best] - means.drop(best)
    return dict(zip(leads.index, 2 * signed_rank_p_value(leads.to_numpy()), strict=True))


def _remarks(cells: Cells, metric: str) -> list[Remark]:
    """A remark that holds for every cell, or for a whole data set, is made once."""
    columns = defaultdict(list)
    for (_, data), runs in cells.items():
        columns[data].append(runs)
    # In one cell of thirty, most runs lie so close by luck that an ordinary one looks far.
    at_least = {data: 10 * usual_distance(column, metric) for data, column in columns.items()}
    holders = defaultdict(list)
    for (name, data), runs in cells.items():
        far = far_run_remarks(runs, metric, at_least[data])
        for remark in dict.fromkeys([*runs.remarks, *far]):
            holders[remark].append((name, data))
    remarks = []
    for remark, own in holders.items():
        n_holders, places = Counter(data for _, data in own), []
        for name, data in own:
            if data == metric:  # there are no data sets
                places.append(str(name))
            elif n_holders[data] == len(columns[data]):
                places.append(str(data))
            else:
                places.append(f"{name} on {data}")
        text = f"{', '.join(dict.fromkeys(places))}: {remark}"
        remarks.append(remark if len(own) == len(cells) else Remark(remark.kind, text))
    return remarks
