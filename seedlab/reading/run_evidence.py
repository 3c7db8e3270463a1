"""Does each row hold one run of one recipe? It takes evidence, or the user's word.

A seed or a run's name is such evidence. Then a column that varies must not look like a setting.
Without either, every column that varies must be shown to be another score, or mere bookkeeping.
"""

import re

import numpy as np
import pandas as pd

from seedlab.reading.labels import labels
from seedlab.reading.sheets import Sheet, plain, unprefixed
from seedlab.reading.values import date_formats, rough_numbers
from seedlab.runs.directions import higher_is_better
from seedlab.runs.remarks import Remark
from seedlab.runs.wording import listing

RUN_NAME = r"(.*[ .])?run ?(name|id|no|number)?|name|experiment"
_SETTING = re.compile(
    r"^(params?|config)\b|\b(recipe|model|method|optimi[sz]er|lr|learning rate|dropout|decay)$"
)
_PROGRESS = re.compile(r"\b(epochs?|steps?|iter|iterations?)\b")
_BOOKKEEPING = re.compile(
    r"^tags\b|^unnamed|\b(status|state|user|author|who|notes?|comments?|remarks?|host|hostname|"
    r"machine|gpu|device|date|day|time|timestamp|created|updated|duration|runtime|commit)\b"
)
_POOL = "pass `pool=True` if each row is a run of one recipe after all"


# Per doubt, in the order in which they are raised: its cause, and the way on.
_DOUBTS = {
    "dictionary": (
        "holds dictionaries that differ from row to row, like tuning trials:",
        "Keep the runs of one recipe",
    ),
    "recipes": ("mixes recipes, so its spread is not seed noise:", "Separate them with `by`"),
    "epochs": (
        "seems to have a row per epoch or step:",
        "Keep one row per run, as `where` or at_best_epoch can",
    ),
    "unknown": (
        "does not show that each row is a run with a seed of its own, and",
        "Name that column as `by` if it is a setting, or as `row` if it numbers questions",
    ),
}


def check_rows_are_runs(
    sheet: Sheet, scores: pd.Series, keys: pd.DataFrame, known: list[str]
) -> list[Remark]:
    """``keys`` has each finished run's seed and split, and ``known`` the columns behind them."""
    if sheet.cells.columns.isin(known).all() and "seed" in keys and keys["seed"].is_unique:
        return []  # a seed each, and no other column to raise a doubt
    others = sheet.cells.loc[scores.index].drop(columns=known)
    others = others.loc[:, others.nunique(dropna=False) > 1]
    names = [name for name in sheet.matching(RUN_NAME) if name in others]
    seeded = "seed" in keys and not keys.duplicated().any()
    identified = seeded or "split" in keys or any(others[name].is_unique for name in names)
    if identified:
        names += sheet.matching("id|trial")
    elif len(scores) > 3 and scores.isin([0, 1]).all():
        raise ValueError(
            f"{sheet.name} holds only 0s and 1s, like one run's questions. Name the column that "
            f"tells them apart as `row`, or {_POOL}."
        )

    meanings = {}
    for name, cells in others.items():
        if name in names:
            meanings[name] = "recipes" if _shared(recipe_names(cells)) else "harmless"
        else:
            meanings[name] = _meaning(cells, scores, seeded, identified)
    for doubt, (cause, way_on) in _DOUBTS.items():
        for name in [name for name in meanings if meanings[name] == doubt]:
            values = listing(list(recipe_names(others[name]).fillna("empty").str[:30].unique()), 3)
            raise ValueError(f"{sheet.name} {cause} {name!r} is {values}. {way_on}, or {_POOL}.")
    if "seed" in keys and keys.dropna().duplicated().any():
        raise _shared_seed(sheet, keys)
    steady = None if identified else _steady_column(others, scores)
    if steady:
        raise ValueError(
            f"{sheet.name} has no seed column, and {steady} moves steadily down the file, "
            f"like one run's epochs. Keep one row per run, or {_POOL}."
        )
    results = [name for name in meanings if meanings[name] == "result"]
    if identified and results:
        return [Remark("input", f"Taken for results, not settings: {listing(results, 4)}.")]
    return []


