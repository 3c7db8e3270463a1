"""From a table and a target to a capsule, and on to its bundle."""

import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from seedlab.analyses.disagreement import disagreement
from seedlab.analyses.summary import summarize
from seedlab.analyses.variance import variance_components
from seedlab.evidence.bundles import read_bundle
from seedlab.evidence.capsules import MOST_FITS, parse_capsule
from seedlab.evidence.experiments import Experiment, prepare
from seedlab.evidence.findings import first_split
from seedlab.evidence.headline import Headline, guessing, headline, weight_of_one_row
from seedlab.evidence.ready_models import ready_recipe
from seedlab.evidence.repeating import write_bundle
from seedlab.evidence.reports import is_full_grid
from seedlab.evidence.storage import as_json, sha256
from seedlab.evidence.table_cautions import CERTAIN, class_counts
from seedlab.evidence.verification import Verification
from seedlab.reading.columns import read_labelled_rows, role, target_values
from seedlab.reading.sheets import Sheet
from seedlab.runs.metrics import default_metrics
from seedlab.runs.remarks import Remark
from seedlab.runs.runs import Runs
from seedlab.runs.table_checks import holds_classes
from seedlab.runs.wording import Result, count, listing

Names = Sequence[str]
_FEATURES = ("number", "category")
_SIZES = [0.6, 0.2, 0.2]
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
    headline: Headline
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
        summary = summarize(runs).drop(columns="mean")
        summary["guess"] = pd.Series(self.guess, dtype=float)
        lines = [
            *(f"{role}: {listing(list(names), 100)}" for role, names in by_role),
            f"\n{split.train:,} training, {split.validation:,} validation and {split.test:,} test "
            f"rows ({split.method}). {count(len(runs), 'run')}, scored on the {runs.part} rows.\n",
            f"{summary}\n",
            self.headline.quote,
            self.headline.against_a_guess,
        ]
        if first_split(runs).ok.sum() > 1:
            lines.append(disagreement(first_split(runs)).finding)
        if is_full_grid(runs):
            lines.append(variance_components(runs).sentence)
        if not self.verification:
            lines.append(self.verification.sentence)
        return "\n".join([*filter(None, lines), f"Report: {self.report.as_posix()}"])


