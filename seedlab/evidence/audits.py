"""From a table and a target to a capsule, and on to its bundle."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import pandas as pd

from seedlab.analyses.disagreement import disagreement
from seedlab.analyses.summary import summarize
from seedlab.analyses.variance import variance_components
from seedlab.evidence.bundles import read_bundle
from seedlab.evidence.capsules import MOST_FITS, parse_capsule
from seedlab.evidence.experiments import prepare
from seedlab.evidence.findings import findings, first_split
from seedlab.evidence.repeating import write_bundle
from seedlab.evidence.storage import as_json, sha256
from seedlab.evidence.verification import Verification
from seedlab.reading.columns import read_labelled_rows, role, target_values
from seedlab.reading.sheets import Sheet
from seedlab.runs.remarks import Remark
from seedlab.runs.runs import Runs
from seedlab.runs.table_checks import holds_classes
from seedlab.runs.wording import Result, count, listing, number, suggest

_NETWORK = {
    "hidden_layer_sizes": [64],
    "learning_rate_init": 0.01,
    "batch_size": 64,
    "early_stopping": True,
    "validation_fraction": 0.2,
    "n_iter_no_change": 15,
}
_BOOSTING = {"max_features": 0.5, "min_samples_leaf": 10, "learning_rate": 0.05}
# Per ready model: the estimator and its settings for classification, then for regression.
READY: dict[str, list[tuple[str, dict[str, Any]]]] = {
    "forest": [
        ("RandomForestClassifier", {"n_estimators": 60, "min_samples_leaf": 2}),
        ("RandomForestRegressor", {"n_estimators": 60, "min_samples_leaf": 3, "max_features": 0.5}),
    ],
    "network": [("Network", _NETWORK), ("MLPRegressor", _NETWORK)],
    "boosting": [
        ("HistGradientBoostingClassifier", _BOOSTING),
        ("HistGradientBoostingRegressor", _BOOSTING),
    ],
    "linear": [("LogisticRegression", {"max_iter": 1000}), ("Ridge", {})],
}
_ROWS_PER_TREE = 10_000  # keeps a forest's time in step with a large table
_UNUSED = {
    "identifier": "identifier, not used",
    "date": "date, not used (see `time`)",
    "constant": "constant, not used",
}


@dataclass(frozen=True, eq=False, repr=False)
class Audit(Result):
    """The ``runs``, the role of each of the ``columns``, and a constant ``guess``'s scores."""

    runs: Runs
    columns: dict[str, str]
    guess: dict[str, float]
    verification: Verification
    report: Path

    @property
    def chance(self) -> dict[str, float]:
        """The same as ``guess``."""
        return self.guess

    @property
    def sentence(self) -> str:
        runs, split = self.runs, self.runs.splits[0]
        by_role = pd.Series(list(self.columns)).groupby(list(self.columns.values()), sort=False)
        summary = summarize(replace(runs, carried_remarks=())).drop(columns="median")
        summary["chance"] = pd.Series(self.guess, dtype=float)
        lines = [
            *(f"{role}: {listing(list(names), 100)}" for role, names in by_role),
            *map(str, runs.carried_remarks),
            f"\n{split.train:,} training, {split.validation:,} validation and {split.test:,} test "
            f"rows ({split.method}). {count(len(runs), 'run')}, scored on the {runs.part} rows.\n",
            f"{summary}\n",
        ]
        metric, scores = runs.metric(), runs.scores()
        if (scores.mean() - self.guess[metric.name]) * (1 if metric.higher_is_better else -1) <= 0:
            lines.append(
                f"No better than a constant guess, which scores {number(self.guess[metric.name])}."
            )
        if len(first_split(runs).finished) > 1:
            lines.append(replace(disagreement(first_split(runs)), remarks=[]).sentence)
            if runs.n_splits > 1 and not runs.failed:
                lines.append(variance_components(runs).sentence)
        failure = [] if self.verification else [self.verification.sentence]
        return "\n".join([*lines, *failure, f"Report: {self.report.as_posix()}"])


