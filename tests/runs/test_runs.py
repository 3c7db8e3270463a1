import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import accuracy_score

import seedlab
from seedlab.runs.metrics import resolve_metrics
from seedlab.runs.predictions import Predictions


def test_runs_hold_predictions_and_row_names_without_a_split():
    labels = np.array([[0, 1, 1, 0], [1, 1, 1, 0]])
    rows = Predictions.for_rows(pd.Index(list("abcd")), [0, 1, 0, 0], np.arange(2))
    stored = rows.holding([{"predicted": each} for each in labels])
    columns = {"seed": [5, 6, 7], "error": ["", "crashed", ""]}
    runs = seedlab.Runs.assemble(columns, resolve_metrics("accuracy"), {0: stored})
    assert runs.scores().to_dict() == {
        seed: accuracy_score(rows.truth, each) for seed, each in zip([5, 7], labels, strict=True)
    }
    assert seedlab.disagreement(runs).rows.index[0] == "a"
    assert runs.select(seeds=[6, 7]).labels().to_numpy().tolist() == labels[1:].tolist()


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_a_remark_reaches_every_result(split):
    runs = seedlab.sweep(seedlab.import_recipe(seedlab.Network, max_iter=19), split, range(3))
    results = [seedlab.summarize, seedlab.disagreement, seedlab.ensemble, seedlab.rank_correlation]
    for result in [runs, runs.on("test"), seedlab.compare(runs, runs), *(f(runs) for f in results)]:
        assert "In 3 of 3 runs: Training was cut off" in str(result)
    assert "In 1 of 1 runs" in str(runs.select(seeds=[2]))


def test_rescored_rows_are_no_part_of_the_split(runs, split):
    rescored = seedlab.rescore(runs, split.train.X, split.train.y)
    assert (rescored.part, rescored.holdout_ratio) == (None, None)
    with pytest.raises(ValueError, match="confound"):
        seedlab.compare(rescored, seedlab.rescore(runs, split.test.X, split.test.y))
