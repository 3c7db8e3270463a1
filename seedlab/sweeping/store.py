"""A folder that keeps a sweep's runs as they end, so that the sweep can carry on from them."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from seedlab.runs.runs import Runs
from seedlab.runs.saving import read_file, saved_files
from seedlab.sweeping.gathering import join


def load_runs(folder: str | Path) -> Runs:
    """Open the runs that ``runs.save`` or ``store=`` put in a folder, finished or not."""
    files = saved_files(Path(folder))
    if not files:
        raise ValueError(f"There are no saved runs in {str(folder)!r}; check the folder's name.")
    return join([Runs.assemble(**read_file(file)) for file in files])


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Keep other sweeps and commands out of a folder. The lock ends when its process does."""
    folder.mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder / ".lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise ValueError(f"{folder} is in use; wait for that to end, or use another.") from None
    try:
        yield
    finally:
        lock.release()
