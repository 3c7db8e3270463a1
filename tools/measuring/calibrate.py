"""Measure how often each method is wrong: python -m tools.measuring.calibrate [TITLE ...]

It takes about ten minutes, and writes its tables into the methods page.
studies.py describes each simulation.
"""

import re
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from tools.measuring import studies
from tools.measuring.shapes import SHAPES, Draw

PAGE = Path(__file__).parents[2] / "book" / "methods.md"
RUNS = (3, 5, 12, 30)
SIDES = ((3, 3), (5, 5), (12, 12), (30, 30), (5, 3), (12, 3), (30, 3), (30, 5))


@dataclass(frozen=True)
class Row:
    label: str
    repeat: Callable[[Any, int], list]  # given a column and a number of studies: which were wrong
    n_studies: int

    def rates(self, columns: Sequence[Any], n_studies: int | None = None) -> list[float]:
        """The percentage of claims that were wrong, per column."""
        rates = []
        for column in columns:
            outcomes = self.repeat(column, n_studies or self.n_studies)
            claims = [wrong for wrong in outcomes if wrong is not None]
            rates.append(100 * float(np.mean(claims)) if claims else np.nan)
        return rates

    def line(self, rates: list[float]) -> str:
        cells = ["none" if np.isnan(rate) else f"{rate:.1f}" for rate in rates]
        return f"| {self.label} | {' | '.join(cells)} | {self.n_studies:,} |"


def row(label: str, n_studies: int, study: Callable, *settings: Any) -> Row:
    def repeat(column: Any, times: int) -> list:
        rng = np.random.default_rng(round(100 * column))
        return [study(*settings, rng, column) for _ in range(times)]

    return Row(label, repeat, n_studies)


def on_shapes(study: Callable, shapes: dict[str, Draw] = SHAPES) -> list[Row]:
    return [Row(name, partial(study, draw), 4000) for name, draw in shapes.items()]


# Per table: its columns and its rows.
TABLES: dict[str, tuple[Sequence[Any], list[Row]]] = {
    "Median missed, by runs": (RUNS, on_shapes(studies.typical_run)),
    "False verdicts, by runs a side": (SIDES, on_shapes(studies.identical_recipes)),
    "Wrong, by runs": (
        RUNS,
        [
            row("Paired verdict", 2000, studies.paired),
            row("Verdict over seeds and rows, accuracy", 2000, studies.over_rows, "accuracy", None),
            row("The same, balanced accuracy", 2000, studies.over_rows, "balanced_accuracy", None),
            row("The same, F1", 400, studies.over_rows, "f1", None),
            row("Verdict over splits", 2000, studies.over_splits, 0.25),
            row("Interval for one run beating another", 2000, studies.chance),
            row("Interval for a rank correlation", 1000, studies.ranks),
            row("Lower end of the split's SD", 1000, studies.component, "split", "Bell"),
            row(
                "Lower end of training's, 5% collapse",
                1000,
                studies.component,
                "training",
                "5% collapse",
            ),
            row("Kolmogorov-Smirnov", 1000, studies.side_test, "ks_p_value"),
            row("Brown-Forsythe", 1000, studies.side_test, "brown_forsythe_p_value"),
            row("A gate passes a loss of the margin", 400, studies.gate, "Bell"),
            row("A table of equal methods shows a difference", 1000, studies.table, "Bell"),
        ],
    ),
    "False verdicts, by autocorrelation": (
        (0, 0.5, 0.8, 0.9),
        [
            row("Rows in time order", 4000, studies.over_time, True),
            row("Shortcut: taken as independent", 400, studies.over_time, False),
        ],
    ),
    "False verdicts, by groups": (
        (5, 12, 30),
        [
            row("Groups of very unequal size", 2000, studies.unequal_groups),
            row("One run a side, questions in passages", 1000, studies.questions, "passage"),
            row("Shortcut: passages ignored", 400, studies.questions, None),
        ],
    ),
    "False verdicts, by looks": (
        (2, 3, 6),
        [
            row("Looks declared beforehand", 2000, studies.looking, True),
            row("Shortcut: peeking", 1000, studies.looking, False),
        ],
    ),
    "Exceeded, by seed pairs": (
        (10, 20, 60),
        [row("The noise floor's `p95`", 1000, studies.noise_floor)],
    ),
    "Bell-shaped tools and shortcuts: wrong, by runs": (
        RUNS,
        [
            row("`mean_interval`, bell", 4000, studies.mean, "Bell"),
            row("`sd_interval`, bell", 4000, studies.sd, "Bell"),
            row("`prediction_interval`, bell", 4000, studies.next_run),
            row("Shortcut: `mean_interval`, 10% collapse", 2000, studies.mean, "10% collapse"),
            row("Shortcut: `sd_interval`, 10% collapse", 2000, studies.sd, "10% collapse"),
            row("Shortcut: Welch alone against 3 runs, 30% collapse", 1000, studies.welch_alone),
            row(
                "Shortcut: seeds only, read as covering rows",
                1000,
                studies.over_rows,
                "accuracy",
                "seeds",
            ),
            row("Shortcut: splits taken as independent", 400, studies.over_splits, 1e-9),
        ],
    ),
}


def header(title: str) -> str:
    columns = TABLES[title][0]
    names = [":".join(map(str, c)) if isinstance(c, tuple) else str(c) for c in columns]
    return f"| {title} | {' | '.join(names)} | Studies |\n|---|{'--:|' * (len(names) + 1)}"


if __name__ == "__main__":
    for title, (columns, rows) in TABLES.items():
        if not title.startswith(tuple(sys.argv[1:] or [""])):
            continue
        table = "\n".join([header(title), *(each.line(each.rates(columns)) for each in rows)])
        print(table, end="\n\n", flush=True)
        old_table = rf"\| {re.escape(title)} \|.*(\n\|.*)*"
        PAGE.write_text(re.sub(old_table, table, PAGE.read_text("utf-8")), "utf-8")
