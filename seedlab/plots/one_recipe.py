"""Pictures of one recipe's runs. Each takes an optional ``ax`` and returns the one it drew on."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from seedlab.analyses.disagreement import Disagreement
from seedlab.analyses.ensembles import Ensemble
from seedlab.analyses.variance import VarianceComponents, score_grid
from seedlab.plots.style import BLUE, GREY, ORANGE, axes, legend_above, words
from seedlab.runs.runs import Runs, check_runs
from seedlab.runs.wording import number

_MOST_TICKS = 24


def plot_runs(runs: Runs, metric: str | None = None, *, ax: Axes | None = None) -> Axes:
    """A dot per run with a line at the mean, or a histogram for more than 50 runs."""
    scores, ax = check_runs(runs).scores(metric), axes(ax)
    mean: dict[str, Any] = {
        "color": ORANGE,
        "linestyle": "--",
        "label": f"mean {number(scores.mean())}",
    }
    if len(runs) > 50:
        ax.hist(scores, bins=30, color=BLUE, edgecolor="white", linewidth=0.5)
        ax.axvline(scores.mean(), **mean)
        ax.set(xlabel=words(scores.name), ylabel="runs")
        if runs.failed:
            ax.plot([], [], "x", color=GREY, label=f"{runs.failed} failed, not drawn")
    else:
        ax.plot(runs.finished.index, scores, "o", color=BLUE)
        ax.axhline(scores.mean(), **mean)
        if runs.failed:
            failed = runs.table.index.difference(runs.finished.index)
            floor: dict[str, Any] = {"transform": ax.get_xaxis_transform(), "clip_on": False}
            ax.plot(failed, np.zeros(len(failed)), "x", color=GREY, label="failed", **floor)
        ax.set(xlabel="run", ylabel=words(scores.name), xlim=(-0.6, len(runs) - 0.4))
        if "seed" in runs.table and runs.n_splits == 1 and len(runs) <= _MOST_TICKS:
            seeds = [words(seed) for seed in runs.table["seed"]]
            ax.set_xticks(runs.table.index, seeds, rotation=90 * (len("".join(seeds)) > 40))
            ax.set_xlabel("seed")
    legend_above(ax)
    return ax


def plot_disagreement(result: Disagreement, *, top: int = 8, ax: Axes | None = None) -> Axes:
    """A segment from lowest to highest prediction for each of the least stable rows."""
    rows, ax = result.rows.head(top), axes(ax)
    places = np.arange(len(rows))
    if "range" not in rows:
        ax.barh(places, rows["votes"], color=BLUE)
        ax.set(xlabel=f"votes for {_which_class(result)}", xlim=(0, result.n_runs))
    else:
        ax.hlines(places, rows["min"], rows["max"], color=BLUE, linewidth=3, label="min to max")
        ax.plot(rows["mean"], places, "o", color=ORANGE, label="mean")
        ax.set_xlabel("predicted value")
        if result.classes is not None:
            ax.set(xlabel=f"probability of {_which_class(result)}", xlim=(0, 1))
            if len(result.classes) == 2:
                ax.axvline(0.5, color=GREY, linestyle=":")
        legend_above(ax)
    ax.set_yticks(places, [words(name) for name in rows.index])
    ax.set(ylabel=words(rows.index.name or "row"), ylim=(len(rows) - 0.5, -0.5))
    return ax


def plot_ensemble(result: Ensemble, metric: str | None = None, *, ax: Axes | None = None) -> Axes:
    """Each member's score, their average, and the ensemble's."""
    ax = plot_runs(result.members, metric, ax=ax)
    score = result.table.loc["ensemble", result.members.metric(metric).name]
    line = ax.axvline if len(result.members) > 50 else ax.axhline
    line(score, color="black", label=f"ensemble {number(score)}")
    legend_above(ax)
    return ax


def plot_ensemble_sizes(sizes: pd.DataFrame, *, ax: Axes | None = None) -> Axes:
    """The table from :func:`ensemble_sizes` as a curve inside a band."""
    ax = axes(ax)
    band: dict[str, Any] = {"color": BLUE, "alpha": 0.2, "linewidth": 0, "label": "min to max"}
    ax.fill_between(sizes.index, sizes["min"], sizes["max"], **band)
    ax.plot(sizes.index, sizes["mean"], "o-", color=BLUE, markersize=4, label="mean")
    ax.set(xlabel="members in the ensemble", ylabel=words(sizes.columns.name))
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    legend_above(ax)
    return ax


def plot_grid(runs: Runs, metric: str | None = None, *, ax: Axes | None = None) -> Axes:
    """A heat map with a row per split and a column per seed. Failed runs are blank."""
    grid, ax = score_grid(runs, metric), axes(ax)
    image = ax.imshow(grid, cmap="cividis", aspect="auto")
    ax.figure.colorbar(image, ax=ax, label=words(runs.metric(metric).name))
    for axis, labels in [(ax.xaxis, grid.columns), (ax.yaxis, grid.index)]:
        step = -(-len(labels) // _MOST_TICKS)
        axis.set_ticks(np.arange(0, len(labels), step), [words(each) for each in labels[::step]])
    ax.set(xlabel="seed", ylabel="split")
    return ax


def plot_variance(result: VarianceComponents, *, ax: Axes | None = None) -> Axes:
    """The standard deviation due to the split and to training, each with its interval."""
    sources, ax = result.table.loc[["split", "training"]], axes(ax)
    reach = "95% interval, if no runs collapse"
    ax.hlines([0, 1], sources["sd_low"], sources["sd_high"], BLUE, lw=3, label=reach)
    ax.plot(sources["sd"], [0, 1], "o", color=ORANGE, label="estimate", clip_on=False)
    ax.set_yticks([0, 1], sources.index)
    ax.set(xlabel=f"SD of {words(result.metric)}", ylabel="source", xlim=0, ylim=(1.6, -0.6))
    legend_above(ax)
    return ax


def _which_class(result: Disagreement) -> str:
    classes = np.asarray(result.classes)
    return f"class {words(classes[1])}" if len(classes) == 2 else "the most popular class"
