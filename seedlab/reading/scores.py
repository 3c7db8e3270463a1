"""Per-run scores from a hand-kept sheet or a tracker's export."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import pandas as pd

from seedlab.reading.mixtures import RUN_NAME, recipe_column, recipe_names
from seedlab.reading.sheets import Sheet, plain, read_sheet
from seedlab.reading.summary_rows import computed_summaries, labelled_summaries, numbered
from seedlab.reading.values import numbers, share_of_numbers
from seedlab.runs.directions import higher_is_better
from seedlab.runs.remarks import Remark
from seedlab.runs.runs import Runs
from seedlab.runs.score_tables import FINISHED
from seedlab.runs.wording import listing, row_numbers

_FAILED = (
    r"fail(ed|ure)?|crash(ed)?|killed|error|oom|diverged|time ?out|cancell?ed|aborted|stopped|"
    r"preempted|running|pending|scheduled|[-+]?inf(inity)?|#[a-z/0]+[!?]"
)
_SEPARATE = "`by`"


def read_scores(path: str | Path, metric: str, *, pool: bool = False) -> Runs:
    """Read one recipe's runs from a CSV or .xlsx file with a row per run.

    Failed or empty runs are counted, and summary rows are left out and reported. Rows that
    plainly mix recipes are refused, unless ``pool=True`` says that they are one recipe.
    """
    return read_recipes(path, metric, by=[], pool=pool)[""]


def read_recipes(
    path: str | Path, metric: str, *, by: str | Sequence[str], pool: bool = False
) -> dict[str, Runs]:
    """Like :func:`read_scores`, for a file whose column ``by`` says which recipe each run used."""
    sheet = read_sheet(path, metric)
    by = [sheet.column(name) for name in ([by] if isinstance(by, str) else by)]
    sheet, scores, summaries = _without_summaries(sheet, sheet.column(metric), by)
    remarks = [f"Left out as a summary: {row_numbers(summaries)}."] if summaries else []
    rows = sheet.cells.index
    if sheet.cells.shape[1] == 1 and (gaps := set(range(rows[0], rows[-1])) - {*rows, *summaries}):
        remarks.append(f"Empty, and not counted as a run: {row_numbers(gaps)}.")
    recipes = {}
    for name, cells in sheet.cells.groupby(_recipe_of_each_row(sheet, by), sort=False):
        part = replace(sheet, cells=cells)
        frame = _frame(part, scores.rename(metric))
        if not pool:
            _check_one_recipe(part, frame, [sheet.column(metric), *by])
        if "seed" in frame:  # a failed run that was tried again, or pooled runs, share a seed
            keys = frame.sort_values("status", ascending=False).filter(["split", "seed"])
            frame["seed"] = frame["seed"].mask(keys.duplicated())
        if len(failed := frame.index[frame["status"] != "ok"]):
            remarks.append(f"Failed, unfinished or empty: {row_numbers(failed)}.")
        recipes[str(name)] = Runs.from_frame(frame, metrics=[metric]).remarked(
            *(Remark("input", text) for text in remarks)
        )
        remarks = []
    return recipes


def shares_among_percentages(scores: pd.Series, metric: str) -> pd.Series:
    """Scores such as 0.81 beside scores such as 83."""
    percentages = higher_is_better(metric) and scores.between(20, 100).any()
    return scores.between(0.2, 1) & bool(percentages and not scores.between(1, 20, "neither").any())


def _without_summaries(
    sheet: Sheet, column: str, by: list[str]
) -> tuple[Sheet, pd.Series, list[int]]:
    every_row, others = sheet.cells.index, sheet.cells.columns.drop(column)
    naming = [name for name in others.drop(by, errors="ignore") if RUN_NAME.search(plain(name))]
    key = _seed_column(sheet) or next(iter(naming), None)
    # Other metrics hold no labels, and a wide export has hundreds of them.
    labelling = [n for n in others if n == key or share_of_numbers(sheet.cells[n]) < 1]
    cells = sheet.cells.copy()
    if labelling:
        cells = cells[~labelled_summaries(cells[labelling], key)]
    cells[column] = cells[column].mask(cells[column].str.fullmatch(_FAILED, case=False, na=False))
    scores = numbers(
        replace(sheet, cells=cells), column, "correct it, or empty the cell if the run failed"
    )
    if scores.isna().all():
        raise ValueError(f"{sheet.name} has no scores in the column {column!r}.")
    for _, rows in [*(cells.groupby(by) if by else []), (None, None)]:  # per recipe, then overall
        rows = cells if rows is None else rows
        computed = computed_summaries(rows[labelling], scores[rows.index], key)
        cells = cells.drop(rows.index[computed]) if computed.any() else cells
    sheet, scores = replace(sheet, cells=cells), scores[cells.index]
    runs = numbered(cells, key)
    if (
        key
        and runs.any()
        and (words := ~runs & cells[key].str.contains(r"[^\W\d]", na=False)).any()
    ):
        raise sheet.problem(key, words, "is no number like the rest; if it is no run, delete it.")
    if (shares := shares_among_percentages(scores, column)).any():
        raise sheet.problem(column, shares, "looks like a share among percentages; use one unit.")
    return sheet, scores, list(every_row.difference(cells.index))


def _recipe_of_each_row(sheet: Sheet, by: list[str]) -> pd.Series:
    names = pd.Series("", sheet.cells.index)
    for column in by:
        if (missing := sheet.cells[column].isna()).any():
            raise sheet.problem(column, missing, "does not say which recipe ran; fill it in.")
        names += ", " + recipe_names(sheet.cells[column]).astype(str)
    return names.str.removeprefix(", ")


def _frame(sheet: Sheet, scores: pd.Series) -> pd.DataFrame:
    cells, frame = sheet.cells, scores[sheet.cells.index].to_frame()
    finished = _finished(sheet) & scores[cells.index].notna()
    frame["status"] = finished.map({True: "ok", False: "failed"})
    split = sheet.any_column("split", "fold", "split seed")
    if split and share_of_numbers(cells[split]) == 1 and cells[split].nunique() > 1:
        if (missing := cells[split].isna()).any():
            raise sheet.problem(split, missing, "does not say which split it was; fill it in.")
        frame["split"] = numbers(sheet, split).convert_dtypes()
    if seed := _seed_column(sheet):
        whole = share_of_numbers(cells[seed]) == 1
        frame["seed"] = numbers(sheet, seed).convert_dtypes() if whole else cells[seed]
    return frame


def _check_one_recipe(sheet: Sheet, frame: pd.DataFrame, known: list[str]) -> None:
    finished = frame["status"] == "ok"
    cells = sheet.cells[finished]
    split = sheet.any_column("split", "fold") if "split" in frame else None
    if mixed := recipe_column(cells.drop(columns=[*known, *filter(None, [split])])):
        values = recipe_names(cells[mixed]).fillna("empty").unique()
        raise ValueError(
            f"{sheet.name} mixes recipes, so its spread is not seed noise: {mixed!r} is "
            f"{listing(list(values), 3)}. Separate them with {_SEPARATE}, or pass `pool=True` "
            "if they are one recipe."
        )
    seed, keys = _seed_column(sheet), frame[finished].filter(["split", "seed"]).dropna()
    run = seed or sheet.any_column("run", "run id", "name")
    if (
        run
        and sheet.any_column("epoch", "step")
        and (again := cells[run].dropna().duplicated()).any()
    ):
        raise sheet.problem(
            run, again, "has a row per epoch; keep one per run (see at_best_epoch)."
        )
    if seed and (again := keys.duplicated()).any():
        cause = "repeats a seed, so these rows repeat a run or mix recipes; remove the copy, "
        raise sheet.problem(seed, again, f"{cause}or separate the recipes with {_SEPARATE}.")


def _finished(sheet: Sheet) -> pd.Series | bool:
    if not (column := sheet.any_column("status", "state", "run status")):
        return True
    said = sheet.cells[column]
    finished = said.str.fullmatch(FINISHED, case=False, na=False)
    if (unknown := ~finished & ~said.str.match(f"(?:{_FAILED})", case=False, na=True)).any():
        raise sheet.problem(column, unknown, "is no known status; write 'finished' or 'failed'.")
    return finished if finished.any() else said.isna()  # some sheets mark only the failures


def _seed_column(sheet: Sheet) -> str | None:
    return sheet.any_column("seed", "random seed", "random state")
