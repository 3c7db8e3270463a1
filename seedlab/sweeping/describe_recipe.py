"""Spell a recipe out in full, defaults included, as plain data."""

import inspect
import re
from collections.abc import Mapping, Sequence
from typing import Any

import joblib
import numpy as np

from seedlab.sweeping.build_model import is_estimator, parameters


def describe_recipe(models: Sequence[Any]) -> dict[str, Any]:
    """Every setting by its path, from a recipe's unfitted models for one or two seeds."""
    first, last = _settings(models[0]), _settings(models[-1])
    return {
        key: value if last.get(key) == value else "from the seed" for key, value in first.items()
    }


def _settings(model: Any) -> dict[str, Any]:
    settings = {"model": _outline(model)}
    return settings | {
        path: _plain(getattr(owner, key, None))
        for path, owner, key in parameters(model)
        if key != "steps"
    }


def _outline(model: Any) -> str:
    if hasattr(model, "steps"):
        return " > ".join(_outline(step) for _, step in model.steps)
    return type(model).__name__ if is_estimator(model) else str(model)


def _plain(value: Any) -> Any:
    if isinstance(value, np.generic):
        value = value.item()
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, float):
        return value if np.isfinite(value) else str(value)
    if isinstance(value, type):
        return value.__name__
    if is_estimator(value):
        return _outline(value)
    if isinstance(value, Mapping):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple) or (hasattr(value, "tolist") and np.size(value) <= 1000):
        return [_plain(item) for item in value]
    if inspect.isfunction(value):  # two lambdas share a name, so hash what the function does
        code = value.__code__
        constants = [each for each in code.co_consts if not inspect.iscode(each)]
        captured = [cell.cell_contents for cell in value.__closure__ or ()]
        captured += [value.__globals__.get(name) for name in code.co_names]
        plain = (str, int, float, tuple, list)
        constants += [repr(v) for v in [*captured, value.__defaults__] if isinstance(v, plain)]
        return f"{value.__qualname__} #{joblib.hash([code.co_code, code.co_names, constants]):.8}"
    if isinstance(value, np.ndarray):
        return f"array #{joblib.hash(value):.8}"
    if hasattr(value, "dist"):  # a SciPy distribution
        return f"{value.dist.name}{value.args}{value.kwds or ''}"
    return re.sub(r" at 0x[0-9a-fA-F]+", "", repr(value))
