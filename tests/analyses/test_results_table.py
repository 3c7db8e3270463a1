from itertools import product
from unittest.mock import patch

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from statsmodels.stats.multitest import multipletests

from helpers import scores
from seedlab import results_table
from seedlab.analyses.far_runs import far_from_the_rest
from seedlab.analyses.results_table import _significant_together


def frame(means, datasets=("x", "y"), seeds=8, metric="accuracy", seed=0):
    table = pd.DataFrame(
        product(means, datasets, range(seeds)), columns=["method", "dataset", "seed"]
    )
    table[metric] = np.random.default_rng(seed).normal(table["method"].map(means), 0.01)
    return table


@pytest.mark.parametrize("seed", range(5))
def test_bold_is_holm_over_the_whole_table(seed):
    runs = frame({"a": 0.80, "b": 0.815, "c": 0.82, "d": 0.83}, seeds=12, seed=seed)
    cells = runs.groupby(["method", "dataset"])["accuracy"].agg(list)
    best = runs.pivot_table("accuracy", "method", "dataset", "median").idxmax()
    others = [(name, data) for name, data in cells.index if name != best[data]]
    pairs = [(cells[best[data], data], cells[name, data]) for name, data in others]
    welch = [2 * stats.ttest_ind(*pair, equal_var=False).pvalue for pair in pairs]
    ranks = np.array([2 * 6 * stats.mannwhitneyu(*pair, method="exact").pvalue for pair in pairs])
    worse = multipletests(np.clip(welch, 0, 1), method="holm")[0] & (ranks <= 0.05)
    bold = results_table(runs, "accuracy").bold
    assert [not bold.loc[cell] for cell in others] == worse.tolist()
    assert 0 < worse.sum() < 6


def test_a_loss_is_best_when_lowest_and_the_caption_explains():
    table = results_table(frame({"a": 0.2, "b": 0.5}, metric="loss"), "loss")
    assert table.bold.to_numpy().tolist() == [[True, True], [False, False]]
    a = frame({"a": 0.2, "b": 0.5}, metric="loss").query("method == 'a' and dataset == 'x'")["loss"]
    assert f"| a | **{a.mean():.4f} ± {a.std():.4f}** |" in table.to_markdown()
    for words in ["lower is better", "standard deviation over 8 runs", "not shown worse"]:
        assert words in table.to_markdown() and words in table.to_latex()


def test_across_data_sets_the_means_are_paired():
    table = results_table(frame({"a": 0.8, "b": 0.81, "c": 0.81}, range(30), seeds=3), "accuracy")
    assert table.ranking["bold"].tolist() == [False, True, True]
    expected = stats.rankdata(-table.mean, axis=0).mean(axis=1)
    assert table.ranking["mean_rank"].tolist() == pytest.approx(expected)


def test_failures_gaps_and_single_runs_are_shown():
    runs = frame({"flaky": 0.9, "steady": 0.8, "once": 0.7})
    runs.loc[(runs["method"] == "flaky") & (runs["seed"] > 1), "accuracy"] = np.nan
    runs = runs.query("method != 'once' or (seed == 0 and dataset == 'x')")
    table = results_table(runs, "accuracy")
    assert table.bold.to_numpy().tolist() == [[False, False], [True, True], [True, False]]
    assert "(6 failed)" in table.to_latex() and "| none |" in table.to_markdown()


def test_folds_share_rows_so_they_are_judged_as_splits():
    f1 = [0.80, 0.81, 0.79, 0.82, 0.78, 0.85, 0.83, 0.84, 0.82, 0.86]
    runs = pd.DataFrame({"method": list("aaaaabbbbb"), "Fold": [*range(5)] * 2, "f1": f1})
    assert results_table(runs, "f1", holdout_ratio=0.25).bold.all(axis=None)
    assert not results_table(runs.drop(columns="Fold"), "f1").bold.all(axis=None)


def test_users_names_stay_text():
    name = "[a]_1 & 50% \\input{x} <b>|$#~^*\nnext"
    table = results_table(frame({name: 0.8, "b": 0.9}, [name]), "accuracy")
    latex = (
        r"{[}a]\_1 \& 50\% \textbackslash{}input\{x\} \textless{}b\textgreater{}\textbar{}\$\#"
        r"\textasciitilde{}\textasciicircum{}{*} next"
    )
    assert table.to_latex().count(latex) == 2
    assert table.to_markdown().count(r"\[a\]\_1 \& 50% \\input{x} \<b\>\|\$#\~^\* next") == 2
    assert "&lt;b&gt;" in table._repr_html_()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda t: t.drop(columns="dataset"), "For a: Seed 0 appears twice"),
        (lambda t: t.rename(columns={"method": "model"}), "no column 'method'"),
        (lambda t: t.assign(method=None), "no method"),
        (lambda t: {"ab": scores([1, 2])}, "Runs by"),
    ],
)
def test_bad_input_names_its_cause(change, message):
    with pytest.raises(ValueError, match=message):
        results_table(change(frame({"a": 0.8, "b": 0.9})), "accuracy")


@given(st.lists(st.floats(0, 0.06), max_size=8))
def test_holms_correction_agrees_with_statsmodels(p_values):
    with patch("gc.collect"):  # which statsmodels calls each time, slowly
        expected = list(multipletests(p_values, 0.05, "holm")[0]) if p_values else []
    assert list(_significant_together(np.array(p_values))) == expected


def test_scores_that_tie_on_paper_share_their_rank():
    runs = {"a": [0.1, 0.2, 0.3], "b": [0.3, 0.2, 0.1], "c": [0.0, 0.1, 0.2]}
    lines = [(name, data, score) for name in runs for data in range(5) for score in runs[name]]
    table = results_table(pd.DataFrame(lines, columns=["method", "dataset", "f1"]), "f1")
    assert table.ranking["mean_rank"].tolist() == [1.5, 1.5, 3]
    assert "new seeds only" in table.caption and "5 data sets are too few" in table.caption


def far_remarks(runs):
    return [str(r) for r in results_table(runs, "accuracy").remarks if "Far from" in str(r)]


def test_a_large_table_of_bell_shaped_scores_names_no_far_run():
    runs = frame(dict.fromkeys("abcdefgh", 0.8), datasets=range(25), seeds=10)
    cells = runs.groupby(["method", "dataset"])["accuracy"]
    assert sum(far_from_the_rest(own.to_numpy()).any() for _, own in cells) > 2  # each on its own
    assert far_remarks(runs) == []


@pytest.mark.parametrize("methods", ["b", "abc"])
def test_collapsed_runs_are_named_even_if_every_method_has_them(methods):
    runs = frame(dict.fromkeys("abc", 0.8), datasets=["x"])
    runs.loc[runs["method"].isin(list(methods)) & (runs["seed"] < 2), "accuracy"] = 0.5
    remarks = far_remarks(runs)
    assert len(remarks) == len(methods)
    assert all(remark.endswith("seed 0 (0.5000), seed 1 (0.5000).") for remark in remarks)
