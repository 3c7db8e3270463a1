"""Run every declared fit, saving as it goes. Run as a program, this is the second trial."""

import os
import sys
import threading
import warnings
from pathlib import Path

from seedlab.evidence.capsules import parse_capsule
from seedlab.evidence.experiments import Experiment, prepare
from seedlab.evidence.output_folder import check_nothing_changed
from seedlab.evidence.storage import WORK
from seedlab.runs.metrics import resolve_metrics
from seedlab.runs.runs import Runs
from seedlab.sweeping.estimators import sweep_jobs
from seedlab.sweeping.fitting import Job


def run_trial(experiment: Experiment, folder: Path, trial: int) -> Runs:
    """Fit whatever this trial has not saved yet, and return all of its runs."""
    capsule, jobs = experiment.capsule, []
    part: str = capsule.split.score_on
    for number, split in enumerate(experiment.splits):
        # Only the rows that the capsule asks to score are ever shown to a model.
        scored = {part: getattr(split, part)}
        jobs.append(Job(experiment.recipe(), split.train, scored, experiment.classes, number))
    with warnings.catch_warnings(action="ignore"):  # the runs carry them, as remarks
        return sweep_jobs(
            jobs,
            experiment.splits,
            capsule.seeds,
            resolve_metrics(capsule.metrics),
            n_jobs=1,
            store=folder / WORK / f"trial-{trial}",
        )


def _stop_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)  # returns only when the parent is gone, even if it was killed
    os._exit(1)


if __name__ == "__main__":
    threading.Thread(target=_stop_with_parent, daemon=True).start()
    bundle, data_file = map(Path, sys.argv[1:])
    check_nothing_changed(bundle, data_file)
    run_trial(prepare(parse_capsule((bundle / "capsule.json").read_bytes()), data_file), bundle, 2)
    os._exit(0)  # everything is saved, and a tidy exit takes a noticeable moment
