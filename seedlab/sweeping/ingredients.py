"""Hash the code and data that a recipe depends on, so that a store can tell when they change."""

import dataclasses
import hashlib
import inspect
import os
import re
import sys
import sysconfig
from argparse import Namespace
from collections.abc import Iterator, Mapping
from enum import Enum
from functools import cached_property, partial
from pathlib import Path
from types import CodeType, SimpleNamespace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from seedlab.runs.fingerprints import fingerprint

_LIBRARIES = (sysconfig.get_path("stdlib"), sysconfig.get_path("purelib"))
_PLAIN = (str, bytes, int, float, complex, type(None), range, np.generic, Path)


def ingredients(recipe: Any, called: str = "the recipe") -> dict[str, str]:
    """A hash per name: of your own functions and classes, and the values and files they name."""
    found: dict[str, Any] = {}
    for name, text in _walk(called, recipe, {}):
        found.setdefault(name, hashlib.sha256()).update(text.encode(errors="replace"))
    return {name: digest.hexdigest()[:16] for name, digest in found.items()}


def _walk(name: str, value: Any, seen: dict[int, Any]) -> Iterator[tuple[str, str]]:
    if isinstance(value, _PLAIN):
        yield name, repr(value)
        if isinstance(value, str | Path) and os.path.isfile(value):
            with open(value, "rb") as file:
                yield f"the file {value}", hashlib.file_digest(file, "sha256").hexdigest()
        return
    if id(value) in seen:
        return
    seen[id(value)] = value  # holding it keeps its id from being used again
    is_code = inspect.isroutine(value) or inspect.isclass(value)
    yield name, getattr(value, "__name__", "") if is_code else type(value).__qualname__
    if hasattr(type(value), "detach"):  # a PyTorch tensor
        value = value.detach().cpu().to_dense().double().numpy()
    if isinstance(value, np.ndarray) and value.dtype != object:
        yield name, f"{value.shape} {hashlib.sha256(value.tobytes()).hexdigest()}"
    elif isinstance(value, pd.DataFrame | pd.Series) or sparse.issparse(value):
        yield name, fingerprint(value)
    else:
        for part_name, part in _parts(name, value):
            yield from _walk(part_name, part, seen)


def _parts(name: str, value: Any) -> Iterator[tuple[str, Any]]:
    """What a value is made of. Each setting gets its own name, so that it is judged on its own."""
    parts: Any = []
    if inspect.isfunction(value) and _is_yours(value):
        yield from _function_parts(value)
    elif inspect.isclass(value):
        for owner in filter(_is_yours, value.__mro__):
            members = vars(owner).items()
            yield from (
                (f"{owner.__name__}.{n}", each) for n, each in members if _is_member(n, each)
            )
    elif isinstance(value, partial):
        yield from _entries(name, value.keywords)
        parts = [value.func, value.args]
    elif inspect.ismethod(value):
        parts = [value.__func__, value.__self__]
    elif isinstance(value, property | cached_property):
        parts = [value.fget if isinstance(value, property) else value.func]
    elif isinstance(value, Mapping):
        yield from _entries(name, value)
    elif isinstance(value, list | tuple | np.ndarray):
        parts = np.ravel(value) if isinstance(value, np.ndarray) else value
    elif isinstance(value, set | frozenset):
        parts = sorted(value, key=repr)
    elif isinstance(value, Enum) or type(value).__module__ == "torch":  # such as a dtype
        parts = [re.sub(r" at 0x\w+", "", repr(value))]
    elif _holds_settings_or_data(value):
        yield from _entries(name, getattr(value, "__dict__", {}))
        parts = [type(value)]
    elif type(value).__module__.startswith("datasets."):  # Hugging Face's, which hash themselves
        parts = [getattr(value, "_fingerprint", None)]
    elif callable(value) or isinstance(value, classmethod):  # a decorator may have wrapped yours
        parts = [getattr(value, "__wrapped__", None)]
    yield from ((name, part) for part in parts)


def _entries(name: str, entries: Mapping) -> Iterator[tuple[str, Any]]:
    """A few named entries are settings. Thousands, or numbered ones, are a table or a cache."""
    named = len(entries) <= 200 and all(isinstance(key, str) for key in entries)
    for key, value in entries.items():
        yield (f"{name}.{key}", value) if named else (f"{name}'s entries", (key, value))


def _is_member(name: str, value: Any) -> bool:
    return callable(value) or not name.startswith("__")


def _function_parts(function: Any) -> Iterator[tuple[str, Any]]:
    names: list[str] = []
    mentioned: list[Any] = []
    for code in _with_nested(function.__code__):
        constants = [each for each in code.co_consts if not isinstance(each, CodeType)]
        yield f"the code of {function.__name__}", (code.co_code, code.co_names, constants)
        names += code.co_names
        mentioned += constants
    for name, parameter in inspect.signature(function, follow_wrapped=False).parameters.items():
        if parameter.default is not parameter.empty:
            yield f"{function.__name__}'s {name}", parameter.default
            mentioned.append(parameter.default)
    variables = {name: function.__globals__[name] for name in names if name in function.__globals__}
    for name, value in (variables | dict(inspect.getclosurevars(function).nonlocals)).items():
        if not inspect.ismodule(value):
            yield name, value
            mentioned.append(value)
        elif _is_yours(value):
            used = {f"{name}.{each}": vars(value)[each] for each in names if each in vars(value)}
            yield from used.items()
            mentioned += used.values()
    yield from ((f"the file {path}", path) for path in _joined_files(mentioned))


def _joined_files(mentioned: list[Any]) -> Iterator[Path]:
    """A file is often named in two pieces, as in ``FOLDER / "train.csv"``."""
    pieces = [str(each) for each in mentioned if isinstance(each, str | Path)]
    for folder in filter(os.path.isdir, pieces):
        paths = (Path(folder, piece.lstrip("/")) for piece in pieces)
        yield from filter(os.path.isfile, paths)


def _with_nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _with_nested(constant)


def _holds_settings_or_data(value: Any) -> bool:
    """Other libraries' objects, such as loggers, hold state that differs from start to start."""
    return (
        dataclasses.is_dataclass(value)
        or isinstance(value, Namespace | SimpleNamespace)
        or hasattr(type(value), "get_params")
        or _is_yours(type(value))
        or type(value).__module__.startswith(("torch.utils.data", "torch.nn.modules"))
    )


def _is_yours(thing: Any) -> bool:
    name = thing.__name__ if inspect.ismodule(thing) else thing.__module__
    if name == "__main__" or name not in sys.modules:
        return True
    file = getattr(sys.modules[name], "__file__", None)
    installed = not file or file.startswith(_LIBRARIES) or "site-packages" in file
    return not installed and name.partition(".")[0] != "seedlab"
