"""Which rows of a sheet are runs, which of those finished, and each one's seed and split."""

from dataclasses import replace

import pandas as pd

from seedlab.reading.run_evidence import RUN_NAME
from seedlab.reading.sheets import Sheet
from seedlab.reading.summary_rows import labelled_summaries, numbered, statistics_of
from seedlab.reading.values import numbers, share_of_numbers
from seedlab.runs.directions import higher_is_better
from seedlab.runs.score_tables import FINISHED

_FAILED = (
    r"fail(ed|ure)?|crash(ed)?|killed|error|oom|diverged|time ?out|cancell?ed|aborted|stopped|"
    r"preempted|running|pending|waiting|scheduled|[-+]?inf(inity)?|#[a-z/0]+[!?]"
)
UNSCORED = "as having no such score"
_SEED = r"(?!split )(.*[ ./])?(seeds?|random state)|seed (no|number|value|id)\.?"
_SPLIT = r"(cv )?(split|fold)( (seed|id|no|number|index))?"
_REPEAT = r"(cv )?(rep|repeat|repetition)( (id|no|number|index))?"


def only_runs(
    sheet: Sheet, column: str, by: list[str], pool: bool, column_per_recipe: bool
) -> tuple[Sheet, pd.Series]:
    """Return the rows that are runs, and their scores, with NaN for those that failed."""
    keys = sheet.matching("seed") + sheet.matching(_SEED) + sheet.matching(RUN_NAME)
    key = next((name for name in keys if name not in (column, *by)), None)
    # Other metrics hold no labels, and a wide export has hundreds of them.
    others = sheet.cells.columns.drop(column)
    labelling = [name for name in others if name == key or share_of_numbers(sheet.cells[name]) < 1]
    if labelling:
        sheet = sheet.without(labelled_summaries(sheet.cells[labelling], key), "as a summary")
    said = sheet.cells[column]
    cells = sheet.cells.assign(
        **{column: said.mask(said.str.fullmatch(_FAILED, case=False, na=False))}
    )
    advice = "correct it, or empty the cell if the run failed"
    scores = numbers(replace(sheet, cells=cells), column, advice)
    if scores.isna().all():
        raise ValueError(f"{sheet.name} has no scores in the column {column!r}.")
    if key and not pool:
        sheet = _without_unnumbered(sheet, key, scores, by)

    blank = sheet.blank[column][sheet.cells.index]
    for name in [name for name in others if higher_is_better(name) is not None]:
        has_other = sheet.cells[name].notna()
        if not has_other[
            scores[sheet.cells.index].notna()
        ].any():  # such as a training row in a log
            sheet = sheet.without(blank & has_other, "as holding only other scores")
    blank = blank[sheet.cells.index]
    status = next(iter(sheet.matching("(run )?(status|state)")), None)
    if status:
        pruned = sheet.cells[status].str.fullmatch("pruned", case=False, na=False)
        sheet = sheet.without(pruned, "as pruned")
        finished = _finished(sheet, status)
        stated = finished & sheet.cells[status].notna()
        sheet = sheet.without(stated & blank[stated.index], UNSCORED)
        scores = scores.where(finished)
    elif column_per_recipe or not (key or by):  # the column may just be shorter than its neighbours
        at_the_end = blank[::-1].cummin()[::-1].astype(bool)
        neighbours = [name for name in others if share_of_numbers(sheet.cells[name]) >= 0.5]
        beside_a_score = sheet.cells[neighbours].notna().any(axis=1)
        sheet = sheet.without(
            at_the_end & beside_a_score, UNSCORED if key else "as empty in this column"
        )
    return sheet, scores[sheet.cells.index]


def _without_unnumbered(sheet: Sheet, key: str, scores: pd.Series, by: list[str]) -> Sheet:
    """Where runs are numbered, a row with a score but no number is a summary, or else a doubt."""
    runs = numbered(sheet.cells, key)
    unnumbered = ~runs & scores.notna()
    if not (runs.any() and unnumbered.any()):
        return sheet
    summaries = statistics_of(scores[runs], scores[unnumbered])
    for _, rows in sheet.cells.groupby(by) if by else []:
        own = scores[rows.index]
        found = statistics_of(own[runs], own[unnumbered])
        summaries[found.index[found]] = True
    if not summaries.all():
        cause = "is no number like the rest; if it is no run delete it, or else pass `pool=True`."
        raise sheet.problem(key, ~summaries, cause)
    return sheet.without(summaries, "as a summary")


def _finished(sheet: Sheet, status: str) -> pd.Series:
    said = sheet.cells[status]
    finished = said.str.fullmatch(FINISHED, case=False, na=False)
    unknown = ~finished & ~said.str.match(f"(?:{_FAILED})", case=False, na=True)
    if unknown.any():
        raise sheet.problem(status, unknown, "is no known status; write 'finished' or 'failed'.")
    return finished if finished.any() else said.isna()  # some sheets mark only the failures


def run_keys(sheet: Sheet) -> tuple[pd.DataFrame, list[str]]:
    """Each row's ``split`` and ``seed`` where the sheet gives them, and the columns that do."""
    cells, keys = sheet.cells, pd.DataFrame(index=sheet.cells.index)
    splits = [name for name in sheet.matching(_SPLIT) if cells[name].nunique() > 1]
    splits = [name for name in splits if cells[name].dropna().str.contains(r"\d").all()]
    splits = sheet.matching(_REPEAT) + splits if splits else []
    for name in splits:
        if cells[name].isna().any():
            raise sheet.problem(
                name, cells[name].isna(), "does not say which split it was; fill it in."
            )
    seeds = [name for name in sheet.matching(_SEED) if cells[name].notna().any()]
    varying = [name for name in seeds if cells[name].nunique() > 1] or seeds[:1]
    for key, columns in [("split", splits), ("seed", varying)]:
        if len(columns) == 1 and share_of_numbers(cells[columns[0]]) == 1:
            keys[key] = numbers(sheet, columns[0]).convert_dtypes()
        elif columns:
            keys[key] = (
                cells[columns[0]].str.cat(cells[columns[1:]], sep="/")
                if columns[1:]
                else cells[columns[0]]
            )
    return keys, splits + seeds


def shares_among_percentages(scores: pd.Series, metric: str) -> pd.Series:
    """Scores such as 0.81 beside scores such as 83."""
    percentages = higher_is_better(metric) and scores.between(20, 100).any()
    in_between = scores.between(1, 20, "neither").any()
    return scores.between(0.2, 1) & bool(percentages and not in_between)
