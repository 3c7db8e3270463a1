"""The numbers behind the seed lottery page. Its script only shows them."""

from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from matplotlib import style
from matplotlib.figure import Figure
from numpy.typing import NDArray

import seedlab
from seedlab.plots.style import STYLE

TABLE = Path(__file__).parents[2] / "data" / "lottery_runs.csv"
FRESH_ROWS, CONTESTS, WINNING_LEAD = 20_000, 500, 0.01
TRIES = [1, 2, 3, 5, 8, 12, 20, 30, 50, 100, 200, 300, 500, 1000]
SEEDS_EACH = [1, 3, 5, 12, 30, 100]


def run_lottery() -> str:
    recipe, fresh = seedlab.import_recipe(seedlab.Network), seedlab.draw_imports(FRESH_ROWS, seed=1)
    options: dict[str, Any] = {"metrics": "balanced_accuracy", "keep_models": True}
    runs = seedlab.sweep(recipe, seedlab.import_split(), range(1000), **options)
    again = seedlab.rescore(runs, fresh[seedlab.IMPORT_FEATURES], fresh[seedlab.IMPORT_TARGET])
    table = pd.DataFrame({"validation": runs.scores(), "fresh": again.scores()})
    return table.to_csv(float_format="%.6f", lineterminator="\n")


@cache
def table() -> pd.DataFrame:
    return pd.read_csv(TABLE)


def leads(tries: int) -> list[float]:
    """How far the best of some runs is ahead of the average run: apparently, and on fresh rows."""
    picked_by, fresh = (
        seedlab.Runs.from_frame({"accuracy": table()[rows]}, metrics="accuracy")
        for rows in ("validation", "fresh")
    )
    return [
        seedlab.expected_best(picked_by, tries, scored_on=runs) - runs.scores().mean()
        for runs in (picked_by, fresh)
    ]


def contestants(seeds_each: int) -> list[NDArray]:
    """Per contest, two sets of scores that share no run."""
    rng, scores = np.random.default_rng(seeds_each), table()["validation"].to_numpy()
    return [rng.choice(scores, (2, seeds_each), replace=False) for _ in range(CONTESTS)]


@cache
def contests(seeds_each: int) -> list[tuple[float, bool]]:
    """Per contest, the difference in means and whether compare names a winner."""
    outcomes = []
    for sides in contestants(seeds_each):
        old, new = (seedlab.Runs.from_frame({"accuracy": s}, metrics="accuracy") for s in sides)
        result = seedlab.compare(old, new)
        outcomes.append((round(result.difference, 6), result.verdict != "inconclusive"))
    return outcomes


def false_winners(seeds_each: int) -> float:
    return float(np.mean([abs(lead) >= WINNING_LEAD for lead, _ in contests(seeds_each)]))


def interval_winners(seeds_each: int) -> int:
    return sum(decisive for _, decisive in contests(seeds_each))


def page_data() -> dict[str, Any]:
    return {
        "scores": table()["validation"].tolist(),
        "tries": TRIES,
        "leads": [leads(n) for n in TRIES],
        "winningLead": WINNING_LEAD,
        "contests": {n: contests(n) for n in SEEDS_EACH},
    }


def draw_fallback(path: Path) -> None:
    with style.context(STYLE):
        figure = Figure(figsize=(6, 7.5))
        pile, best, contest = figure.subplots(3)
        pile.hist(table()["validation"], bins=30, edgecolor="white")
        pile.set(title="1. A thousand seeds", xlabel="balanced accuracy", ylabel="runs")
        apparent, real = np.transpose([leads(n) for n in TRIES])
        best.semilogx(TRIES, apparent, label="on the rows that picked it")
        best.semilogx(TRIES, real, "--", label="on fresh rows")
        best.set(title="2. The best of N", xlabel="seeds tried", ylabel="lead over the average run")
        best.xaxis.set_major_formatter("{x:,.0f}")
        best.legend()
        contest.bar([str(n) for n in SEEDS_EACH], [100 * false_winners(n) for n in SEEDS_EACH])
        contest.set(title="3. A recipe against itself", xlabel="seeds for each side")
        contest.set_ylabel("false winners, %")
        figure.savefig(path)
