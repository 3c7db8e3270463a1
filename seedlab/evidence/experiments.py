"""From a capsule and its data file to splits and a recipe."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from seedlab.evidence import models
from seedlab.evidence.capsules import SHIPPED, Capsule, locate, parse_capsule, read_capsule
from seedlab.evidence.storage import sha256
from seedlab.evidence.table_cautions import (
    class_counts,
    copies,
    feature_remarks,
    giveaways,
    identifying_columns,
)
from seedlab.reading.columns import read_labelled_rows, target_values
from seedlab.reading.files import check_file
from seedlab.reading.labels import VERSION_1, certain_labels, doubtful, labels
from seedlab.reading.sheets import Sheet
from seedlab.reading.times import times
from seedlab.reading.values import numbers
from seedlab.runs.remarks import Remark
from seedlab.runs.splits import Split
from seedlab.runs.splitting import freeze_split, resplit
from seedlab.runs.wording import count, listing

MOST_PREDICTIONS = 100_000_000


@dataclass(frozen=True)
class Experiment:
    capsule: Capsule
    data_file: Path
    splits: list[Split]
    classes: np.ndarray | None
    remarks: list[Remark]
    identifying: dict[str, float]  # features that may be identifiers, and how well each predicts

    def recipe(self) -> Any:
        data, recipe = self.capsule.data, self.capsule.recipe
        return models.pipeline(recipe.model, recipe.settings, data.numbers, data.categories)


def validate(capsule: str | Path, *, data: str | Path | None = None) -> Capsule:
    """Check a capsule file and its data, without training anything.

    Raises a ValueError that names each fault by its field. ``data`` says where the data file is,
    if it has moved.

    Examples
    --------
    >>> import seedlab
    >>> seedlab.validate("seedlab:capsules/two-moons.json").fits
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
    classify, version_1 = models.classifies(capsule.recipe.model), capsule.format_version == 1
    spellings = VERSION_1 if version_1 else data.spellings
    try:
        sheet = read_labelled_rows(data_file, data.target, trust_totals=version_1)
        _check_columns(sheet, capsule)
        X = _features(sheet, capsule, spellings)
        y = target_values(sheet, sheet.column(data.target), spellings, quantity=not classify)
    except ValueError as error:
        raise ValueError(f"data: {error}") from None
    if classify and y.dtype == float:
        y = y.astype(str)  # scikit-learn wants no fractions as classes
    y, classes = y.set_axis(X.index), _classes(capsule, y)

    structure, remarks = _structure(sheet, capsule, spellings), []
    identical = copies(sheet.cells[[sheet.column(name) for name in division.copies_by]])
    if identical is not None:
        repeats = f"{count(identical.duplicated().sum(), 'row')} repeat the features of another."
        effect = (
            "Any in different parts inflate the scores."
            if structure
            else "Identical rows stay in one part."
        )
        remarks.append(Remark("caution", f"{repeats} {effect}"))
        structure = structure or {"groups": identical.to_numpy()}
    splits = _splits(capsule, X, y, stratify=classify, **structure)
    if division.score_on == "test" and division.repeats > 1 and not version_1:
        text = "Every split has the same test rows, so the spread says nothing about other rows."
        remarks.append(Remark("caution", text))

    remarks.insert(0, sheet.account())
    if classify:
        remarks.insert(1, class_counts(y, getattr(splits[0], division.score_on).y))
    used = [data.target, *data.numbers, *data.categories, data.id, division.group, division.time]
    unused = sheet.cells.columns.drop([sheet.column(name) for name in used if name])
    if len(unused):
        remarks.append(Remark("input", f"Columns not used: {listing(list(unused), 100)}."))
    identifying = identifying_columns(X, y, classify)
    unsure = [] if spellings else [name for name in data.categories if doubtful(X[name])]
    remarks += feature_remarks(X, list(identifying), unsure)
    remarks += giveaways(X.drop(columns=list(identifying)), y, classify)
    return Experiment(capsule, data_file, splits, classes, remarks, identifying)


