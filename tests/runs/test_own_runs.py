"""Predictions and per-row scores that were made elsewhere."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from sklearn.metrics import log_loss
from sklearn.tree import ExtraTreeClassifier

import seedlab
from seedlab import Runs, compare

Y = np.array(["cat", "dog", "emu"] * 4)
P = np.random.default_rng(0).dirichlet([1, 1, 1], 12)


def test_predictions_give_what_the_sweep_gave(runs, split):
    matrix = runs.probabilities()
    for shape in [lambda p: p.to_numpy(), lambda p: p[::-1], lambda p: np.c_[1 - p, p]]:
        own = Runs.from_predictions(split.validation.y, {s: shape(p) for s, p in matrix.iterrows()})
        pd.testing.assert_frame_equal(own.table, runs.table.drop(columns="epochs"))
    assert seedlab.disagreement(own).rows.equals(seedlab.disagreement(runs).rows)
    pd.testing.assert_frame_equal(seedlab.ensemble(own).table, seedlab.ensemble(runs).table)
    assert seedlab.record(own).results == seedlab.record(runs).results
    assert compare(runs, own).over == "seeds and rows"


def test_columns_follow_the_classes_given():
    expected = log_loss(Y, P)
    table = pd.DataFrame(P[:, ::-1], columns=["emu", "dog", "cat"])
    for given_as, classes in [
        (P, None),
        (pd.DataFrame(P).convert_dtypes(), None),
        (P[:, ::-1], list(table)),
        (table, ["dog", "cat", "emu"]),
    ]:
        runs = Runs.from_predictions(Y, {1: given_as}, classes=classes)
        assert runs.scores("log_loss").item() == approx(expected)


def test_quantities_and_failed_runs():
    runs = Runs.from_predictions([1.5, 2, 4], {1: [1, 2, 3], 2: [1, np.nan, 3], 3: None})
    assert (runs.scores("mean_absolute_error").to_dict(), runs.failed) == ({1: 0.5}, 2)


@given(st.permutations(range(12)))
def test_rows_are_matched_by_identity_in_any_order(order):
    def runs(rows, p):
        return Runs.from_predictions(Y[rows], {0: p[rows]}, ids=rows, groups=np.array(rows) // 2)

    straight, other = list(range(12)), P[::-1]
    expected = compare(runs(straight, P), runs(straight, other), "log_loss")
    assert compare(runs(straight, P), runs(order, other), "log_loss").interval == approx(
        expected.interval
    )
    assert expected.over == "rows" and "these very models" in str(expected)


def test_true_values_in_32_bits_are_the_same_values():
    old, new = (Runs.from_predictions(P[:, 0].astype(t), {1: P[:, 1]}) for t in (float, np.float32))
    assert compare(old, new).difference == approx(0, abs=1e-7)


def test_dropping_a_column_is_an_ordinary_ablation():
    table = seedlab.load_imports()
    X, y = table[seedlab.IMPORT_FEATURES], table[seedlab.IMPORT_TARGET]
    old, new = (
        seedlab.sweep(
            ExtraTreeClassifier(max_depth=3), seedlab.freeze_split(each, y, seed=1), range(3)
        )
        for each in (X, X.drop(columns="parse_error_pct"))
    )
    assert compare(old, new).over == "seeds and rows"


def test_equal_groups_agree_with_statsmodels_clustered_errors():
    lines = pd.DataFrame({"doc": np.arange(240) // 2, "passage": np.arange(240) // 10})
    old, new = (
        lines.assign(acc=each) for each in np.random.default_rng(0).integers(2, size=(2, 240))
    )
    shuffled = new.sample(frac=1, random_state=0)
    result = compare(
        *(Runs.from_outcomes(f, metric="acc", row="doc", group="passage") for f in (old, shuffled))
    )
    gains = (new["acc"] - old["acc"]).groupby(lines["doc"]).mean()
    clusters = {"groups": np.arange(120) // 5}
    fit = sm.OLS(gains.to_numpy(), np.ones(120)).fit(
        cov_type="cluster", cov_kwds=clusters, use_t=True
    )
    assert (*result.interval, result.p_value) == approx((*fit.conf_int()[0], fit.pvalues[0]))


def test_outcomes_of_several_seeds():
    lines = pd.DataFrame({"seed": [1, 1, 2, 2], "doc": ["a", "b", "b", "a"], "acc": [1, 0, 1, 1]})
    runs = Runs.from_outcomes(lines, metric="acc", row="doc")
    assert runs.scores().to_dict() == {1: 0.5, 2: 1}
    assert "1 of 2 rows change score" in str(seedlab.disagreement(runs))


def predicted(p=P, y=Y, **options):
    return lambda: Runs.from_predictions(y, {7: p}, **options)


def outcomes(group=None, **columns):
    lines = {"doc": [0, 0, 1, 1], "acc": [1, 0, 1, 1]} | columns
    return lambda: Runs.from_outcomes(lines, metric="acc", row="doc", group=group)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (predicted(P.T), "Seed 7 .* axes are swapped"),
        (predicted(P[:-1]), r"shape \(11, 3\) for 12 rows"),
        (predicted(P * 2), "a row sums to 2"),
        (predicted(np.log(P)), "logits"),
        (predicted(P[:, :2]), "3 classes but .* 2 columns"),
        (predicted(P[:, 0]), "not labels from y"),
        (predicted(P.argmax(axis=1)), "is not one of the classes"),
        (predicted(pd.DataFrame(P, columns=["emu", "dog", "cat"])), "which class each column"),
        (predicted(pd.Series(Y, range(1, 13))), r"seed 7 lacks 1 of the rows of y \(0\)"),
        (predicted(pd.Series(Y), pd.Series(Y)[::-1]), "may or may not be the names"),
        (predicted(y=pd.Categorical(Y, ["emu", "dog", "cat"])), "categories are not sorted"),
        (outcomes(doc=[0, 1, 2, 0], task=["arc"] * 3 + ["piqa"]), "under every 'task'"),
        (predicted(ids=[1] * 12), "lists 1 twice"),
        (predicted(groups=[1, 2]), "one value per row"),
        (lambda: Runs.from_predictions(Y, P), "a dictionary"),
        (lambda: compare(predicted()(), predicted(y=Y[::-1])()), "row 0 is cat .* emu"),
        (lambda: compare(predicted()(), predicted(P[:9], Y[:9])()), "candidate lacks 3"),
        (outcomes(acc=[1, None, 1, 1]), "acc is missing on 1 line"),
        (outcomes(seed=[1, 2, 1, 1]), "Seed 2 has no score for doc 1"),
        (outcomes("g", g=[0, 1, 1, 1]), "doc 0 is in more than one g"),
        (outcomes(filter=["strict", "loose"] * 2), "under every 'filter'"),
        (lambda: seedlab.ensemble(outcomes()()), "needs predictions"),
    ],
)
def test_bad_input_names_its_cause(call, message):
    with pytest.raises(ValueError, match=message):
        call()


@given(st.integers(0, 10**6))
def test_outcomes_are_averaged_as_pandas_would(seed):
    rng = np.random.default_rng(seed)
    lines = pd.MultiIndex.from_product([[7, 3], list("dbca"), range(3)], names=["seed", "q", "k"])
    frame = lines.to_frame(index=False).assign(acc=rng.random(len(lines)))
    frame = frame[(frame["k"] == 0) | (rng.random(len(frame)) < 0.5)].sample(frac=1, random_state=0)
    expected = frame.pivot_table("acc", "seed", "q")
    found = seedlab.Runs.from_outcomes(frame, metric="acc", row="q").labels()
    pd.testing.assert_frame_equal(found, expected)
