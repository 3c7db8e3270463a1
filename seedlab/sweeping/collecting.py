"""Collect a sweep's fits as they end, saving them if there is a store."""

from collections.abc import Callable, Iterator
from contextlib import nullcontext
from pathlib import Path

from seedlab.runs.runs import Runs
from seedlab.runs.saving import add_file, saved_files
from seedlab.sweeping.fitting import Fit
from seedlab.sweeping.gathering import as_fits, warn_once
from seedlab.sweeping.scheduling import progress_bar
from seedlab.sweeping.store import load_runs, locked

Key = tuple[int, int]  # a run's split and seed


def collect(
    wanted: list[Key],
    fit: Callable[[list[Key]], Iterator[list[Fit]]],
    as_runs: Callable[[list[Fit]], Runs],
    store: str | Path | None = None,
) -> Runs:
    """Call ``fit`` for the wanted runs that the store lacks, and return them all."""
    folder = None if store is None else Path(store)
    with locked(folder) if folder else nullcontext():
        done = {each.key: each for each in _saved_fits(folder)}
        missing = [key for key in wanted if key not in done]
        metrics_work = False
        with progress_bar(len(wanted), len(wanted) - len(missing)) as bar:
            for batch in fit(missing) if missing else []:
                done |= {each.key: each for each in batch}
                if folder:
                    add_file(folder, vars(as_runs(batch)))
                elif not metrics_work:  # a metric that cannot work should say so early
                    metrics_work = bool(as_runs(batch[:1]).ok.any())
                bar.update(len(batch))
        if folder and len(saved_files(folder)) > 1:
            _merge_files(folder, as_runs(list(done.values())))
    fits = [done[key] for key in wanted]
    warn_once(fits)
    return as_runs(fits)


def _saved_fits(folder: Path | None) -> list[Fit]:
    return as_fits(load_runs(folder)) if folder and saved_files(folder) else []


def _merge_files(folder: Path, everything: Runs) -> None:
    """One file opens much faster than thousands."""
    pieces = saved_files(folder)
    add_file(folder, vars(everything))
    for piece in pieces:
        piece.unlink()
