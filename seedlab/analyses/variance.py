"""How much of the spread comes from the split, and how much from training."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import special

from seedlab.analyses.intervals import NO_INTERVAL, Interval
from seedlab.runs.runs import Runs, check_runs
from seedlab.runs.wording import Result


@dataclass(frozen=True, eq=False, repr=False)
class VarianceComponents(Result):
    """The sources of spread in a grid of splits × seeds.

    Attributes
    ----------
    table
        A row per source: ``split`` and ``training``, then training's two parts, ``seed`` (what a
        seed does on every split) and ``residual`` (the rest). Each has its variance, its share of
        the total, its SD, and ``sd_low``, which the true SD is very likely to exceed.
        ``truncated`` marks a negative estimate, shown as 0. ``sd_high`` holds only for bell-shaped
        scores, since rare collapses can make the true SD far larger, so it is not printed.
    dominant
        ``"split"`` or ``"training"``, or None if the grid cannot tell which is larger.
    grid
        The scores, a row per split and a column per seed.
    """

    metric: str
    table: pd.DataFrame
    dominant: str | None
    grid: pd.DataFrame

    @property
    def sentence(self) -> str:
        finding = {
            "split": "For typical runs, the split moves the score more than training does.",
            "training": "Training moves the score more than the split does.",
            None: "This grid cannot tell which source is larger.",
        }[self.dominant]
        n_splits, n_seeds = self.grid.shape
        return (
            f"{self.metric} over {n_splits} splits × {n_seeds} seeds. {finding} "
            "Covers other splits of this one table."
        )

    def _shown(self) -> pd.DataFrame:
        return self.table.drop(columns="sd_high")


def variance_components(runs: Runs, metric: str | None = None) -> VarianceComponents:
    """Divide a metric's variance between the split and training, from every seed on every split.

    Examples
    --------
    >>> import seedlab
    >>> splits = [seedlab.import_split(seed) for seed in (1, 2)]
    >>> runs = seedlab.sweep(seedlab.import_recipe(), splits, seeds=[3, 7])
    >>> list(seedlab.variance_components(runs, "log_loss").table.index)
    ['split', 'training', 'seed', 'residual']
    """
    grid = score_grid(runs, metric)
    a, b = grid.shape
    if min(a, b) < 2 or grid.isna().any(axis=None):
        raise ValueError(
            f"The grid has {grid.count().sum()} finished runs for {a} splits × {b} seeds; run the "
            "same two or more seeds on every split, and fix any that failed."
        )
    squares, df = mean_squares(grid.to_numpy())
    weights = source_weights(a, b)
    estimates = pd.Series({source: w @ squares for source, w in weights.items()})
    variance = estimates.clip(lower=0)
    steadiness = _steadiness(grid.to_numpy())
    cautious_df = df * [1, steadiness, steadiness]
    lows = [sum_interval(w * squares, cautious_df).low for w in weights.values()]
    # A far run inflates both of training's terms at once, so their errors do not cancel.
    shrunk = weights["training"] * squares * cautious_df / special.chdtri(cautious_df, 0.025)
    lows[1] = np.minimum(lows[1], shrunk.sum())
    highs = [sum_interval(w * squares, df).high for w in weights.values()]
    table = pd.DataFrame(
        {
            "variance": variance,
            "share": variance / (variance["split"] + variance["training"] or np.nan),
            "sd": np.sqrt(variance),
            "sd_low": np.sqrt(np.clip(lows, 0, None)),
            "sd_high": np.sqrt(np.clip(highs, 0, None)),
            "truncated": estimates < 0,
        }
    )
    lead = sum_interval((weights["split"] - weights["training"]) * squares, cautious_df)
    dominant = "split" if lead.low > 0 else "training" if lead.high < 0 else None
    return VarianceComponents(runs.metric(metric).name, table, dominant, grid)


def _steadiness(grid: NDArray) -> float:
    """1 for bell-shaped scores. Less when a few far runs make the variance less sure (Bonett)."""
    offsets = grid - np.median(grid, axis=1, keepdims=True)
    if not offsets.any():
        return 1.0
    kurtosis = (offsets**4).mean() / offsets.var() ** 2
    return 2 / max(kurtosis - 1, 2)


def score_grid(runs: Runs, metric: str | None = None) -> pd.DataFrame:
    if check_runs(runs).n_splits < 2 or "seed" not in runs.table:
        raise ValueError("These runs are no grid of splits and seeds; give sweep a list of splits.")
    table = runs.table.assign(score=runs.finished[runs.metric(metric).name])
    return table.pivot(index="split", columns="seed", values="score")


def source_weights(a: int, b: int) -> dict[str, NDArray]:
    """With a splits and b seeds, each variance is this weighted sum of the mean squares."""
    return {
        "split": np.array([1, 0, -1]) / b,
        "training": np.array([0, 1, a - 1]) / a,
        "seed": np.array([0, 1, -1]) / a,
        "residual": np.array([0, 0, 1]),
    }


def mean_squares(grid: NDArray) -> tuple[NDArray, NDArray]:
    """Two-way analysis of variance: mean squares and degrees of freedom for rows, columns, rest."""
    a, b = grid.shape
    rows, columns = grid.mean(axis=1, keepdims=True), grid.mean(axis=0)
    rest = grid - rows
    rest -= columns - columns.mean()
    sums = [a * b * rows.var(), a * b * columns.var(), np.einsum("ij,ij", rest, rest)]
    df = np.array([a - 1, b - 1, (a - 1) * (b - 1)])
    squares = sums / df
    rounding_noise = 1e-12 * max(grid.max(), -grid.min())
    return np.where(squares > rounding_noise**2, squares, 0), df


def sum_interval(terms: NDArray, df: NDArray) -> Interval:
    """Graybill and Wang's interval for a sum of mean squares, with Ting's terms for differences."""
    if not terms.any():
        return NO_INTERVAL
    down = 1 - df / special.chdtri(df, 0.025)  # how far each term could be too high...
    up = df / special.chdtri(df, 0.975) - 1  # ...or too low, as a share of itself

    def reach(terms: NDArray) -> float:
        total = ((np.where(terms > 0, down, up) * terms) ** 2).sum()
        for i in np.flatnonzero(terms > 0):
            for j in np.flatnonzero(terms < 0):
                f = special.fdtri(df[i], df[j], 0.975)
                total -= ((f - 1) ** 2 - (down[i] * f) ** 2 - up[j] ** 2) / f * terms[i] * terms[j]
        return np.sqrt(max(total, 0))

    return Interval(terms.sum() - reach(terms), terms.sum() + reach(-terms))