def _classes(capsule: Capsule, y: pd.Series) -> np.ndarray | None:
    target, classes = capsule.data.target, None
    if models.classifies(capsule.recipe.model):
        classes = np.unique(y)
        if not 2 <= len(classes) <= 1000:
            raise ValueError(
                f"data.target: {target!r} needs 2 to 1,000 classes, not {len(classes):,}."
            )
    elif y.dtype == object or y.nunique() < 2:
        raise ValueError(f"data.target: regression needs {target!r} to hold differing numbers.")
    per_row = 1 if classes is None else len(classes)
    stored = capsule.fits * len(y) * max(capsule.split.sizes[1:]) * per_row
    if stored > MOST_PREDICTIONS:
        raise ValueError(
            f"seeds: that would store {stored:,.0f} predictions, over the limit of "
            f"{MOST_PREDICTIONS:,}; use fewer seeds, splits or rows."
        )
    return classes


def _splits(capsule: Capsule, X: pd.DataFrame, y: pd.Series, **options: Any) -> list[Split]:
    division = capsule.split
    splits = [freeze_split(X, y, seed=division.seed, sizes=division.sizes, **options)]
    for seed in range(division.seed + 1, division.seed + division.repeats):
        if capsule.format_version == 1:  # which drew the test rows again too
            splits.append(freeze_split(X, y, seed=seed, sizes=division.sizes, **options))
        else:
            splits.append(resplit(splits[0], X, y, seed=seed, **options))
    return splits


def _check_columns(sheet: Sheet, capsule: Capsule) -> None:
    data, split, faults = capsule.data, capsule.split, []
    named: dict[str, list] = {"data.numbers": data.numbers, "data.categories": data.categories}
    named |= {"data.id": [data.id], "split.group": [split.group], "split.time": [split.time]}
    named |= {"split.copies_by": split.copies_by}
    for field, names in named.items():
        for name in filter(None, names):
            try:
                sheet.column(name)
            except ValueError as error:
                faults.append(f"\n  {field}: {error}")
    if faults:
        raise ValueError("some columns are not in the file." + "".join(faults))


def _features(sheet: Sheet, capsule: Capsule, spellings: str | None) -> pd.DataFrame:
    data = capsule.data
    if sheet.column(data.target) in map(sheet.column, [*data.numbers, *data.categories]):
        raise ValueError(f"the target {data.target!r} cannot also be a feature.")
    columns = {name: numbers(sheet, sheet.column(name)) for name in data.numbers}
    columns |= {
        name: labels(sheet.cells[sheet.column(name)], spellings) for name in data.categories
    }
    names = sheet.cells.index.astype(str)  # without an identifier, the row's number in the file
    if data.id:
        names = pd.Index(sheet.cells[sheet.column(data.id)].fillna(""))
    return pd.DataFrame(columns).set_axis(names.rename(data.id or "row"))


def _structure(sheet: Sheet, capsule: Capsule, spellings: str | None) -> dict[str, Any]:
    """The groups or the times to split by."""
    division = capsule.split
    name = division.time or division.group
    if not name:
        return {}
    column = sheet.column(name)
    cells = sheet.cells[column]
    if cells.isna().any():
        raise sheet.problem(
            column, cells.isna(), "is missing, so the row has no place; fill it in."
        )
    if division.time:
        return {"time": times(sheet, column, digits_are_numbers=capsule.format_version == 1)}
    if division.group_cut:
        cells = cells.str.rsplit(division.group_cut, n=1).str[0]
    if cells.is_unique:
        raise ValueError(
            f"split.group: every row has its own {name!r}, such as {cells.iloc[0]!r}; if the group "
            "is the text before a last '_' or '-', say which with `group_cut`."
        )
    return {"groups": certain_labels(sheet, cells, spellings)}
