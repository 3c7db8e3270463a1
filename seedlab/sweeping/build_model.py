"""Build a fresh model, and give the run's seed to every source of randomness inside it."""

import copy
import inspect
import zlib
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from sklearn.base import clone

from seedlab.runs.wording import suggest


class Slot(NamedTuple):
    """A parameter: its path from the top of the model, the object that has it, and its name."""

    path: str
    owner: Any
    name: str


def build(recipe: Any, seed: int, vary: Sequence[str] = ()) -> Any:
    """Return a fresh, unfitted estimator for one run."""
    model = recipe if is_estimator(recipe) else call_recipe(recipe, seed)
    # clone() forgets what was fitted, but shares frozen estimators: copy those too.
    model = copy.deepcopy(clone(model))
    if is_estimator(recipe):
        give_seed(model, seed, vary)
    return model


def give_seed(model: Any, seed: int, vary: Sequence[str] = ()) -> None:
    """Set the seeds inside ``model``: all of them, or only the parameters named in ``vary``."""
    slots, varied = list(parameters(model)), seed_slots(model, vary)
    for name in vary:
        if not any(_is_named(slot.path, [name]) for slot in varied):
            seeds = {slot.name for slot in slots if slot.name.endswith(("random_state", "seed"))}
            raise ValueError(f"The recipe has no seed {name!r}; {suggest(name, sorted(seeds))}")
    for slot in slots:
        if vary and slot.name == "random_state" and slot.owner.random_state is None:
            slot.owner.random_state = 0  # a source that is not varied must hold still
    # Siblings that shared one seed would make the same draws, so each derives its own.
    has_siblings = len({id(slot.owner) for slot in varied}) > 1
    for slot in varied:
        setattr(slot.owner, slot.name, _derived(seed, slot.path) if has_siblings else seed)


def _derived(seed: int, path: str) -> int:
    sequence = np.random.SeedSequence([seed, zlib.crc32(path.encode())])
    return int(sequence.generate_state(1)[0])


def seed_slots(model: Any, vary: Sequence[str]) -> list[Slot]:
    return [slot for slot in parameters(model) if _is_named(slot.path, vary or ["random_state"])]


def parameters(item: Any, path: str = "") -> Iterator[Slot]:
    """Yield each parameter, also where get_params() does not look."""
    if is_estimator(item):
        children = item.get_params(deep=False)
        yield from (Slot(path + name, item, name) for name in children)
    elif hasattr(item, "get_n_splits"):  # a cross-validation splitter
        children = {}
        if hasattr(item, "random_state") and getattr(item, "shuffle", True):
            yield Slot(path + "random_state", item, "random_state")
    elif isinstance(item, Mapping):  # a search grid
        children = dict(item)
    elif isinstance(item, list | tuple):
        children = dict(enumerate(item))
    else:
        return
    for name, child in children.items():
        if isinstance(child, tuple) and len(child) > 1 and is_estimator(child[1]):
            # A named step, spelt as scikit-learn does: "scaler__", not "steps__0__1__".
            yield from parameters(child[1], f"{path.removesuffix('steps__')}{child[0]}__")
        else:
            yield from parameters(child, f"{path}{name}__")


def is_estimator(item: Any) -> bool:
    return hasattr(item, "get_params") and not isinstance(item, type)


def call_recipe(recipe: Any, seed: int) -> Any:
    model = recipe
    if callable(recipe) and not isinstance(recipe, type) and inspect.signature(recipe).parameters:
        model = recipe(seed)
    if not is_estimator(model):
        raise ValueError(
            f"The recipe gives {model!r:.60}, not a model; pass an estimator such as "
            "MLPClassifier(), or a function that takes a seed and returns one."
        )
    return model


def _is_named(path: str, names: Sequence[str]) -> bool:
    return any(path == name or path.endswith(f"__{name}") for name in names)
