"""Save a network's whole training state as plain arrays and JSON, never pickle."""

import io
import json
import zipfile
from dataclasses import fields
from pathlib import Path
from typing import Any

import numpy as np

from seedlab.network.training import State
from seedlab.runs.saving import write_whole

FORMAT_VERSION = 1


def save(path: str | Path, state: State, details: dict[str, Any]) -> None:
    arrays: dict[str, Any] = {each.name: getattr(state, each.name) for each in fields(State)}
    streams = {name: rng.get_state(legacy=False) for name, rng in arrays.pop("streams").items()}
    header = {"format_version": FORMAT_VERSION, "streams": streams, **details}
    text = json.dumps(header, default=lambda value: value.tolist())
    buffer = io.BytesIO()
    np.savez(buffer, header=text, **arrays)
    write_whole(Path(path), buffer.getvalue())


def load(path: str | Path) -> tuple[State, dict[str, Any]]:
    try:
        with open(path, "rb") as file:
            arrays = dict(np.load(file, allow_pickle=False))
        details = json.loads(arrays.pop("header").item())
    except (ValueError, KeyError, TypeError, EOFError, zipfile.BadZipFile):
        raise ValueError(f"{path} is damaged, or was not written by Network.save.") from None
    if details.pop("format_version") > FORMAT_VERSION:
        raise ValueError(f"{path} comes from a newer seedlab; upgrade to open it.")
    streams = {}
    for name, position in details.pop("streams").items():
        streams[name] = np.random.RandomState()
        streams[name].set_state(position)
    for name in ("best_score", "epochs_without_gain", "losses", "holdout_scores"):
        arrays[name] = arrays[name].tolist()
    arrays["weights_by_epoch"] = list(arrays["weights_by_epoch"])
    return State(streams=streams, **arrays), details
