import hashlib
import json
import tempfile
from pathlib import Path
from typing import Any

import numpy as np

import seedlab

from . import Wrong, exercise, expect


@exercise
def exercise_1(answer: Any, capsule: dict[str, Any]) -> str:
    if not isinstance(answer, dict):
        raise Wrong("Expected the capsule itself, as a dictionary.")
    if answer.get("seeds") != list(range(20)):
        raise Wrong("Set seeds to list(range(20)). JSON can hold a list, but not a range.")
    for field in sorted((answer.keys() | capsule.keys()) - {"seeds", "max_fits"}):
        if answer.get(field) != capsule.get(field):
            raise Wrong(f"Leave {field} as it is in capsule.")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "larger.json"
        path.write_text(json.dumps(answer), encoding="utf-8")
        try:
            fits = seedlab.validate(path).fits
        except ValueError as error:
            raise Wrong(str(error)) from None
    return f"It validates, and its two trials would take {fits} fits."


@exercise
def exercise_2(answer: Any, forged: Path, manifest: dict[str, Any]) -> str:
    if not isinstance(answer, list | tuple | set) or not all(isinstance(n, str) for n in answer):
        raise Wrong("Expected a list of names, written as they are in the manifest.")
    hashes = manifest["files"]
    altered = {
        name
        for name in hashes
        if hashlib.sha256((forged / name).read_bytes()).hexdigest() != hashes[name]
    }
    if set(answer) == altered:
        return "The original hashes expose both edits."
    if not answer:
        raise Wrong("That finds nothing. Hash the files in forged, and use the original manifest.")
    if set(answer) == hashes.keys() - altered:
        raise Wrong("Those are the files that still match. List the others.")
    raise Wrong("Go through every name in manifest['files'], and keep those whose hash differs.")


@exercise
def exercise_3(answer: Any, studies: np.ndarray, our_range: int) -> str:
    ranges = np.ptp(studies, axis=1)
    share = np.mean(ranges >= our_range)
    expect(
        answer,
        share,
        "Expected a share between 0 and 1: studies whose range is at least ours, out of all.",
        (np.mean(ranges > our_range), "A range equal to ours passes too. Use >=."),
        (np.mean(np.ptp(studies, axis=0) >= our_range), "Each study is a row. Use axis=1."),
        (share * len(studies), "That is a count. Divide by the number of studies."),
        (share * 100, "That is a percentage. Give a share between 0 and 1."),
    )
    return "A rule drawn round one result need not hold for the next."