def _meaning(cells: pd.Series, scores: pd.Series, seeded: bool, identified: bool) -> str:
    """What a column that varies stands for: one of the doubts, a "result", or "harmless"."""
    words, values = plain(str(cells.name)), rough_numbers(cells)
    if cells.str.match(r"\{.*:", na=False).any():
        return "dictionary"
    if values is None:
        return _meaning_of_text(cells, words, identified)
    if higher_is_better(str(cells.name)) is not None or words.startswith("metrics"):
        return "harmless"
    if _SETTING.search(words):
        return "recipes" if values.nunique(dropna=False) > 1 else "harmless"
    if _PROGRESS.search(words):  # early stopping varies it between runs
        counts_up = len(cells) > 3 and (values.diff().iloc[1:] > 0).all()
        if not (seeded or (identified and not counts_up)):
            return "epochs"
        return "recipes" if words == "epochs" and _few_levels(values) else "harmless"
    if _BOOKKEEPING.search(words):
        return "harmless"
    if like_the_score(values, scores):
        return "recipes" if identified and _few_levels(values) else "result"
    if _few_levels(values) or _spans_magnitudes(values):
        return "recipes"
    whole = (values.dropna() % 1 == 0).all()
    nearly_constant = values.max() < 1.05 * values.min()  # like the sizes of folds
    return "result" if seeded or (identified and (nearly_constant or not whole)) else "unknown"


def _meaning_of_text(cells: pd.Series, words: str, identified: bool) -> str:
    names = labels(recipe_names(cells))
    if _BOOKKEEPING.search(words) or date_formats(cells) or names.nunique(dropna=False) == 1:
        return "harmless"
    are_paths = cells.is_unique and cells.str.contains(r"[/\\]").all()
    if _shared(names) or (_SETTING.search(words) and not are_paths):
        return "recipes"
    return "result" if identified else "unknown"


def like_the_score(values: pd.Series, scores: pd.Series) -> bool:
    size = scores.abs().median()
    same_kind = (values.dropna() % 1 == 0).all() == (scores.dropna() % 1 == 0).all()
    return same_kind and size / 2 <= values.abs().median() <= size * 2


def _steady_column(others: pd.DataFrame, scores: pd.Series) -> str | None:
    """One that follows the file's order too well for luck. In a short file, it takes two."""
    columns = [scores, *(rough_numbers(cells) for _, cells in others.items())]
    trends = {}
    for column in columns:
        if column is not None and column.nunique() > 3 and "unnamed" not in plain(str(column.name)):
            trends[column.name] = abs(
                column.rank().corr(pd.Series(range(len(column)), column.index))
            )
    steady = [name for name in trends if trends[name] > (0.9 if len(scores) > 7 else 0.999)]
    return steady[0] if len(steady) > (len(scores) <= 7) else None


def _few_levels(values: pd.Series) -> bool:
    return _shared(values) and values.nunique() <= 4 and values.max() >= 1.05 * values.min()


def _shared(values: pd.Series) -> bool:
    """Whether a few values are each shared by several runs, as the values of a setting are."""
    runs_each = values.value_counts()
    return len(runs_each) > 1 and runs_each.min() > 1


def _spans_magnitudes(values: pd.Series) -> bool:
    """Searches draw rates and penalties evenly over powers of ten. Results hardly spread so."""
    return values.min() > 0 and np.subtract(*np.log10(values.quantile([0.75, 0.25]))) > 1


def recipe_names(cells: pd.Series) -> pd.Series:
    """The runs wide-1 and wide-2 are both 'wide'. Elsewhere a number is part of a name."""
    is_run_name = re.fullmatch(RUN_NAME, unprefixed(str(cells.name)))
    marker = "(seed|run|s)?" if is_run_name else "(seed|run)"
    stems = cells.str.replace(rf"(?i)(?<=\w)[\W_]+{marker}[\W_]*(?<![\d.])\d+$", "", regex=True)
    # Run numbers are marked as such, or count up, or recur under each name. 18, 34, 50 do not.
    numbers = cells.str.extract(r"(\d{1,15})$")[0].dropna().astype(int)
    marked = cells.str.contains(r"(?i)[\W_](?:seed|run|s)[\W_]*\d+$", na=False).any()
    are_runs = marked or numbers.duplicated().any() or (numbers.sort_values().diff() == 1).any()
    return stems if cells.is_unique and are_runs else cells


def _shared_seed(sheet: Sheet, keys: pd.DataFrame) -> ValueError:
    again = keys.duplicated() & keys["seed"].notna()
    row = again.idxmax()
    first = keys.index[(keys == keys.loc[row]).all(axis=1)][0]
    return ValueError(
        f"{sheet.name}: rows {first} and {row} share the seed {keys['seed'][row]}, so they repeat "
        f"one run or mix recipes. Remove the copy, separate the recipes with `by`, or {_POOL}."
    )
