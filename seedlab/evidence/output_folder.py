"""A bundle's folder while it is being written: one command at a time, and no run ever lost."""

import hashlib
import json
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from seedlab.evidence.bundles import MANIFEST, TRIALS, file_names
from seedlab.evidence.capsules import Capsule
from seedlab.evidence.environment import code_versions, environment
from seedlab.evidence.storage import WORK, as_json, files_in, put, sha256
from seedlab.runs.wording import listing
from seedlab.sweeping.store import holds_finished_runs, locked

_START = f"{WORK}/start.json"
_WORK_FILE = re.compile(
    rf"{WORK}/(trial-\d/)?(start\.json|sweep\.json|\.lock|\w+\.partial|runs-\w+\.npz)"
)


@contextmanager
def claimed(folder: Path, text: bytes, capsule: Capsule) -> Iterator[dict[str, Any]]:
    """Take an empty folder, or one that holds this very experiment half done. Yields its start."""
    if folder.exists() and not folder.is_dir():
        raise ValueError(f"{folder} is a file; give a new folder as the output.")
    _check_holds_nothing_else(folder, capsule)
    with locked(folder / WORK):
        start = _start(folder, text, capsule)
        put(folder, "capsule.json", text)
        try:
            yield start
        except ValueError:
            if not any(holds_finished_runs(folder / WORK / f"trial-{k}") for k in TRIALS):
                (folder / "capsule.json").unlink()  # nothing to carry on from, so free the folder
                _clear_work(folder)
            raise
        _clear_work(folder)
    with suppress(OSError):  # Windows lets go of a lock's file only now
        (folder / WORK).rmdir()


def _check_holds_nothing_else(folder: Path, capsule: Capsule) -> None:
    present = files_in(folder)
    ours = file_names(capsule) | {MANIFEST} if _START in present else set()
    foreign = sorted(name for name in present - ours if not _WORK_FILE.fullmatch(name))
    if foreign:
        holds = "a finished bundle" if MANIFEST in foreign else foreign[0]
        raise ValueError(
            f"{folder} already holds {holds}, and nothing is overwritten; choose a new folder."
        )


def _start(folder: Path, text: bytes, capsule: Capsule) -> dict[str, Any]:
    now = {
        "capsule": hashlib.sha256(text).hexdigest(),
        "data": capsule.data.sha256.lower(),
        "code": code_versions(),
        "environment": environment(),
        "time": datetime.now(UTC).isoformat(timespec="seconds"),
    }
    if not (folder / _START).exists():
        if (folder / MANIFEST).exists():  # another command finished a moment ago
            _clear_work(folder)
            _check_holds_nothing_else(folder, capsule)
        put(folder, _START, as_json(now))
    start = json.loads((folder / _START).read_bytes())
    _check_same(folder, start, capsule.data.sha256.lower())
    if start["capsule"] != now["capsule"]:
        raise ValueError(f"{folder} was started with other options; choose a new folder.")
    return start


def check_nothing_changed(folder: Path, data_file: Path) -> None:
    start = json.loads((folder / _START).read_bytes())
    _check_same(folder, start, sha256(data_file) if data_file.is_file() else "gone")


def _check_same(folder: Path, start: dict[str, Any], data_hash: str) -> None:
    changed = [
        name for name, now in code_versions().items() if start.get("code", {}).get(name) != now
    ]
    if not changed and start["data"] != data_hash:
        changed = ["the data file"]
    if changed:
        raise ValueError(
            f"Since {folder} was started, this has changed: {listing(changed)}. Its finished runs "
            "are kept. Undo the change to carry on, or choose a new folder."
        )


def _clear_work(folder: Path) -> None:
    # The start file goes last: while it is there, an interrupted clean-up can be resumed.
    for name in sorted(filter(_WORK_FILE.fullmatch, files_in(folder)), key=_START.__eq__):
        with suppress(PermissionError):
            (folder / name).unlink()
    for emptied in [*(folder / WORK).iterdir(), folder / WORK]:
        with suppress(OSError):  # a file browser may have left something of its own
            emptied.rmdir()
