"""Per-run scores from a hand-kept sheet or a tracker's export."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from seedlab.reading.labels import certain_labels
from seedlab.reading.run_evidence import check_rows_are_runs, like_the_score, recipe_names
from seedlab.reading.run_rows import UNSCORED, only_runs, run_keys, shares_among_percentages
from seedlab.reading.sheets import Sheet, read_sheet
from seedlab.reading.summary_rows import labelled_summaries
from seedlab.reading.values import numbers, rough_numbers
from seedlab.runs.remarks import Remark
from seedlab.runs.runs import Runs
from seedlab.runs.wording import row_numbers

Names = str | Sequence[str]


def read_scores(path: str | Path, metric: str, **options: Any) -> Runs:
    """Read one recipe's runs from a CSV, .xlsx or JSON Lines file with a row per run.

    Failed runs are counted, and every row that is left out is reported. A file that does not show
    its rows to be runs of one recipe is refused. ``options`` are those of :func:`read_recipes`.
    """
    return read_recipes(path, metric, by=[], **options)[""]


def read_recipes(
    path: str | Path,
    metric: str,
    *,
    by: Names = (),
    columns: Sequence[str] = (),
    row: str | None = None,
    group: str | None = None,
    where: Mapping[str, object] | None = None,
    pool: bool = False,
    spellings: str | None = None,
) -> dict[str, Runs]:
    """Like :func:`read_scores`, for a file that holds several recipes. Returns their runs by name.

    Parameters
    ----------
    by
        The column, or columns, that say which recipe each row belongs to.
    columns
        Instead of ``by``, for a sheet with a column per recipe. ``metric`` then names the score.
    row, group
        For a file with a score per question or other row, as in :meth:`Runs.from_outcomes`.
    where
        Use only the rows that have these values, such as ``{"split": "test"}``.
    pool
        Your word that each row is a run of one recipe, or with ``row`` that repeats are samples.
    spellings
        ``"same"`` or ``"different"``: whether names such as ``Wide`` and ``wide`` are one recipe.
    """
    if columns and (by or row):
        raise ValueError("A sheet with a column per recipe takes neither `by` nor `row`.")
    if columns:
        sheet = read_sheet(path, columns[0]).where(where or {})
        return {
            name: _runs(sheet, sheet.column(name), metric, [], pool, column_per_recipe=True)[()]
            for name in columns
        }
    by = [by] if isinstance(by, str) else list(by)
    found = read_by_key(path, metric, by, row, group, where, pool, spellings)
    return {", ".join(key): runs for key, runs in found.items()}


def read_by_key(
    path: str | Path,
    metric: str,
    by: list[str],
    row: str | None = None,
    group: str | None = None,
    where: Mapping[str, object] | None = None,
    pool: bool = False,
    spellings: str | None = None,
    one_account: bool = False,
) -> dict[tuple[str, ...], Runs]:
    if group and not row:
        raise ValueError("`group` says which questions belong together, so it needs `row` too.")
    sheet = replace(read_sheet(path, metric).where(where or {}), one_account=one_account)
    by, column = [sheet.column(name) for name in by], sheet.column(metric)
    if not row:
        return _runs(sheet, column, metric, by, pool, spellings)
    names = sheet.cells[[sheet.column(row)]]
    sheet = sheet.without(labelled_summaries(names, sheet.column(row)), "as a summary")
    parts = _by_recipe(sheet, by, spellings)
    return {key: _outcomes(part, column, metric, row, group, pool) for key, part in parts.items()}


def _runs(
    sheet: Sheet,
    column: str,
    metric: str,
    by: list[str],
    pool: bool,
    spellings: str | None = None,
    column_per_recipe: bool = False,
) -> dict[tuple[str, ...], Runs]:
    sheet, scores = only_runs(sheet, column, by, pool, column_per_recipe)
    shares = shares_among_percentages(scores, metric)
    if shares.any() and len(by) < 2:  # different data sets may well use different units
        raise sheet.problem(column, shares, "looks like a share among percentages; use one unit.")
    recipes = {}
    for key, part in _by_recipe(sheet, by, spellings).items():
        own = scores[part.cells.index].rename(metric)
        keys, key_columns = run_keys(part)
        finished, remarks = own.notna(), [part.account()]
        if not pool:
            known = [column, *by, *key_columns]
            for name in sheet.cells.columns.drop(known) if column_per_recipe else []:
                values = rough_numbers(sheet.cells[name])
                known += [name] if values is not None and like_the_score(values, own) else []
            remarks += check_rows_are_runs(part, own[finished], keys[finished], known)
        if "seed" in keys:  # a failed run that was tried again, or pooled runs, share a seed
            finished_first = keys.loc[finished.sort_values(ascending=False, kind="stable").index]
            keys["seed"] = keys["seed"].mask(finished_first.duplicated())
        if UNSCORED in part.left_out:
            unscored = f"No score in {row_numbers(part.left_out[UNSCORED])}."
            remarks.append(
                Remark("failure", f"{unscored} If a run there diverged, write 'failed'.")
            )
        if not finished.all():
            failed = row_numbers(own.index[~finished])
            remarks.append(Remark("failure", f"Failed, unfinished or empty: {failed}."))
        recipes[key] = Runs.from_frame(keys.join(own), metrics=[metric]).remarked(*remarks)
    return recipes


def _by_recipe(sheet: Sheet, by: list[str], spellings: str | None) -> dict[tuple[str, ...], Sheet]:
    if not by:
        return {(): sheet}
    names = []
    for column in by:
        missing = sheet.cells[column].isna()
        if missing.any():
            raise sheet.problem(column, missing, "does not say which recipe ran; fill it in.")
        names.append(certain_labels(sheet, recipe_names(sheet.cells[column]), spellings))
    parts = {}
    for key, cells in sheet.cells.groupby(names, sort=False):
        parts[key] = replace(sheet, cells=cells, n_elsewhere=len(sheet.cells) - len(cells))
    return parts


def _outcomes(
    sheet: Sheet, column: str, metric: str, row: str, group: str | None, pool: bool
) -> Runs:
    cells = sheet.cells.copy()
    cells[column] = cells[column].str.lower().replace({"true": "1", "false": "0"})
    scores = numbers(replace(sheet, cells=cells), column, "correct it")
    row, group = sheet.column(row), group and sheet.column(group)
    keys, _ = run_keys(replace(sheet, cells=cells.drop(columns=[row, group or row])))
    lines = cells[list(dict.fromkeys([row, group or row]))] if pool else cells
    lines = lines.assign(**{metric: scores}, **keys.filter(["seed"]))
    try:
        runs = Runs.from_outcomes(lines, metric=metric, row=row, group=group)
    except ValueError as error:
        raise ValueError(f"{sheet.name}: {error}") from None
    return replace(runs, carried_remarks=(sheet.account(), *runs.carried_remarks))