def audit(
    data: str | Path,
    target: str,
    output: str | Path,
    *,
    model: str = "forest",
    seeds: int | Sequence[int] = 10,
    metrics: Sequence[str] = (),
    task: str | None = None,
    group: str | None = None,
    group_cut: str | None = None,
    time: str | None = None,
    drop: Sequence[str] = (),
    numbers: Sequence[str] = (),
    categories: Sequence[str] = (),
    splits: int = 1,
    test: bool = False,
) -> Audit:
    """Audit a ready model on a CSV or .xlsx file, and write the bundle into ``output``.

    The options are those of ``seedlab audit``, which the command-line page describes. ``seeds``
    is how many to use, or a list of them.
    """
    if model not in READY:
        raise ValueError(f"There is no ready model {model!r}; {suggest(model, READY)}")
    if task not in (None, "classification", "regression"):
        raise ValueError(f"task is {task!r}; choose 'classification' or 'regression'.")
    n_seeds = seeds if isinstance(seeds, int) else len(seeds)
    if not 4 <= 2 * n_seeds * splits <= MOST_FITS or n_seeds < 2:
        raise ValueError(
            f"An audit needs 2 seeds or more, and at most {MOST_FITS // 2:,} seeds × splits."
        )
    sheet, _ = read_labelled_rows(data, target)
    target, group, time = (
        sheet.column(target),
        group and sheet.column(group),
        time and sheet.column(time),
    )
    classify = (
        holds_classes(target_values(sheet, target)) if task is None else task == "classification"
    )
    given = {sheet.column(name): "category" for name in _names(categories)}
    given |= {sheet.column(name): "number" for name in _names(numbers)}
    given |= {sheet.column(name): "dropped" for name in _names(drop)}
    given |= {name: use for name, use in [(group, "group"), (time, "time")] if name}
    given[target] = "target (classification)" if classify else "target (regression)"
    roles = {name: given.get(name) or role(sheet, name) for name in sheet.cells}

    def having(*wanted: str) -> list[str]:
        return [name for name, found in roles.items() if found in wanted]

    if not having("number", "category"):
        raise ValueError(f"{sheet.name} has no column left to learn from; their roles are {roles}.")
    naming = [name for name in having("identifier", "group", "time") if sheet.cells[name].is_unique]
    estimator, settings = READY[model][0 if classify else 1]
    if model == "forest" and 0.6 * len(sheet.cells) > 2 * _ROWS_PER_TREE:
        settings = settings | {"max_samples": _ROWS_PER_TREE}
    usual = ["balanced_accuracy", "log_loss"] if classify else ["mean_absolute_error", "r2"]
    capsule = {
        "format_version": 2,
        "question": f"How much does the seed change a {model} model of {target}?",
        "data": {
            "file": _relative(Path(data), Path(output)),
            "sha256": sha256(Path(data)),
            "target": target,
            "id": naming[0] if naming else None,
            "numbers": having("number"),
            "categories": having("category"),
        },
        "split": {
            "seed": 0,
            "sizes": [0.6, 0.2, 0.2],
            "repeats": splits,
            "group": group,
            "group_cut": group_cut,
            "time": time,
            "score_on": "test" if test else "validation",
        },
        "recipe": {"model": estimator, "settings": settings},
        "seeds": list(range(seeds) if isinstance(seeds, int) else seeds),
        "metrics": _names(metrics) or usual,
        "criterion": None,
        "supported_claims": [
            "How much this recipe's scores and predictions vary between seeds, on these rows."
        ],
        "unsupported_claims": ["That this recipe is the best for the task, or fit to deploy."],
        "limitations": [
            "The settings were not tuned, and nothing here checks the features for leakage.",
        ],
        "max_fits": 2 * n_seeds * splits,
    }
    text = as_json(capsule)
    experiment = prepare(parse_capsule(text), Path(data))
    cautions = _cautions(sheet, having("number", "category"), having("identifier"), bool(group))
    experiment.remarks.extend(Remark("caution", text) for text in cautions)
    verification = write_bundle(text, experiment, Path(output))
    bundle = read_bundle(Path(output))
    columns = {name: _UNUSED.get(found, found) for name, found in roles.items()}
    columns |= {
        name: "identifier, names the rows" for name in naming[:1] if roles[name] == "identifier"
    }
    return Audit(
        bundle.runs,
        columns,
        findings(bundle)["chance"],
        verification,
        Path(output) / "report.html",
    )


def _cautions(
    sheet: Sheet, features: list[str], identifiers: list[str], grouped: bool
) -> list[str]:
    notes = []
    if missing := sheet.cells[features].isna().sum().sum():
        notes.append(f"{count(missing, 'missing cell')}, handled inside the pipeline.")
    repeating = [name for name in identifiers if sheet.cells[name].dropna().duplicated().any()]
    if repeating and not grouped:
        notes.append(f"{repeating[0]!r} repeats. If its rows belong together, pass it as `group`.")
    return notes


def _names(names: Sequence[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def _relative(data: Path, output: Path) -> str:
    """A bundle gets shared, so it should not reveal where the data is kept."""
    near = data.resolve().parent in output.resolve().parents
    return Path(os.path.relpath(data.resolve(), output.resolve())).as_posix() if near else data.name
