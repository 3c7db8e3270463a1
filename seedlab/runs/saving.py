"""Runs as one .npz file of plain arrays and JSON, never pickle. See the formats page."""

import io
import json
import os
import uuid
import zipfile
from collections.abc import Mapping
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from seedlab.runs.metrics import FORMULAS, Metric
from seedlab.runs.predictions import Predictions
from seedlab.runs.remarks import Remark
from seedlab.runs.splits import SplitRecord
from seedlab.runs.wording import jsonable

FORMAT_VERSION = 1
PARTIAL = ".partial"
_AS_THEY_ARE = ("part", "new_rows", "recipe", "environment", "warnings")


def write_whole(path: Path, content: bytes, scratch: Path | None = None) -> None:
    """After a crash or a full disk, the file is either complete or as it was before."""
    partial = (scratch or path.parent) / f"{uuid.uuid4().hex}{PARTIAL}"
    try:
        with partial.open("xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def saved_files(folder: Path) -> list[Path]:
    return sorted(folder.glob("runs-*.npz"))


def add_file(folder: Path, attributes: Mapping[str, Any]) -> Path:
    """Write the attributes of a Runs as the folder's next file."""
    arrays: dict[str, Any] = {}
    parts = {attributes["part"]: attributes["predictions"], **attributes["other_parts"]}
    row_sets: list[dict[str, Any]] = []
    for part, by_split in parts.items():
        for split, stored in by_split.items():
            numeric = {"truth": stored.truth, "groups": stored.groups, **stored.arrays}
            arrays |= {f"{len(row_sets)}-{k}": v for k, v in numeric.items() if v is not None}
            row_sets.append({"part": part, "split": split, **_describe_rows(stored)})
    header = {name: attributes[name] for name in _AS_THEY_ARE} | {
        "format_version": FORMAT_VERSION,
        "table": attributes["table"].to_dict("list"),
        "metrics": [
            [m.name, m.higher_is_better, m.formula] for m in attributes["metrics"].values()
        ],
        "splits": [asdict(split) for split in attributes["splits"]],
        "remarks": [asdict(remark) for remark in attributes["carried_remarks"]],
        "rows": row_sets,
    }
    text = json.dumps(jsonable(header), default=str).encode()
    buffer = io.BytesIO()
    np.savez(buffer, header=np.frombuffer(text, np.uint8), **arrays)
    path = folder / f"runs-{uuid.uuid1().time:016x}.npz"  # so that names sort by time
    write_whole(path, buffer.getvalue())
    return path


def read_file(path: Path) -> dict[str, Any]:
    """Return the arguments of Runs.assemble."""
    try:
        with path.open("rb") as file:
            arrays = dict(np.load(file, allow_pickle=False))
        header = json.loads(arrays.pop("header").tobytes())
        if header["format_version"] <= FORMAT_VERSION:
            return _arguments(header, arrays)
    except (ValueError, LookupError, TypeError, EOFError, zipfile.BadZipFile):
        raise ValueError(f"{path} is damaged; move it away to use the other files.") from None
    raise ValueError(f"{path} comes from a newer seedlab; upgrade to open it.")


def _describe_rows(stored: Predictions) -> dict[str, Any]:
    described = {"names": stored.names, "label": stored.names.name, "classes": stored.classes}
    return described | {"in_time_order": stored.in_time_order}


def _arguments(header: dict[str, Any], arrays: dict[str, Any]) -> dict[str, Any]:
    parts: dict[Any, dict[int, Predictions]] = {}
    for k, rows in enumerate(header["rows"]):
        own = {name.partition("-")[2]: a for name, a in arrays.items() if name.startswith(f"{k}-")}
        names = pd.Index(rows["names"], name=rows["label"])
        classes = None if rows["classes"] is None else pd.Index(rows["classes"]).to_numpy()
        stored = Predictions(names, classes=classes, in_time_order=rows["in_time_order"], **own)
        parts.setdefault(rows["part"], {})[rows["split"]] = stored
    metrics = {}
    for name, higher, formula in header["metrics"]:
        known = FORMULAS[formula] if formula else Metric(name)
        metrics[name] = replace(known, name=name, higher_is_better=higher)
    return {name: header[name] for name in _AS_THEY_ARE} | {
        "columns": header["table"],
        "metrics": metrics,
        "predictions": parts.pop(header["part"], {}),
        "other_parts": parts,
        "splits": tuple(SplitRecord(**split) for split in header["splits"]),
        "carried_remarks": tuple(Remark(**remark) for remark in header["remarks"]),
    }
