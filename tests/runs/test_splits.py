import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from sklearn.datasets import load_diabetes
from sklearn.model_selection import StratifiedKFold, train_test_split

import seedlab
from seedlab import fingerprint, freeze_split

X = np.arange(200.0).reshape(100, 2)
y = np.array([0, 1] * 50)


def parts(split):
    return [split.train, split.validation, split.test]


def test_the_published_protocol_gives_the_same_rows_in_the_same_order():
    imports = seedlab.load_imports()
    target = imports["needs_manual_review"]
    train, rest = train_test_split(target, train_size=0.40, stratify=target, random_state=41027)
    expected = [train, *train_test_split(rest, test_size=0.50, stratify=rest, random_state=41027)]
    split = freeze_split(imports[seedlab.IMPORT_FEATURES], target, seed=41027)
    for part, rows in zip(parts(split), expected, strict=True):
        assert list(part.X.index) == list(part.y.index) == list(rows.index)


@given(st.integers(0, 2**32 - 1), st.integers(2, 7), st.sampled_from([0, 0.1]))
def test_parts_divide_the_rows_and_keep_the_class_mix(seed, tenths, test):
    split = freeze_split(X, y, seed=seed, sizes=(tenths / 10, 1 - tenths / 10 - test, test))
    assert sorted(np.concatenate([part.positions for part in parts(split)])) == list(range(100))
    assert (len(split.train), len(split.test)) == (tenths * 10, test * 100)
    assert all(part.y.sum() * 2 == len(part) for part in parts(split))


@given(st.integers(0, 1000))
def test_a_group_is_never_divided_and_every_part_gets_both_classes(seed):
    groups = np.repeat(list("abcdefghijklmnopqrstuvwxy"), 4)
    split = freeze_split(X, groups < "i", seed=seed, groups=groups)
    assert sum(len(set(groups[part.positions])) for part in parts(split)) == 25
    assert all(len(set(part.y)) == 2 for part in parts(split))


@pytest.mark.parametrize(
    "spell", [np.asarray, lambda days: np.datetime64("2024-01-01") + days.astype("m8[D]")]
)
def test_time_runs_forward_and_equal_times_stay_together(spell):
    days = np.random.default_rng(0).integers(0, 15, 100)
    train, validation, test = (
        days[p.positions] for p in parts(freeze_split(X, y, time=spell(days)))
    )
    assert train.max() < validation.min() <= validation.max() < test.min()


@given(st.integers(0, 1000))
def test_a_class_with_few_groups_still_reaches_the_validation_rows(seed):
    groups = np.arange(100) // 3
    split = freeze_split(X, groups < 8, seed=seed, groups=groups, sizes=(0.6, 0.2, 0.2))
    assert all(len(set(part.y)) == 2 for part in parts(split))


def test_a_whole_number_quantity_is_not_taken_for_classes():
    assert freeze_split(*load_diabetes(return_X_y=True), seed=1).method == "random"


def test_folds_are_scikit_learns():
    expected = StratifiedKFold(4, shuffle=True, random_state=3).split(X, y)
    for fold, (_, rows) in zip(seedlab.fold_splits(X, y, folds=4, seed=3), expected, strict=True):
        assert list(fold.validation.positions) == list(rows)


def test_folds_take_a_count_target_and_groups():
    counts = np.random.default_rng(0).poisson(2, 100)
    assert len(seedlab.fold_splits(X, counts, seed=1)) == 5
    with pytest.raises(ValueError, match="too rare"):
        seedlab.fold_splits(X, counts, seed=1, stratify=True)
    groups = np.arange(100) // 4
    folds = seedlab.fold_splits(X, y, seed=1, groups=groups)
    assert sorted(np.concatenate([fold.validation.positions for fold in folds])) == list(range(100))
    assert not any(set(fold.train.groups) & set(fold.validation.groups) for fold in folds)


@pytest.mark.parametrize("kind", [np.asarray, pd.DataFrame, sparse.csr_array])
def test_an_official_split_keeps_its_test_rows(kind):
    train, test = (kind(X[:80]), y[:80]), (kind(X[80:]), y[80:])
    split = seedlab.official_split(train=train, test=test, seed=1)
    assert fingerprint(split.test.X) == fingerprint(test[0])
    assert sorted([*split.train.positions, *split.validation.positions]) == list(range(80))
    assert len(seedlab.official_split(train=train, validation=test, test=test).train) == 80


@pytest.mark.parametrize(
    ("column", "stored"),
    [
        (pd.Series(["a", None]), "ecc2391f5719f36f"),
        (pd.Series(["a", np.nan], dtype=object), "ecc2391f5719f36f"),
        (pd.Series(["a", None], dtype="category"), "ecc2391f5719f36f"),
        (pd.Series(pd.to_datetime(["2020-01-01", None])), "a409068cc578e0f9"),
    ],
)
def test_empty_cells_have_the_fingerprint_that_released_versions_stored(column, stored):
    assert fingerprint(column) == stored


def test_the_fingerprint_follows_content(split):
    assert split.fingerprint == "d14aa4b2355725b2"  # stored in records, so it may never change
    changed = X.copy()
    changed[17, 1] += 1e-9
    prints = [
        freeze_split(table, y, seed=s).fingerprint for table, s in [(X, 1), (X, 2), (changed, 1)]
    ]
    assert len(set(prints)) == 3
    assert freeze_split(pd.DataFrame(X.astype(int)), list(y), seed=1).fingerprint == prints[0]
    assert fingerprint(["ab", "c"]) != fingerprint(["a", "bc"])
    assert fingerprint(pd.Series(["a", None], dtype="category")) == fingerprint(
        pd.Series(["a", None])
    )
    assert fingerprint(sparse.csr_array(X)) != fingerprint(sparse.csr_array(changed))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"y": y[:-1]}, "100 rows but y has 99"),
        ({"y": ["a"] * 98 + ["rare"] * 2}, "'rare' has only 2"),
        ({"y": [None, *y[1:]]}, "y is missing in 1"),
        ({"y": "target"}, "pass the values"),
        ({"X": pd.DataFrame(X), "y": pd.Series(y)[::-1]}, "different orders"),
        ({"X": pd.DataFrame(X), "groups": pd.Series(range(100))[::-1]}, "X and groups list"),
        ({"X": pd.DataFrame(X), "time": pd.Series(range(100))[::-1]}, "X and time list"),
        ({"y": pd.Series([1, "a"] * 50)}, "mixes text and numbers"),
        ({"seed": None}, "needs a seed"),
        ({"seed": 1.5}, "not a seed"),
        ({"sizes": (60, 20, 20)}, "add up to 1"),
        ({"groups": y}, "2 groups are too few"),
        ({"groups": y[:5]}, "one value per row"),
        ({"groups": y, "time": y}, "Both groups and time"),
        ({"time": ["01/02/2024"] * 100}, "not a year-month-day date"),
        ({"time": np.arange(100), "y": np.sort(y)}, "train rows hold only one class"),
        ({"time": y}, "too few distinct values"),
    ],
)
def test_bad_input_names_its_cause(arguments, message):
    with pytest.raises(ValueError, match=message):
        freeze_split(**{"X": X, "y": y, "seed": 1} | arguments)
