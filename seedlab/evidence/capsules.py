"""The capsule: an experiment declared as data, before it runs."""

import json
from collections import Counter
from collections.abc import Iterator
from importlib.resources import files
from math import inf
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from seedlab.evidence import models
from seedlab.runs.metrics import BUILT_IN
from seedlab.runs.seeds import check_seeds
from seedlab.runs.wording import suggest

MOST_BYTES, MOST_FITS = 1_000_000, 20_000
SHIPPED = "seedlab:"  # names a file in seedlab's own data folder

Text = Annotated[str, Field(min_length=1, max_length=2000)]
Seed = Annotated[int, Field(ge=0, lt=2**32 - 1000)]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, frozen=True, allow_inf_nan=False)


class Data(Section):
    file: Text
    sha256: Text
    target: Text
    id: Text | None = None
    numbers: list[Text] = []
    categories: list[Text] = []
    spellings: Literal["same", "different"] | None = None


class Division(Section):
    seed: Seed
    sizes: Annotated[list[Annotated[float, Field(ge=0)]], Field(min_length=3, max_length=3)]
    repeats: Annotated[int, Field(ge=1, le=100)] = 1
    group: Text | None = None
    group_cut: Text | None = None
    time: Text | None = None
    copies_by: list[Text] = []
    score_on: Literal["validation", "test"] = "validation"


class Recipe(Section):
    model: Text
    settings: dict[str, Any] = {}


class Criterion(Section):
    metric: Text
    statistic: Literal["min", "median", "mean", "max", "std", "range"]
    at_least: float | None = None
    at_most: float | None = None
    fixed: Literal["beforehand", "afterwards"]

    @property
    def bounds(self) -> tuple[float, float]:
        low, high = self.at_least, self.at_most
        return -inf if low is None else low, inf if high is None else high


class Capsule(Section):
    """A declared experiment. The formats page describes each field."""

    format_version: Literal[1, 2]
    question: Text
    data: Data
    split: Division
    recipe: Recipe
    seeds: list[int]
    metrics: Annotated[list[Text], Field(min_length=1)]
    criterion: Criterion | None = None
    supported_claims: list[Text]
    unsupported_claims: list[Text]
    limitations: list[Text]
    max_fits: Annotated[int, Field(ge=1, le=MOST_FITS)]

    @property
    def fits(self) -> int:
        return 2 * len(self.seeds) * self.split.repeats


def locate(name: str | Path) -> Path:
    shipped = str(name).removeprefix(SHIPPED)
    if shipped == str(name) or ".." in shipped:
        return Path(name)
    return Path(str(files("seedlab_data") / shipped.lstrip("/\\")))


def read_capsule(path: str | Path) -> bytes:
    path = locate(path)
    if not path.is_file():
        raise ValueError(f"There is no capsule {str(path)!r}; check the name and the folder.")
    if path.stat().st_size > MOST_BYTES:
        raise ValueError(f"{path.name} is over the limit of 1 MB for a capsule; is it the data?")
    return path.read_bytes()


def parse_capsule(text: bytes) -> Capsule:
    """Return the capsule, or raise one error that lists every fault by its field."""
    try:
        content = json.loads(text, object_pairs_hook=_without_repeats)
    except (ValueError, RecursionError) as error:
        raise ValueError(f"The capsule is not valid JSON: {error}") from None
    try:
        capsule = Capsule.model_validate(content)
        faults = list(_contradictions(capsule))
    except ValidationError as error:
        wording = {"extra_forbidden": "is an unknown key", "missing": "is missing"}
        faults = [
            (
                ".".join(map(str, fault["loc"])) or "capsule",
                wording.get(fault["type"], fault["msg"]),
            )
            for fault in error.errors()
        ]
        faults += _faults_in_sound_sections(content, {field.split(".")[0] for field, _ in faults})
    if faults:
        raise ValueError(
            "\n".join(["The capsule is invalid.", *(f"  {f}: {m}" for f, m in faults)])
        )
    return capsule


def _faults_in_sound_sections(content: Any, broken: set[str]) -> list[tuple[str, str]]:
    """One misspelt key should not hide a repeated seed or an unknown model."""
    if "capsule" in broken:
        return []
    sound = {key: value for key, value in content.items() if key not in broken}
    recipe = Recipe(**sound["recipe"]) if "recipe" in sound else None
    return list(_unknown_names(sound.get("seeds", [0]), sound.get("metrics", []), recipe))


def _unknown_names(
    seeds: list[int], metrics: list[str], recipe: Recipe | None
) -> Iterator[tuple[str, str]]:
    try:
        check_seeds(seeds)
    except ValueError as error:
        yield "seeds", str(error).removeprefix("seeds ")
    for k, name in enumerate(metrics):
        if name not in BUILT_IN:
            yield f"metrics.{k}", f"{name!r} is unknown; {suggest(name, BUILT_IN)}"
        elif name in metrics[:k]:
            yield f"metrics.{k}", f"{name!r} is listed twice"
    if recipe and recipe.model not in models.MODELS:
        yield (
            "recipe.model",
            f"{recipe.model!r} is not allowed; {suggest(recipe.model, models.MODELS)}",
        )
    elif recipe:
        for key, fault in models.setting_faults(recipe.model, recipe.settings).items():
            yield f"recipe.settings.{key}", fault


def _contradictions(capsule: Capsule) -> Iterator[tuple[str, str]]:
    yield from _unknown_names(capsule.seeds, capsule.metrics, capsule.recipe)
    data, split, criterion, model = (
        capsule.data,
        capsule.split,
        capsule.criterion,
        capsule.recipe.model,
    )
    for k, name in enumerate(capsule.metrics if model in models.MODELS else []):
        if name in BUILT_IN and (BUILT_IN[name].needs == "quantities") == models.classifies(model):
            yield f"metrics.{k}", f"{name!r} does not apply to {model}"
    features = [*data.numbers, *data.categories]
    if not features:
        yield "data.numbers", "name at least one feature, here or under categories"
    for name, times in Counter([*features, data.target, *filter(None, [data.id])]).items():
        if times > 1:
            yield "data", f"{name!r} has more than one role"
    if abs(sum(split.sizes) - 1) > 1e-9 or 0 in split.sizes[: 3 if split.score_on == "test" else 2]:
        yield "split.sizes", "must add up to 1, and leave rows to train on and to score"
    if split.time and (split.group or split.repeats > 1):
        yield "split.time", "a split by time cannot also be by group, or be repeated"
    if criterion and criterion.metric not in capsule.metrics:
        yield "criterion.metric", f"{criterion.metric!r} is not among the metrics"
    if criterion and criterion.at_least is None and criterion.at_most is None:
        yield "criterion", "needs at_least or at_most"
    if criterion and criterion.bounds[0] > criterion.bounds[1]:
        yield "criterion", "at_least is above at_most, so nothing could meet it"
    if split.group_cut and not split.group:
        yield "split.group_cut", "needs a group column to cut"
    if capsule.fits > capsule.max_fits:
        yield "max_fits", f"is {capsule.max_fits}, but two trials take {capsule.fits} fits"


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    for key, times in Counter(key for key, _ in pairs).items():
        if times > 1:
            raise ValueError(f"the key {key!r} appears twice")
    return dict(pairs)
