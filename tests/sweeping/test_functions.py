import numpy as np
import pandas as pd
import pytest

import seedlab
from seedlab import Runs, sweep_function

LOG = {"val_loss": [0.5, 0.2, 0.2, np.nan], "test_acc": [0.6, 0.7, 0.9, 0.95]}
Y = np.array([0, 1, 1, 0])


def one_reused_dictionary(log):
    row = {}
    for epoch in pd.DataFrame(log).to_dict("records"):
        row.update(epoch)
        yield row


@pytest.mark.parametrize("shape", [dict, pd.DataFrame, one_reused_dictionary])
def test_a_log_is_read_at_the_best_validation_epoch(shape):
    runs = sweep_function(lambda seed: 1 / seed and shape(LOG), range(3), select="val_loss")
    assert runs.table["status"].tolist() == ["failed", "ok", "ok"]
    assert "ZeroDivisionError" in runs.table["error"][0]
    assert runs.finished[["test_acc", "epochs"]].to_numpy().tolist() == [[0.7, 2]] * 2


def test_predictions_come_from_the_best_epoch_though_their_array_is_reused():
    def train(seed):
        predictions = np.zeros(4)
        for loss, labels in [(0.5, 1 - Y), (0.1, Y), (0.3, 1 - Y)]:
            predictions[:] = labels
            yield {"val_loss": loss, "predictions": predictions}

    runs = sweep_function(train, [1, 2], y=Y, select="val_loss", metrics="accuracy")
    assert runs.table[["accuracy", "val_loss", "epochs"]].to_numpy().tolist() == [[1, 0.1, 2]] * 2


def test_a_function_may_return_one_runs_outcomes_in_any_order():
    def evaluate(seed):
        lines = pd.DataFrame({"doc": list("abcd"), "acc": Y}).sample(frac=1, random_state=seed)
        return Runs.from_outcomes(lines, metric="acc", row="doc")

    assert sweep_function(evaluate, range(3)).seed_has_no_effect


def test_a_function_sees_its_seed_in_the_global_generator():
    runs = sweep_function(lambda seed: np.random.rand(), [4, 5])
    assert runs.scores().tolist() == [np.random.RandomState(seed).rand() for seed in (4, 5)]


@pytest.mark.parametrize("bad", [None, "high", [1, 2], {}])
def test_one_bad_return_value_costs_one_run(bad):
    runs = sweep_function(lambda seed: bad if seed == 1 else seed, range(3))
    assert runs.scores().to_dict() == {0: 0, 2: 2}
    assert "train returned" in runs.table["error"][1]


@pytest.mark.parametrize(
    ("result", "options", "message"),
    [
        (LOG, {"select": "val_los"}, "did you mean 'val_loss'"),
        (LOG, {"select": "test_acc "}, "did you mean 'test_acc'"),
        (LOG, {}, "needs select="),
        ({"loss": 1}, {"select": "loss"}, "return a log"),
        ({"score": [1, 2]}, {"select": "score"}, "Is a higher score better"),
        (Y, {}, "predictions need y="),
        (Y[:3], {"y": Y}, "for 4 rows"),
    ],
)
def test_a_mistake_is_caught_after_the_first_run(result, options, message):
    calls = []
    with pytest.raises(ValueError, match=message):
        sweep_function(lambda seed: calls.append(seed) or result, range(5), **options)
    assert calls == [0]


def test_a_log_with_training_and_validation_on_separate_rows():
    log = [
        {"seed": 1, "epoch": epoch, name: value}
        for epoch, losses in enumerate([(0.9, 0.5), (0.6, 0.3), (0.2, 0.4)])
        for name, value in zip(["train_loss", "val_loss"], losses, strict=True)
    ]
    table = seedlab.at_best_epoch(log, "val_loss").table
    assert table[["train_loss", "val_loss", "epochs"]].to_numpy().tolist() == [[0.6, 0.3, 1]]
    with pytest.raises(ValueError, match="repeats an epoch"):
        seedlab.at_best_epoch(log * 2, "val_loss")


def test_a_first_run_that_diverges_is_one_failed_run():
    runs = sweep_function(lambda seed: Y * (np.nan if seed == 0 else 1), range(3), y=Y)
    assert runs.table["status"].tolist() == ["failed", "ok", "ok"]
