"""The commands that write and check bundles. Each returns its exit status."""

import json
from pathlib import Path
from typing import Any

import seedlab
from seedlab.cli.output import show


def audit(seeds: list[str], metrics: list[str], **options: Any) -> int:
    if not all(seed.isdecimal() for seed in _split(seeds)):
        raise ValueError("--seeds takes how many seeds to use, or a list of whole numbers.")
    numbers = [int(seed) for seed in _split(seeds)]
    if numbers:
        options["seeds"] = numbers if len(numbers) > 1 else numbers[0]
    result = seedlab.audit(metrics=_split(metrics), **options)
    show(result)
    return 0 if result.verification else 1


def validate(capsule: str, data: str | None) -> int:
    valid = seedlab.validate(capsule, data=data)
    show(f"Valid: {valid.fits} fits in two trials, within the ceiling of {valid.max_fits}.")
    return 0


def repeat(capsule: str, output: str, data: str | None) -> int:
    result = seedlab.repeat(capsule, output, data=data)
    if result:
        show(f"{seedlab.summarize(seedlab.load_bundle(output))}\n")
        criterion = json.loads((Path(output) / "findings.json").read_bytes())["criterion"]
        if criterion:
            show("The criterion is met." if criterion["met"] else "The criterion is NOT met.")
    show(f"{result}\nReport: {(Path(output) / 'report.html').as_posix()}")
    return 0 if result else 1


def verify(bundle: str, against: str | None, tolerance: float) -> int:
    if against:
        result = seedlab.compare_bundles(bundle, against, tolerance=tolerance)
    else:
        result = seedlab.verify(bundle)
    show(result)
    return 0 if result else 1


def _split(values: list[str]) -> list[str]:
    return [part for value in values for part in value.split(",") if part]
