"""From a capsule and its data file to splits and a recipe."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from seedlab.evidence import models
from seedlab.evidence.capsules import SHIPPED, Capsule, locate, parse_capsule, read_capsule
from seedlab.evidence.storage import sha256
from seedlab.reading.columns import read_labelled_rows, target_values
from seedlab.reading.sheets import Sheet, check_file
from seedlab.reading.values import dates, labels, numbers, share_of_numbers
from seedlab.runs.remarks import Remark
from seedlab.runs.splits import Split
from seedlab.runs.splitting import freeze_split, resplit

MOST_PREDICTIONS = 100_000_000


@dataclass(frozen=True)
class Experiment:
    capsule: Capsule
    data_file: Path
    splits: list[Split]
    classes: np.ndarray | None
    remarks: list[Remark]

    def recipe(self) -> Any:
        data, recipe = self.capsule.data, self.capsule.recipe
        return models.pipeline(recipe.model, recipe.settings, data.numbers, data.categories)


def validate(capsule: str | Path, *, data: str | Path | None = None) -> Capsule:
    """Check a capsule file and its data, without training anything.

    Raises a ValueError that names each fault by its field. ``data`` says where the data file is,
    if it has moved.

    Examples
    --------
    >>> validate("seedlab:capsules/two-moons.json").fits
    24
    """
    return open_capsule(capsule, data)[1].capsule


def open_capsule(path: str | Path, data: str | Path | None) -> tuple[bytes, Experiment]:
    text = read_capsule(path)
    capsule = parse_capsule(text)
    return text, prepare(capsule, find_data(capsule, locate(path).parent, data))


def find_data(capsule: Capsule, folder: Path, given: str | Path | None) -> Path:
    name = capsule.data.file
    places = [folder / name, folder / Path(name).name, Path(name), Path(Path(name).name)]
    if given or name.startswith(SHIPPED):
        places = [Path(given) if given else locate(name)]
    found = [check_file(place) for place in places if place.is_file()]
    if not found:
        raise ValueError(
            f"data.file: cannot find {str(given or name)!r}; give its place with `data`."
        )
    for place in found:
        if sha256(place) == capsule.data.sha256.lower():
            return place
    raise ValueError(
        f"data.sha256: {found[0].name} is not the file that was declared; its checksum is "
        f"{sha256(found[0])}."
    )


def prepare(capsule: Capsule, data_file: Path) -> Experiment:
    data, division = capsule.data, capsule.split
    try:
        sheet, notes = read_labelled_rows(data_file, data.target)
        _check_columns(sheet, capsule)
        X, y = _features(sheet, capsule), target_values(sheet, sheet.column(data.target))
    except ValueError as error:
        raise ValueError(f"data: {error}") from None
    classes = None
    if models.classifies(capsule.recipe.model):
        y = y.astype(str) if y.dtype == float else y  # scikit-learn wants no fractions as classes
        classes = np.unique(y)
        if not 2 <= len(classes) <= 1000:
            raise ValueError(
                f"data.target: {data.target!r} needs 2 to 1,000 classes, not {len(classes):,}."
            )
    elif y.dtype == object or y.nunique() < 2:
        raise ValueError(
            f"data.target: regression needs {data.target!r} to hold differing numbers."
        )
    stored = (
        capsule.fits * len(y) * max(division.sizes[1:]) * (1 if classes is None else len(classes))
    )
    if stored > MOST_PREDICTIONS:
        raise ValueError(
            f"seeds: that would store {stored:,.0f} predictions, over the limit of "
            f"{MOST_PREDICTIONS:,}; use fewer seeds, splits or rows."
        )
    options = {
        "sizes": division.sizes,
        "stratify": classes is not None,
        **_structure(sheet, capsule),
    }
    y = y.set_axis(X.index)
    splits = [freeze_split(X, y, seed=division.seed, **options)]
    for seed in range(division.seed + 1, division.seed + division.repeats):
        if capsule.format_version == 1:  # which drew the test rows again too
            splits.append(freeze_split(X, y, seed=seed, **options))
        else:
            same = {"stratify": options["stratify"], "groups": options.get("groups")}
            splits.append(resplit(splits[0], X, y, seed=seed, **same))
    remarks = [Remark("input", text) for text in notes]
    return Experiment(capsule, data_file, splits, classes, remarks)


def _check_columns(sheet: Sheet, capsule: Capsule) -> None:
    data, split, faults = capsule.data, capsule.split, []
    named: dict[str, list] = {"data.numbers": data.numbers, "data.categories": data.categories}
    named |= {"data.id": [data.id], "split.group": [split.group], "split.time": [split.time]}
    for field, names in named.items():
        for name in filter(None, names):
            try:
                sheet.column(name)
            except ValueError as error:
                faults.append(f"\n  {field}: {error}")
    if faults:
        raise ValueError("some columns are not in the file." + "".join(faults))


def _features(sheet: Sheet, capsule: Capsule) -> pd.DataFrame:
    data = capsule.data
    if sheet.column(data.target) in map(sheet.column, [*data.numbers, *data.categories]):
        raise ValueError(f"the target {data.target!r} cannot also be a feature.")
    columns = {name: numbers(sheet, sheet.column(name)) for name in data.numbers}
    columns |= {name: labels(sheet.cells[sheet.column(name)]) for name in data.categories}
    names = sheet.cells.index.astype(str)  # without an identifier, the row's number in the file
    if data.id:
        names = pd.Index(sheet.cells[sheet.column(data.id)].fillna(""))
    return pd.DataFrame(columns).set_axis(names.rename(data.id or "row"))


def _structure(sheet: Sheet, capsule: Capsule) -> dict[str, Any]:
    """The groups or the times to split by."""
    division = capsule.split
    if not (name := division.time or division.group):
        return {}
    cells = sheet.cells[column := sheet.column(name)]
    if cells.isna().any():
        raise sheet.problem(
            column, cells.isna(), "is missing, so the row has no place; fill it in."
        )
    if division.time:
        months = cells.str.fullmatch(r"(0?[1-9]|1[0-2])\.(19|20)\d\d").all()  # 08.2001
        as_numbers = share_of_numbers(cells) >= 0.5 and not months
        return {"time": (numbers if as_numbers else dates)(sheet, column)}
    if division.group_cut:
        cells = cells.str.rsplit(division.group_cut, n=1).str[0]
    if cells.is_unique:
        raise ValueError(
            f"split.group: every row has its own {name!r}, such as {cells.iloc[0]!r}; if the group "
            "is the text before a last '_' or '-', say which with `group_cut`."
        )
    return {"groups": labels(cells)}
