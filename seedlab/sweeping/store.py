"""A folder that keeps a sweep's runs as they end, so that the sweep can carry on from them."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from seedlab.runs.runs import Runs
from seedlab.runs.saving import add_file, read_file, saved_files, write_whole
from seedlab.runs.wording import listing
from seedlab.sweeping.fitting import Fit
from seedlab.sweeping.gathering import as_fits, join

Identity = Callable[[], dict[str, str]]  # by name, a hash of each thing that decides the runs
IDENTITY, LOCK = "sweep.json", ".lock"


def load_runs(folder: str | Path) -> Runs:
    """Open the runs that ``runs.save`` or ``store=`` put in a folder, even while a sweep runs."""
    files = saved_files(Path(folder))
    if not files:
        raise ValueError(f"There are no saved runs in {str(folder)!r}; check the folder's name.")
    return join([Runs.assemble(**read_file(file)) for file in files])


@dataclass
class Store:
    folder: Path
    identity: Identity
    known: dict[str, str | None]  # the identity, with None for whatever running has changed
    n_added: int = 0

    def fits(self) -> list[Fit]:
        return as_fits(load_runs(self.folder)) if saved_files(self.folder) else []

    def add(self, runs: Runs) -> None:
        self.n_added += 1
        if self.n_added.bit_count() == 1:  # at 1, 2, 4, 8 and so on, since hashing takes time
            self.write_identity()
        add_file(self.folder, vars(runs))

    def write_identity(self) -> None:
        """What the runs themselves change, such as a list or a log file, is no setting."""
        now = self.identity()
        for name in [*self.known, *now]:
            if self.known.get(name) != now.get(name):
                self.known[name] = None
        path, text = self.folder / IDENTITY, json.dumps(self.known, indent=2).encode()
        if not path.exists() or path.read_bytes() != text:
            write_whole(path, text)

    def merge(self, everything: Callable[[], Runs]) -> None:
        """One file opens much faster than thousands."""
        pieces = saved_files(self.folder)
        if len(pieces) > 1:
            add_file(self.folder, vars(everything()))
            for piece in pieces:
                piece.unlink()


@contextmanager
def open_store(folder: Path, identity: Identity) -> Iterator[Store]:
    with locked(folder):
        store = Store(folder, identity, _checked(folder, identity()))
        try:
            yield store
        finally:
            if store.n_added:
                store.write_identity()


def holds_finished_runs(folder: Path) -> bool:
    return any("ok" in read_file(file)["columns"]["status"] for file in saved_files(folder))


def _checked(folder: Path, now: dict[str, Any]) -> dict[str, Any]:
    files = saved_files(folder)
    if files and not (folder / IDENTITY).exists():
        raise ValueError(f"{folder} holds runs that no sweep stored; choose a new folder.")
    if not holds_finished_runs(folder):
        for file in files:  # only failures, whose cause may since have been mended
            file.unlink()
        return now
    before = json.loads((folder / IDENTITY).read_bytes())
    changed = [
        name for name in before | now if before.get(name, "new") not in (None, now.get(name))
    ]
    if changed:
        raise ValueError(
            f"{folder} holds runs of another recipe or other data. These changed: "
            f"{listing(changed)}. Choose a new folder or, if that cannot alter a run, set "
            f"them to null in its {IDENTITY}."
        )
    return before


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Keep other sweeps and commands out of a folder. The lock ends when its process does."""
    folder.mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder / LOCK)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise ValueError(f"{folder} is in use; wait for that to end, or choose another.") from None
    try:
        yield
    finally:
        lock.release()
