"""Run a capsule twice and write the bundle."""

import hashlib
import json
import re
import subprocess
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import asdict, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import numpy as np

from seedlab.evidence.bundles import FORMAT_VERSION, Bundle, file_names, run_files
from seedlab.evidence.environment import environment
from seedlab.evidence.experiments import Experiment, open_capsule
from seedlab.evidence.findings import findings
from seedlab.evidence.records import record
from seedlab.evidence.reports import figure_png, report_html
from seedlab.evidence.storage import WORK, as_json, files_in, put
from seedlab.evidence.trials import run_trial
from seedlab.evidence.verification import MANIFEST, Verification, verify

_START = f"{WORK}/start.json"
_WORK_FILE = re.compile(
    rf"{WORK}/(trial-\d/)?(start\.json|sweep\.json|\.lock|\w+\.partial|runs-\w+\.npz)"
)


def repeat(
    capsule: str | Path, output: str | Path, *, data: str | Path | None = None
) -> Verification:
    """Run a capsule's experiment twice, in two processes, and write a bundle into ``output``.

    ``output`` must be new or empty. If the run is interrupted, the same call carries on from the
    runs that had finished. Returns the new bundle's verification.
    """
    return write_bundle(*open_capsule(capsule, data), Path(output))


def write_bundle(text: bytes, experiment: Experiment, folder: Path) -> Verification:
    start = _claim(folder, text, experiment)
    put(folder, "capsule.json", text)
    try:
        with _second_trial(experiment, folder):
            first = run_trial(experiment, folder, 1)
            figure = figure_png(first)  # while the second trial, which started later, catches up
        trials = [first, run_trial(experiment, folder, 2)]  # which is all saved by now
    except ValueError:  # the experiment itself is at fault, so there is nothing to carry on from
        (folder / "capsule.json").unlink()
        _clear_work(folder)
        raise
    trials = [replace(runs, environment=start["environment"]) for runs in trials]
    trials = [runs.remarked(*experiment.remarks) for runs in trials]
    bundle = Bundle(
        experiment.capsule, trials, [_guess(experiment, s.train.y) for s in experiment.splits]
    )
    entry = replace(record(bundle.runs, experiment.capsule.question), time=start["time"])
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
    _clear_work(folder)
    return verify(folder)


def _claim(folder: Path, text: bytes, experiment: Experiment) -> dict[str, Any]:
    """Take an empty folder, or one that holds this very experiment half done."""
    if folder.exists() and not folder.is_dir():
        raise ValueError(f"{folder} is a file; give a new folder as the output.")
    present = files_in(folder)
    ours = file_names(experiment.capsule) | {MANIFEST} if _START in present else set()
    if foreign := sorted(n for n in present - ours if not _WORK_FILE.fullmatch(n)):
        holds = "a finished bundle" if MANIFEST in foreign else foreign[0]
        raise ValueError(
            f"{folder} already holds {holds}, and nothing is overwritten; choose a new folder."
        )
    now: dict[str, Any] = {
        "capsule": hashlib.sha256(text).hexdigest(),
        "environment": environment(),
        "time": datetime.now(UTC).isoformat(timespec="seconds"),
    }
    if _START not in present:
        (folder / WORK).mkdir(parents=True, exist_ok=True)
        put(folder, _START, as_json(now))
        return now
    start = json.loads((folder / _START).read_bytes())
    software = now["environment"].keys() & start["environment"].keys() - {"commit", "dirty"}
    if start["capsule"] != now["capsule"] or any(
        start["environment"][k] != now["environment"][k] for k in software
    ):
        raise ValueError(
            f"{folder} was started with another capsule or other software; choose a new folder."
        )
    return start


@contextmanager
def _second_trial(experiment: Experiment, folder: Path) -> Iterator[None]:
    """Start the second trial in a new process, and wait for it on the way out."""
    # -P keeps a stray file in the working directory from being imported in place of a library.
    command = [sys.executable, "-P", "-m", f"{__package__}.trials", folder, experiment.data_file]
    with subprocess.Popen(
        list(map(str, command)), stdin=subprocess.PIPE, stderr=subprocess.PIPE
    ) as second:
        assert second.stderr
        errors = ThreadPoolExecutor(1).submit(second.stderr.read)  # a full pipe would stall it
        try:
            yield
            if second.wait():
                cause = errors.result().decode(errors="replace").strip().rpartition("\n")[2]
                raise OSError(
                    f"The second trial stopped; run the same command to carry on. {cause}"
                )
        finally:
            second.kill()


def _guess(experiment: Experiment, y: Any) -> Any:
    classes = experiment.classes
    return np.mean(y) if classes is None else [np.mean(y == label) for label in classes]


def _clear_work(folder: Path) -> None:
    # The start file goes last: while it is there, an interrupted clean-up can be resumed.
    for name in sorted(filter(_WORK_FILE.fullmatch, files_in(folder)), key=_START.__eq__):
        (folder / name).unlink()
    for emptied in [*(folder / WORK).iterdir(), folder / WORK]:
        emptied.rmdir()
