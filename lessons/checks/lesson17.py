import hashlib
import json
import tempfile
from pathlib import Path
from typing import Any

from sklearn.datasets import load_wine
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import seedlab

from . import Wrong, expect


def exercise_1(answer: Any, capsule: dict[str, Any]) -> str:
    if not isinstance(answer, dict):
        raise Wrong("Give the capsule itself, as a dictionary.")
    if answer.get("seeds") != list(range(20)):
        raise Wrong("Set seeds to list(range(20)). JSON can hold a list, but not a range.")
    for field in sorted((answer.keys() | capsule.keys()) - {"seeds", "max_fits"}):
        if answer.get(field) != capsule.get(field):
            raise Wrong(f"Leave {field} as it is in capsule.")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "larger.json"
        path.write_text(json.dumps(answer), encoding="utf-8")
        return f"It is valid, and its two trials would take {_fits(path)} fits."


def exercise_2(answer: Any, forged: Path, manifest: dict[str, Any]) -> str:
    if not isinstance(answer, list | tuple | set) or not all(isinstance(n, str) for n in answer):
        raise Wrong("Give a list of names, written as they are in the manifest.")
    hashes = manifest["files"]
    altered = {
        name
        for name in hashes
        if hashlib.sha256((forged / name).read_bytes()).hexdigest() != hashes[name]
    }
    if set(answer) == altered:
        return "Those are the files that no longer match their original hashes."
    if not answer:
        raise Wrong("That finds nothing. Hash the files in forged, and use the original manifest.")
    if set(answer) == hashes.keys() - altered:
        raise Wrong("Those are the files that still match. List the others.")
    raise Wrong("Go through every name in manifest['files'], and keep those whose hash differs.")


def exercise_3(answer: Any, capsule: dict[str, Any]) -> str:
    match answer:
        case (str() | Path() as path, seedlab.Runs() as runs):
            _fits(Path(path))
        case _:
            raise Wrong("Give a pair: the path of your saved capsule, and what sweep returned.")
    declared, wine = json.loads(Path(path).read_bytes()), load_wine(as_frame=True)
    data = declared["data"]
    if data["target"] != "target" or data.get("numbers") != wine.feature_names:
        raise Wrong("In data, name 'target' as the target, and the other wine columns as numbers.")
    for field in ["split", "recipe", "seeds", "metrics"]:
        if declared[field] != capsule[field]:
            raise Wrong(f"Leave {field} as it is in capsule.")
    if declared.get("criterion") != capsule["criterion"] | {"fixed": "beforehand"}:
        raise Wrong("Keep the same criterion, and mark it as fixed 'beforehand'.")
    for field in ["question", "limitations"]:
        if declared[field] == capsule[field]:
            raise Wrong(f"Rewrite {field}, which is still about the two moons.")
    if not set(capsule["metrics"]) <= set(runs.metrics):
        raise Wrong("Give sweep the capsule's metrics.")
    split = seedlab.freeze_split(wine.data, wine.target, **capsule["split"])
    recipe = make_pipeline(StandardScaler(), seedlab.Network(**capsule["recipe"]["settings"]))
    expect(
        runs.scores("log_loss"),
        seedlab.sweep(recipe, split, capsule["seeds"]).scores("log_loss"),
        "Sweep the wines with the capsule's split, recipe and seeds, and scale the features.",
    )
    return "The capsule is valid, and your runs have the log losses of the study that it declares."


def _fits(path: Path) -> int:
    try:
        return seedlab.validate(path).fits
    except ValueError as error:
        raise Wrong(f"seedlab.validate refuses it. {error}") from None
