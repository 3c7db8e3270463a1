"""How far apart two runs land when nothing differs but the seed."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from seedlab.runs.directions import higher_is_better
from seedlab.runs.remarks import Remark, with_remarks
from seedlab.runs.runs import Runs
from seedlab.runs.wording import Result, check_columns, count, number


@dataclass(frozen=True, eq=False, repr=False)
class NoiseFloor(Result):
    """The ``gaps`` between two seeds of one configuration: ``median``, ``p95`` and ``max``.

    A new pair's gap exceeds ``p95`` at most 5% of the time. Below 19 pairs no gap can promise
    that, and it is NaN.
    """

    metric: str
    gaps: pd.Series
    median: float
    p95: float
    max: float
    remarks: list[Remark]

    @property
    def sentence(self) -> str:
        p95 = "unknown (it takes 19 pairs)" if np.isnan(self.p95) else number(self.p95)
        text = (
            f"{self.metric}: over {count(len(self.gaps), 'pair')} of runs that differ only in "
            f"their seed, the median gap is {number(self.median)}, the 95th percentile "
            f"{p95} and the largest {number(self.max)}."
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
    >>> import pandas as pd
    >>> import seedlab
    >>> table = pd.DataFrame({"depth": [2, 2, 3, 3], "f1": [80, 81, 85, 88]})
    >>> seedlab.noise_floor(table, "f1", configuration="depth").max
    3.0
    """
    if configuration == "configuration" and {"configuration", "seed"} <= set(table):
        configuration = ["configuration", *_choices(table, metric)]
    runs, remarks = scored_runs(table, metric, configuration)
    runs = runs.dropna()
    pair_number = runs.groupby("key").cumcount() // 2
    pairs = runs.groupby(["key", pair_number])["score"]
    gaps = (pairs.max() - pairs.min())[pairs.size() == 2].reset_index(drop=True).rename(metric)
    if gaps.empty:
        raise ValueError("No configuration has two finished runs; repeat each with another seed.")
    unpaired = len(runs) - 2 * len(gaps)
    if unpaired:
        remarks.append(Remark("input", f"{count(unpaired, 'run')} had no partner."))
    # A new gap is as likely to take any place among the k seen, so this is passed 5% of the time.
    place = math.ceil(19 * (len(gaps) + 1) / 20)
    p95 = float(np.sort(gaps)[place - 1]) if place <= len(gaps) else np.nan
    return NoiseFloor(metric, gaps, gaps.median(), p95, float(gaps.max()), remarks)


def _choices(table: pd.DataFrame, metric: str) -> list[str]:
    """From sweep_configurations: the columns whose every option was run within a configuration."""
    found = []
    for name in table.columns.difference(["configuration", "seed", "status", "error", "epochs"]):
        if name != metric and higher_is_better(name) is None:
            runs_each = table[name].astype(str).groupby(table["configuration"]).value_counts()
            options_each = runs_each.groupby("configuration").size()
            n_options = table[name].astype(str).nunique()
            if options_each.max() == n_options > 1 and n_options < len(table):
                found.append(name)
    return found


def scored_runs(
    table: pd.DataFrame, metric: str, configuration: Any
) -> tuple[pd.DataFrame, list[Remark]]:
    """Each run's ``score``, NaN if it failed, and a ``key`` that numbers its configuration."""
    columns = check_columns(table, configuration)
    check_columns(table, metric)
    table = table.reset_index(drop=True)
    runs = Runs.from_frame(table.filter([metric, "status"]), metrics=[metric])
    key = table[columns].astype(str).groupby(columns, dropna=False, sort=False).ngroup()
    return pd.DataFrame({"key": key, "score": runs.all_scores()}), runs.remarks