def audit(
    data: str | Path,
    target: str,
    output: str | Path,
    *,
    model: str = "forest",
    seeds: int | Sequence[int] = 10,
    metrics: Names = (),
    task: str | None = None,
    id: str | None = None,
    group: str | None = None,
    group_cut: str | None = None,
    time: str | None = None,
    drop: Names = (),
    numbers: Names = (),
    categories: Names = (),
    spellings: str | None = None,
    splits: int = 1,
    test: bool = False,
) -> Audit:
    """Audit a ready model on a CSV or .xlsx file, and write the bundle into ``output``.

    The options are those of ``seedlab audit``, which the command-line page describes. ``seeds``
    is how many to use, or a list of them.
    """
    if task not in (None, "classification", "regression"):
        raise ValueError(f"task is {task!r}; choose 'classification' or 'regression'.")
    seeds = range(seeds) if isinstance(seeds, int) else seeds
    if len(seeds) < 2 or not 0 < 2 * len(seeds) * splits <= MOST_FITS:
        raise ValueError(
            f"An audit needs 2 seeds or more, and at most {MOST_FITS // 2:,} seeds × splits."
        )
    sheet = read_labelled_rows(data, target)
    target = sheet.column(target)
    id, group, time = (name and sheet.column(name) for name in (id, group, time))
    classify = task == "classification"
    if task is None:
        classify = holds_classes(target_values(sheet, target, spellings))
    n_classes = sheet.cells[target].nunique() if classify else 0
    given = {sheet.column(name): "category" for name in _names(categories)}
    given |= {sheet.column(name): "number" for name in _names(numbers)}
    given |= {sheet.column(name): "dropped" for name in _names(drop)}
    given |= {name: use for name, use in [(id, "id"), (group, "group"), (time, "time")] if name}
    given[target] = "target (classification)" if classify else "target (regression)"
    roles = {name: given.get(name) or role(sheet, name) for name in sheet.cells}

    def having(*wanted: str) -> list[str]:
        return [name for name, found in roles.items() if found in wanted]

    if not having(*_FEATURES):
        raise ValueError(f"{sheet.name} has no column left to learn from; their roles are {roles}.")
    capsule = {
        "format_version": 2,
        "question": f"How much does the seed change a {model} model of {target}?",
        "data": {
            "file": _relative(Path(data), Path(output)),
            "sha256": sha256(Path(data)),
            "target": target,
            "id": id,
            "numbers": having("number"),
            "categories": having("category"),
            "spellings": spellings,
        },
        "split": {
            "seed": 0,
            "sizes": _SIZES,
            "repeats": splits,
            "group": group,
            "group_cut": group_cut,
            "time": time,
            "copies_by": _describing_columns(sheet, roles),
            "score_on": "test" if test else "validation",
        },
        "recipe": ready_recipe(model, n_classes, _SIZES[0] * len(sheet.cells)),
        "seeds": list(seeds),
        "metrics": _names(metrics) or default_metrics(classify, has_probabilities=True),
        "criterion": None,
        "supported_claims": [
            "How much this recipe's scores and predictions vary between seeds, on these rows."
        ],
        "unsupported_claims": ["That this recipe is the best for the task, or fit to deploy."],
        "limitations": ["The settings were not tuned, and most kinds of leak would go unnoticed."],
        "max_fits": 2 * len(seeds) * splits,
    }
    text = as_json(capsule)
    experiment = prepare(parse_capsule(text), Path(data))
    _refuse_if_meaningless(experiment, vouched_for=[*given, *(having(*_FEATURES) if group else [])])
    for name in [] if group else having("identifier"):
        if sheet.cells[name].dropna().duplicated().any():
            advice = f"{name!r} repeats. If its rows belong together, pass it as `group`."
            experiment.remarks.append(Remark("caution", advice))

    verification = write_bundle(text, experiment, Path(output))
    bundle = read_bundle(Path(output))
    guess = guessing(bundle.runs, bundle.guesses)
    assert guess is not None
    return Audit(
        bundle.runs,
        {name: _UNUSED.get(found, found) for name, found in roles.items()},
        guess.table[list(guess.metrics)].mean().to_dict(),
        headline(bundle.runs, guess),
        verification,
        Path(output) / "report.html",
    )


def _describing_columns(sheet: Sheet, roles: dict[str, str]) -> list[str]:
    """Dropped features count too, so that dropping one leaves the split as it was."""
    names = []
    for name, found in roles.items():
        with suppress(ValueError):  # a column may have been dropped because it is unreadable
            if (role(sheet, name) if found == "dropped" else found) in _FEATURES:
                names.append(name)
    return names


def _refuse_if_meaningless(experiment: Experiment, vouched_for: list[str]) -> None:
    for name, strength in experiment.identifying.items():
        if strength >= CERTAIN and name not in vouched_for:
            raise ValueError(
                f"{name!r} tells rows or people apart, and predicts the target on its own. Pass it "
                "as `drop` if it is an identifier or a leak, as `group` if it names people, or as "
                "`numbers` or `categories` if it is a real feature."
            )
    split, classify = experiment.splits[0], experiment.classes is not None
    scored = getattr(split, experiment.capsule.split.score_on).y
    if weight_of_one_row(scored, classify) >= 0.25:
        y = pd.concat([split.train.y, split.validation.y, split.test.y])
        counts = f" {class_counts(y, scored)}" if classify else ""
        raise ValueError(
            f"Too few rows for a score: {count(len(scored), 'row')} would be scored.{counts} "
            "Add rows, or merge the rarest classes."
        )


def _names(names: Names) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def _relative(data: Path, output: Path) -> str:
    """A bundle gets shared, so it should not reveal where the data is kept."""
    near = data.resolve().parent in output.resolve().parents
    return Path(os.path.relpath(data.resolve(), output.resolve())).as_posix() if near else data.name
