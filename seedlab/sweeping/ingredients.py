"""Hash the code and data that a recipe depends on, so that a store can tell when they change."""

import dataclasses
import hashlib
import inspect
import os
import sys
import sysconfig
from argparse import Namespace
from collections.abc import Iterator, Mapping
from functools import partial
from pathlib import Path
from types import CodeType, SimpleNamespace
from typing import Any

import numpy as np
import pandas as pd

from seedlab.runs.fingerprints import fingerprint
from seedlab.sweeping.build_model import is_estimator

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
    yield name, getattr(value, "__qualname__", type(value).__qualname__)
    if hasattr(value, "detach"):  # a PyTorch tensor
        value = value.detach().cpu().double().numpy()
    if isinstance(value, np.ndarray | pd.DataFrame | pd.Series) or hasattr(value, "tocsr"):
        yield name, fingerprint(value if np.ndim(value) else [value.item()])
    else:
        for own_name, part in _parts(value):
            yield from _walk(own_name or name, part, seen)


def _parts(value: Any) -> Iterator[tuple[str | None, Any]]:
    """What a value is made of. A part that a function reads by name goes under that name."""
    parts: Any = []
    if inspect.isfunction(value):
        if _is_yours(value):
            yield from _function_parts(value)
        parts = [getattr(value, "__wrapped__", None)]
    elif inspect.isclass(value):
        members = vars(value).items() if _is_yours(value) else []
        parts = [each for name, each in members if callable(each) or not name.startswith("_")]
    elif isinstance(value, partial):
        parts = [value.func, value.args, value.keywords]
    elif inspect.ismethod(value):
        parts = [value.__func__, value.__self__]
    elif isinstance(value, Mapping):
        parts = list(value.items())
    elif isinstance(value, list | tuple | set | frozenset):
        parts = value if isinstance(value, list | tuple) else sorted(value, key=repr)
    elif _holds_settings_or_data(value):
        parts = [type(value), getattr(value, "__dict__", None)]
    elif type(value).__module__.startswith("datasets."):  # Hugging Face's, which hash themselves
        parts = [getattr(value, "_fingerprint", None)]
    yield from ((None, part) for part in parts)


def _function_parts(function: Any) -> Iterator[tuple[str | None, Any]]:
    names: list[str] = []
    for code in _with_nested(function.__code__):
        constants = [each for each in code.co_consts if not isinstance(each, CodeType)]
        yield f"the code of {function.__name__}", (code.co_code, code.co_names, constants)
        names += code.co_names
    yield f"the defaults of {function.__name__}", (function.__defaults__, function.__kwdefaults__)
    variables = {name: function.__globals__[name] for name in names if name in function.__globals__}
    for name, value in (variables | dict(inspect.getclosurevars(function).nonlocals)).items():
        if not inspect.ismodule(value):
            yield name, value
        elif _is_yours(value):
            yield from (
                (f"{name}.{each}", vars(value)[each]) for each in names if each in vars(value)
            )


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
        or is_estimator(value)
        or _is_yours(type(value))
        or type(value).__module__.startswith("torch.utils.data")
    )


def _is_yours(thing: Any) -> bool:
    name = thing.__name__ if inspect.ismodule(thing) else thing.__module__
    if name == "__main__" or name not in sys.modules:
        return True
    file = getattr(sys.modules[name], "__file__", None)
    installed = not file or file.startswith(_LIBRARIES) or "site-packages" in file
    return not installed and name.partition(".")[0] != "seedlab"
