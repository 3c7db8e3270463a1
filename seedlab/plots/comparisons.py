"""Pictures of comparisons and plans. Each takes an optional ``ax`` and returns the one it used."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from seedlab.analyses.best_run import RankCorrelation, expected_best
from seedlab.analyses.choices import ChoiceComparison
from seedlab.analyses.noise_floor import NoiseFloor
from seedlab.analyses.planning import power, seeds_needed
from seedlab.analyses.verdicts import Comparison
from seedlab.plots.style import BLUE, GREY, ORANGE, axes, legend_above, words
from seedlab.runs.runs import Runs
from seedlab.runs.wording import number


def plot_comparison(result: Comparison, *, ax: Axes | None = None) -> Axes:
    """The interval for candidate − baseline on the top scale, and every run on the bottom one.

    Both scales have the same units. The top one's zero, a dotted line, is the baseline's mean.
    """
    ax, labels = axes(ax), [f"difference\n{number(result.difference, '+')}"]
    for row, name, colour, marker in [(1, "baseline", BLUE, "o"), (2, "candidate", ORANGE, "^")]:
        runs = getattr(result, name)
        scores = runs.scores(result.metric)
        heights = row + np.linspace(-0.3, 0.3, len(scores) + 2)[1:-1]  # so that ties stay visible
        size = 5 if len(scores) <= 60 else 3
        ax.plot(scores, heights, marker, color=colour, markersize=size, alpha=0.8)
        labels.append(name + f"\n({runs.failed} failed)" * bool(runs.failed))
    zero = result.baseline.scores(result.metric).mean()
    ax.axvline(zero, color=GREY, linestyle=":")
    ax.axhline(0.5, color=GREY, linewidth=0.5)
    ax.plot(zero + result.difference, 0, "D", color="black", markersize=5)
    key = []
    if np.isfinite(result.interval).all():
        ends = zero + np.array(result.interval)
        ax.plot(ends, [0, 0], "|-", color="black", linewidth=2, markersize=9)
        key.append(f"bar: {min(100 * result.level, 99.999):.5g}% interval")
    if result.margin:
        edges = zero - result.margin, zero + result.margin
        ax.fill_between(edges, -0.5, 0.5, color=GREY, alpha=0.15, linewidth=0)
        key.append("band: margin")
    top = ax.secondary_xaxis("top", functions=(lambda x: x - zero, lambda x: x + zero))
    top.set_xlabel("candidate − baseline" + f" ({', '.join(key)})" * bool(key))
    top.xaxis.set_major_locator(MaxNLocator(7, steps=[1, 2, 5, 10]))
    ax.set_yticks([0, 1, 2], labels)
    ax.set(xlabel=words(result.metric), ylim=(2.5, -0.5))
    return ax


def plot_power(
    *, sd: float, difference: float, paired: bool = False, ax: Axes | None = None
) -> Axes:
    """The chance of detecting ``difference`` against the number of seeds."""
    ax, needed = axes(ax), seeds_needed(sd=sd, difference=difference, paired=paired)
    counts = np.unique(np.linspace(2, 2 * needed, 30).astype(int))
    chances = [power(sd=sd, difference=difference, seeds=n, paired=paired) for n in counts]
    ax.plot(counts, chances, color=BLUE)
    ax.axvline(needed, color=ORANGE, linestyle="--", label=f"{needed:,} seeds reach 80%")
    ax.set(xlabel="seeds per recipe", ylabel="power", ylim=(0, 1.02))
    legend_above(ax)
    return ax


def plot_expected_best(
    runs: Runs, metric: str | None = None, *, scored_on: Runs | None = None, ax: Axes | None = None
) -> Axes:
    """How far the best of k runs leads the average run, and how far it leads on other rows."""
    ax, counts = axes(ax), np.unique(np.geomspace(1, len(runs.finished), 40).round().astype(int))
    for rows, line, colour, label in [
        (runs, "-", BLUE, "on the rows that picked it"),
        (scored_on, "--", ORANGE, "on other rows"),
    ]:
        if rows is not None:  # leads, not scores, so that easier rows cannot hide the curse
            best = np.array([expected_best(runs, k, metric, scored_on=rows) for k in counts])
            ax.plot(counts, best - best[0], line, color=colour, label=label)
    if counts[-1] > 50:
        ax.set_xscale("log")
        ax.xaxis.set_major_formatter("{x:,.0f}")
    ax.set(xlabel="runs to pick the best from", ylabel=f"lead in {words(runs.metric(metric).name)}")
    legend_above(ax)
    return ax


def plot_rank_correlation(result: RankCorrelation, *, ax: Axes | None = None) -> Axes:
    """A dot per run, placed by its two scores."""
    ax, (first, second) = axes(ax), result.scores.columns
    ax.plot(result.scores.iloc[:, 0], result.scores.iloc[:, 1], ".", color=BLUE, alpha=0.7)
    ax.set_title(f"rank correlation {result.correlation:.2f}", loc="right", fontsize=9)
    ax.set(xlabel=words(first), ylabel=words(second))
    return ax


def plot_noise_floor(result: NoiseFloor, *, ax: Axes | None = None) -> Axes:
    """A histogram of the gaps between seed pairs."""
    ax = axes(ax)
    ax.hist(result.gaps, bins=20, color=BLUE, edgecolor="white")
    ax.axvline(result.median, color="black", linestyle=":", label=f"median {number(result.median)}")
    if not np.isnan(result.p95):
        ax.axvline(result.p95, color=ORANGE, ls="--", label=f"95th percentile {number(result.p95)}")
    ax.set(xlabel=f"gap in {words(result.metric)} between two seeds", ylabel="pairs")
    ax.locator_params(axis="y", integer=True)
    legend_above(ax)
    return ax


def plot_choice(result: ChoiceComparison, *, ax: Axes | None = None) -> Axes:
    """A histogram of candidate − baseline, one value per configuration."""
    ax, (baseline, candidate), median = axes(ax), result.table.index, result.median_difference
    reach = result.pairs["difference"].abs().max() or 1
    ax.hist(
        result.pairs["difference"].dropna(),
        24,
        range=(-reach, reach),
        color=BLUE,
        edgecolor="white",
    )
    ax.axvline(0, color="black", linestyle=":", label="no difference")
    ax.axvline(median, color=ORANGE, linestyle="--", label=f"median {number(median, '+')}")
    ax.set(xlabel=words(f"{result.metric}: {candidate} − {baseline}"), ylabel="configurations")
    ax.locator_params(axis="y", integer=True)
    legend_above(ax)
    return ax
