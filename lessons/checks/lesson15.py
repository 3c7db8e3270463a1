from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.metrics import accuracy_score, balanced_accuracy_score
from sklearn.tree import DecisionTreeClassifier

import seedlab

from . import Wrong, exercise, expect


@exercise
def exercise_1(answer: Any, split: seedlab.Split, supplier: NDArray) -> str:
    known, judged = supplier[split.train.positions], supplier[split.validation.positions]
    familiar = np.isin(judged, known)
    expect(
        answer,
        familiar.mean(),
        "Expected one share between 0 and 1: validation rows whose supplier has a training row.",
        (familiar.sum(), "That is a count. Divide it by the number of validation rows."),
        (familiar.mean() * 100, "That is a percentage. Give a share between 0 and 1."),
        (np.isin(known, judged).mean(), "That is a share of the training rows. Swap the two."),
        (np.isin(np.unique(judged), known).mean(), "That counts suppliers. Count rows."),
        (0, "No row is in both parts, but suppliers are. Compare suppliers, in by_row."),
    )
    return "Most of the validation rows come from a supplier that the model has met."


@exercise
def exercise_2(answer: Any, split: seedlab.Split) -> str:
    train, validation, columns = split.train, split.validation, list(split.train.X)
    if not isinstance(answer, Mapping | pd.Series) or set(answer.keys()) != set(columns):
        raise Wrong("Expected a dictionary with one score for every column of X_archive.")
    balanced, plain, on_train = [], [], []
    for column in columns:
        tree = DecisionTreeClassifier(max_depth=1).fit(train.X[[column]], train.y)
        labels = tree.predict(validation.X[[column]])
        balanced.append(balanced_accuracy_score(validation.y, labels))
        plain.append(accuracy_score(validation.y, labels))
        on_train.append(balanced_accuracy_score(train.y, tree.predict(train.X[[column]])))
    expect(
        [answer[column] for column in columns],
        balanced,
        "The scores differ. Give each tree max_depth=1 and one column of the training rows.",
        (plain, "That is plain accuracy, which tree.score gives. Use balanced_accuracy_score."),
        (on_train, "Those are scores on the training rows. Score the validation rows."),
    )
    return "One column gives the answer away by itself."


@exercise
def exercise_3(
    answer: Any,
    measure: Callable[..., pd.Series],
    forest: Any,
    imports: pd.DataFrame,
    fresh: pd.DataFrame,
    seed: int,
) -> str:
    features, target = seedlab.IMPORT_FEATURES, seedlab.IMPORT_TARGET
    if isinstance(answer, pd.Series):
        raise Wrong("Expected one number. Take ['optimism'] from what measure returns.")
    copied = pd.concat([imports, imports[imports[target] == 1]])
    split = seedlab.freeze_split(copied[features], copied[target], seed=seed)
    result = measure(forest, split, fresh[features], fresh[target])
    expect(
        answer,
        result["optimism"],
        "Add the copies at the end, split after that with SPLIT_SEED, and measure forest.",
        (result["reported"], "That is the reported score. Subtract the fresh one."),
        (-result["optimism"], "The sign is reversed. Optimism is reported minus fresh."),
    )
    return "The forest was scored on copies of its own training rows."
