"""A bundle's runs as files, and back again."""

import json
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from seedlab.evidence import models
from seedlab.evidence.capsules import Capsule, parse_capsule, read_capsule
from seedlab.evidence.storage import as_csv, as_json, as_npy, read_csv
from seedlab.runs.metrics import resolve_metrics
from seedlab.runs.predictions import Predictions
from seedlab.runs.remarks import Remark
from seedlab.runs.runs import Runs
from seedlab.runs.splits import SplitRecord

FORMAT_VERSION = 2
TRIALS = (1, 2)
MANIFEST = "manifest.json"


@dataclass(frozen=True)
class Bundle:
    capsule: Capsule
    trials: list[Runs]
    guesses: list[Any]  # per split, the constant guess: the training rows' class shares, or mean
    time: str
    format_version: int = FORMAT_VERSION

    @property
    def runs(self) -> Runs:
        return self.trials[0]


def file_names(capsule: Capsule) -> set[str]:
    """Everything that this capsule's bundle holds, apart from the manifest."""
    arrays = ["predicted", "probabilities"][: 1 + models.classifies(capsule.recipe.model)]
    per_trial = [
        "runs.csv",
        *(f"{a}-{k}.npy" for a in arrays for k in range(capsule.split.repeats)),
    ]
    shared = ["capsule.json", "design.json", "rows.csv", "record.json", "findings.json"]
    return {
        *shared,
        "figure.png",
        "report.html",
        *(f"trial-{t}/{n}" for t in TRIALS for n in per_trial),
    }


def run_files(bundle: Bundle) -> dict[str, bytes]:
    runs = bundle.runs
    first = runs.predictions[0]
    design = {
        "row_label": first.names.name,
        "classes": first.classes,
        "chance": bundle.guesses,
        "splits": [asdict(split) for split in runs.splits],
        "remarks": [asdict(remark) for remark in runs.carried_remarks],
        "warnings": runs.warnings,
    }
    rows = [
        pd.DataFrame({"split": k, "row": p.names, "truth": p.decode(p.truth), "group": p.groups})
        for k, p in runs.predictions.items()
    ]
    files = {"design.json": as_json(design), "rows.csv": as_csv(pd.concat(rows))}
    for number, trial in zip(TRIALS, bundle.trials, strict=True):
        files[f"trial-{number}/runs.csv"] = as_csv(trial.table)
        for k, stored in trial.predictions.items():
            files[f"trial-{number}/predicted-{k}.npy"] = as_npy(stored.predicted)
            if stored.probabilities is not None:
                files[f"trial-{number}/probabilities-{k}.npy"] = as_npy(stored.probabilities)
    return files


def read_bundle(folder: Path) -> Bundle:
    capsule = parse_capsule(read_capsule(folder / "capsule.json"))
    design, record = _json(folder / "design.json"), _json(folder / "record.json")
    classes = None if design["classes"] is None else pd.Index(design["classes"]).to_numpy()
    rows, trials = read_csv(folder / "rows.csv"), []
    for number in TRIALS:
        trial = folder / f"trial-{number}"
        predictions = {}
        for k in range(capsule.split.repeats):
            stored = _predictions(trial, k, rows, classes, design["row_label"])
            predictions[k] = replace(stored, in_time_order=bool(capsule.split.time))
        runs = Runs.assemble(
            _run_columns(trial / "runs.csv", capsule),
            resolve_metrics(capsule.metrics),
            predictions,
            part=capsule.split.score_on,
            splits=tuple(SplitRecord(**split) for split in design["splits"]),
            recipe=record["recipe"],
            environment=record["environment"],
            warnings=design.get("warnings"),
            carried_remarks=tuple(Remark(**remark) for remark in design.get("remarks", [])),
        )
        trials.append(runs)
    version = _json(folder / MANIFEST)["format_version"]
    return Bundle(capsule, trials, design["chance"], record["time"], version)


def _json(path: Path) -> Any:
    return json.loads(path.read_bytes())


def _run_columns(path: Path, capsule: Capsule) -> dict[str, Any]:
    table = read_csv(path)
    for name in table.columns.difference(["status", "error"]):
        whole = name not in capsule.metrics and table[name].str.isdigit().all()
        table[name] = table[name].replace("", "nan").astype(int if whole else float)
    # A missing column must not be filled in from the predictions, which would hide the loss.
    return {name: table[name].array for name in [*table, "status", *capsule.metrics]}


def _predictions(
    folder: Path, split: int, rows: pd.DataFrame, classes: Any, label: str
) -> Predictions:
    def array(name: str) -> np.ndarray:
        # Mapping first refuses a file whose header promises more than the file holds.
        return np.array(np.load(folder / f"{name}-{split}.npy", mmap_mode="r", allow_pickle=False))

    rows = rows[rows["split"] == str(split)]
    names = pd.Index(rows["row"], name=label)
    groups = rows["group"].astype(int).to_numpy() if (rows["group"] != "").all() else None
    if classes is None:
        return Predictions(
            names, rows["truth"].astype(float).to_numpy(), array("predicted"), groups=groups
        )
    positions = {str(name): k for k, name in enumerate(classes)}
    truth = np.array([positions[name] for name in rows["truth"]])
    return Predictions(names, truth, array("predicted"), array("probabilities"), classes, groups)
