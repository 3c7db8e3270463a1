"""Run a capsule twice and write the bundle."""

import hashlib
import subprocess
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np

from seedlab.evidence.bundles import FORMAT_VERSION, MANIFEST, Bundle, run_files
from seedlab.evidence.experiments import Experiment, open_capsule
from seedlab.evidence.findings import findings
from seedlab.evidence.output_folder import check_nothing_changed, claimed
from seedlab.evidence.records import record
from seedlab.evidence.reports import figure_png, report_html
from seedlab.evidence.storage import as_json, put
from seedlab.evidence.trials import run_trial
from seedlab.evidence.verification import Verification, verify


def repeat(
    capsule: str | Path, output: str | Path, *, data: str | Path | None = None
) -> Verification:
    """Run a capsule's experiment twice, in two processes, and write a bundle into ``output``.

    ``output`` must be new or empty. If the run is interrupted, the same call carries on from the
    runs that had finished. Returns the new bundle's verification.
    """
    return write_bundle(*open_capsule(capsule, data), Path(output))


def write_bundle(text: bytes, experiment: Experiment, folder: Path) -> Verification:
    with claimed(folder, text, experiment.capsule) as start:
        with _second_trial(experiment, folder):
            first = run_trial(experiment, folder, 1)
            figure = figure_png(first)  # while the second trial, which started later, catches up
        trials = []
        for runs in (first, run_trial(experiment, folder, 2)):  # the second is all saved by now
            trials.append(
                replace(runs, environment=start["environment"]).remarked(*experiment.remarks)
            )
        guesses = [_guess(experiment, split.train.y) for split in experiment.splits]
        bundle = Bundle(experiment.capsule, trials, guesses, start["time"])
        entry = replace(record(bundle.runs, experiment.capsule.question), time=bundle.time)
        files = run_files(bundle) | {
            "capsule.json": text,
            "record.json": as_json(asdict(entry)),
            "findings.json": as_json(findings(bundle)),
            "figure.png": figure,
            "report.html": report_html(bundle, figure).encode(),
        }
        for name, content in files.items():
            put(folder, name, content)
        hashes = {name: hashlib.sha256(files[name]).hexdigest() for name in sorted(files)}
        put(folder, MANIFEST, as_json({"format_version": FORMAT_VERSION, "files": hashes}))
    return verify(folder)


@contextmanager
def _second_trial(experiment: Experiment, folder: Path) -> Iterator[None]:
    """Start the second trial in a new process, and wait for it on the way out."""
    # -P keeps a stray file in the working directory from being imported in place of a library.
    command = [sys.executable, "-P", "-m", f"{__package__}.trials", folder, experiment.data_file]
    pipe = subprocess.PIPE
    with subprocess.Popen(list(map(str, command)), stdin=pipe, stderr=pipe) as second:
        assert second.stderr
        errors = ThreadPoolExecutor(1).submit(second.stderr.read)  # a full pipe would stall it
        try:
            yield
            if second.wait():
                check_nothing_changed(folder, experiment.data_file)
                cause = errors.result().decode(errors="replace").strip().rpartition("\n")[2]
                raise OSError(f"The second trial stopped; run the same again to carry on. {cause}")
        finally:
            second.kill()


def _guess(experiment: Experiment, y: Any) -> Any:
    classes = experiment.classes
    return np.mean(y) if classes is None else [np.mean(y == label) for label in classes]
