"""Notice when a table's rows differ by more than their seed."""

import re

import pandas as pd

from seedlab.reading.sheets import plain
from seedlab.reading.values import date_formats, labels, share_of_numbers
from seedlab.runs.directions import higher_is_better

_LOGGED_SETTING = re.compile(r"^(params|config)[./]")
_SETTING = re.compile(
    r"\b(recipe|model|method|variant|arch|architecture|algorithm|dataset|split|config|"
    r"configuration|condition|optimi[sz]er|activation|lr|learning rate|batch size|dropout|"
    r"weight decay|momentum|depth|width|layers|hidden|alpha|n estimators)\b"
)
_BOOKKEEPING = re.compile(
    r"^tags\b|\b(seed|random state|status|state|user|author|who|student|notes?|comments?|remarks?|"
    r"host|hostname|machine|gpu|device|agent|source|date|day|time|timestamp|created|updated|"
    r"duration|runtime|uri|path|dir|file|error|commit)\b"
)
RUN_NAME = re.compile(r"^(name|id|experiment|trial|unnamed:? \d+)$|\brun ?(name|id|no|number)?$")


def recipe_column(cells: pd.DataFrame) -> str | None:
    """The first column that plainly separates these finished runs into recipes, if one does."""
    for name, column in cells.items():
        words = plain(name)
        if _BOOKKEEPING.search(words) or column.isna().all():
            continue
        setting = _LOGGED_SETTING.search(words) or (
            _SETTING.search(words) and higher_is_better(name) is None
        )
        if setting and not RUN_NAME.search(words):
            mixed = recipe_names(column).nunique(dropna=False) > 1
        elif (share_of_numbers(column) >= 0.5 and words != "epochs") or date_formats(column):
            mixed = False
        else:  # any other label counts if each of its few values is shared by several runs
            runs_each = recipe_names(column).value_counts()
            few = len(runs_each) <= 3 or words != "epochs"  # early stopping varies the epochs
            mixed = len(runs_each) > 1 and runs_each.min() > 1 and few
        if mixed:
            return name
    return None


def recipe_names(column: pd.Series) -> pd.Series:
    """One spelling per recipe: 1e-3 is 0.001, and the runs wide-1 and wide-2 are both 'wide'."""
    if share_of_numbers(column) == 1:
        values = pd.to_numeric(column, errors="coerce")
        return column.groupby(
            column.mask(values.notna(), values.astype(str)), dropna=False
        ).transform("first")
    # Elsewhere a last number is part of the name, as in resnet18.
    marker = "(seed|run|s)?" if RUN_NAME.search(plain(str(column.name))) else "(seed|run)"
    stems = column.str.replace(rf"(?i)[\W_]+{marker}[\W_]*(?<![\d.])\d+$", "", regex=True)
    return labels(stems if column.is_unique else column)
