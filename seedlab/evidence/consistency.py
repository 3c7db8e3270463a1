"""Recompute what a bundle states. This catches edits that a rewritten manifest would hide."""

import json
import re
from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path
from typing import Any

import numpy as np

from seedlab.evidence.bundles import TRIALS, Bundle
from seedlab.evidence.findings import findings, largest_gap
from seedlab.evidence.records import record as make_record
from seedlab.runs.predictions import Predictions
from seedlab.runs.wording import flatten, listing

_NOT_SHOWN_BY_A_BUNDLE = ("Independently reproduced", "Reviewed by a person", "Archived")


def run_problems(bundle: Bundle) -> Iterator[str]:
    capsule, part = bundle.capsule, bundle.capsule.split.score_on
    declared = [(k, seed) for k in range(capsule.split.repeats) for seed in capsule.seeds]
    for trial, runs in zip(TRIALS, bundle.trials, strict=True):
        table = runs.table.assign(split=runs.table.get("split", 0))
        if list(zip(table["split"], table["seed"], strict=True)) != declared:
            odd = sorted(set(capsule.seeds) ^ set(table["seed"]))
            yield f"Trial {trial} does not hold exactly the declared seeds" + (
                f": see {listing(odd)}." if odd else "."
            )
            return
        for k, stored in runs.predictions.items():
            shape = (
                table.query("split == @k and status == 'ok'").shape[0],
                runs.splits[k].size(part),
            )
            if stored.predicted.shape != shape or len(stored.truth) != shape[1]:
                yield f"Trial {trial} does not hold one prediction per finished run and row."
                return
            if not _labels_follow(stored):
                yield f"Trial {trial} has labels that do not follow from its probabilities."
        recomputed = runs.on(part).finished
        for name in capsule.metrics:
            wrong = ~np.isclose(runs.finished[name], recomputed[name], rtol=1e-12, atol=1e-12)
            if wrong.any():
                seeds = listing(list(recomputed["seed"][wrong]))
                yield f"Trial {trial}: {name} does not follow from the predictions: seed {seeds}."
    if largest_gap(*bundle.trials) != 0:
        yield "The two trials do not agree."


def _labels_follow(stored: Predictions) -> bool:
    probabilities = stored.probabilities
    if probabilities is None:
        return True
    chosen = np.take_along_axis(probabilities, stored.predicted[:, :, None], axis=2)[:, :, 0]
    return np.allclose(chosen, probabilities.max(axis=2)) and np.allclose(probabilities.sum(2), 1)


def _reads_as(text: str, value: Any) -> bool:
    """Whether a figure in the report is the value, rounded to however many digits it shows."""
    if isinstance(value, bool):
        return text == ("yes" if value else "no")
    if not re.fullmatch(r"-?[\d,]+(\.\d+)?(e[-+]\d+)?", text):
        return value is None or bool(np.isnan(value))
    shown = Decimal(text.replace(",", ""))
    last_digit = 10.0 ** int(shown.as_tuple().exponent)
    # So few digits that 0.51 passes as 1 are no rounding.
    slack = min(last_digit / 2, 0.05 * abs(value or 0)) + 1e-12
    return value is not None and abs(float(shown) - value) <= slack * (1 + 1e-9)


def _contradictions(bundle: Bundle, stored: dict[str, Any]) -> Iterator[str]:
    capsule, splits, expected = bundle.capsule, bundle.runs.splits, make_record(bundle.runs)
    if (stored["data"], stored["evaluation"]) != (expected.data, expected.evaluation):
        yield "record.json describes other data or splits than design.json and the capsule."
    recorded = {
        path.rpartition("__")[2]: v
        for path, v in stored["recipe"].items()
        if path.startswith("model__")
    }
    same_settings = all(
        recorded.get(key) == value for key, value in capsule.recipe.settings.items()
    )
    if not same_settings or capsule.recipe.model not in str(stored["recipe"]):
        yield "capsule.json declares another recipe than record.json holds."
    for k, split in enumerate(splits):
        rows = np.array([split.train, split.validation, split.test])
        by_row = not (capsule.split.group or capsule.split.time)
        wrong_sizes = by_row and np.abs(rows - rows.sum() * np.array(capsule.split.sizes)).max() > 2
        if wrong_sizes or split.seed != (None if capsule.split.time else capsule.split.seed + k):
            yield "capsule.json declares another split than design.json holds."


def stated_problems(folder: Path, bundle: Bundle) -> Iterator[str]:
    found = findings(bundle)
    record = json.loads((folder / "record.json").read_bytes())
    yield from _misstated(
        "findings.json", json.loads((folder / "findings.json").read_bytes()), found
    )
    yield from _misstated(
        "record.json", record, {"results": found["summary"], "seeds": bundle.capsule.seeds}
    )
    yield from _contradictions(bundle, record)
    yield from _report_problems((folder / "report.html").read_text("utf-8"), bundle, found)


def _misstated(file: str, stated: dict[str, Any], truth: dict[str, Any]) -> Iterator[str]:
    stated = flatten(stated)
    for key, value in flatten(truth).items():
        close = isinstance(value, float) and np.isclose(stated.get(key) or 0, value, 1e-9, 1e-12)
        if not close and stated.get(key) != value:
            yield f"{file}: {key} is {stated.get(key)}, but the runs give {value}."


def _report_problems(page: str, bundle: Bundle, found: dict[str, Any]) -> Iterator[str]:
    admissions = [f"{claim} <b>No</b>" for claim in _NOT_SHOWN_BY_A_BUNDLE]
    if bundle.capsule.criterion:
        admissions.append(f"<b>{bundle.capsule.criterion.fixed}</b>")
    if not all(text in page for text in admissions):
        yield "report.html claims stronger evidence than the bundle holds."
    runs = bundle.runs.table[bundle.capsule.metrics].to_dict("index")
    numbers = flatten(found | {"run": runs})
    shown = re.findall(r'<data value="([^"]*)">([^<]*)</data>', page)
    wrong = {key for key, text in shown if key not in numbers or not _reads_as(text, numbers[key])}
    required = {key for key in numbers if key.startswith(("run.", "summary."))}
    absent = {key for key in required - dict(shown).keys() if numbers[key] is not None}
    if wrong | absent:
        yield f"report.html does not show what the runs give for {listing(sorted(wrong | absent))}."
