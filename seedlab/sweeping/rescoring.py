"""Score models that a sweep kept on rows that it never saw."""

from typing import Any

import numpy as np

from seedlab.runs.fingerprints import fingerprint
from seedlab.runs.runs import Runs
from seedlab.runs.splits import Part
from seedlab.runs.table_checks import check_table
from seedlab.sweeping.fitting import predict, rows_of


def rescore(runs: Runs, X: Any, y: Any) -> Runs:
    """Score the kept models on other rows, such as fresh ones. Returns scores only.

    Examples
    --------
    >>> import seedlab
    >>> recipe, split = seedlab.import_recipe(), seedlab.import_split()
    >>> runs = seedlab.sweep(recipe, split, [3, 7], keep_models=True)
    >>> fresh = seedlab.draw_imports(1000, seed=1)
    >>> len(seedlab.rescore(runs, fresh[seedlab.IMPORT_FEATURES], fresh[seedlab.IMPORT_TARGET]))
    2
    """
    if runs.models is None:
        raise ValueError("These runs kept no models; sweep again with keep_models=True.")
    X, y = check_table(X, y)
    classes = runs.predictions[0].classes
    classes = None if classes is None else np.union1d(classes, y)
    rows, scores = rows_of(Part(X, y, np.arange(len(y))), classes), []
    for k in runs.finished.index:  # one model at a time, so that memory stays flat
        predictions = rows.holding([predict(runs.models[k], X, classes)])
        scores.append([metric.score(predictions)[0] for metric in runs.metrics.values()])
    table = runs.table.copy()
    table.loc[runs.ok, list(runs.metrics)] = scores
    new_rows = fingerprint(rows.names, y)  # not the features, which an ablation changes
    return runs.rebuilt(table, predictions={}, other_parts={}, part=None, new_rows=new_rows)
