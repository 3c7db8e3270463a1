"""From a list of fits to Runs, and back again."""

import inspect
import warnings
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from seedlab.runs.assembly import BySplit
from seedlab.runs.metrics import Metric
from seedlab.runs.predictions import Predictions
from seedlab.runs.runs import Runs
from seedlab.sweeping.fitting import Fit

Rows = Mapping[Any, Mapping[int, Predictions]]  # per part, then per split. The first is scored.


def gather(fits: Sequence[Fit], metrics: dict[str, Metric], rows: Rows, **details: Any) -> Runs:
    columns: dict[str, list] = {}
    if len(details.get("splits", ())) > 1:
        columns["split"] = [fit.split for fit in fits]
    columns["seed"] = [fit.seed for fit in fits]
    columns["error"] = [fit.error for fit in fits]
    if any(pd.notna(fit.epochs) for fit in fits):
        columns["epochs"] = [fit.epochs for fit in fits]
    for name, metric in metrics.items():
        if not metric.has_formula:
            columns[name] = [fit.scores.get(name) for fit in fits]

    parts = {part: _predictions(fits, part, rows[part]) for part in rows}
    part = next(iter(parts), None)
    scored = parts.pop(part, {})
    warned = [sorted(message for _, message in fit.warnings) for fit in fits]
    return Runs.assemble(
        columns, metrics, scored, part=part, other_parts=parts, warnings=warned, **details
    )


def _predictions(fits: Sequence[Fit], part: Any, rows: Mapping[int, Predictions]) -> BySplit:
    outputs: dict[int, list] = {fit.split: [] for fit in fits}
    for fit in fits:
        if not fit.error:
            outputs[fit.split].append(fit.outputs[part])
    return {split: rows[split].holding(outputs[split]) for split in sorted(outputs)}


def as_fits(runs: Runs) -> list[Fit]:
    fits, finished_so_far = [], Counter[int]()
    for position, row in enumerate(runs.table.to_dict("records")):
        fit = Fit(row["seed"], row.get("split", 0), epochs=row.get("epochs"), source=runs)
        fit.scores = {name: row[name] for name in runs.metrics}
        if runs.warnings:
            fit.warnings = {(UserWarning, message) for message in runs.warnings[position]}
        if row["status"] == "ok":
            place = finished_so_far[fit.split]
            finished_so_far[fit.split] += 1
            for part, by_split in runs.parts.items():
                fit.outputs[part] = {n: a[place] for n, a in by_split[fit.split].arrays.items()}
        else:
            fit.error = row.get("error") or "failed"
        fits.append(fit)
    return fits


def join(pieces: Sequence[Runs]) -> Runs:
    """The pieces of one sweep as a whole. A run that is in two of them counts once."""
    if len(pieces) == 1:
        return pieces[0]
    fits = {fit.key: fit for piece in pieces for fit in as_fits(piece)}
    metrics: dict[str, Metric] = {}
    rows: dict[Any, BySplit] = {}
    for piece in [each for each in pieces if each.ok.any()] or pieces:
        metrics |= piece.metrics
    for piece in pieces:
        for part, by_split in piece.parts.items():
            rows.setdefault(part, {}).update(by_split)
    last = pieces[-1]
    return gather(list(fits.values()), metrics, rows, splits=last.splits, recipe=last.recipe)


def warn_once(fits: Sequence[Fit]) -> None:
    """Repeat each warning from the runs once, with how many runs raised it."""
    counts = Counter(caught for fit in fits for caught in fit.warnings)
    for (category, message), n in sorted(counts.items(), key=str):
        if inspect.isfunction(category.__init__):  # it may want more than a message
            category = UserWarning
        warnings.warn(f"In {n} of {len(fits)} runs: {message}", category, stacklevel=4)


def check_any_finished(runs: Runs) -> Runs:
    if not runs.ok.any():
        raise ValueError(f"Every run failed; fix the recipe or the data. {runs.table['error'][0]}")
    return runs
