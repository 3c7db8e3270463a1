from functools import cache
from typing import Any

import pandas as pd
from sklearn.datasets import load_breast_cancer
from sklearn.metrics import balanced_accuracy_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import seedlab

from . import Wrong, expect


def parts_of(answer: Any) -> list[Any]:
    if not isinstance(answer, seedlab.Split):
        raise Wrong("Give what seedlab.freeze_split returns, with nothing taken out of it.")
    return [answer.train, answer.validation, answer.test]


def exercise_1(answer: Any, X: pd.DataFrame, y: pd.Series, split_seed: int) -> str:
    expected = seedlab.freeze_split(X, y, seed=split_seed, sizes=(0.6, 0.2, 0.2))
    sizes, wanted = ([len(part) for part in parts_of(each)] for each in (answer, expected))
    if sizes != wanted:
        raise Wrong(f"Your parts have {sizes} rows, but should have {wanted}. Check sizes.")
    if answer.method != "stratified":
        raise Wrong("That split is not stratified. Pass only X, y, seed and sizes.")
    if answer.seed != split_seed:
        raise Wrong("The sizes are right. Now use SPLIT_SEED as the seed.")
    if answer.fingerprint != expected.fingerprint:
        raise Wrong("The fingerprint differs. Use X and y as they are, unsorted and unedited.")
    return "Its fingerprint matches ours, so it holds the very same rows."


def exercise_2(answer: Any, split: seedlab.Split, hers: seedlab.Split) -> str:
    seen = split.test.names.isin(hers.train.names)
    expect(
        answer,
        seen.sum(),
        "Count how many of your test rows are among her training rows.",
        (seen.mean(), "That is the share. Give the number of rows."),
        ((~seen).sum(), "That counts the test rows that she did not train on."),
        (0, "No row is in two parts of one split. Compare your split with hers."),
        (
            hers.test.names.isin(split.train.names).sum(),
            "That is the other way round. Use your test rows and her training rows.",
        ),
    )
    return "Those rows are no fair test of her model."


@cache
def _tumour_scores() -> pd.DataFrame:
    """Per split, the right score and those that likely slips would give."""
    X, y = load_breast_cancer(return_X_y=True)
    rows = []
    for seed in range(1, 13):
        split = seedlab.freeze_split(X, y, seed=seed, sizes=(0.6, 0.2, 0.2))
        train, validation, test = parts_of(split)
        model = make_pipeline(StandardScaler(), KNeighborsClassifier()).fit(train.X, train.y)
        bare = KNeighborsClassifier().fit(train.X, train.y)
        labels = model.predict(validation.X)
        rows.append(
            {
                "right": balanced_accuracy_score(validation.y, labels),
                "plain": (labels == validation.y).mean(),
                "test": balanced_accuracy_score(test.y, model.predict(test.X)),
                "unscaled": balanced_accuracy_score(validation.y, bare.predict(validation.X)),
            }
        )
    return pd.DataFrame(rows)


def exercise_3(answer: Any) -> str:
    scores = _tumour_scores()
    expect(
        answer,
        scores["right"],
        "Use split seeds 1 to 12 in order, pass the sizes, and fit on the training rows alone.",
        (scores["plain"], "Those are plain accuracies. Use balanced_accuracy_score."),
        (scores["test"], "Those are scores on the test rows. Use the validation rows."),
        (scores["unscaled"], "Those are the scores without a scaler. Put one in the pipeline."),
    )
    return "Now compare your plot and your claim with the solution's."
